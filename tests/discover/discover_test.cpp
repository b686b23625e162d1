#include "misstep/discover/discover.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "misstep/discover/alergia.hpp"
#include "misstep/discover/from_runs.hpp"
#include "misstep/discover/local_search.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/identify/minimize.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"

namespace misstep::discovery {
namespace {

using Cases = std::vector<std::vector<std::string>>;

Sample sample_of_words(const std::vector<Word>& words, Id alphabet) {
  Sample sample{.alphabet = alphabet};
  for (const Word& word : words) sample.traces.push_back({word, 1});
  return sample;
}

/// The code of `words` and of the arrows that they take, symbol by symbol.
double length_by_definition(const Mealy& acceptor, const std::vector<Word>& words) {
  const Id end = acceptor.input_count() - 1;
  std::map<std::pair<Id, Id>, double> events;
  std::map<std::pair<Id, Id>, double> targets;
  double length = 0;
  for (Word word : words) {
    word.push_back(end);
    State state = acceptor.initial();
    for (const Id symbol : word) {
      const State next = acceptor.move(state, symbol).to;
      const double seen = events[{state, symbol}]++;
      length -= std::log((seen + 0.5 / (end + 1)) / (events[{state, kNone}]++ + 0.5));
      if (seen == 0 && symbol != end)
        length -= std::log((targets[{symbol, next}]++ + 0.05) / (targets[{symbol, kNone}]++ + 1));
      state = next;
    }
  }
  return length;
}

TEST(CountedAcceptor, KeepsItsLengthTrueThroughRandomMoves) {
  int moves = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    std::vector<Word> words(seed % 4 == 0 ? 600 : 20);
    for (Word& word : words) {
      while (!random.chance(0.1)) word.push_back(random.below(word.size() % 3 + 1));
    }
    const PrefixTree tree = tree_of_cases(sample_of_words(words, 3));
    CountedAcceptor acceptor(tree, directly_follows(4));
    for (int tries = 0; tries < 60; ++tries) {
      const auto any_arrow = [&] { return random.below(acceptor.state_count()) * 4 + random.below(3); };
      const Word arrows{any_arrow(), any_arrow()};
      const State target = random.chance(0.3) ? acceptor.empty_state() : random.below(acceptor.state_count());
      const double before = acceptor.length();
      if (arrows[0] == arrows[1] || !acceptor.redirect(arrows, target, 0)) {
        ASSERT_NEAR(acceptor.length(), before, 1e-6);
        continue;
      }
      ++moves;
      ASSERT_LT(acceptor.length(), before);
      ASSERT_NEAR(acceptor.length(), length_by_definition(acceptor.table(), words), 1e-4);
    }
  }
  EXPECT_GT(moves, 100);
}

/// Random inputs and their outputs, as events `input * 3 + output`. A share `noise` of the outputs is random.
std::vector<Word> walks_of(const Mealy& machine, std::size_t runs, std::size_t length, double noise,
                           Random& random) {
  std::vector<Word> words(runs);
  for (Word& word : words) {
    for (State state = 0; word.size() < length;) {
      const Input input = random.below(machine.input_count());
      word.push_back(input * 3 +
                     (random.chance(noise) ? random.below(3) : machine.move(state, input).output));
      state = machine.move(state, input).to;
    }
  }
  return words;
}

Mealy machine_from(const std::vector<Word>& words, Id inputs, bool keep_noise = false) {
  Runs runs{.inputs = inputs};
  for (Id event = 0; event < 3 * inputs; ++event) runs.steps.push_back({event / 3, event % 3});
  return mealy_from_runs(sample_of_words(words, 3 * inputs), runs, keep_noise, Budget()).machine;
}

/// Input 0 goes round all the states, so that long walks take every transition.
Mealy connected_mealy(Id states, std::uint64_t seed) {
  Mealy machine = random_mealy({.states = states, .inputs = 3, .outputs = 3}, seed);
  for (State state = 0; state < states; ++state)
    machine.set(state, 0, {machine.move(state, 0).output, (state + 1) % states});
  return machine;
}

TEST(DiscoverRuns, FindsTheMachineFromCleanNoisyOrLongRuns) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy machine = minimize(connected_mealy(8, seed)).machine;
    EXPECT_EQ(machine_from(walks_of(machine, 150, 20, 0, random), 3), machine);
    EXPECT_EQ(machine_from(walks_of(machine, 300, 20, 0.02, random), 3), machine);
    // Three starts may fit more than one initial state.
    Mealy found = machine_from(walks_of(machine, 3, 3000, 0, random), 3);
    bool same = false;
    for (State initial = 0; initial < found.state_count() && !same; ++initial) {
      found.set_initial(initial);
      same = reachable_part(found) == machine;
    }
    EXPECT_TRUE(same);
  }
}

