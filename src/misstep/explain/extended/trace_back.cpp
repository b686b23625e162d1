#include <set>

#include "misstep/explain/extended/stack_columns.hpp"

namespace misstep {
namespace {

using Move = PushdownSpace::Move;
using Set = StackSets::Set;

class BackTracer {
 public:
  // A configuration that is in its column at its cost. `stack` is a set of one.
  struct Place {
    Id at;
    Id control;
    Set stack;
    std::uint64_t cost;
  };

  BackTracer(const StackProblem& problem, StackColumns& columns)
      : problem_(problem), columns_(columns), sets_(columns.sets()) {}

  std::vector<RunStep> steps_to(Place place) {
    std::vector<RunStep> steps;
    while (const std::optional<Back> back = preferred_step(place)) {
      steps.push_back(back->step);
      place = back->from;
    }
    return steps;
  }

 private:
  struct Back {
    Place from;
    RunStep step;
  };

  std::optional<Back> preferred_step(const Place& place) {
    const std::vector<Place> places = silently_before(place);
    if (auto inserted = step_into(places, EditOp::kInsert)) return inserted;
    const std::optional<Back> matched = step_into(places, std::nullopt);
    for (const EditOp op : problem_.rules.prefer) {
      if (op != EditOp::kInsert) {
        if (auto edited = step_into(places, op)) return edited;
      } else if (matched && step_into(silently_before(matched->from), op)) {
        break;
      }
    }
    return matched;
  }

  // The stack of `entry` that `move` turns into that of `place`, if there is one.
  std::optional<Set> stack_before(const StackColumns::Entry& entry, const Move& move, const Place& place) {
    if (move.to != place.control) return std::nullopt;
    const Set below = move.push == kNone ? place.stack : sets_.popped(place.stack, move.push);
    const Set stacks = move.pop == kNone ? entry.stacks : sets_.popped(entry.stacks, move.pop);
    if (below == StackSets::kNoStack || !sets_.includes(stacks, below)) return std::nullopt;
    return move.pop == kNone ? below : sets_.pushed(move.pop, below);
  }

  // `place`, and those from which silent moves lead to it.
  std::vector<Place> silently_before(const Place& place) {
    std::vector<Place> places = {place};
    std::set<std::pair<Id, Set>> seen;
    for (std::size_t next = 0; next < places.size(); ++next) {
      for (const StackColumns::Entry& entry : columns_.column(place.at)) {
        if (entry.cost > place.cost) break;
        for (const Move& move : problem_.space.moves(entry.control, kNone)) {
          const std::optional<Set> stack = stack_before(entry, move, places[next]);
          if (!stack || !seen.emplace(entry.control, *stack).second) continue;
          places.push_back({place.at, entry.control, *stack, place.cost});
        }
      }
    }
    return places;
  }

  // A step with the edit `op`, or with none, that leads to one of `places`.
  std::optional<Back> step_into(const std::vector<Place>& places, std::optional<EditOp> op) {
    const std::optional<Cost> price = op ? problem_.rules.price(*op) : Cost{0};
    const Id consumed = op == EditOp::kInsert ? 0 : 1;
    if (!price || *price > places[0].cost || consumed > places[0].at) return std::nullopt;
    const Id at = places[0].at - consumed;
    const std::uint64_t cost = places[0].cost - *price;
    for (const StackColumns::Entry& entry : columns_.column(at)) {
      if (entry.cost > cost) break;
      const Move stay{.event = 0, .to = entry.control};
      const std::span<const Move> moves = op == EditOp::kDelete ? std::span(&stay, 1)
                                          : op                  ? problem_.space.moves(entry.control)
                                               : problem_.space.moves(entry.control, problem_.trace[at]);
      for (const Move& move : moves) {
        if (move.event == kNone || (op == EditOp::kSubstitute && move.event == problem_.trace[at])) continue;
        for (const Place& place : places) {
          if (const std::optional<Set> stack = stack_before(entry, move, place)) {
            return Back{{at, entry.control, *stack, cost}, {op == EditOp::kDelete ? nullptr : &move, at, op}};
          }
        }
      }
    }
    return std::nullopt;
  }

  const StackProblem& problem_;
  StackColumns& columns_;
  StackSets& sets_;
};

}  // namespace

Explanation trace_back(const StackProblem& problem, StackColumns& columns, const StackColumns::Entry& end,
                       WordView stack) {
  Set one = StackSets::kEmptyStack;
  for (const Id symbol : stack) one = columns.sets().pushed(symbol, one);
  const auto at = static_cast<Id>(problem.trace.size());
  return explanation_of_steps(problem,
                              BackTracer(problem, columns).steps_to({at, end.control, one, end.cost}));
}

}  // namespace misstep
