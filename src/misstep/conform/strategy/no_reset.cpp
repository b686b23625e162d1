#include "misstep/conform/strategy/no_reset.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/conform/strategy/suite_run.hpp"

namespace misstep {
namespace {

/// The first output that is not the model's, if there is one.
std::optional<Output> run_sequence(const Mealy& machine, const CheckingSequence& sequence, Pool& pool) {
  const std::uint64_t length = sequence.length(pool.budget());
  State state = machine.initial();
  std::optional<Output> wrong;
  sequence.for_each_piece([&](WordView piece) {
    pool.budget().progress(
        [&] { return fmt::format("{} of {}", grouped(pool.inputs()), counted(length, "input")); });
    for (const Input input : piece) {
      const Mealy::Move& move = machine.move(state, input);
      if (const Output output = pool.step(input); output != move.output) {
        wrong = output;
        return false;
      }
      state = move.to;
    }
    return true;
  });
  return wrong;
}

/// The run is made again from the sequence, so that one which passes takes no memory.
Run run_until(const Mealy& machine, const CheckingSequence& sequence, std::uint64_t inputs, Output wrong) {
  Run run;
  sequence.for_each_piece([&](WordView piece) {
    run.inputs.insert(run.inputs.end(), piece.begin(), piece.end());
    return run.inputs.size() < inputs;
  });
  run.inputs.resize(inputs);
  run.outputs = machine.run(run.inputs);
  run.outputs.back() = wrong;
  return run;
}

}  // namespace

void run_checking_sequence(const Machine& machine, const TestOptions& options, Pool& pool,
                           TestResult& result) {
  const CheckingSequence sequence(machine.flat(), options.suite, options.error, pool.budget());
  result.method = "checking sequence: " + sequence.guarantee().method;
  result.grounds = sequence.guarantee();
  const Mealy& table = machine.table();
  if (const std::optional<Output> wrong = run_sequence(table, sequence, pool)) {
    result.failure =
        failure_of(table, run_until(table, sequence, pool.inputs(), *wrong), Failure::Length::kAsSeen);
  } else {
    result.verdict = Verdict::kPass;
    result.passed = 1;
  }
}

}  // namespace misstep
