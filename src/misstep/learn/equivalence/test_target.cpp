#include "misstep/learn/equivalence/test_target.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace misstep {
namespace {

std::vector<bool> sinks(const Mealy& machine) {
  std::vector<bool> sink(machine.state_count(), true);
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count() && sink[state]; ++input) {
      sink[state] = machine.move(state, input).to == state;
    }
  }
  return sink;
}

std::vector<float> unusualness(const Mealy& machine, const std::vector<bool>& sink) {
  const Id inputs = machine.input_count();
  const std::size_t transitions = std::size_t{machine.state_count()} * inputs;
  // All loops count as having one target, except in a sink.
  const auto target = [&](State from, State to) { return to == from && !sink[from] ? kNone : to; };
  PairCounts replies(transitions);
  PairCounts arrivals(transitions);
  for (State from = 0; from < machine.state_count(); ++from) {
    for (Input input = 0; input < inputs; ++input) {
      const auto [output, to] = machine.move(from, input);
      ++replies(input, output);
      ++arrivals(output, target(from, to));
    }
  }
  std::vector<float> weights;
  weights.reserve(transitions);
  std::vector<Id> parallel(machine.state_count());
  for (State from = 0; from < machine.state_count(); ++from) {
    for (Input input = 0; input < inputs; ++input) ++parallel[machine.move(from, input).to];
    for (Input input = 0; input < inputs; ++input) {
      const auto [output, to] = machine.move(from, input);
      const double usual =
          std::sqrt(replies(input, output)) * arrivals(output, target(from, to)) * parallel[to];
      weights.push_back((sink[from] ? 0.2 : 1) / std::sqrt(usual));
    }
    for (Input input = 0; input < inputs; ++input) parallel[machine.move(from, input).to] = 0;
  }
  return weights;
}

}  // namespace

PairCounts::PairCounts(std::size_t pairs) : counts_(std::bit_ceil(4 * pairs)) {}

TestTarget::TestTarget(const Mealy& hypothesis)
    : machine_(hypothesis), sink_(sinks(hypothesis)), unusual_(unusualness(hypothesis, sink_)) {
  const AccessTree tree(machine_);
  total_.reserve(transition_count() + 1);
  for (State from = 0; from < machine_.state_count(); ++from) {
    access_.push_back(tree.word(from));
    for (Input input = 0; input < machine_.input_count(); ++input) {
      const State to = machine_.move(from, input).to;
      const bool in_tree = tree.parent(to) == from && tree.input(to) == input;
      total_.push_back(total_.back() + how_unusual(transition(from, input)) / (in_tree ? 10 : 1));
    }
  }
}

std::pair<State, Input> TestTarget::draw_suspect(Random& random) const {
  const double point = static_cast<double>(random.bits() >> 11) * 0x1p-53 * total_.back();
  const std::size_t at = std::upper_bound(total_.begin(), total_.end() - 1, point) - total_.begin() - 1;
  return {at / machine_.input_count(), at % machine_.input_count()};
}

}  // namespace misstep
