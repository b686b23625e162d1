#include "misstep/check/check.hpp"

#include <algorithm>

#include "misstep/check/model_check.hpp"
#include "misstep/check/property_names.hpp"
#include "misstep/reduce/shrink_word.hpp"

namespace misstep {
namespace {

constexpr std::string_view kTooLarge = "the model and the property together have too many states to search";

/// Follows one run through all monitors.
class Watch {
 public:
  explicit Watch(const Property& property) : property_(property) {
    for (const auto& monitor : property.monitors) states_.push_back(monitor->start());
  }

  /// A monitor for which nothing mends the run after this step, or null.
  Monitor* step(Input input, std::string_view output) {
    for (std::size_t at = 0; at < states_.size(); ++at) {
      Monitor& monitor = *property_.monitors[at];
      states_[at] = monitor.after(states_[at], monitor.events(input, output));
      if (states_[at] == kNone) return &monitor;
    }
    return nullptr;
  }

 private:
  const Property& property_;
  std::vector<State> states_;
};

/// The shortest prefix of `run` that nothing mends, explained.
std::optional<Violation> bad_prefix_of(const Run& run, const Names& outputs, const Property& property) {
  Watch watch(property);
  for (std::size_t at = 0; at < run.inputs.size(); ++at) {
    const Watch before = watch;
    const Monitor* broken = watch.step(run.inputs[at], outputs[run.outputs[at]]);
    if (broken == nullptr) continue;
    Violation violation{{run.inputs.begin(), run.inputs.begin() + at + 1},
                        outputs.spell(WordView(run.outputs).first(at + 1)),
                        broken->rule()};
    const auto allowed = [&](std::string_view output) {
      return Watch(before).step(run.inputs[at], output) == nullptr;
    };
    Names known = property.outputs;
    for (const std::string& output : outputs.all()) known.add(output);
    std::copy_if(known.all().begin(), known.all().end(), std::back_inserter(violation.allowed), allowed);
    violation.others_allowed = allowed({"\0", 1});
    return violation;
  }
  return std::nullopt;
}

/// An observed word that nothing mends, if there is one.
std::optional<Word> observed_breach(const Oracle& seen, const Property& property) {
  const RunTree& tree = seen.tree();
  for (const auto& monitor : property.monitors) {
    std::vector<State> states{monitor->start()};
    for (RunTree::Node node = 1; node < tree.size(); ++node) {
      const Word events = monitor->events(tree.input(node), seen.outputs()[tree.output(node)]);
      states.push_back(monitor->after(states[tree.parent(node)], events));
      if (states.back() == kNone) return tree.run_to(node).inputs;
    }
  }
  return std::nullopt;
}

Word unrolled(const Lasso& lasso, Id repeats) {
  Word word = lasso.stem;
  for (Id repeat = 0; repeat < repeats && !lasso.loop.empty(); ++repeat)
    word.insert(word.end(), lasso.loop.begin(), lasso.loop.end());
  return word;
}

/// `run` ends in `repeats` of the loop of `breach`.
Violation looping(const Run& run, const Names& outputs, const Breach& breach, Id repeats) {
  const std::size_t period = breach.inputs.loop.size();
  const std::size_t start = run.inputs.size() - repeats * period;
  return {{run.inputs.begin(), run.inputs.begin() + start + period},
          outputs.spell(WordView(run.outputs).first(start + period)),
          breach.monitor->rule(),
          Violation::Loop{start, repeats}};
}

/// Passes one run through to a box, keeps it, and ends it as soon as nothing mends it.
class WatchedBox final : public Box {
 public:
  WatchedBox(Box& box, const Property& property) : box_(box), watch_(property) {}

  void reset() override { box_.reset(); }
  std::string_view step(Input input) override {
    const std::string_view output = box_.step(input);
    run.inputs.push_back(input);
    run.outputs.push_back(outputs.add(output));
    if (watch_.step(input, output) != nullptr) throw NoVerdict("the property is broken");
    return output;
  }

  Run run;
  Names outputs;

 private:
  Box& box_;
  Watch watch_;
};

class Checker {
 public:
  Checker(std::span<Box* const> copies, const Names& inputs, const Property& property,
          const LearnOptions& options, const Budget& budget)
      : copies_(copies),
        box_(*copies.front()),
        inputs_(inputs),
        property_(property),
        options_(options),
        budget_(budget) {}

