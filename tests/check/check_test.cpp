#include "misstep/check/check.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <deque>

#include "learn/boxes.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/spec/regex.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;

/// An infinite run: after its last step comes the one at `loop`.
struct EndlessRun {
  Run run;
  std::size_t loop = 0;
};

// The definition of LTL, at every position. An input iN holds of its step, and so does an output oN.
std::vector<bool> truth_of(const Formula& formula, Id node, const EndlessRun& word) {
  using Op = Formula::Op;
  const auto [op, left, right] = formula.nodes[node];
  const std::size_t size = word.run.inputs.size();
  const auto next = [&](std::size_t at) { return at + 1 < size ? at + 1 : word.loop; };
  const std::vector<bool> a =
      left == kNone || op == Op::kEvent ? std::vector<bool>() : truth_of(formula, left, word);
  const std::vector<bool> b = right == kNone ? std::vector<bool>() : truth_of(formula, right, word);
  std::vector<bool> holds(size, op == Op::kTrue || op == Op::kAlways);
  for (bool changed = true; changed;) {
    const std::vector<bool> before = holds;
    for (std::size_t at = size; at-- > 0;) {
      if (op == Op::kEvent) {
        const std::string& name = formula.events[left];
        holds[at] =
            (name[0] == 'i' ? word.run.inputs : word.run.outputs)[at] == static_cast<Id>(name[1] - '0');
      }
      if (op == Op::kNot) holds[at] = !a[at];
      if (op == Op::kAnd) holds[at] = a[at] && b[at];
      if (op == Op::kOr) holds[at] = a[at] || b[at];
      if (op == Op::kImplies) holds[at] = !a[at] || b[at];
      if (op == Op::kNext) holds[at] = a[next(at)];
      if (op == Op::kEventually) holds[at] = a[at] || holds[next(at)];
      if (op == Op::kAlways) holds[at] = a[at] && holds[next(at)];
      if (op == Op::kUntil) holds[at] = b[at] || (a[at] && holds[next(at)]);
    }
    changed = holds != before;
  }
  return holds;
}

bool holds_of(const Formula& formula, const EndlessRun& word) {
  return truth_of(formula, formula.root, word)[0];
}

EndlessRun endless_run(const Mealy& machine, Word inputs, const Word& loop) {
  std::vector<std::size_t> reached(machine.state_count(), kNone);
  while (reached[machine.after(inputs)] == kNone) {
    reached[machine.after(inputs)] = inputs.size();
    inputs.insert(inputs.end(), loop.begin(), loop.end());
  }
  return {{inputs, machine.run(inputs)}, reached[machine.after(inputs)]};
}

bool some_short_run_breaks(const Formula& formula, const Mealy& machine) {
  const std::vector<Word> words = words_up_to(3, machine.input_count());
  for (const Word& stem : words) {
    for (const Word& loop : words) {
      if (!loop.empty() && !holds_of(formula, endless_run(machine, stem, loop))) return true;
    }
  }
  return false;
}

bool some_ending_mends(const Formula& formula, const Run& start, Random& random) {
  for (int attempt = 0; attempt < 40; ++attempt) {
    EndlessRun word{start, start.inputs.size() + random.below(3)};
    for (const std::size_t size = word.loop + 1 + random.below(3); word.run.inputs.size() < size;) {
      word.run.inputs.push_back(random.below(2));
      word.run.outputs.push_back(random.below(3));
    }
    if (holds_of(formula, word)) return true;
  }
  return false;
}

std::string random_formula(int depth, Random& random) {
  static constexpr std::array kAtoms{"i0", "i1", "o0", "o1"};
  static constexpr std::array kUnary{"!", "X", "F", "G", "G", "F"};
  static constexpr std::array kBinary{"&", "|", "->", "U", "W", "R"};
  if (depth == 0) return kAtoms[random.below(kAtoms.size())];
  const std::string left = random_formula(depth - 1, random);
  if (random.chance(0.55)) return fmt::format("{} ({})", kUnary[random.below(kUnary.size())], left);
  const std::string right = random_formula(static_cast<int>(random.below(depth)), random);
  return fmt::format("({}) {} ({})", left, kBinary[random.below(kBinary.size())], right);
}

Specification ltl(const std::string& text, std::optional<Match> match = {}) {
  return {"ltl", parse_formula(text, {"ltl", 1}), match};
}
Specification regex(const std::string& text) { return {"regex", parse_regex(text, {"regex", 1})}; }

