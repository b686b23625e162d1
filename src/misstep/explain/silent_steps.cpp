#include "misstep/explain/silent_steps.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/explain/flat_map.hpp"
#include "misstep/explain/midway.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep {
namespace {

/// One more event is worth that many silent steps. So the search is not lost in the orders of concurrent
/// ones, nor in an endless row of them.
constexpr std::uint64_t kSilentPerEvent = 8;
constexpr std::uint64_t kMovesPerEvent = 200;

std::unique_ptr<StateSpace> space_with_names(const Specification& specification,
                                             std::function<std::string(State, State)>& name) {
  if (const PetriNet* net = specification.net()) {
    auto space = std::make_unique<NetSpace>(*net);
    name = [&markings = *space](State from, State to) { return markings.silent_between(from, to); };
    return space;
  }
  const Model* const model = specification.model();
  if (model == nullptr || model->has_outputs() || model->has_variables() || model->has_stack() ||
      needs_interpreter(*model))
    throw UsageError("`show_silent` is for a net, a BPMN process, or an acceptor without variables");
  name = [model](State from, State to) { return model->states[from] + " → " + model->states[to]; };
  return std::make_unique<ModelSpace>(*model, Match::kInputs);
}

}  // namespace

SilentSteps::SilentSteps(const Specification& specification, const EditRules& rules)
    : space_(space_with_names(specification, name_)),
      liveness_(*space_),
      first_(first_states(*space_, rules.midway)),
      prefix_(rules.prefix) {}

std::vector<NamedStep> SilentSteps::run_of(WordView word, std::uint64_t max_work, const Budget& budget) {
  struct Visit {
    Id at;
    State state;
    Id silent_steps;
    Id before;
  };
  std::vector<Visit> visits;
  FlatMap<bool> met;
  std::priority_queue<std::pair<std::uint64_t, Id>> waiting;
  const auto meet = [&](const Visit& visit) {
    if (std::exchange(met[pair_key(visit.at, visit.state)], true)) return;
    waiting.emplace(~(visit.silent_steps + kSilentPerEvent * (word.size() - visit.at)),
                    static_cast<Id>(visits.size()));
    visits.push_back(visit);
  };
  for (const State state : first_) meet({0, state, 0, kNone});
  std::vector<StateSpace::Move> moves;
  for (std::uint64_t work = 0; !waiting.empty() && work < std::max(max_work, kMovesPerEvent * word.size());) {
    budget.check();
    const Id number = waiting.top().second;
    waiting.pop();
    Visit visit = visits[number];
    if (visit.at == word.size() && liveness_.may_end(visit.state, prefix_, budget)) {
      std::vector<NamedStep> run;
      for (; visit.before != kNone; visit = visits[visit.before]) {
        const Visit& before = visits[visit.before];
        run.push_back(before.at < visit.at ? NamedStep{word[before.at]}
                                           : NamedStep{kNone, name_(before.state, visit.state)});
      }
      std::ranges::reverse(run);
      return run;
    }
    space_->moves(visit.state, moves);
    work += moves.size() + 1;
    for (const StateSpace::Move& move : moves) {
      if (move.event == kNone) meet({visit.at, move.to, visit.silent_steps + 1, number});
      if (visit.at < word.size() && move.event == word[visit.at])
        meet({visit.at + 1, move.to, visit.silent_steps, number});
    }
  }
  throw OutOfBudget("the silent steps of a run were not found");
}

}  // namespace misstep
