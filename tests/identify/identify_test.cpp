#include "misstep/identify/identify.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "misstep/base/input_file.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr const char* kDimmer = "examples/dimmer/model.dot";

Word every_state(const Mealy& machine) {
  Word states(machine.state_count());
  std::iota(states.begin(), states.end(), 0);
  return states;
}

// From 2 to 6 states. Every third machine is partial.
Mealy varied_machine(std::uint64_t seed) {
  return random_mealy({.states = static_cast<Id>(2 + seed % 5),
                       .inputs = static_cast<Id>(2 + seed / 5 % 2),
                       .defined = seed % 3 == 0 ? 0.85 : 1},
                      seed);
}

// The sets of states that an adaptive experiment tells apart, as bit masks: a least fixed point.
std::vector<bool> solvable_sets(const Mealy& machine) {
  std::vector<bool> solved(std::size_t{1} << machine.state_count());
  for (State state = 0; state < machine.state_count(); ++state) solved[1U << state] = true;
  const auto solves = [&](unsigned set, Input input) {
    std::map<Output, unsigned> parts;
    for (State state = 0; state < machine.state_count(); ++state) {
      if ((set >> state & 1) == 0) continue;
      const Mealy::Move& move = machine.move(state, input);
      if (!move.defined() || (parts[move.output] >> move.to & 1) != 0) return false;
      parts[move.output] |= 1U << move.to;
    }
    return std::all_of(parts.begin(), parts.end(), [&](const auto& part) { return solved[part.second]; });
  };
  for (std::vector<bool> before; before != solved;) {
    before = solved;
    for (unsigned set = 1; set < solved.size(); ++set) {
      for (Input input = 0; input < machine.input_count(); ++input) {
        if (solves(set, input)) solved[set] = true;
      }
    }
  }
  return solved;
}

Id leaf_reached(const Mealy& machine, const AdaptiveSequence& tree, State state) {
  Id at = 0;
  while (tree.nodes[at].input != kNone) {
    const Mealy::Move& move = machine.move(state, tree.nodes[at].input);
    at = tree.nodes[at].first_child;
    while (tree.nodes.at(at).output != move.output) ++at;
    state = move.to;
  }
  return at;
}

// Whether `word` does what `by` asks if the machine starts in one of `starts`, by the definition.
bool meets_aim(const Mealy& machine, IdentifyBy by, const Word& starts, const Word& word) {
  for (const State p : starts) {
    if (machine.after(p, word) == kNone) return false;
    for (const State q : starts) {
      const bool told = p == q || machine.run(p, word) != machine.run(q, word);
      const bool merged = machine.after(p, word) == machine.after(q, word);
      if (!(by == IdentifyBy::kPreset ? told : by == IdentifyBy::kSync ? merged : told || merged))
        return false;
    }
  }
  return true;
}

// A shortest word that is `good`, trying only the first word for each `effect`. An empty effect is a dead
// end.
std::optional<Word> first_good_word(Id inputs, const std::function<Word(const Word&)>& effect,
                                    const std::function<bool(const Word&)>& good) {
  std::set<Word> seen{{}};
  for (std::deque<Word> queue(1); !queue.empty(); queue.pop_front()) {
    if (good(queue.front())) return queue.front();
    if (!seen.insert(effect(queue.front())).second) continue;
    for (Input input = 0; input < inputs; ++input) {
      queue.push_back(queue.front());
      queue.back().push_back(input);
    }
  }
  return std::nullopt;
}

std::optional<Word> shortest_preset(const Mealy& machine, IdentifyBy by, const Word& starts) {
  const auto effect = [&](const Word& word) {
    Word ends;
    std::map<Word, Id> groups;
    for (const State start : starts) {
      if (machine.after(start, word) == kNone) return Word();
      ends.push_back(machine.after(start, word));
      ends.push_back(groups.emplace(machine.run(start, word), groups.size()).first->second);
    }
    return ends;
  };
  return first_good_word(machine.input_count(), effect,
                         [&](const Word& word) { return meets_aim(machine, by, starts, word); });
}

bool told_apart(const Mealy& machine, State state, State rival, const Word& word) {
  const Word own = machine.run(state, word);
  const Word other = machine.run(rival, word);
  return std::mismatch(other.begin(), other.end(), own.begin(), own.end()).first != other.end();
}

bool is_unique(const Mealy& machine, State state, const Word& rivals, const Word& word) {
  return machine.after(state, word) != kNone && std::all_of(rivals.begin(), rivals.end(), [&](State rival) {
           return rival == state || told_apart(machine, state, rival, word);
         });
}

std::optional<Word> shortest_unique(const Mealy& machine, State state, const Word& rivals) {
  const auto effect = [&](const Word& word) {
    Word ends{machine.after(state, word)};
    if (ends[0] == kNone) return Word();
    for (const State rival : rivals) {
      if (!told_apart(machine, state, rival, word)) ends.push_back(machine.after(rival, word));
    }
    return ends;
  };
  return first_good_word(machine.input_count(), effect,
                         [&](const Word& word) { return is_unique(machine, state, rivals, word); });
}

