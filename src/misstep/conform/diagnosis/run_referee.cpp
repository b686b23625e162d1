#include "misstep/conform/diagnosis/run_referee.hpp"

#include <algorithm>

#include "misstep/conform/diagnosis/run_suspects.hpp"
#include "misstep/conform/follower.hpp"
#include "misstep/conform/strategy/repeated_checks.hpp"

namespace misstep {
namespace {

class RunReferee final : public Referee {
 public:
  RunReferee(const TestPlan& plan, const TestOptions& options, Pool& pool, const RecordingBox& recording)
      : plan_(plan),
        pool_(pool),
        recording_(recording),
        follower_(*plan.model, pool),
        most_tries_(repeats_for(options)) {}

  bool repeat(Failure& failure) override {
    const Word inputs = failure.inputs;
    const Failure::Length length = failure.length;
    for (std::uint64_t tried = 1; tried <= (failure.by_choice ? most_tries_ : 1); ++tried) {
      if (!fails(inputs, failure)) continue;
      failure.length = length;
      // A shorter word that is as likely to fail is then missed once in twenty times.
      tries_ = std::min(most_tries_, 3 * tried + 2);
      return true;
    }
    return false;
  }

  std::optional<std::size_t> first_failing(std::span<const Word> words, Failure& failure) override {
    for (std::size_t index = 0; index < words.size(); ++index) {
      for (std::uint64_t left = tries_; left > 0; --left) {
        if (fails(words[index], failure)) return index;
        if (!follower_.had_choice()) break;
      }
    }
    return std::nullopt;
  }

  void diagnose(Failure& failure, Diagnosis& diagnosis) override {
    const Names& inputs = plan_.model->inputs;
    const Names& outputs = pool_.outputs();
    const WordView before = WordView(failure.observed).first(failure.observed.size() - 1);
    diagnosis.differences.found = {{inputs[failure.inputs.back()],
                                    {outputs[failure.expected.back()], outputs[failure.observed.back()]},
                                    inputs.spell(failure.inputs),
                                    outputs.spell(before)}};
    diagnosis.model = plan_.model;
    const Run run{failure.inputs, failure.observed};
    const RunSuspects found =
        suspects_from_runs(*plan_.model, outputs, run, recording_.runs(outputs), pool_.budget());
    diagnosis.suspects = found.changes;
    diagnosis.stop = found.start == kNone ? Diagnosis::Stop::kRunsOnly : Diagnosis::Stop::kOtherStart;
    if (found.start != kNone) diagnosis.detail = plan_.model->states[found.start];
  }

 private:
  // Gives those of `inputs` that the model defines, until an answer is forbidden.
  bool fails(WordView inputs, Failure& failure) {
    follower_.reset();
    const auto forbidden = [this](Input input) {
      return follower_.give(input) == Follower::Step::kForbidden;
    };
    if (std::none_of(inputs.begin(), inputs.end(), forbidden)) return false;
    failure = follower_.failure();
    return true;
  }

  const TestPlan& plan_;
  Pool& pool_;
  const RecordingBox& recording_;
  Follower follower_;
  std::uint64_t most_tries_;
  std::uint64_t tries_ = 1;
};

}  // namespace

void RecordingBox::reset() {
  box_.reset();
  if (steps_ < kMostSteps) runs_.emplace_back();
}

std::string_view RecordingBox::step(Input input) {
  const std::string_view output = box_.step(input);
  if (steps_++ < kMostSteps) {
    runs_.back().inputs.push_back(input);
    runs_.back().outputs.push_back(outputs_.add(output));
  }
  return output;
}

std::vector<Run> RecordingBox::runs(const Names& names) const {
  std::vector<Run> runs = runs_;
  for (Run& run : runs) {
    for (Output& output : run.outputs) output = names.find(outputs_[output]);
  }
  return runs;
}

std::unique_ptr<Referee> run_referee(const TestPlan& plan, const TestOptions& options, Pool& pool,
                                     const RecordingBox& recording) {
  return std::make_unique<RunReferee>(plan, options, pool, recording);
}

}  // namespace misstep
