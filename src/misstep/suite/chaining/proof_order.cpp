#include "misstep/suite/chaining/proof_order.hpp"

#include <algorithm>
#include <utility>

namespace misstep {

ProofOrder::ProofOrder(PartialSuite& suite, const Recipe& recipe)
    : suite_(suite), graph_(suite.graph()), recipe_(recipe), inputs_(graph_.machine().state_count()) {
  if (recipe.follow == Follow::kNoTest) return;
  for (auto next = recipe.order.rbegin(); next != recipe.order.rend(); ++next)
    inputs_[next->from].push_back(next->input);
  if (recipe.follow != Follow::kMostTests) return;
  waiting_.resize(recipe.order.size());
  turns_.resize(inputs_.size() * graph_.machine().input_count());
  for (Id at = 0; at < recipe.order.size(); ++at) turn(recipe.order[at]) = at;
}

std::optional<Transition> ProofOrder::next() {
  if (recipe_.follow != Follow::kNoTest) {
    if (const auto found = recipe_.follow == Follow::kLastTest ? at_last_test() : at_most_tests())
      return found;
  }
  for (; done_ < recipe_.order.size(); ++done_) {
    if (const Transition& next = recipe_.order[done_]; !graph_.proved(next.from, next.input)) return next;
  }
  return std::nullopt;
}

Id& ProofOrder::turn(Transition transition) {
  return turns_[std::size_t{transition.from} * graph_.machine().input_count() + transition.input];
}

std::optional<Transition> ProofOrder::first_in(State state) {
  for (Word& inputs = inputs_[state]; !inputs.empty(); inputs.pop_back()) {
    if (!graph_.proved(state, inputs.back())) return Transition{state, inputs.back()};
  }
  return std::nullopt;
}

std::optional<Transition> ProofOrder::at_last_test() {
  const auto [state, input] = suite_.frontier();
  return input == kNone ? first_in(state) : Transition{state, input};
}

std::optional<Transition> ProofOrder::at_most_tests() {
  progress_.resize(suite_.tests().size());
  for (const Id test : std::exchange(released_, {})) {
    progress_[test].waits = false;
    ++idle_[progress_[test].state];
    catch_up(test);
  }
  for (const Id test : suite_.take_changed()) catch_up(test);
  while (!busiest_.empty()) {
    const Id at = ~busiest_.top().second;
    busiest_.pop();
    released_.swap(waiting_[at]);
    if (!released_.empty()) return recipe_.order[at];
  }
  return near_idle_tests();
}

void ProofOrder::catch_up(Id test) {
  auto& [state, inputs, waits] = progress_[test];
  if (waits) return;
  if (state == kNone) {
    state = graph_.machine().initial();
  } else if (--idle_[state] == 0) {
    idle_.erase(state);
  }
  const Word& word = suite_.tests()[test];
  while (inputs < word.size() && graph_.proved(state, word[inputs]))
    state = graph_.child(state, word[inputs++]);
  waits = inputs < word.size();
  if (!waits) {
    ++idle_[state];
    return;
  }
  const Id at = turn({state, word[inputs]});
  waiting_[at].push_back(test);
  busiest_.emplace(waiting_[at].size(), ~at);  // of equals, the first in the order
}

std::optional<Transition> ProofOrder::near_idle_tests() {
  constexpr std::size_t kMostStates = 32;
  std::vector<State> states;
  for (auto idle = idle_.begin(); idle != idle_.end() && states.size() < kMostStates; ++idle)
    states.push_back(idle->first);
  for (const State state : states) {
    if (const auto found = first_in(state)) return found;
  }
  for (std::size_t at = 0; at < states.size() && states.size() < kMostStates; ++at) {
    for (Input input = 0; input < graph_.machine().input_count(); ++input) {
      const State to = graph_.child(states[at], input);
      if (to == kNone || std::ranges::find(states, to) != states.end()) continue;
      if (const auto found = first_in(to)) return found;
      states.push_back(to);
    }
  }
  return std::nullopt;
}

}  // namespace misstep
