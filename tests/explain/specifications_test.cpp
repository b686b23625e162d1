#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "explain/edit_oracle.hpp"
#include "misstep/explain/best_first/formula_search.hpp"
#include "misstep/explain/cases.hpp"
#include "misstep/spec/regex.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

/// A regular expression or a formula over a, b and c, with what it means by the definitions.
struct Sentence {
  std::string text;
  std::function<bool(WordView)> holds;
};

std::string letter_name(Id letter) { return {static_cast<char>('a' + letter)}; }

/// `word` in the numbers of `space`. A letter that it lacks is the event for all others, or an unknown one.
Word numbered(WordView word, const StateSpace& space) {
  Word events;
  for (const Id letter : word) {
    events.push_back(
        std::min({space.events().find(letter_name(letter)), space.other_event(), space.events().size()}));
  }
  return events;
}

bool repeats(const Sentence& part, WordView word) {
  for (std::size_t cut = 1; cut <= word.size(); ++cut) {
    if (part.holds(word.first(cut)) && repeats(part, word.subspan(cut))) return true;
  }
  return word.empty();
}

bool follows(const Sentence& first, const Sentence& second, WordView word) {
  for (std::size_t cut = 0; cut <= word.size(); ++cut) {
    if (first.holds(word.first(cut)) && second.holds(word.subspan(cut))) return true;
  }
  return false;
}

Sentence random_regex(Id depth, Random& random) {
  if (depth == 0) {
    const Id letter = random.below(3);
    return {letter_name(letter), [=](WordView w) { return w.size() == 1 && w[0] == letter; }};
  }
  const Sentence p = random_regex(depth - 1, random);
  const Sentence q = random_regex(random.below(depth), random);
  switch (random.below(5)) {
    case 0:
      return {"(" + p.text + " " + q.text + ")", [=](WordView w) { return follows(p, q, w); }};
    case 1:
      return {"(" + p.text + " | " + q.text + ")", [=](WordView w) { return p.holds(w) || q.holds(w); }};
    case 2:
      return {"(" + p.text + ")*", [=](WordView w) { return repeats(p, w); }};
    case 3:
      return {"(" + p.text + ")+", [=](WordView w) { return w.empty() ? p.holds(w) : repeats(p, w); }};
    default:
      return {"(" + p.text + ")?", [=](WordView w) { return w.empty() || p.holds(w); }};
  }
}

/// Whether `p` holds up to a step where `q` does; or `otherwise`, if `p` holds to the end.
bool until(const std::function<bool(WordView)>& p, const std::function<bool(WordView)>& q, WordView w,
           bool otherwise) {
  return w.empty() ? otherwise : q(w) || (p(w) && until(p, q, w.subspan(1), otherwise));
}

/// Its meaning is given for words that are not empty.
Sentence random_formula(Id depth, Random& random) {
  if (depth == 0) {
    const Id letter = random.below(3);
    return {letter_name(letter), [=](WordView w) { return w[0] == letter; }};
  }
  const Sentence p = random_formula(depth - 1, random);
  const Sentence q = random_formula(random.below(depth), random);
  const auto joined = [&](const char* op) { return fmt::format("({} {} {})", p.text, op, q.text); };
  const auto truth = [](WordView) { return true; };
  switch (random.below(11)) {
    case 0:
      return {"!" + p.text, std::not_fn(p.holds)};
    case 1:
      return {"X " + p.text, [=](WordView w) { return w.size() > 1 && p.holds(w.subspan(1)); }};
    case 2:
      return {"F " + p.text, [=](WordView w) { return until(truth, p.holds, w, false); }};
    case 3:
      return {"G " + p.text, [=](WordView w) { return !until(truth, std::not_fn(p.holds), w, false); }};
    case 4:
      return {joined("U"), [=](WordView w) { return until(p.holds, q.holds, w, false); }};
    case 5:
      return {joined("W"), [=](WordView w) { return until(p.holds, q.holds, w, true); }};
    case 6:
      return {joined("R"),
              [=](WordView w) { return !until(std::not_fn(p.holds), std::not_fn(q.holds), w, false); }};
    case 7:
      return {joined("&"), [=](WordView w) { return p.holds(w) && q.holds(w); }};
    case 8:
      return {joined("|"), [=](WordView w) { return p.holds(w) || q.holds(w); }};
    case 9:
      return {joined("->"), [=](WordView w) { return !p.holds(w) || q.holds(w); }};
    default:
      return {joined("<->"), [=](WordView w) { return p.holds(w) == q.holds(w); }};
  }
}

