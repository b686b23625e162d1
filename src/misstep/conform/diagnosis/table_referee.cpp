#include "misstep/conform/diagnosis/table_referee.hpp"

#include <algorithm>
#include <utility>

#include "misstep/conform/diagnosis/diagnose.hpp"
#include "misstep/conform/diagnosis/guess_check.hpp"
#include "misstep/conform/strategy/suite_run.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// Past this many nodes in the tree of runs, tests that pass are not kept.
constexpr Id kRoomForPassedTests = 4'000'000;

class TableReferee final : public Referee {
 public:
  TableReferee(const TestPlan& plan, const TestOptions& options, Pool& pool, const TestResult& result)
      : plan_(plan),
        model_(plan.machine->table()),
        options_(options),
        share_(result.share),
        passed_(result.passed),
        oracle_(pool, model_.input_count(), {.room_for_tests = kRoomForPassedTests}) {}

  bool repeat(Failure& failure) override {
    oracle_.record(failure.inputs, failure.observed);
    oracle_.retry({failure.inputs, failure.observed});
    return true;
  }

  std::optional<std::size_t> first_failing(std::span<const Word> words, Failure& failure) override {
    recall_passed();
    std::vector<Query> queries;
    for (const Word& word : words) queries.push_back(defined_query(model_, word));
    const std::optional<Run> run = oracle_.first_surprise(queries);
    if (!run) return std::nullopt;
    failure = failure_of(model_, *run, Failure::Length::kShrunk);
    return std::ranges::find_if(words, [&](const Word& word) { return is_prefix(run->inputs, word); }) -
           words.begin();
  }

  void diagnose(Failure& failure, Diagnosis& diagnosis) override {
    recall_passed();
    DiagnosisOptions options{.max_changes = options_.max_changes};
    if (oracle_.full()) options.passed_tests = [this](const TestSink& sink) { list_passed(sink); };
    misstep::diagnose(plan_, oracle_, options, failure, diagnosis);
  }

  FlakyCause explain(const Disagreement& runs) override { return guess_cause(oracle_, runs); }

 private:
  void list_passed(const TestSink& sink) const {
    std::uint64_t listed = 0;
    plan_.listed.suite->for_each(
        [&](WordView test) {
          oracle_.budget().check();
          return listed++ < passed_ && sink(test);
        },
        share_);
  }

  // Only the very first test is sure to have met a fresh system, so a reset that leaks shows when it is
  // made again.
  void recall_passed() {
    if (std::exchange(recalled_, true)) return;
    bool first = true;
    list_passed([&](WordView test) {
      const Run run{{test.begin(), test.end()}, model_.run(test)};
      oracle_.record(run.inputs, run.outputs);
      if (std::exchange(first, false)) oracle_.retry(run);
      return !oracle_.full();
    });
  }

  const TestPlan& plan_;
  const Mealy& model_;
  const TestOptions& options_;
  Share share_;
  std::uint64_t passed_;
  Oracle oracle_;
  bool recalled_ = false;
};

}  // namespace

std::unique_ptr<Referee> table_referee(const TestPlan& plan, const TestOptions& options, Pool& pool,
                                       const TestResult& result) {
  return std::make_unique<TableReferee>(plan, options, pool, result);
}

}  // namespace misstep
