#include "misstep/learn/learn.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/learn/homing_box.hpp"
#include "misstep/learn/learning_loop.hpp"
#include "misstep/learn/state_names.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/oracle/answer_cache.hpp"

namespace misstep {
namespace {

/// Without a reset, a box is taken for flaky once its homing sequence is longer, or it has been lost so
/// often.
constexpr std::size_t kLongestHomingSequence = 1000;
constexpr int kMostHomesLost = 20;

/// Runs `work`, and enters in `result` why it stopped, if it does.
template <class Work>
void until_stopped(Learning& result, Work&& work) {
  try {
    work();
  } catch (const Contradiction& contradiction) {
    result.stopped = contradiction.what();
    result.flaky = contradiction.runs;
    result.exact_up_to.reset();
  } catch (const NoVerdict& failure) {
    result.stopped = failure.what();
  }
}

void learn_with_reset(Pool& pool, const LearnOptions& options, const Inspector& inspect, Learning& result) {
  std::optional<AnswerCache> cache;
  if (!options.cache.empty()) cache.emplace(options.cache, options.fingerprint, result.input_names, pool);
  Oracle oracle(pool, result.input_names.size(),
                {.repeat = options.repeat, .cache = cache ? &*cache : nullptr, .outvote = true});
  until_stopped(result, [&] {
    oracle.retry_sample(options.seed);
    run_learning_loop(oracle, pool, options.reset_cost, options, inspect, result);
  });
  result.outvoted = oracle.outvoted();
  if (cache) result.cache = {oracle.work(), oracle.recalled(), oracle.retried()};
  if (result.flaky) {
    result.diagnostics = pool.diagnostics();
    if (cache) cache->forget(result.flaky->first.inputs);
    if (cache && result.outvoted.size() > 1 && options.repeat == 1) cache->forget_unconfirmed();
    result.flaky_cause = guess_cause(oracle, *result.flaky);
  }
  result.output_names = pool.outputs();
}

/// Notes where the box is now, and makes the initial state one that fits the box's first answers, if any
/// does.
void locate(const HomingBox& box, Learning& result) {
  Mealy& machine = result.machine;
  result.homing->now = machine.after(box.since_home());
  Word first;
  for (const std::string& name : box.first_outputs()) first.push_back(result.output_names.find(name));
  for (State state = 0; state < machine.state_count() && !result.homing->start_known; ++state) {
    result.homing->start_known = machine.run(state, box.first_inputs()) == first;
    if (result.homing->start_known) machine.set_initial(state);
  }
}

void learn_by_homing(Pool& real, const LearnOptions& options, Learning& result) {
  HomingBox box(real, result.input_names.size(), options.seed);
  Pool from_home(box, Names(), real.budget());
  for (int homes_lost = 0;;) {
    result.homing = {box.sequence()};
    from_home.reset();
    Oracle oracle(from_home, result.input_names.size(), {options.repeat});
    try {
      run_learning_loop(oracle, real, 1 + 2 * static_cast<double>(box.sequence().size()), options, nullptr,
                        result);
      return locate(box, result);
    } catch (const Contradiction& contradiction) {
      if (box.sequence().size() > kLongestHomingSequence) throw;
      result.exact_up_to.reset();
      box.lengthen(contradiction.runs.first.inputs);
    } catch (const HomingBox::Lost&) {
      result.exact_up_to.reset();
      if (++homes_lost == kMostHomesLost) throw;
      box.lengthen({});
    }
  }
}

void check_options(const Names& inputs, const LearnOptions& options) {
  if (inputs.empty()) throw UsageError("there are no inputs to give the system");
  if (options.repeat == 0) throw UsageError("`repeat` must be at least 1");
  if (options.reset_cost > kDearestReset)
    throw UsageError(fmt::format("`reset_cost` is over the limit of {}", kDearestReset));
  if (options.extra_states > kMostLearnedStates)
    throw UsageError(fmt::format("`extra_states` is over the limit of {}", kMostLearnedStates));
  if (options.max_states == Id{0}) throw UsageError("`max_states` must be at least 1");
  if (options.max_states && options.extra_states)
    throw UsageError("give `max_states` or `extra_states`, not both");
  if (options.no_reset && !options.cache.empty()) {
    throw UsageError(
        "`cache` cannot be used with `no_reset`: without a reset, no old run can be tried again");
  }
}

/// Numbers and names the states, so that the same system always gives the same model.
void finish(const Pool& pool, const LearnOptions& options, Learning& result) {
  if (result.homing && result.homing->now != kNone) {
    const std::vector<State> order = AccessTree(result.machine).order();
    result.homing->now = std::ranges::find(order, result.homing->now) - order.begin();
  }
  result.machine = reachable_part(result.machine);
  result.state_names = name_states(result.machine, result.input_names, result.output_names,
                                   options.from ? &*options.from : nullptr);
  result.resets = pool.tests();
  result.inputs = pool.inputs();
  result.late_replies = pool.late_replies();
}

}  // namespace

Learning learn(std::span<Box* const> copies, const Names& inputs, const LearnOptions& options,
               const Budget& budget, const Inspector& inspect) {
  check_options(inputs, options);
  LearnOptions flat = options;
  if (flat.from) flat.from = prepare(std::move(*flat.from), {.observe = Observe::kAsDrawn}, budget).flat();
  Learning result{.input_names = inputs, .machine = Mealy(1, inputs.size())};
  Pool pool(options.no_reset ? copies.first(1) : copies, Names(), budget);
  if (options.no_reset) {
    until_stopped(result, [&] { learn_by_homing(pool, flat, result); });
    if (result.flaky) result.diagnostics = pool.diagnostics();
  } else {
    learn_with_reset(pool, flat, inspect, result);
  }
  if (pool.outputs().empty() && budget.spent()) throw OutOfBudget(result.stopped);
  if (pool.outputs().empty()) throw NoVerdict(result.stopped);
  finish(pool, flat, result);
  return result;
}

Learning learn_from(Oracle& oracle, const Model& model, LearnOptions options) {
  options.from = model;
  options.no_reset = false;
  options.reset_cost = std::min(options.reset_cost, kDearestReset);
  Learning result{.input_names = model.inputs, .machine = Mealy(1, model.inputs.size())};
  if (reachable_part(to_mealy(plain_model(model))).complete()) {
    until_stopped(result, [&] {
      run_learning_loop(oracle, oracle.pool(), options.reset_cost, options, nullptr, result);
    });
  } else {
    result.stopped = "the model leaves inputs open, which a learner would have to send";
  }
  result.output_names = oracle.outputs();
  finish(oracle.pool(), options, result);
  return result;
}

}  // namespace misstep