TEST(Regex, AcceptsWhatItsDefinitionSays) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Sentence regex = random_regex(4, random);
    const Model model = parse_regex(regex.text, {"regex"});
    ModelSpace space(model, Match::kInputs);
    for (const Word& word : words_up_to(4, 3)) {
      ASSERT_EQ(oracle::accepts(space, numbered(word, space)), regex.holds(word)) << regex.text;
    }
  }
}

TEST(Regex, ErrorsNameTheLineAndTheCause) {
  const auto error = [](const char* text) { return error_of([&] { (void)parse_regex(text, {"a.re", 1}); }); };
  EXPECT_EQ(error("# nothing\n"), "a.re:2: the regular expression is empty");
  EXPECT_EQ(error("a\nb)"), "a.re:2: this \")\" closes nothing");
  EXPECT_EQ(error("a .*"), "a.re:1: \".\" does not stand for any event; list the events, as in (a | b)");
  EXPECT_NE(error("a\u00a0b").find("no-break space"), std::string::npos);
  EXPECT_NE(error(std::string(100'000, '(').c_str()).find("nest"), std::string::npos);
}

TEST(Formula, HoldsWhereItsDefinitionSays) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Sentence sentence = random_formula(4, random);
    const Formula formula = parse_formula(sentence.text, {"formula"});
    FormulaSpace space(formula);
    for (const Word& word : words_up_to(4, 4)) {
      if (word.empty()) continue;
      ASSERT_EQ(oracle::accepts(space, numbered(word, space)), sentence.holds(word)) << sentence.text;
    }
  }
}

TEST(FormulaSearch, IsExactWhenItTakesTheBrokenConjunctsFirst) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    std::string text = random_formula(2, random).text;
    for (int more = 0; more < 3; ++more) {
      text += fmt::format(" & G ({} -> {})", letter_name(random.below(3)), random_formula(2, random).text);
    }
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, text));
    const Formula formula = parse_formula(text, {"formula"});
    FormulaSpace space(formula);
    const EditRules rules = oracle::random_rules(random);
    const Word trace = numbered(oracle::random_word(random.below(12), 4, random), space);
    oracle::expect_cheapest(FormulaSearch(formula, {rules}, 0).explain(trace, 1, Budget()), space, trace,
                            rules);
  }
}

TEST(FormulaSearch, MendsTwentyResponseRulesAndNamesTheOneThatEachEditServes) {
  std::string text = "true";
  std::vector<std::string> trace;
  for (int rule = 0; rule < 20; ++rule) {
    text += fmt::format(" & G (ask{0} -> F answer{0})", rule);
    trace.push_back(fmt::format("ask{}", rule));
  }
  const Inquiry inquiry({"rules", parse_formula(text, {"rules"})}, make_log({trace}));
  const Variant found = explain_cases(inquiry, {.rules = {.prices = {1, 1, std::nullopt}}}).variants.at(0);
  EXPECT_TRUE(found.optimal);
  ASSERT_EQ(found.distance(), 20U);
  for (std::size_t at = 0; at < 20; ++at) {
    const std::string& inserted = inquiry.events()[found.explanations[0].edits[at].event];
    ASSERT_EQ(found.serves[0][at].size(), 1U);
    EXPECT_TRUE(
        inquiry.specification().formula()->conjuncts[found.serves[0][at][0]].text.ends_with(inserted + ")"));
  }
}

/// Builds a net from blocks between two places.
struct NetMaker {
  PetriNet net{.initial = {1, 0}};

  Id place() {
    net.initial.push_back(0);
    return static_cast<Id>(net.initial.size() - 1);
  }
  void step(Id from, Id to, Id event) { net.transitions.push_back({event, {{from}}, {{to}}}); }

  void parallel(Id from, Id to, Id branches, const std::function<void(Id, Id, Id)>& branch) {
    PetriNet::Transition split{.takes = {{from}}};
    PetriNet::Transition join{.gives = {{to}}};
    for (Id number = 0; number < branches; ++number) {
      split.gives.push_back({place()});
      join.takes.push_back({place()});
      branch(split.gives.back().place, join.takes.back().place, number);
    }
    net.transitions.insert(net.transitions.end(), {split, join});
  }

