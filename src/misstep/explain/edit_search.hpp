#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/word.hpp"

namespace misstep {

enum class EditOp : std::uint8_t { kInsert, kDelete, kSubstitute };
/// By `EditOp`.
inline constexpr std::array<std::string_view, 3> kEditNames{"insert", "delete", "substitute"};

/// Which edits are allowed, and at what price.
struct EditRules {
  static constexpr Cost kMaxPrice = 10'000;

  /// By `EditOp`: from 1 to `kMaxPrice`, or nothing if that edit is not allowed.
  using Prices = std::array<std::optional<Cost>, 3>;
  /// What an allowed edit costs for one event. A substitution costs the higher price of its two events.
  struct NamedPrice {
    std::string event;
    std::optional<EditOp> op;  ///< nothing for every edit
    Cost price = 1;
  };

  Prices prices{1, 1, 1};
  /// The order among ties. A step that needs no edit comes before all of them.
  std::array<EditOp, 3> prefer{EditOp::kInsert, EditOp::kSubstitute, EditOp::kDelete};
  /// The trace may be unfinished: it is enough that the corrected trace can go on to an accepted one.
  bool prefix = false;
  /// The trace may have begun before the log did, in any state that can be reached.
  bool midway = false;
  std::vector<NamedPrice> named_prices;  ///< a later one overrules an earlier one
  /// The same by the numbers of a search, as `Pricing` sets them. Events past its end have the usual prices.
  std::vector<Prices> event_prices;

  [[nodiscard]] std::optional<Cost> price(EditOp op, Id event) const {
    return (event < event_prices.size() ? event_prices[event] : prices)[static_cast<std::size_t>(op)];
  }
  [[nodiscard]] std::optional<Cost> price(EditOp op) const { return prices[static_cast<std::size_t>(op)]; }
};

struct SearchOptions {
  static constexpr std::uint64_t kDefaultWork = 5'000'000;

  EditRules rules;
  /// Whether explanations differ by their runs' inputs, and not by their corrected traces.
  bool by_inputs = false;
  /// The moves that a search of a space too large to write out may try for a trace, beyond an allowance for
  /// the trace's length.
  std::uint64_t max_work = kDefaultWork;
};

struct Edit {
  EditOp op = EditOp::kInsert;
  Id at = 0;         ///< counts the trace's events from 0; an insertion goes before it
  Id event = kNone;  ///< the new event; for a deletion, the trace's

  bool operator==(const Edit&) const = default;
};

struct Explanation {
  std::uint64_t cost = 0;
  std::vector<Edit> edits;  ///< in the order of the corrected trace; none if the trace conforms
  Word inputs;              ///< of the run, if the specification is a machine with outputs
};

/// What a search found for one trace.
struct Explained {
  /// Cheapest first. If there is none and `optimal` holds, no edits can help.
  std::vector<Explanation> explanations;
  /// False if the budget ran out. The distance is then at least `lower_bound`.
  bool optimal = true;
  std::uint64_t lower_bound = 0;
};

/// Finds the cheapest edits that make traces conform to one specification, under rules that it was given
/// when it was made. It may keep what it learns from one trace for the next. Each thread has its own.
class EditSearch {
 public:
  EditSearch() = default;
  EditSearch(const EditSearch&) = delete;
  EditSearch& operator=(const EditSearch&) = delete;
  virtual ~EditSearch() = default;

  /// The `top` cheapest distinct corrected traces, or all if there are fewer. Under `Match::kOutputs` it is
  /// their `inputs` that differ. A trace that conforms comes first itself, at no cost.
  ///
  /// Events are numbered as by the specification (`StateSpace::events`, `edge_events`). The number after
  /// its last, and any other that has `event_prices`, is one that it does not know. Does not throw when
  /// `budget` is spent.
  [[nodiscard]] virtual Explained explain(WordView trace, std::size_t top, const Budget& budget) = 0;
};

/// What `edit` to `trace` costs. It must be allowed.
[[nodiscard]] Cost price_of(const Edit& edit, WordView trace, const EditRules& rules);

/// `trace` after `edits`.
[[nodiscard]] Word corrected(WordView trace, std::span<const Edit> edits);

}  // namespace misstep
