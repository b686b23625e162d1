#include <algorithm>
#include <deque>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/learn/apartness.hpp"
#include "misstep/learn/learner.hpp"

namespace misstep {
namespace {

using Node = RunTree::Node;

/// A word is planned against an even sample of at most this many rivals.
constexpr std::size_t kMostRivals = 48;
/// Guessing ends after so many rounds that found no state: the system has no pattern to guess by.
constexpr Id kMostWastedRounds = 3;
/// So many of the coming transitions are looked at for work for each copy.
constexpr std::size_t kOpenPerCopy = 4;
constexpr std::size_t kReviewsPerCopy = 50;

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

  void refine(const WrongTransition& wrong) override {
    open_.push_back({wrong.state, wrong.input});
    const bool was_hasty = hasty();
    if (std::exchange(states_at_refinement_, access().size()) == access().size()) ++wasted_rounds_;
    if (was_hasty && !hasty()) unsettled_ = 0;
  }

  [[nodiscard]] const Hypothesis& hypothesis() const override { return hypothesis_; }

 private:
  struct Transition {
    State from;
    Input input;

    bool operator==(const Transition&) const = default;
  };
  /// The search for the target of one transition.
  struct Identification {
    Transition transition;
    Output output;
    std::vector<State> candidates;
    Run asked;             // after the transition, in the system's current run
    State guess = kNone;   // the candidate that the last word was meant to confirm
    bool guessed = false;  // the guess has stood a test, and is kept in haste

    [[nodiscard]] bool done() const { return guessed || candidates.size() <= 1; }
  };
  using Plans = std::unordered_map<std::uint64_t, Run>;  // by a hash of the guess and the candidates

  [[nodiscard]] const std::vector<Node>& access() const { return hypothesis_.access; }
  [[nodiscard]] bool hasty() const {
    return compared_.size() <= kMostHastyTransitions && wasted_rounds_ < kMostWastedRounds;
  }
  [[nodiscard]] State target(Transition transition) const {
    return hypothesis_.machine.move(transition.from, transition.input).to;
  }
  [[nodiscard]] Node node_after(Transition transition) const {
    return tree_.child(access()[transition.from], transition.input);
  }
  [[nodiscard]] bool leads_to_own_state(Transition transition) const {
    return target(transition) != kNone && access()[target(transition)] == node_after(transition);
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
    if (node != kNone && !tree_.is_leaf(node))
      std::erase_if(states, [&](State state) { return apartness_.apart(node, access()[state]); });
    return states;
  }

  /// Compares the transitions of a state with the states that have been found since they were identified.
  void review(State from) {
    for (Input input = 0; input < tree_.input_count(); ++input) {
      if (std::optional<Identification> search = second_look({from, input}, true)) settle(std::move(*search));
    }
  }

  /// What is left to do for a transition that has a target, if anything is.
  std::optional<Identification> second_look(Transition transition, bool for_good) {
    if (leads_to_own_state(transition) || compared(transition) == access().size()) return std::nullopt;
    const Node node = node_after(transition);
    const auto refuted = [&] { return apartness_.apart(node, access()[target(transition)]); };
    if (hasty() && !refuted()) return std::nullopt;
    std::vector<State> candidates = states_like(node, compared(transition));
    if (candidates.empty() && !hasty()) {
      if (for_good) compared(transition) = access().size();
      return std::nullopt;
    }
    if (target(transition) < compared(transition) && !refuted())
      candidates.insert(candidates.begin(), target(transition));
    return Identification{transition, tree_.output(node), std::move(candidates)};
  }

  void identify(Transition transition) {
    if (has_copies()) fetch_ahead(transition, query_for(transition));
    const Node node = oracle_.ask(access()[transition.from], {&transition.input, 1});
    settle({transition, tree_.output(node), states_like(node, 0)});
  }

  /// Asks until at most one candidate is left, or in haste until a guess has stood one test. Makes that the
  /// target, or else the node after the transition a state.
  void settle(Identification search) {
    const Transition transition = search.transition;
    const Node node = node_after(transition);
    while (!search.done()) {
      const Run plan = next_word(search, plans_);
      if (has_copies()) fetch_ahead(transition, query_for(search, plan));
      take_answer(search, plan, run_between(tree_, node, oracle_.ask(node, plan.inputs, plan.outputs)));
    }
    compared(transition) = search.guessed ? 0 : access().size();
    if (search.candidates.empty()) return promote(transition.from, node);
    lead(transition, {search.output, search.guessed ? search.guess : search.candidates[0]});
  }