CheckResult check_machine(const Mealy& machine, Specification specification,
                          const CheckOptions& options = {}) {
  TallyingBox box(playing(machine));
  CheckResult result = check(box, named(machine).inputs, std::move(specification), options);
  EXPECT_EQ(result.stopped, "");
  if (result.violation) {
    EXPECT_EQ(result.violation->observed,
              named(machine).outputs.spell(machine.run(result.violation->inputs)));
  }
  return result;
}

TEST(Check, AgreesWithTheDefinitionOfLtlOnInfiniteRuns) {
  int passes = 0;
  int loops = 0;
  int prefixes = 0;
  for (Id seed = 0; seed < seed_count(1200U); ++seed) {
    Random random(seed);
    const std::string text = random_formula(2 + static_cast<int>(seed % 3), random);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, text));
    const Formula formula = parse_formula(text, {});
    const Mealy machine = random_mealy({.states = 1 + seed % 4, .inputs = 2, .outputs = 2}, seed);
    const CheckResult result =
        check_machine(machine, ltl(text), {.learning = {.max_states = 4}, .outputs = {"o0", "o1"}});
    if (!result.violation) {
      ++passes;
      ASSERT_FALSE(some_short_run_breaks(formula, machine));
      continue;
    }
    const Word& inputs = result.violation->inputs;
    if (const auto& loop = result.violation->loop) {
      ++loops;
      const auto start = inputs.begin() + loop->start;
      ASSERT_EQ(loop->repeats, 4);
      ASSERT_FALSE(holds_of(formula, endless_run(machine, {inputs.begin(), start}, {start, inputs.end()})));
    } else {
      ++prefixes;
      ASSERT_FALSE(some_ending_mends(formula, {inputs, machine.run(inputs)}, random));
    }
  }
  EXPECT_GT(std::min({passes, loops, prefixes}), case_count(100));
}

TEST(Check, FindsAForbiddenWordIfAndOnlyIfTheMachineSaysIt) {
  int broken = 0;
  for (Id seed = 0; seed < seed_count(150U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 3 + seed % 8, .inputs = 2, .outputs = 4}, seed);
    const auto ends_badly = [&](const Word& inputs, State from) {
      const Word outputs = machine.run(from, inputs);
      return outputs.size() >= 3 && Word(outputs.end() - 3, outputs.end()) == Word{0, 1, 0};
    };
    bool expected = false;
    for (State state = 0; state < machine.state_count(); ++state) {
      for (const Word& word : words_up_to(3, 2)) expected = expected || ends_badly(word, state);
    }
    const CheckResult result = check_machine(machine, ltl("G !(o0 & X (o1 & X o0))", Match::kOutputs));
    ASSERT_EQ(result.violation.has_value(), expected);
    if (!expected) continue;
    ++broken;
    const Word& inputs = result.violation->inputs;
    EXPECT_TRUE(ends_badly(inputs, 0));
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      Word shorter = inputs;
      shorter.erase(shorter.begin() + at);
      EXPECT_FALSE(ends_badly(shorter, 0)) << "not shrunk";
    }
  }
  EXPECT_GT(broken, case_count(15));
}

TEST(Check, GivesTheSameViolationWithAnyNumberOfCopies) {
  const Specification rare = ltl("G !(o0 & X (o1 & X (o2 & X o0)))", Match::kOutputs);
  int broken = 0;
  for (Id seed = 0; seed < seed_count(30U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 12, .inputs = 3, .outputs = 4}, seed);
    const std::optional<Violation> one = check_machine(machine, rare).violation;
    std::deque<TallyingBox> boxes;
    std::vector<Box*> copies;
    while (copies.size() < 2 + seed % 5) copies.push_back(&boxes.emplace_back(playing(machine)));
    const std::optional<Violation> many = check(copies, named(machine).inputs, rare).violation;
    ASSERT_EQ(many.has_value(), one.has_value());
    if (!one) continue;
    ++broken;
    EXPECT_EQ(many->inputs, one->inputs);
  }
  EXPECT_GT(broken, case_count(5));
}

/// Says o0 and o1 in turn.
Mealy alternating() {
  Mealy machine(2, 1);
  machine.set(0, 0, {0, 1});
  machine.set(1, 0, {1, 0});
  return machine;
}

