#include <algorithm>
#include <deque>
#include <numeric>
#include <unordered_map>

#include "misstep/base/random.hpp"
#include "misstep/learn/apartness.hpp"
#include "misstep/learn/learner.hpp"
#include "misstep/learn/rivest_schapire.hpp"

namespace misstep {
namespace {

using Node = RunTree::Node;

/// A word is planned against an even sample of at most this many rivals.
constexpr std::size_t kMostRivals = 48;
constexpr std::size_t kMostHastyTransitions = 200;

/// Guesses where a transition leads: where the last one with its input and output did.
class TargetGuess {
 public:
  void note(State from, Input input, Mealy::Move move) {
    last_[key(input, move.output)] = last_[key(kNone, move.output)] = move.to == from ? kSelf : move.to;
  }

  /// `candidates` is sorted.
  [[nodiscard]] State among(const std::vector<State>& candidates, State from, Input input,
                            Output output) const {
    for (const State guess : {last(key(input, output)), last(key(kNone, output)), kSelf}) {
      const State state = guess == kSelf ? from : guess;
      if (std::binary_search(candidates.begin(), candidates.end(), state)) return state;
    }
    return candidates.front();
  }

 private:
  static constexpr State kSelf = kNone - 1;

  static std::uint64_t key(Input input, Output output) { return std::uint64_t{input} << 32 | output; }
  [[nodiscard]] State last(std::uint64_t key) const {
    const auto found = last_.find(key);
    return found == last_.end() ? kNone : found->second;
  }

  std::unordered_map<std::uint64_t, State> last_;
};

class LSharp final : public Learner {
 public:
  LSharp(Oracle& oracle, double reset_cost, const std::vector<Node>& likely_states)
      : oracle_(oracle), tree_(oracle.tree()), reset_cost_(reset_cost), apartness_(tree_) {
    hypothesis_.machine = Mealy(0, tree_.input_count());
    add_state(RunTree::kRoot);
    for (const Node node : likely_states) {
      const auto parent = std::find(access().begin(), access().end(), tree_.parent(node));
      if (parent != access().end() && states_like(node, 0).empty()) promote(parent - access().begin(), node);
    }
  }

  bool advance() override {
    if (!open_.empty()) {
      const Transition transition = open_.front();
      open_.pop_front();
      if (!leads_to_own_state(transition)) identify(transition);
    } else if (unsettled_ < hypothesis_.machine.state_count()) {
      review(unsettled_++);
    } else {
      return false;
    }
    return true;
  }

  void refine(Word counterexample) override {
    const WrongTransition wrong = find_wrong_transition(oracle_, hypothesis_, std::move(counterexample));
    open_.push_back({wrong.state, wrong.input});
  }

  [[nodiscard]] const Hypothesis& hypothesis() const override { return hypothesis_; }

 private:
  struct Transition {
    State from;
    Input input;
  };

  [[nodiscard]] const std::vector<Node>& access() const { return hypothesis_.access; }
  /// In a small machine, the tests find a wrong guess for less than it costs to rule out every other state.
  [[nodiscard]] bool hasty() const { return compared_.size() <= kMostHastyTransitions; }
  [[nodiscard]] State target(Transition transition) const {
    return hypothesis_.machine.move(transition.from, transition.input).to;
  }
  [[nodiscard]] bool leads_to_own_state(Transition transition) const {
    return target(transition) != kNone &&
           access()[target(transition)] == tree_.child(access()[transition.from], transition.input);
  }
  Id& compared(Transition transition) {
    return compared_[std::size_t{transition.from} * tree_.input_count() + transition.input];
  }

  State add_state(Node node) {
    const State state = hypothesis_.machine.add_state();
    hypothesis_.access.push_back(node);
    depth_.push_back(tree_.run_to(node).inputs.size());
    compared_.resize(compared_.size() + tree_.input_count());
    for (Input input = 0; input < tree_.input_count(); ++input) open_.push_back({state, input});
    plans_.clear();
    return state;
  }

  void promote(State from, Node node) {
    const State state = add_state(node);
    hypothesis_.machine.set(from, tree_.input(node), {tree_.output(node), state});
    unsettled_ = 0;
  }

  /// The states from `first` on that are not apart from `node`.
  std::vector<State> states_like(Node node, State first) {
    std::vector<State> states(access().size() - first);
    std::iota(states.begin(), states.end(), first);
    if (!tree_.is_leaf(node))
      std::erase_if(states, [&](State state) { return apartness_.apart(node, access()[state]); });
    return states;
  }

