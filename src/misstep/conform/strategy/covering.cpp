#include "misstep/conform/strategy/covering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/conform/strategy/itinerary.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/model/unfolding.hpp"
#include "misstep/reduce/shrink_word.hpp"
#include "misstep/spec/expand.hpp"

namespace misstep {
namespace {

// A larger model is not laid out as a table: a diagnosis of it would take far longer than its tests.
constexpr Id kMostTableStates = 100'000;
constexpr std::size_t kMostTableCells = 10'000'000;
constexpr double kShrinkSeconds = 30;

std::optional<Model> as_table(const Model& model, const Budget& budget) {
  const auto most =
      static_cast<Id>(std::min<std::size_t>(kMostTableStates, kMostTableCells / model.inputs.size()));
  try {
    Model plain = model.has_variables() || model.has_stack() ? expand(model, budget, most).model : model;
    if (plain.states.size() <= most && is_deterministic(plain)) return with_outputs(std::move(plain));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): too large; it was covered, so it is valid
  }
  return std::nullopt;
}

std::string coverage_claim(const Cover& cover) {
  const std::size_t gaps = cover.uncoverable.size() + cover.not_reached.size();
  return fmt::format(
      "This proves coverage only: the system answered as the model does on tests that cover {} of {}. A "
      "wrong "
      "target or a hidden state may have gone unseen.{}",
      grouped(cover.goals - gaps), goals_text(cover),
      gaps == 0 ? "" : fmt::format("\n`misstep cover` names the other {}.", grouped(gaps)));
}

std::string edge_place(const Model& model, Id index) {
  const Model::Edge& edge = model.edges[index];
  const Location where = model.where(edge);
  return fmt::format("{}:{}  {} --{}--> {}", where.file, where.line, model.states[edge.from],
                     model.inputs[edge.input], model.states[edge.to]);
}

class CoverRun {
 public:
  CoverRun(const Model& model, Pool& pool, const TestOptions& options, TestResult& result)
      : model_(model),
        options_(options),
        repeats_(repeats_for({.min_chance = options.min_chance, .confidence = options.confidence})),
        pool_(pool),
        follower_(model, pool),
        result_(result) {}

  void run(const Cover& cover, bool probe) {
    const Stepper planner(cover.model);
    Id missed = kNone;
    for (const Word& test : cover.tests) {
      Itinerary itinerary(planner, test, model_, probe, repeats_);
      if (!follow(itinerary)) return look_into_failure();
      if (itinerary.first_missed() == kNone) ++result_.passed;
      if (missed == kNone) missed = itinerary.first_missed();
      pool_.budget().progress([this] { return counted(result_.passed, "test") + " passed"; });
    }
    if (missed != kNone) {
      result_.claim = fmt::format(
          "No answer was wrong, but the system made other choices than {} of {}. It was never led over:\n{}",
          grouped(cover.tests.size() - result_.passed), counted(cover.tests.size(), "test"),
          edge_place(cover.model, missed));
      return;
    }
    result_.verdict = Verdict::kPass;
    result_.claim = coverage_claim(cover);
    if (had_choice_) result_.claim += "\nChoices that give the same answers count as made.";
  }

 private:
  bool follow(Itinerary& itinerary) {
    follower_.reset();
    for (auto step = itinerary.next_step(follower_.places()); step;) {
      if (!itinerary.follow(*step, follower_)) return false;
      had_choice_ = had_choice_ || follower_.had_choice();
      step = itinerary.next_step(follower_.places());
      if (step) continue;
      follower_.reset();
      step = itinerary.next_step(follower_.places());
    }
    return true;
  }

  // Gives those of `inputs` that the model defines. If that fails too, and no later, it is the failure.
  std::optional<std::size_t> fails_within(WordView inputs) {
    follower_.reset();
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      if (follower_.give(inputs[at]) != Follower::Step::kForbidden) continue;
      keep_failure();
      result_.failure->confirmed = true;
      return at + 1;
    }
    return std::nullopt;
  }

  void keep_failure() {
    Failure failure = follower_.failure();
    if (result_.failure && result_.failure->inputs.size() < failure.inputs.size()) return;
    failure.diagnostics = pool_.diagnostics();
    result_.failure = std::move(failure);
    result_.claim = "The last step is " + edge_place(model_, follower_.expected_edge());
  }

  void look_into_failure() {
    keep_failure();
    const bool by_choice = follower_.had_choice();
    if (options_.no_reset || by_choice) result_.verdict = Verdict::kFail;
    if (options_.no_reset) return;
    const Word inputs = result_.failure->inputs;
    std::optional<std::size_t> length;
    for (std::uint64_t left = by_choice ? repeats_ : 1; left > 0 && !length; --left) {
      length = fails_within(inputs);
    }
    if (!length) {
      result_.claim += by_choice ? "\nThe system may have to make the same choices to show it again."
                                 : "\nIt did not happen again, so the system or its reset is not reliable.";
      return;
    }
    result_.verdict = Verdict::kFail;
    if (options_.diagnosis_seconds == 0.0) return;
    (void)shrink_word(
        inputs, [this](WordView candidate) { return fails_within(candidate); },
        pool_.budget().at_most(options_.diagnosis_seconds.value_or(kShrinkSeconds)));
    result_.failure->length = Failure::Length::kShrunk;
  }

  const Model& model_;
  const TestOptions& options_;
  std::uint64_t repeats_;
  Pool& pool_;
  Follower follower_;
  TestResult& result_;
  bool had_choice_ = false;
};

}  // namespace

CoverSubject subject_of(const Hierarchy& hierarchy, const Cover& cover, bool probe, const Budget& budget) {
  if (cover.inputs == 0) {
    throw InputError({cover.model.file},
                     "no test of this model has an input, so nothing could be observed; see `misstep cover`");
  }
  // The part that the tests visit will do, if the box has no way to leave it.
  const bool nested = hierarchy.size() > 1 && !cover.options.flatten;
  const bool whole = !nested || flat_size(hierarchy) <= kMostTableStates || may_have_choices(hierarchy);
  Model model = nested && whole ? flatten(hierarchy).model : cover.model;
  if (probe) model = with_state_outputs(std::move(model));
  require_answers(model);
  std::optional<Model> table = whole ? as_table(model, budget) : std::nullopt;
  return table ? CoverSubject{std::move(*table), true} : CoverSubject{std::move(model)};
}

TestPlan covering_plan(const Cover& cover, const Model& model) {
  std::vector<Word> tests;
  for (const Word& edges : cover.tests) {
    Word inputs = run_of(cover, edges).inputs;
    for (Input& input : inputs) input = model.inputs.find(cover.model.inputs[input]);
    if (!inputs.empty()) tests.push_back(std::move(inputs));
  }
  return {stored_suite(std::move(tests), "cover"), coverage_claim(cover)};
}

TestResult follow_cover(const Model& model, const Cover& cover, bool probe, Box& box,
                        const TestOptions& options, const Budget& budget) {
  if (options.no_reset && cover.test_count > 1) {
    throw UsageError(
        fmt::format("it takes {} to cover this model, and so a reset", counted(cover.test_count, "test")));
  }
  Pool pool(box, model.outputs, budget);
  TestResult result{.method = "cover"};
  try {
    CoverRun(model, pool, options, result).run(cover, probe);
  } catch (const NoVerdict& reason) {
    result.claim += fmt::format("{}Testing stopped: {}.", result.claim.empty() ? "" : "\n", reason.what());
  }
  result.outputs = pool.outputs();
  result.tests = pool.tests();
  result.inputs = pool.inputs();
  return result;
}

}  // namespace misstep
