#include "misstep/suite/checking_sequence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/identify/adaptive.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/model/predecessors.hpp"
#include "misstep/model/trail.hpp"
#include "misstep/model/way_back.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// The bound is made to hold for all systems at once if that takes at most this many times the draws.
constexpr double kMostForAll = 3;

/// By state, the first input of a shortest walk to `goal`; `kNone` at `goal` and where there is no walk.
std::vector<Input> ways_to(const Mealy& machine, State goal) {
  const Predecessors predecessors(machine);
  std::vector<Input> way(machine.state_count(), kNone);
  std::vector<State> queue{goal};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    for (const auto [from, input] : predecessors.of(queue[at])) {
      if (from == goal || way[from] != kNone) continue;
      way[from] = input;
      queue.push_back(from);
    }
  }
  return way;
}

void append_walk(const Mealy& machine, const std::vector<Input>& way, State from, Word& word) {
  for (; way[from] != kNone; from = machine.move(from, way[from]).to) word.push_back(way[from]);
}

double mean_walk(const Mealy& machine, const std::vector<Input>& way) {
  std::vector<Id> length(way.size(), kNone);
  std::vector<State> path;
  for (State state = 0; state < way.size(); ++state) {
    State at = state;
    for (; length[at] == kNone && way[at] != kNone; at = machine.move(at, way[at]).to) path.push_back(at);
    if (length[at] == kNone) length[at] = 0;
    for (; !path.empty(); path.pop_back()) {
      length[path.back()] = length[at] + 1;
      at = path.back();
    }
  }
  return std::accumulate(length.begin(), length.end(), 0.0) / static_cast<double>(length.size());
}

/// The minimal machine of `model`, if every state of it has a way back to the initial one.
Mealy strongly_connected_machine(const PlainModel& model, const Budget& budget) {
  Minimized minimized = minimize(to_mealy(model), budget);
  std::vector<State> homes;
  for (State state = 0; state < model.states.size(); ++state) {
    if (minimized.state_of[state] == minimized.machine.initial()) homes.push_back(state);
  }
  require_way_back(model, homes);
  return std::move(minimized.machine);
}

/// A shortest walk from `from` to a state that is not `done`. There must be one.
Word walk_to_undone(const Mealy& machine, State from, const std::vector<bool>& done) {
  std::vector<bool> seen(machine.state_count());
  std::vector<State> queue{from};
  Trail trail;
  trail.add(kNone, kNone);
  Id at = 0;
  for (; done[queue[at]]; ++at) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State to = machine.move(queue[at], input).to;
      if (to == kNone || seen[to]) continue;
      seen[to] = true;
      queue.push_back(to);
      trail.add(at, input);
    }
  }
  return trail.word(at);
}

/// A word that gives the distinguishing sequence once in every state.
Word tour_of_states(const Mealy& machine, const AdaptiveSequence& sequence, const Budget& budget) {
  std::vector<bool> done(machine.state_count());
  Word tour;
  State state = machine.initial();
  const auto append = [&](const Word& word) {
    tour.insert(tour.end(), word.begin(), word.end());
    state = machine.after(state, word);
  };
  for (Id left = machine.state_count(); left > 0; --left) {
    budget.check();
    append(walk_to_undone(machine, state, done));
    done[state] = true;
    append(sequence.word(state));
  }
  return tour;
}

/// The `count` states whose words are shortest.
std::vector<State> cheapest_anchors(const AdaptiveSequence& sequence, Id count) {
  std::vector<State> states(sequence.leaf.size());
  std::iota(states.begin(), states.end(), 0);
  std::vector<Id> depth(sequence.nodes.size());
  for (Id node = 1; node < depth.size(); ++node) depth[node] = depth[sequence.nodes[node].parent] + 1;
  std::stable_sort(states.begin(), states.end(),
                   [&](State a, State b) { return depth[sequence.leaf[a]] < depth[sequence.leaf[b]]; });
  states.resize(count);
  return states;
}

}  // namespace

