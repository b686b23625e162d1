#include "misstep/conform/strategy/no_reset.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/oracle/pool.hpp"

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
Failure failure_after(const Mealy& machine, const CheckingSequence& sequence, std::uint64_t inputs,
                      Output wrong) {
  Failure failure;
  sequence.for_each_piece([&](WordView piece) {
    failure.inputs.insert(failure.inputs.end(), piece.begin(), piece.end());
    return failure.inputs.size() < inputs;
  });
  failure.inputs.resize(inputs);
  failure.observed = failure.expected = machine.run(failure.inputs);
  failure.observed.back() = wrong;
  return failure;
}

bool answers_so(const Mealy& machine, State state, const Failure& failure) {
  return std::equal(failure.inputs.begin(), failure.inputs.end(), failure.observed.begin(),
                    [&](Input input, Output output) {
                      const Mealy::Move& move = machine.move(state, input);
                      state = move.to;
                      return move.output == output;
                    });
}

std::string failure_claim(const Model& model, const Mealy& machine, const Failure& failure,
                          const Budget& budget) {
  Word starts;
  for (State state = 0; state < machine.state_count() && !budget.spent(); ++state) {
    if (answers_so(machine, state, failure)) starts.push_back(state);
  }
  std::string claim = "Without a reset, this run can be neither confirmed nor shrunk.";
  if (starts.empty()) return claim;
  return claim + fmt::format(" It would be right if the system had started, not in {}, but in: {}.",
                             model.states[model.initial], list_some(model.states.spell(starts)));
}

}  // namespace

TestResult test_without_reset(const Model& model, Box& box, const SuiteOptions& options, double error,
                              const Budget& budget) {
  const Mealy machine = to_mealy(model);
  const CheckingSequence sequence(model, options, error, budget);
  TestResult result{.method = "checking sequence: " + sequence.guarantee().method};
  Pool pool(box, model.outputs, budget);
  try {
    if (const std::optional<Output> wrong = run_sequence(machine, sequence, pool)) {
      Failure failure = failure_after(machine, sequence, pool.inputs(), *wrong);
      failure.diagnostics = box.diagnostics();
      result.verdict = Verdict::kFail;
      result.claim = failure_claim(model, machine, failure, budget);
      result.failure = std::move(failure);
    } else {
      result.verdict = Verdict::kPass;
      result.claim = sequence.guarantee().text();
      result.passed = 1;
      if (sequence.guarantee().error == 0) result.state_bound = sequence.guarantee().state_bound;
    }
  } catch (const NoVerdict& reason) {
    result.claim = fmt::format("The checking sequence was cut short: {}.", reason.what());
  }
  result.outputs = pool.outputs();
  result.tests = pool.tests();
  result.inputs = pool.inputs();
  return result;
}

}  // namespace misstep