  /// The word to ask after the transition, with the outputs of the guess. A new plan is kept in `plans`.
  Run next_word(Identification& search, Plans& plans) {
    const auto [from, input] = search.transition;
    const double run_cost = reset_cost_ + depth_[from] + 1;
    search.guess = guess_.among(search.candidates, from, input, search.output);
    if (!search.asked.inputs.empty()) {
      Run plan = continuation(search.guess, search.candidates, search.asked, run_cost);
      if (!plan.inputs.empty()) return plan;
    }
    std::uint64_t key = search.guess;
    for (const State state : search.candidates) key = key * 0x9e3779b97f4a7c15 + mix(state + 1);
    if (const auto known = plans_.find(key); known != plans_.end()) return known->second;
    Run& plan = plans[key];
    if (plan.inputs.empty())
      plan =
          apartness_.separate(access()[search.guess], rivals(search.guess, search.candidates, {}), run_cost);
    return plan;
  }

  void take_answer(Identification& search, const Run& plan, Run answer) const {
    search.asked = std::move(answer);
    std::erase_if(search.candidates, [&](State state) { return contradicts(access()[state], search.asked); });
    search.guessed = hasty() && search.candidates.size() > 1 && search.asked == plan;
  }

  [[nodiscard]] bool has_copies() const { return oracle_.pool().size() > 1; }

  [[nodiscard]] Query query_for(Transition transition) const {
    Run run = tree_.run_to(access()[transition.from]);
    run.inputs.push_back(transition.input);
    return {std::move(run.inputs), std::move(run.outputs)};
  }

  [[nodiscard]] Query query_for(const Identification& search, const Run& plan) const {
    Query query = query_for(search.transition);
    query.expected.push_back(search.output);
    query.inputs.insert(query.inputs.end(), plan.inputs.begin(), plan.inputs.end());
    query.expected.insert(query.expected.end(), plan.outputs.begin(), plan.outputs.end());
    return query;
  }

  /// The first question of `search` that would take the system, if it were its turn now.
  std::optional<Query> rehearse(Identification search, Plans& plans) {
    while (!search.done()) {
      const Run plan = next_word(search, plans);
      Query query = query_for(search, plan);
      const std::optional<Word> outputs = oracle_.peek(query);
      if (!outputs) return query;
      const std::size_t before = query.inputs.size() - plan.inputs.size();
      if (outputs->size() <= before) break;  // a wrong reply on the way
      take_answer(search, plan,
                  {{plan.inputs.begin(), plan.inputs.begin() + (outputs->size() - before)},
                   {outputs->begin() + before, outputs->end()}});
    }
    return std::nullopt;
  }

  std::optional<Query> rehearse(Transition open, Plans& plans) {
    Query query = query_for(open);
    const std::optional<Word> outputs = oracle_.peek(query);
    if (!outputs) return query;
    if (outputs->size() < query.inputs.size()) return std::nullopt;
    return rehearse({open, outputs->back(), states_like(node_after(open), 0)}, plans);
  }

  /// While one copy answers `query`, the others answer the likely questions of the transitions that come
  /// next. Nothing changes that a later question depends on.
  void fetch_ahead(Transition current, Query query) {
    if (oracle_.peek(query)) return;
    const std::size_t copies = oracle_.pool().size();
    std::vector<Query> queries{std::move(query)};
    Plans plans;
    const auto add = [&](std::optional<Query> next) {
      if (next) queries.push_back(std::move(*next));
      return queries.size() < copies;
    };
    bool room = true;
    for (std::size_t at = 0; room && at < std::min(open_.size(), kOpenPerCopy * copies); ++at)
      room = leads_to_own_state(open_[at]) || add(rehearse(open_[at], plans));
    const Id inputs = tree_.input_count();
    const std::size_t first = std::size_t{unsettled_ == 0 ? 0 : unsettled_ - 1} * inputs;
    const std::size_t end = std::min(compared_.size(), first + kReviewsPerCopy * copies);
    for (std::size_t at = first; room && open_.empty() && at < end; ++at) {
      const Transition transition{static_cast<State>(at / inputs), static_cast<Input>(at % inputs)};
      if (transition == current) continue;
      if (std::optional<Identification> search = second_look(transition, false))
        room = add(rehearse(std::move(*search), plans));
    }
    oracle_.prefetch(queries);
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
  std::size_t states_at_refinement_ = 0;
  Id wasted_rounds_ = 0;
  TargetGuess guess_;
  Plans plans_;
};

}  // namespace

std::unique_ptr<Learner> lsharp_learner(Oracle& oracle, double reset_cost,
                                        const std::vector<Node>& likely_states) {
  return std::make_unique<LSharp>(oracle, reset_cost, likely_states);
}

}  // namespace misstep