TEST(DiscoverRuns, GivesEveryOutputOfFewRunsIfNoiseIsKept) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const std::vector<Word> words =
        walks_of(connected_mealy(12, seed), 1 + seed % 9, 1 + seed % 14, 0, random);
    const Mealy found = machine_from(words, 3, true);
    for (const Word& word : words) {
      misstep::Run run;
      for (const Id event : word) {
        run.inputs.push_back(event / 3);
        run.outputs.push_back(event % 3);
      }
      ASSERT_EQ(found.run(run.inputs), run.outputs) << "seed " << seed;
    }
  }
}

bool accepts(const Model& model, const std::vector<std::string>& events) {
  State state = model.initial;
  for (const std::string& event : events) {
    const auto edge = std::ranges::find_if(model.edges, [&](const Model::Edge& candidate) {
      return candidate.from == state && model.inputs[candidate.input] == event;
    });
    if (edge == model.edges.end()) return false;
    state = edge->to;
  }
  return model.nodes[state].accepting;
}

/// `open`, some reads or else some writes, and the `close` or `commit` that fits the first event after a
/// delay.
std::vector<std::string> session(Random& random) {
  const bool writes = random.chance(0.5);
  std::vector<std::string> events{"open"};
  do {
    events.emplace_back(writes ? "write" : "read");
  } while (random.chance(0.6));
  events.insert(events.end(), {"flush", "sync", writes ? "commit" : "close"});
  return events;
}

Cases sessions(std::size_t count, std::size_t spoil_every, Random& random) {
  const std::vector<std::string> names{"open", "read", "write", "flush", "sync", "commit", "close"};
  Cases cases;
  while (cases.size() < count) {
    std::vector<std::string>& events = cases.emplace_back(session(random));
    if (cases.size() % spoil_every != 0) continue;
    const auto place = events.begin() + random.below(events.size());
    random.chance(0.5) ? events.erase(place) : events.insert(place, names[random.below(names.size())]);
  }
  return cases;
}

TEST(DiscoverCases, FindsTheLanguageBehindANoisyLog) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Cases cases = sessions(1000, 25, random);
    const Discovery found = discover(make_log(cases));
    const Model& model = found.model();
    EXPECT_EQ(model.states.size(), 9U);
    EXPECT_EQ(model.edges.size(), 11U);
    EXPECT_TRUE(accepts(model, {"open", "write", "write", "flush", "sync", "commit"}));
    EXPECT_FALSE(accepts(model, {"open", "write", "write", "flush", "sync", "close"}));

    const auto fitting =
        std::ranges::count_if(cases, [&](const auto& events) { return accepts(model, events); });
    EXPECT_EQ(found.cases.conforming, fitting);
    EXPECT_EQ(found.counts.front(), fitting);
    EXPECT_NEAR(*found.held_back_fit, 0.96, 0.02);
    EXPECT_EQ(discover(make_log(cases), {.keep_noise = true}).cases.conforming, cases.size());
  }
}

TEST(DiscoverCases, KeepsARareVariantOfALogThatHasNoNoise) {
  Cases cases(990, {"order", "check", "pay", "pack", "ship"});
  cases.resize(1000, {"order", "pay", "pack", "ship"});
  EXPECT_EQ(discover(make_log(cases)).cases.conforming, 1000U);
}

TEST(DiscoverCases, SaysSomethingOfAHandfulOfCasesOrOneLongOne) {
  const Discovery few = discover(make_log({{"a", "b", "c"}, {"a", "c"}, {"a", "b", "b", "c"}, {}}));
  EXPECT_EQ(few.cases.conforming, 4U);
  EXPECT_FALSE(accepts(few.model(), {"c", "a"}));

  Random random(1);
  Cases one(1);
  for (const auto& events : sessions(300, 1000, random))
    one[0].insert(one[0].end(), events.begin(), events.end());
  const Discovery found = discover(make_log(one));
  EXPECT_FALSE(found.held_back_fit);
  EXPECT_TRUE(accepts(found.model(), one[0]));
  EXPECT_FALSE(accepts(found.model(), {"open", "read", "sync", "close"}));
  EXPECT_LE(found.model().states.size(), 10U);
}

TEST(DiscoverCases, DoesNotDependOnTheOrderOfTheCases) {
  Random random(7);
  Cases cases = sessions(60, 4, random);
  const std::string first = write_dot(discover(make_log(cases)).model());
  random.shuffle(cases);
  EXPECT_EQ(write_dot(discover(make_log(cases)).model()), first);
}

TEST(DiscoverCases, RefusesEventsThatHoldData) {
  Cases cases;
  while (cases.size() < 1000) cases.push_back({fmt::format("login {}", cases.size())});
  EXPECT_THAT(error_of([&] { std::ignore = discover(make_log(cases)); }),
              testing::HasSubstr("1,000 different events"));
}

}  // namespace
}  // namespace misstep::discovery
