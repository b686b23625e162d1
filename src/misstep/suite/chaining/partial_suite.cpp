#include "misstep/suite/chaining/partial_suite.hpp"

#include <algorithm>

namespace misstep {
namespace {

// The states that a search for a parked test looks at.
constexpr std::size_t kMostApproaches = 1024;

}  // namespace

PartialSuite::PartialSuite(const Mealy& machine, const StateCover& cover, const Detours& detours,
                           std::vector<Word> tests, std::span<const Word> passed)
    : graph_(machine),
      cover_(cover),
      detours_(detours),
      tests_(std::move(tests)),
      links_(machine.state_count()),
      searched_in_(machine.state_count()) {
  for (const Word& test : passed) graph_.extend(machine.initial(), test);
  for (Id test = 0; test < tests_.size(); ++test) {
    graph_.park(test, graph_.extend(machine.initial(), tests_[test]));
    changed_.push_back(test);
  }
  for (auto state = cover.order().rbegin(); state != cover.order().rend(); ++state) {
    if (graph_.find(machine.initial(), cover.word(*state)) == kNone)
      add(machine.initial(), cover.word(*state));
  }
  for (const State state : cover.order()) {
    if (state != machine.initial()) prove(cover.parent(state), cover.word(state).back());
  }
}

PartialSuite::Foothold PartialSuite::foothold(State from, WordView word) const {
  Foothold last{from, 0};
  for (std::size_t at = 0; at < word.size(); ++at) {
    from = graph_.child(from, word[at]);
    if (from == kNone) return last;
    if (graph_.in_basis(from) || graph_.has_test(from)) last = {from, at + 1};
  }
  return {kNone, word.size()};
}

void PartialSuite::add(State from, WordView word) {
  const auto [node, done] = foothold(from, word);
  if (node == kNone) return;
  const Id test = graph_.has_test(node) ? graph_.take_test(node) : bring_test_to(node);
  const WordView rest = word.subspan(done);
  tests_[test].insert(tests_[test].end(), rest.begin(), rest.end());
  graph_.park(test, graph_.extend(node, rest));
  changed_.push_back(test);
  last_from_ = from;
  last_word_.assign(word.begin(), word.end());
}

double PartialSuite::price(State from, WordView word) const {
  const auto [node, done] = foothold(from, word);
  if (node == kNone) return 0;
  const State start = graph_.state(node);
  const State end = graph_.machine().after(start, word.subspan(done));
  const auto inputs = static_cast<double>(word.size() - done);
  if (graph_.in_basis(node) && !graph_.has_test(node)) return inputs + detours_.between(end, start);
  return inputs + std::max(0.0, detours_.between(end, from) - detours_.between(start, from));
}

void PartialSuite::prove(State from, Input input) {
  graph_.prove(from, input);
  const Mealy& machine = graph_.machine();
  const State to = machine.move(from, input).to;
  for (Input other = 0; other < machine.input_count(); ++other) {
    if (other != input && machine.move(from, other).to == to && graph_.proved(from, other)) return;
  }
  if (to == from) return;
  links_[to].push_back({from, input});
  if (searched_in_[to] == search_) approaches_.clear();
}

std::pair<State, Input> PartialSuite::frontier() const {
  State state = last_from_;
  for (const Input input : last_word_) {
    if (!graph_.proved(state, input)) return {state, input};
    state = graph_.child(state, input);
  }
  return {state, kNone};
}

Id PartialSuite::bring_test_to(State state) {
  if (approaches_.empty() || approaches_.front().state != state) {
    approaches_.assign(1, {state, 0, kNone, kNone});
    widened_ = 0;
    searched_in_[state] = ++search_;
  }
  for (Id at = 0; at < kMostApproaches; ++at, ++work_) {
    while (at == approaches_.size() && widened_ < at) widen_search();
    if (at == approaches_.size() || approaches_[at].distance >= detours_.by_reset(state)) break;
    if (!graph_.has_test(approaches_[at].state)) continue;
    const Id test = graph_.take_test(approaches_[at].state);
    for (; at != 0; at = approaches_[at].next) tests_[test].push_back(approaches_[at].input);
    return test;
  }
  tests_.push_back(cover_.word(state));
  return static_cast<Id>(tests_.size() - 1);
}

void PartialSuite::widen_search() {
  const auto next = static_cast<Id>(widened_++);
  const Approach goal = approaches_[next];
  work_ += links_[goal.state].size();
  for (const Link& link : links_[goal.state]) {
    if (std::exchange(searched_in_[link.from], search_) != search_) {
      approaches_.push_back({link.from, goal.distance + 1, next, link.input});
    }
  }
}

}  // namespace misstep
