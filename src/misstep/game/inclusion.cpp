#include "misstep/game/inclusion.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/game/equivalence.hpp"
#include "misstep/game/observer.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/model/trail.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// How many sets are kept, for each state of the system, to prune larger ones by.
constexpr std::size_t kMostPruningSets = 64;

class ViolationSearch {
 public:
  ViolationSearch(const Transducer& specification, const Transducer& system, const Budget& budget)
      : observer_(specification, budget), system_(system), budget_(budget), smallest_(system.state_count()) {}

  /// With a `guide`, tries that word alone.
  std::optional<ForbiddenRun> run(const std::optional<Word>& guide = {}) {
    next_ = {{system_.initial(), Observer::kStart}};
    for (std::size_t depth = 0; !next_.empty(); ++depth) {
      const Id first = pairs_.size();
      admit_layer();
      const Input only = guide && depth < guide->size() ? (*guide)[depth] : kNone;
      for (Id pair = first; pair < pairs_.size(); ++pair) {
        budget_.check();
        require_memory(4 * pairs_.bytes() + 2 * next_.size() * sizeof(Candidate), budget_,
                       "the pairs of states");
        if (auto found = system_.is_acceptor() ? follow_edges(pair, only) : follow_answers(pair, only))
          return found;
      }
      budget_.progress([&] { return counted(pairs_.size(), "pair") + " of states searched"; });
      if (guide && only == kNone) break;
    }
    return std::nullopt;
  }

 private:
  struct Candidate {
    State state;
    Id node;  // of the observer; kNone once an acceptor has no state left
    Id parent = kNone;
    Id move = kNone;
  };

  [[nodiscard]] WordView set_of(Id node) const { return node == kNone ? WordView() : observer_.states(node); }

  /// Small sets go first, to prune the others of their layer. Silent edges stay within the layer.
  void admit_layer() {
    std::vector<Candidate> layer = std::exchange(next_, {});
    std::stable_sort(layer.begin(), layer.end(), [&](const Candidate& a, const Candidate& b) {
      return set_of(a.node).size() < set_of(b.node).size();
    });
    for (std::size_t at = 0; at < layer.size(); ++at) {
      budget_.check();
      const Candidate next = layer[at];
      if (pruned(next) || pairs_.add(std::array{next.state, next.node}) < trail_.size()) continue;
      trail_.add(next.parent, next.move);
      if (smallest_[next.state].size() < kMostPruningSets) smallest_[next.state].push_back(next.node);
      for (const Transducer::Move& silent : on_input(system_.moves(next.state), kNone)) {
        layer.push_back({silent.to, next.node, next.parent, next.move});
      }
    }
  }

  /// A smaller set allows fewer outputs and defines more inputs, so it fails wherever a larger one does.
  [[nodiscard]] bool pruned(const Candidate& next) const {
    const WordView set = set_of(next.node);
    return set.size() > 1 &&
           std::any_of(smallest_[next.state].begin(), smallest_[next.state].end(), [&](Id node) {
             const WordView other = set_of(node);
             return std::includes(set.begin(), set.end(), other.begin(), other.end());
           });
  }

  std::optional<ForbiddenRun> follow_edges(Id pair, Input only) {
    const State state = pairs_[pair][0];
    const Id node = pairs_[pair][1];
    if (system_.accepting(state) && (node == kNone || !observer_.accepting(node))) {
      return ForbiddenRun{.inputs = run_to(pair).inputs};
    }
    for (const Transducer::Move& move : system_.moves(state)) {
      if (move.input == kNone || (only != kNone && move.input != only)) continue;
      const Id after = node == kNone ? kNone : observer_.after(node, move.input, move.output);
      next_.push_back({move.to, after, pair, system_.number_of(move)});
    }
    return std::nullopt;
  }

  std::optional<ForbiddenRun> follow_answers(Id pair, Input only) {
    const State state = pairs_[pair][0];
    const Id node = pairs_[pair][1];
    for (const Transducer::Moves allowed : by_input(observer_.moves(node))) {
      const Input input = allowed.front().input;
      if (only != kNone && input != only) continue;
      const Transducer::Moves answers = on_input(system_.moves(state), input);
      if (answers.empty()) return wrong_answer(pair, input, kNone);
      for (const Transducer::Move& move : answers) {
        const Id after = observer_.after(node, input, move.output);
        if (after == kNone) return wrong_answer(pair, input, move.output);
        next_.push_back({move.to, after, pair, system_.number_of(move)});
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Run run_to(Id pair) const {
    Run run;
    for (const Id number : trail_.word(pair)) {
      run.inputs.push_back(system_.move_numbered(number).input);
      run.outputs.push_back(system_.move_numbered(number).output);
    }
    return run;
  }

  ForbiddenRun wrong_answer(Id pair, Input input, Output observed) {
    Run run = run_to(pair);
    run.inputs.push_back(input);
    const Id node = pairs_[pair][1];
    return {.inputs = std::move(run.inputs),
            .agreed = std::move(run.outputs),
            .observed = observed,
            .allowed = observer_.allowed(node, input),
            .specified = {set_of(node).begin(), set_of(node).end()},
            .state = pairs_[pair][0]};
  }

  Observer observer_;
  const Transducer& system_;
  const Budget& budget_;
  WordTable pairs_;  // a state of the system and a node of the observer
  Trail trail_;      // its letters are moves of the system
  std::vector<Candidate> next_;
  std::vector<std::vector<Id>> smallest_;  // by state of the system
};

/// A shortest `difference` between the two machines is a shortest violation, if it is a violation at all.
std::optional<ForbiddenRun> violation_near(const Transducer& specification, const Transducer& system,
                                           const std::optional<Word>& difference, const Budget& budget) {
  if (difference) {
    if (auto found = ViolationSearch(specification, system, budget).run(difference)) return found;
  }
  return shortest_violation(specification, system, budget);
}

/// Only Moore machines have an output before any input.
std::optional<ForbiddenRun> violation_at_start(const Model& first, const Model& second,
                                               const Names& outputs) {
  if (first.kind != Model::Kind::kMoore || second.kind != Model::Kind::kMoore) return std::nullopt;
  const Output allowed = outputs.find(first.outputs[first.nodes[first.initial].output]);
  const Output observed = outputs.find(second.outputs[second.nodes[second.initial].output]);
  if (allowed == observed) return std::nullopt;
  return ForbiddenRun{
      .observed = observed, .allowed = {allowed}, .specified = {first.initial}, .state = second.initial};
}

}  // namespace

std::optional<ForbiddenRun> shortest_violation(const Transducer& specification, const Transducer& system,
                                               const Budget& budget) {
  return ViolationSearch(specification, system, budget).run();
}

Comparison compare(const Model& first, const Model& second, const Budget& budget) {
  if (first.has_outputs() && !second.has_outputs()) return compare(first, with_outputs(second), budget);
  if (!first.has_outputs() && second.has_outputs()) return compare(with_outputs(first), second, budget);
  Comparison result{.languages = !first.has_outputs()};
  const Transducer a(first, result.names);
  const Transducer b(second, result.names);
  result.excess = violation_at_start(first, second, result.names.outputs);
  if (result.excess) return result;
  std::optional<Word> difference;
  if (a.deterministic() && b.deterministic()) {
    difference = first_difference(a, b, budget);
    if (!difference) return result;
  }
  result.excess = violation_near(a, b, difference, budget);
  if (!result.excess) result.shortfall = violation_near(b, a, difference, budget);
  return result;
}

}  // namespace misstep