// Input 0 turns a ring, and input 1 merges state 0 into state 1. Only the last state answers a turn with 1.
Mealy cerny_machine(Id states) {
  Mealy machine(states, 2);
  for (State state = 0; state < states; ++state) {
    machine.set(state, 0, {state + 1 == states ? 1U : 0U, (state + 1) % states});
    machine.set(state, 1, {0, std::max<State>(state, 1)});
  }
  return machine;
}

TEST(AdaptiveSequence, ExistsWhenTheSearchOfAllSetsSaysSo) {
  int found = 0;
  constexpr int kSeeds = 3000;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = varied_machine(seed);
    const std::vector<bool> solved = solvable_sets(machine);
    const Identification result = identify(machine, {.by = IdentifyBy::kAdaptive});
    ASSERT_EQ(result.exists, solved.back());
    if (!solved.back()) {
      unsigned confused = 0;
      for (const State state : result.experiment.confused) confused |= 1U << state;
      ASSERT_NE(confused, 0U);
      ASSERT_FALSE(solved[confused]);
      continue;
    }
    ++found;
    std::set<Id> leaves;
    for (const State state : every_state(machine)) {
      ASSERT_EQ(leaf_reached(machine, result.tree, state), result.tree.leaf[state]);
      ASSERT_TRUE(leaves.insert(result.tree.leaf[state]).second);
    }
  }
  EXPECT_GT(found, kSeeds / 10);
  EXPECT_LT(found, kSeeds * 9 / 10);
}

TEST(AdaptiveSequence, TellsApartAllStatesOfALargeMachine) {
  const Mealy machine = cerny_machine(500);
  const AdaptiveSequence tree = adaptive_sequence(machine);
  ASSERT_TRUE(tree.distinguishes());
  EXPECT_EQ(std::set<Id>(tree.leaf.begin(), tree.leaf.end()).size(), 500U);
  for (const State state : every_state(machine))
    EXPECT_EQ(leaf_reached(machine, tree, state), tree.leaf[state]);
}

class PresetSequence : public testing::TestWithParam<IdentifyBy> {};

TEST_P(PresetSequence, IsShortestOrProvedNotToExist) {
  std::set<bool> verdicts;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = varied_machine(seed);
    const std::optional<Word> expected = shortest_preset(machine, GetParam(), every_state(machine));
    const Experiment found = identify(machine, {.by = GetParam()}).experiment;
    ASSERT_EQ(found.exists, expected.has_value());
    verdicts.insert(expected.has_value());
    if (!expected) {
      ASSERT_FALSE(shortest_preset(machine, GetParam(), found.confused));
      continue;
    }
    ASSERT_TRUE(meets_aim(machine, GetParam(), every_state(machine), found.sequence));
    ASSERT_EQ(found.sequence.size(), expected->size());
    ASSERT_TRUE(found.optimal());
  }
  EXPECT_EQ(verdicts.size(), 2U);
}

TEST_P(PresetSequence, ClaimsNothingFalseWhenWorkRunsOut) {
  int unproved = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = varied_machine(seed);
    const std::optional<Word> expected = shortest_preset(machine, GetParam(), every_state(machine));
    const Experiment found = identify(machine, {.by = GetParam(), .max_work = seed}).experiment;
    ASSERT_NE(found.exists, !expected.has_value());
    if (!expected) continue;
    ASSERT_LE(found.lower_bound, expected->size());
    ASSERT_TRUE(!found.exists || meets_aim(machine, GetParam(), every_state(machine), found.sequence));
    if (!found.optimal()) ++unproved;
  }
  EXPECT_GT(unproved, 0);
}

INSTANTIATE_TEST_SUITE_P(EachAim, PresetSequence,
                         testing::Values(IdentifyBy::kPreset, IdentifyBy::kHoming, IdentifyBy::kSync));

TEST(SynchronisingSequence, MeetsCernysBoundOnHisMachines) {
  const Experiment found = identify(cerny_machine(10), {.by = IdentifyBy::kSync}).experiment;
  EXPECT_EQ(found.sequence.size(), 81U);
  EXPECT_TRUE(found.optimal());
}

TEST(UniqueSequences, AreShortestOrProvedNotToExist) {
  std::set<bool> verdicts;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const Mealy machine = varied_machine(seed);
    const Word all = every_state(machine);
    const std::vector<Experiment> found = unique_sequences(machine, all);
    const std::vector<Experiment> hurried = unique_sequences(machine, all, seed);
    for (const State state : all) {
      SCOPED_TRACE(fmt::format("seed {}, state {}", seed, state));
      const std::optional<Word> expected = shortest_unique(machine, state, all);
      ASSERT_EQ(found[state].exists, expected.has_value());
      ASSERT_NE(hurried[state].exists, !expected.has_value());
      verdicts.insert(expected.has_value());
      if (!expected) {
        ASSERT_FALSE(shortest_unique(machine, state, found[state].confused));
        continue;
      }
      ASSERT_TRUE(is_unique(machine, state, all, found[state].sequence));
      ASSERT_EQ(found[state].sequence.size(), expected->size());
      ASSERT_TRUE(found[state].optimal());
      ASSERT_LE(hurried[state].lower_bound, expected->size());
      ASSERT_TRUE(!hurried[state].exists || is_unique(machine, state, all, hurried[state].sequence));
    }
  }
  EXPECT_EQ(verdicts.size(), 2U);
}