  void random_block(Id from, Id to, Id depth, Random& random) {
    const auto block = [&](Id first, Id last, Id /*number*/ = 0) {
      random_block(first, last, depth - 1, random);
    };
    if (depth == 0)
      return step(from, to, random.chance(0.2) ? kNone : net.events.add(letter_name(random.below(5))));
    const Id kind = random.below(4);
    if (kind == 0) return parallel(from, to, 2, block);
    const Id middle = kind == 1 ? to : place();
    block(from, middle);
    block(kind == 1 ? from : middle, to);
    if (kind == 3) block(middle, from);
  }

  PetriNet finish() {
    net.finals.emplace_back(net.initial.size())[1] = 1;
    return net;
  }
};

TEST(ViewBounds, NeverOverrateAndLeadToTheCheapestEdits) {
  int guided = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    NetMaker maker;
    maker.parallel(0, 1, 2, [&](Id from, Id to, Id /*number*/) { maker.random_block(from, to, 2, random); });
    NetSpace space(maker.finish());
    const EditRules rules = oracle::random_rules(random);
    const Word trace = oracle::random_word(random.below(10), space.events().size() + 1, random);

    ViewBounds views(space, rules, Budget());
    const Pursuit pursuit{.estimate = views.estimate(trace, Budget()), .order = Pursuit::Order::kDeep};
    const std::uint64_t bound = pursuit.estimate(0, space.start());
    EXPECT_LE(bound, oracle::distance(space, trace, rules).value_or(kHopeless));
    guided += bound > 0 ? 1 : 0;
    Liveness liveness(space);
    oracle::expect_cheapest(best_first(space, liveness, trace, {rules}, pursuit, Budget()), space, trace,
                            rules);
  }
  EXPECT_GT(guided, 100);
}

TEST(Net, WithThirtyConcurrentBranchesIsNotExpanded) {
  NetMaker maker;
  std::vector<std::string> trace;
  maker.parallel(0, 1, 30, [&](Id from, Id to, Id number) {
    const std::string name = fmt::format("task{}", number);
    maker.step(from, to, maker.net.events.add(name));
    trace.insert(trace.begin(), number % 5 == 0 ? 0 : number % 10 == 1 ? 2 : 1, name);
  });
  const Inquiry inquiry({"net", maker.finish()}, make_log({trace}));
  const ExplainedCases aligned = explain_cases(inquiry, {.rules = {.prices = {1, 1, std::nullopt}}});
  EXPECT_TRUE(aligned.optimal);
  EXPECT_EQ(aligned.distance, 9U);  // six are missing, and three come twice
  const ExplainedCases edited = explain_cases(inquiry, {});
  EXPECT_TRUE(edited.optimal);
  EXPECT_EQ(edited.distance, 6U);
}

TEST(Net, ThatIsUnboundedGetsAnAnswer) {
  PetriNet net{.initial = {1, 0}, .finals = {{1, 0}}};
  net.transitions = {{net.events.add("put"), {{0}}, {{0}, {1}}}, {net.events.add("take"), {{1}}, {}}};
  const ExplainedCases found = explain_cases(Inquiry({"net", net}, make_log({{"put", "put", "take"}})), {});
  EXPECT_TRUE(found.optimal);
  EXPECT_EQ(found.distance, 1U);
}

TEST(Net, ThatSilentlyMakesTokensForEverEndsWithoutAProof) {
  PetriNet net{.initial = {1, 0, 0}, .finals = {{0, 0, 1}}};
  net.transitions = {{kNone, {{0}}, {{0}, {1}}}, {kNone, {{1}}, {}}, {net.events.add("end"), {{0}}, {{2}}}};
  const ExplainedCases found =
      explain_cases(Inquiry({"net", net}, make_log({{"end", "end"}})), {.max_work = 10'000});
  EXPECT_NE(found.verdict, Conformance::kConforms);
  EXPECT_LE(found.lower_bound, 1U);
  EXPECT_TRUE(!found.optimal || found.distance == 1U);
}

}  // namespace
}  // namespace misstep
