#include "misstep/learn/suspect_transitions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace misstep {
namespace {

/// Counts pairs of numbers. Two pairs may share a counter, which only blurs a weight.
class PairCounts {
 public:
  explicit PairCounts(std::size_t pairs) : counts_(std::bit_ceil(2 * pairs)) {}

  Id& operator()(Id a, Id b) { return counts_[mix(std::uint64_t{a} << 32 | b) & (counts_.size() - 1)]; }

 private:
  std::vector<Id> counts_;
};

}  // namespace

std::vector<bool> sinks(const Mealy& machine) {
  std::vector<bool> sink(machine.state_count(), true);
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count() && sink[state]; ++input) {
      sink[state] = machine.move(state, input).to == state;
    }
  }
  return sink;
}

SuspectTransitions::SuspectTransitions(const Mealy& hypothesis, const AccessTree& access,
                                       const std::vector<bool>& sink)
    : inputs_(hypothesis.input_count()) {
  const std::size_t transitions = std::size_t{hypothesis.state_count()} * inputs_;
  // All loops count as having one target, except in a sink.
  const auto target = [&](State from, State to) { return to == from && !sink[from] ? kNone : to; };
  PairCounts replies(transitions);
  PairCounts arrivals(transitions);
  for (State from = 0; from < hypothesis.state_count(); ++from) {
    for (Input input = 0; input < inputs_; ++input) {
      const auto [output, to] = hypothesis.move(from, input);
      ++replies(input, output);
      ++arrivals(output, target(from, to));
    }
  }
  total_.reserve(transitions + 1);
  std::vector<Id> parallel(hypothesis.state_count());
  for (State from = 0; from < hypothesis.state_count(); ++from) {
    for (Input input = 0; input < inputs_; ++input) ++parallel[hypothesis.move(from, input).to];
    for (Input input = 0; input < inputs_; ++input) {
      const auto [output, to] = hypothesis.move(from, input);
      double weight = 1 / std::sqrt(std::sqrt(replies(input, output)) * arrivals(output, target(from, to)) *
                                    parallel[to]);
      // The last step of an access word is right by definition.
      if (access.parent(to) == from && access.input(to) == input) weight /= 10;
      if (sink[from]) weight /= 5;
      total_.push_back(total_.back() + weight);
    }
    for (Input input = 0; input < inputs_; ++input) parallel[hypothesis.move(from, input).to] = 0;
  }
}

SuspectTransitions::Suspect SuspectTransitions::draw(Random& random) const {
  const double point = static_cast<double>(random.bits() >> 11) * 0x1p-53 * total_.back();
  const std::size_t at = std::upper_bound(total_.begin(), total_.end() - 1, point) - total_.begin() - 1;
  return {static_cast<State>(at / inputs_), static_cast<Input>(at % inputs_), total_[at + 1] - total_[at]};
}

}  // namespace misstep