TEST(IdentifyCommand, PrintsAndDrawsTheTree) {
  const Files files;
  const Outcome json = run_misstep({"identify", kDimmer, "--by", "adaptive", "--json"});
  EXPECT_EQ(json.status, 0);
  EXPECT_EQ(json.field("/tree/input"), R"("up")");
  EXPECT_EQ(json.field("/tree/then/thud"), R"({"state":"full"})");
  EXPECT_EQ(json.field("/tree/then/click/then/click/then/click"), R"({"state":"off"})");

  const Outcome drawn = run_misstep({"identify", kDimmer, "-o", files.path("tree.svg")});
  EXPECT_THAT(drawn.out, HasSubstr("give up\n"));
  EXPECT_THAT(drawn.out, HasSubstr("on thud: it was full\n"));
  EXPECT_THAT(read_bytes(files.path("tree.svg")), HasSubstr(">half</text>"));
}

TEST(IdentifyCommand, GivesEachKindOfSequenceByName) {
  for (const char* by : {"preset", "homing", "sync"}) {
    EXPECT_EQ(run_misstep({"identify", kDimmer, "--by", by, "--json"}).out,
              R"({"exists":true,"sequence":["up","up","up"],"optimal":true})"
              "\n");
  }
  EXPECT_EQ(run_misstep({"identify", kDimmer, "--by", "uio", "--json"}).field("/sequence"),
            R"({"off":["down"],"low":["down","down"],"half":["up","up"],"full":["up"]})");
  EXPECT_EQ(run_misstep({"identify", kDimmer, "--by", "uio", "--state", "low", "--json"}).field("/sequence"),
            R"(["down","down"])");
}

TEST(IdentifyCommand, NamesTheStatesThatCannotBeToldApart) {
  const std::string model = R"(digraph { __start -> p
    p -> r [label="a/0"]  q -> r [label="a/0"]  r -> q [label="a/1"]
    p -> q [label="b/1"]  q -> p [label="b/0"]  r -> p [label="b/0"] })";
  const Outcome text = run_misstep({"identify", "-"}, model);
  EXPECT_EQ(text.status, 0);
  EXPECT_THAT(text.out, HasSubstr("No experiment tells all of these states apart: p, r, q.\n"
                                  "  a first: p and q both answer 0 and go to r\n"
                                  "  b first: r and q both answer 0 and go to p\n"));
  EXPECT_EQ(run_misstep({"identify", "-", "--by", "preset", "--json"}, model).field("/confused"),
            R"(["p","r","q"])");
  EXPECT_THAT(run_misstep({"identify", "-"},
                          R"(digraph { __start -> p; p -> q [label="a/0"]; q -> p [label="a/0"] })")
                  .out,
              HasSubstr("These states are equivalent: p, q."));
}

TEST(AdaptiveSequence, NamesFewStatesWhenFewProveIt) {
  Mealy machine = cerny_machine(40);
  for (State state = 0; state < 40; ++state) machine.set(state, 0, {state, 0});
  machine.set(1, 0, machine.move(0, 0));
  machine.set(7, 0, machine.move(6, 0));
  machine.set(0, 1, {0, 20});
  machine.set(6, 1, {0, 30});
  const Word confused = identify(machine, {}).tree.confused;
  EXPECT_EQ(confused.size(), 40U);
  EXPECT_LE(identify(machine, {}).experiment.confused.size(), 4U);
}

TEST(IdentifyCommand, HasNoVerdictWhenTheSearchRunsOut) {
  std::uint64_t seed = 0;
  while (identify(varied_machine(seed), {.by = IdentifyBy::kPreset, .max_work = 1}).exists) ++seed;
  const Outcome outcome = run_misstep({"identify", "-", "--by", "preset", "--max-work", "1", "--json"},
                                      write_dot(named(varied_machine(seed))));
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.field("/exists"), "null");
  EXPECT_THAT(outcome.err, HasSubstr("--max-work"));
}

TEST(IdentifyCommand, RefusesChoicesAndOptionsThatDoNotFit) {
  const Outcome choices = run_misstep({"identify", "examples/link/model.dot"});
  EXPECT_EQ(choices.status, 2);
  EXPECT_THAT(choices.err, HasSubstr("examples/link/model.dot:11: "));
  EXPECT_EQ(run_misstep({"identify", kDimmer, "--state", "low"}).status, 2);
  EXPECT_EQ(run_misstep({"identify", kDimmer, "--by", "uio", "--state", "dim"}).status, 2);
  EXPECT_EQ(run_misstep({"identify", kDimmer, "--by", "sync", "-o", "tree.svg"}).status, 2);
}

}  // namespace
}  // namespace misstep