  /// Compares the transitions of a state with the states that have been found since they were identified.
  void review(State from) {
    for (Input input = 0; input < tree_.input_count(); ++input) {
      const Transition transition{from, input};
      if (leads_to_own_state(transition) || compared(transition) == access().size()) continue;
      const Node node = tree_.child(access()[from], input);
      const auto refuted = [&] { return apartness_.apart(node, access()[target(transition)]); };
      if (hasty() && !refuted()) continue;
      std::vector<State> candidates = states_like(node, compared(transition));
      if (candidates.empty() && !hasty()) {
        compared(transition) = access().size();
        continue;
      }
      if (target(transition) < compared(transition) && !refuted())
        candidates.insert(candidates.begin(), target(transition));
      settle(transition, node, std::move(candidates));
    }
  }

  void identify(Transition transition) {
    const Node node = oracle_.ask(access()[transition.from], {&transition.input, 1});
    settle(transition, node, states_like(node, 0));
  }

  /// Asks until at most one of `candidates` is left, or in haste until a guess has stood one test. Makes that
  /// the target, or else `node` a state.
  void settle(Transition transition, Node node, std::vector<State> candidates) {
    const Output output = tree_.output(node);
    const double run_cost = reset_cost_ + depth_[transition.from] + 1;
    Run asked;  // after `node`, in the box's current run
    while (candidates.size() > 1) {
      const State guess = guess_.among(candidates, transition.from, transition.input, output);
      Run plan = asked.inputs.empty() ? Run{} : continuation(guess, candidates, asked, run_cost);
      if (plan.inputs.empty()) plan = fresh_plan(guess, candidates, run_cost);
      asked = run_between(tree_, node, oracle_.ask(node, plan.inputs, plan.outputs));
      std::erase_if(candidates, [&](State state) { return contradicts(access()[state], asked); });
      if (hasty() && candidates.size() > 1 && asked == plan) {
        compared(transition) = 0;
        return lead(transition, {output, guess});
      }
    }
    compared(transition) = access().size();
    if (candidates.empty()) return promote(transition.from, node);
    lead(transition, {output, candidates[0]});
  }

  void lead(Transition transition, Mealy::Move move) {
    hypothesis_.machine.set(transition.from, transition.input, move);
    guess_.note(transition.from, transition.input, move);
  }

  /// The nodes that `word` leads a sample of the candidates to, other than `guess`.
  [[nodiscard]] std::vector<Node> rivals(State guess, const std::vector<State>& candidates,
                                         WordView word) const {
    std::vector<Node> nodes;
    const std::size_t stride = 1 + candidates.size() / kMostRivals;
    for (std::size_t at = 0; at < candidates.size(); at += stride) {
      const Node node = tree_.find(word, access()[candidates[at]]);
      if (candidates[at] != guess && node != kNone) nodes.push_back(node);
    }
    return nodes;
  }

  /// A word that extends `asked` and rules a candidate out, or an empty one.
  Run continuation(State guess, const std::vector<State>& candidates, Run asked, double run_cost) {
    const Node chosen = tree_.find(asked.inputs, access()[guess]);
    if (chosen == kNone) return {};
    const Run more = apartness_.separate(chosen, rivals(guess, candidates, asked.inputs), run_cost);
    if (more.inputs.empty()) return {};
    asked.inputs.insert(asked.inputs.end(), more.inputs.begin(), more.inputs.end());
    asked.outputs.insert(asked.outputs.end(), more.outputs.begin(), more.outputs.end());
    return asked;
  }

  const Run& fresh_plan(State guess, const std::vector<State>& candidates, double run_cost) {
    std::uint64_t key = guess;
    for (const State state : candidates) key = key * 0x9e3779b97f4a7c15 + mix(state + 1);
    Run& plan = plans_[key];
    if (plan.inputs.empty())
      plan = apartness_.separate(access()[guess], rivals(guess, candidates, {}), run_cost);
    return plan;
  }

  [[nodiscard]] bool contradicts(Node node, const Run& run) const {
    for (std::size_t at = 0; at < run.inputs.size(); ++at) {
      node = tree_.child(node, run.inputs[at]);
      if (node == kNone) return false;
      if (tree_.output(node) != run.outputs[at]) return true;
    }
    return false;
  }

  Oracle& oracle_;
  const RunTree& tree_;
  double reset_cost_;
  Apartness apartness_;
  Hypothesis hypothesis_;
  std::vector<Id> depth_;     // by state, the length of its access word
  std::vector<Id> compared_;  // by transition: of the states below this, only its target is not apart from it
  std::deque<Transition> open_;  // transitions that have no target, or a wrong one
  State unsettled_ = 0;          // the transitions of earlier states have been compared with every state
  TargetGuess guess_;
  std::unordered_map<std::uint64_t, Run> plans_;  // by a hash of the guess and the candidates
};

}  // namespace

std::unique_ptr<Learner> lsharp_learner(Oracle& oracle, double reset_cost,
                                        const std::vector<Node>& likely_states) {
  return std::make_unique<LSharp>(oracle, reset_cost, likely_states);
}

}  // namespace misstep
