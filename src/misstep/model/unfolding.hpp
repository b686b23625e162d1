#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "misstep/model/hierarchy.hpp"

namespace misstep {

/// Where in a hierarchy the states and edges of a flat model were drawn.
struct Origins {
  /// A state of a module, in one context.
  struct Place {
    Id module = 0;
    State state = kNone;
    Id parent = kNone;  ///< the place of the superstate around it
  };
  struct Edge {
    Id module = 0;
    Id edge = kNone;
  };

  std::vector<Place> places;
  std::vector<Id> states;   ///< by flat state: its place
  std::vector<Edge> edges;  ///< by flat edge
};

/// The origins of a model that is its own only module.
[[nodiscard]] Origins own_origins(const Model& model);

/// A model without modules. A state is named by its path, `call/dial/idle`. States and edges keep their
/// files and lines.
struct FlatModel {
  Model model;
  Origins origins;
};

/// The most states plus edges of a flat model, and the most bytes in the names of its states.
inline constexpr std::size_t kMaxFlatSize = 5'000'000;
inline constexpr std::size_t kMaxFlatNameBytes = std::size_t{256} << 20;

/// Builds just the part of a hierarchy's flat model that is asked for. Throws `InputError` past the limits.
class Unfolding {
 public:
  explicit Unfolding(const Hierarchy& hierarchy);

  /// The place of `state` inside the superstate at `parent`, or in the top model for `kNone`.
  Id place(Id parent, State state);
  /// The flat state that is entered at a place.
  State entry(Id at);
  /// The flat copy of an edge of the module inside `parent`, leaving from the flat state `from`.
  Id edge(Id parent, Id index, State from);

  [[nodiscard]] const Model& model() const { return flat_.model; }
  [[nodiscard]] FlatModel take() && { return std::move(flat_); }

 private:
  [[nodiscard]] Id module_inside(Id parent) const;
  State add_state(Id at);
  void check_size() const;

  const Hierarchy& hierarchy_;
  FlatModel flat_;
  std::vector<std::vector<bool>> accepting_;  // by module
  bool marked_ = false;                       // whether any module marks an accepting state
  std::vector<State> entries_;                // by place
  std::vector<Id> first_edges_;               // by module: the edges of earlier ones
  std::unordered_map<std::uint64_t, Id> places_;
  std::unordered_map<std::uint64_t, Id> edges_;
  std::size_t name_bytes_ = 0;
};

/// Every module in every context. Throws `InputError`, at once, if that is over `kMaxFlatSize`.
[[nodiscard]] FlatModel flatten(const Hierarchy& hierarchy);

}  // namespace misstep
