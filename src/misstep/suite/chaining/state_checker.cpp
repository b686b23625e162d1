#include "misstep/suite/chaining/state_checker.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr std::size_t kMostOpenings = 8;

}  // namespace

StateChecker::StateChecker(PartialSuite& suite, const SearchContext& context, double rival_weight)
    : suite_(suite),
      machine_(suite.graph().machine()),
      separators_(context.separators),
      choices_(context.choices),
      uses_(context.uses),
      most_rivals_(context.effort.most_rivals),
      rival_weight_(rival_weight),
      habits_(machine_.state_count()) {}

void StateChecker::start_with(const Identifiers& harmonised) {
  for (State state = machine_.state_count(); state-- > 0;) {
    for (const Word& word : harmonised[state]) suite_.add(state, word);
    suite_.mark_identified(state);
    if (harmonised[state] == choices_[state].front()) habits_[state] = {harmonised[state], kNone};
  }
}

void StateChecker::identify(const Place& place) {
  const ConvergenceGraph& graph = suite_.graph();
  const ConvergenceGraph::Node node = graph.find(place.from, place.path);
  if (node != kNone && graph.identified(node)) return;
  const State state = machine_.after(place.from, place.path);
  const auto apply = [&](const std::vector<Word>& words) {
    for (const Word& word : words) suite_.add(place.from, place.then(word).path);
  };
  if (node == kNone || graph.is_leaf(node) || machine_.state_count() > most_rivals_) {
    Habit& habit = habits_[state];
    if (habit.good_until <= round_) {
      habit.words = choose(place, state, other_states(machine_, state), {{}});
      habit.good_until =
          habit.words == choices_[state].front() || choices_[state].size() == 1 ? kNone : round_ + 1;
    }
    apply(habit.words);
    suite_.add(place.from, place.path);
  } else {
    std::vector<State> rivals = other_states(machine_, state);
    graph.keep_not_apart(node, rivals);
    if (!rivals.empty()) apply(choose(place, state, rivals, openings(node, rivals.front())));
  }
  suite_.mark_identified(graph.find(place.from, place.path));
  uses_[state] = std::max(1.0, uses_[state] - 1);
}

// Words to try before an identifier: none, and those that make a test longer that ends behind `node`.
std::vector<Word> StateChecker::openings(ConvergenceGraph::Node node, State rival) const {
  const ConvergenceGraph& graph = suite_.graph();
  std::vector<Word> words(1);
  for (const Stem& stem : stems(graph, node)) {
    if (words.size() >= kMostOpenings) break;
    if (!stem.word.empty() && !graph.has_test(stem.node)) continue;
    words.push_back(separating_after(machine_, separators_, graph.state(node), rival, stem.word));
    if (words.back().empty()) words.pop_back();
    if (stem.word.empty()) continue;
    for (const std::vector<Word>& identifier : choices_[graph.state(stem.node)]) {
      words.push_back(joined(stem.word, identifier.front()));
    }
  }
  return words;
}

// The part of `opening` and `identifier` that `rivals` call for. Pricing stops at `bound`.
StateChecker::Plan StateChecker::plan(const Place& place, State state, const std::vector<State>& rivals,
                                      const Word& opening, const std::vector<Word>& identifier,
                                      double bound) const {
  Plan plan;
  std::vector<State> left = rivals;
  const auto use = [&](const Word& word) {
    suite_.charge(left.size());
    const std::size_t needed = drop_separated(machine_, state, word, left);
    if (needed == 0) return;
    plan.words.emplace_back(word.begin(), word.begin() + static_cast<std::ptrdiff_t>(needed));
    plan.cost += suite_.price(place.from, place.then(plan.words.back()).path);
  };
  use(opening);
  std::for_each(identifier.begin(), identifier.end(), use);
  // Only an identifier that has been used whole will be used again.
  const double share = opening.empty() ? std::min(1.0, rival_weight_ / uses_[state]) : 1;
  for (auto rival = rivals.begin(); rival != rivals.end() && plan.cost < bound; ++rival) {
    plan.cost += share * cheapest_for(*rival, state, plan.words).second;
  }
  return plan;
}

// The prefix of one of `words` that is cheapest to apply in `rival` and separates it, and its price.
std::pair<WordView, double> StateChecker::cheapest_for(State rival, State state,
                                                       const std::vector<Word>& words) const {
  std::pair<WordView, double> best{{}, kInfinite};
  for (const Word& word : words) {
    const WordView prefix = WordView(word).first(separating_length(machine_, state, rival, word));
    if (prefix.empty()) continue;
    const double price = suite_.price(rival, prefix);
    if (best.first.empty() || price < best.second) best = {prefix, price};
    if (price == 0) break;
  }
  return best;
}

// Returns the words to apply in `place`, having applied them in the rivals.
std::vector<Word> StateChecker::choose(const Place& place, State state, const std::vector<State>& rivals,
                                       const std::vector<Word>& openings) {
  Plan best{.cost = kInfinite};
  for (const Word& opening : openings) {
    for (const std::vector<Word>& identifier : choices_[state]) {
      Plan next = plan(place, state, rivals, opening, identifier, best.cost);
      if (best.words.empty() || next.cost < best.cost) best = std::move(next);
    }
  }
  for (const State rival : rivals) suite_.add(rival, cheapest_for(rival, state, best.words).first);
  return std::move(best.words);
}

}  // namespace misstep