TEST(Check, ReadsAFormulaOverInfiniteRuns) {
  EXPECT_TRUE(check_machine(alternating(), ltl("G (o0 -> F o1) & G (o1 -> F o0)")).passed());
  const CheckResult result = check_machine(alternating(), ltl("G F o0 & F G o0"));
  ASSERT_TRUE(result.violation && result.violation->loop);
  EXPECT_EQ(result.violation->rule, "F G o0");
  EXPECT_THAT(result.violation->observed, ElementsAre("o0", "o1"));
  EXPECT_EQ(result.violation->loop->repeats, kLoopBound);
}

TEST(Check, DoesNotTakeALongWaitForAnEndlessOne) {
  EXPECT_TRUE(check_machine(combination_lock(Word(kSanitized ? 50 : 200, 0), 1), ltl("G F o1")).passed());
}

TEST(Check, ReadsExpressionsOverOutputsStepsOrPairs) {
  EXPECT_TRUE(check_machine(alternating(), regex("(o0 o1)*")).passed());
  EXPECT_TRUE(check_machine(alternating(), regex("(i0 o0 i0 o1)*")).passed());
  EXPECT_TRUE(check_machine(alternating(), regex(R"(("i0/o0" "i0/o1")*)")).passed());
  EXPECT_TRUE(check_machine(alternating(), regex("i0*")).passed());

  const CheckResult result = check_machine(alternating(), regex("(o0 o1 (o2 | o1))*"));
  ASSERT_TRUE(result.violation);
  EXPECT_THAT(result.violation->observed, ElementsAre("o0", "o1", "o0"));
  EXPECT_THAT(result.violation->allowed, ElementsAre("o1", "o2"));

  EXPECT_TRUE(check_machine(alternating(), regex("o0*")).violation);
  EXPECT_TRUE(check_machine(alternating(), regex("o0*"), {.ignore_unknown = true}).passed());
}

TEST(Check, TakesAMachineAsTheProperty) {
  for (Id seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 4}, seed);
    const Mealy wanted = seed % 2 == 0 ? machine : random_mealy({.states = 4}, seed + 1);
    EXPECT_EQ(check_machine(machine, {"model", named(wanted)}).passed(),
              !shortest_difference(wanted, machine));
  }
}

TEST(Check, TakesAModelWithVariablesAsTheProperty) {
  const auto at_most = [](int limit) {
    const std::string text = fmt::format(R"(digraph {{ vars="n: 0..{} = 0"; __start -> s;
        s -> s [label="o0", do="n = n + 1"]; s -> s [label="o1", do="n = 0"] }})",
                                         limit);
    return Specification{"limit.dot", parse_model(text, "limit.dot")};
  };
  const Mealy machine = combination_lock(Word(6, 0), 1);
  EXPECT_TRUE(check_machine(machine, at_most(5)).passed());
  EXPECT_TRUE(check_machine(machine, at_most(4)).violation);
}

TEST(Check, FindsAViolationInABoxThatIsNotFinite) {
  TallyingBox box([](Id& count, Input input) { return std::to_string(count += input); });
  const CheckResult found = check(box, names({"read", "add"}), ltl(R"(G !"50")"));
  ASSERT_TRUE(found.violation);
  EXPECT_EQ(found.violation->inputs, Word(50, 1));

  const CheckResult open = check(box, names({"read", "add"}), ltl("G !overflow"));
  EXPECT_FALSE(open.violation);
  EXPECT_EQ(open.stopped, "the system does not seem to be finite");
}

TEST(Check, ReportsNoViolationThatTheBoxDoesNotRepeat) {
  TallyingBox box(
      [first = true](Id&, Input) mutable { return std::exchange(first, false) ? "bad" : "good"; });
  const CheckResult result = check(box, names({"a"}), ltl("G !bad"));
  EXPECT_FALSE(result.violation);
  EXPECT_FALSE(result.passed());
  EXPECT_TRUE(result.learning.flaky);
}

TEST(Check, WatchesAndSteersTheOneRunOfABoxWithoutReset) {
  const Mealy lock = combination_lock({1, 0, 1}, 2);
  const CheckOptions options{.learning = {.no_reset = true}};
  EXPECT_TRUE(check_machine(lock, ltl("G (o1 -> X o0)"), options).passed());

  const CheckResult prefix = check_machine(lock, ltl("G !o1"), options);
  ASSERT_TRUE(prefix.violation);
  EXPECT_EQ(prefix.violation->observed.back(), "o1");

  const CheckResult loop = check_machine(lock, ltl("G F o1"), options);
  ASSERT_TRUE(loop.violation);
  EXPECT_TRUE(loop.violation->loop);
}

}  // namespace
}  // namespace misstep
