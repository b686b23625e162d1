#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "misstep/formats/nusmv/smv.hpp"
#include "misstep/formats/nusmv/smv_flatten.hpp"

namespace misstep::smv {

/// What a reference stands for.
struct Meaning {
  Type type = Type::kOpaque;
  bool is_constant = false;
  /// Constants that could stand in its place; null if there are none, as for an instance.
  Expr low = nullptr;
  Expr high = nullptr;
};

/// The meaning of each reference of a program.
class Meanings {
 public:
  /// `flattening` must outlive this.
  Meanings(const Flattening& flattening, bool digits);

  /// Nothing if it names nothing, or its module has no instance. Its type is the widest that it has in any
  /// instance.
  [[nodiscard]] std::optional<Meaning> of(const Use& use) const;

 private:
  [[nodiscard]] Meaning of_flat(const std::string& reference) const;
  [[nodiscard]] Expr example(const Expr& value, bool high) const;

  const Flattening& flattening_;
  bool digits_;
  std::unordered_map<std::string, Meaning> defines_;
};

/// The reader's second step, as a name may be used before its declaration: finds the dialect, gives each name
/// and constant its type, and ends each `case` in a true guard.
void resolve_types(Program& program, const Flattening& flattening);

}  // namespace misstep::smv