  CheckResult run() {
    if (options_.no_reset) {
      check_one_run();
    } else {
      result_.learning =
          learn(copies_, inputs_, options_, budget_,
                [this](const Mealy& hypothesis, Oracle& seen) { return inspect(hypothesis, seen); });
    }
    if (!result_.violation && options_.repeat == 1) doubt_outvoted_runs();
    if (result_.violation) {
      result_.violation->diagnostics = box_.diagnostics();
      result_.stopped.clear();
    } else if (!result_.learning.stopped.empty()) {
      result_.stopped = result_.learning.stopped;
    }
    for (const std::string& output : property_.outputs.all()) {
      if (result_.learning.output_names.find(output) == kNone) result_.unseen.push_back(output);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] Id repeats(const Mealy& hypothesis) const {
    return options_.max_states.value_or(
        std::max(kLoopBound, hypothesis.state_count() + options_.extra_states.value_or(0)));
  }

  /// A system that has broken the property once does not pass, even if it will not do so again.
  void doubt_outvoted_runs() {
    Learning& learning = result_.learning;
    for (const Disagreement& runs : learning.outvoted) {
      if (learning.flaky || !bad_prefix_of(runs.second, learning.output_names, property_)) continue;
      learning.flaky = runs;
      learning.stopped = "the system broke the property in a run that it did not repeat";
      learning.exact_up_to.reset();
    }
  }

  std::optional<Breach> find_breach(const Subject& subject) {
    ModelCheck found = model_check(subject, property_, budget_);
    result_.stopped = found.settled ? "" : kTooLarge;
    return std::move(found.breach);
  }

  Inspection inspect(const Mealy& hypothesis, Oracle& seen) {
    // A partial hypothesis does not hold all that was seen.
    if (const auto word = hypothesis.complete() ? std::nullopt : observed_breach(seen, property_))
      return report(*word, seen);
    const std::optional<Breach> breach = find_breach({hypothesis, seen.outputs()});
    if (!breach) return {};
    Word word = unrolled(breach->inputs, repeats(hypothesis));
    const Word predicted = hypothesis.run(word);
    const Run run = seen.tree().run_to(seen.ask(RunTree::kRoot, word, predicted));
    if (const auto violation = bad_prefix_of(run, seen.outputs(), property_))
      return report(violation->inputs, seen);
    if (run.outputs != predicted) return {.counterexample = run.inputs};
    result_.violation = looping(seen.confirm(word), seen.outputs(), *breach, repeats(hypothesis));
    return {.enough = true};
  }

  Inspection report(const Word& bad_prefix, Oracle& seen) {
    result_.violation = bad_prefix_of(seen.confirm(shrunk(bad_prefix, seen)), seen.outputs(), property_);
    return {.enough = true};
  }

  Word shrunk(const Word& failing, Oracle& seen) const {
    const auto first_failing = [&](std::span<const Word> words) -> std::optional<FailingWord> {
      std::vector<Query> queries;
      for (const Word& word : words) queries.push_back({word, {}});
      seen.prefetch(queries);
      for (std::size_t at = 0; at < words.size(); ++at) {
        if (auto violation = bad_prefix_of(seen.ask(words[at]), seen.outputs(), property_))
          return FailingWord{at, std::move(violation->inputs)};
      }
      return std::nullopt;
    };
    return shrink_word(failing, first_failing, copies_.size(), budget_.at_most(budget_.seconds_left() / 2));
  }

  void check_one_run() {
    WatchedBox watched(box_, property_);
    try {
      result_.learning = learn(watched, inputs_, options_, budget_);
      if (result_.learning.stopped.empty()) steer(watched);
    } catch (const NoVerdict& failure) {
      if (watched.run.inputs.empty()) throw;
      result_.stopped = failure.what();
    }
    if (!result_.violation) result_.violation = bad_prefix_of(watched.run, watched.outputs, property_);
    result_.learning.input_names = inputs_;
    result_.learning.resets = 1;
    result_.learning.inputs = watched.run.inputs.size();
  }

  /// Leads the box's one run into a violation, if the model has one ahead.
  void steer(WatchedBox& watched) {
    Mealy machine = result_.learning.machine;
    machine.set_initial(result_.learning.homing->now);
    Names outputs = result_.learning.output_names;
    Run history = watched.run;
    for (Output& output : history.outputs) output = outputs.add(watched.outputs[output]);
    const std::optional<Breach> breach = find_breach({machine, outputs, std::move(history)});
    if (!breach) return;
    const Word word = unrolled(breach->inputs, repeats(machine));
    const Word predicted = machine.run(word);
    for (std::size_t at = 0; at < word.size(); ++at) {
      budget_.check();
      if (watched.step(word[at]) != outputs[predicted[at]])
        throw NoVerdict("the learned model proved wrong; it takes more random tests");
    }
    result_.violation = looping(watched.run, watched.outputs, *breach, repeats(machine));
  }

  std::span<Box* const> copies_;
  Box& box_;  // the copy that confirms a violation
  const Names& inputs_;
  const Property& property_;
  const LearnOptions& options_;
  const Budget& budget_;
  CheckResult result_;
};

}  // namespace

CheckResult check(std::span<Box* const> copies, const Names& inputs, Specification specification,
                  const CheckOptions& options, const Budget& budget) {
  require_known_inputs(specification, inputs);
  const Property property = make_property(specification, inputs, options.ignore_unknown, budget);
  CheckResult result = Checker(copies, inputs, property, options.learning, budget).run();
  if (result.passed()) {
    Names outputs = result.learning.output_names;
    for (const std::string& output : options.outputs) outputs.add(output);
    for (const std::string_view output : {Box::kCrash, Box::kClosed, Box::kSilence}) outputs.add(output);
    reject_mistaken_inputs(specification, inputs, outputs, property);
  }
  return result;
}

}  // namespace misstep