std::string CheckingGuarantee::text() const {
  std::string sentences = fmt::format(
      "A deterministic system of at most {} that passes behaves as the model does from the end of the run "
      "on. "
      "This proves the state at the end, not the one at the start.",
      counted(state_bound, "state"));
  if (error == 0) return sentences;
  return sentences + fmt::format(" The sequence is random: {} passes with probability at most {:g}.",
                                 for_all_systems ? "some wrong system" : "any given wrong system", error);
}

CheckingSequence::CheckingSequence(const PlainModel& model, const SuiteOptions& options, double error,
                                   const Budget& budget)
    : machine_(strongly_connected_machine(model, budget)), seed_(options.seed) {
  if (!(error > 0 && error < 1)) throw UsageError("the error probability must be above 0 and below 1");
  guarantee_.state_bound = state_bound(machine_, options.extra_states);
  const AdaptiveSequence sequence = adaptive_sequence(machine_, budget);
  if (sequence.distinguishes() && options.extra_states < machine_.state_count()) {
    guarantee_.method = "distinguishing sequence";
    prelude_ = tour_of_states(machine_, sequence, budget);
    for (const State state : cheapest_anchors(sequence, options.extra_states + 1)) {
      add_round(state, sequence.word(state), options, budget);
    }
  } else {
    add_round(machine_.initial(), {}, options, budget);
    choose_draws(error);
  }
}

void CheckingSequence::add_round(State state, Word anchor, SuiteOptions options, const Budget& budget) {
  Round round{.anchor = std::move(anchor), .way = ways_to(machine_, state)};
  Mealy started = machine_;
  started.set_initial(machine_.after(state, round.anchor));
  options.reset_cost = mean_walk(machine_, round.way) + static_cast<double>(round.anchor.size());
  const std::size_t copies = round.anchor.empty() ? 1 : options.extra_states + 1;
  std::size_t bytes = 0;
  make_suite(started, options, budget)->for_each([&](WordView test) {
    budget.check();
    bytes += test.size_bytes() + 3 * sizeof(Word);
    require_memory(bytes * copies, budget, "the tests that make up the checking sequence");
    round.tests.emplace_back(test.begin(), test.end());
    return true;
  });
  rounds_.push_back(std::move(round));
}

/// Each draw from T tests finds a wrong system with probability at least 1 / T.
void CheckingSequence::choose_draws(double error) {
  const auto tests = static_cast<double>(rounds_.front().tests.size());
  guarantee_.method = tests > 1 ? "randomised" : "one complete test";
  if (tests <= 1) return;
  // An output that the model never gives is as wrong as any other, so they count as one.
  const double states = guarantee_.state_bound;
  const double log_systems =
      states * machine_.input_count() * std::log(states * (machine_.output_count() + 1));
  double log_odds = -std::log(error);
  guarantee_.error = error;
  guarantee_.for_all_systems = log_systems + log_odds <= kMostForAll * log_odds;
  if (guarantee_.for_all_systems) log_odds += log_systems;
  draws_ = static_cast<std::uint64_t>(std::ceil(log_odds / -std::log1p(-1 / tests)));
}

bool CheckingSequence::for_each_piece(const TestSink& sink) const {
  State state = machine_.initial();
  const auto give = [&](WordView piece) {
    state = machine_.after(state, piece);
    return piece.empty() || sink(piece);
  };
  Word walk;
  const auto give_test = [&](const Round& round, const Word& test) {
    walk.clear();
    append_walk(machine_, round.way, state, walk);
    return give(walk) && give(round.anchor) && give(test);
  };
  if (draws_ > 0) {
    Random random(seed_);
    const Round& round = rounds_.front();
    for (std::uint64_t draw = 0; draw < draws_; ++draw) {
      if (!give_test(round, round.tests[random.below(round.tests.size())])) return false;
    }
    return true;
  }
  if (!give(prelude_)) return false;
  for (const Round& round : rounds_) {
    for (const Word& test : round.tests) {
      if (!give_test(round, test)) return false;
    }
  }
  return true;
}

std::uint64_t CheckingSequence::length(const Budget& budget) const {
  std::uint64_t inputs = 0;
  for_each_piece([&](WordView piece) {
    budget.check();
    inputs += piece.size();
    return true;
  });
  return inputs;
}

}  // namespace misstep
