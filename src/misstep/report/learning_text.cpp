#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/report/flaky_cause.hpp"
#include "misstep/report/learning.hpp"
#include "misstep/report/page.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

using Strings = std::span<const std::string>;

std::string totals(const Learning& learning) {
  if (learning.homing) return counted(learning.inputs, "input") + " and no reset";
  return counted(learning.resets, "reset") + ", " + counted(learning.inputs, "input");
}

/// "7 states"
std::string bound(const Learning& learning) {
  return counted(learning.exact_up_to.value_or(0), "state") +
         (learning.homing ? ", and the homing sequence is right" : "");
}

std::string assumption(const Learning& learning) { return "the system has at most " + bound(learning); }

std::string without_digits(std::string text) {
  std::erase_if(text, is_digit);
  return text;
}

std::string spelled_run(const Learning& learning, const Run& run) {
  return run_ending(learning.input_names.spell(run.inputs), learning.output_names.spell(run.outputs));
}

std::string likely_cause(const Learning& learning) {
  const FlakyCause::Kind kind = learning.flaky_cause.kind;
  const bool may_be_noise = kind == FlakyCause::Kind::kNoise || kind == FlakyCause::Kind::kUnknown;
  return flaky_cause_text(learning.flaky_cause, learning.input_names) +
         (may_be_noise ? " --repeat 3 takes a majority." : "");
}

void add_flaky(Page& page, const Learning& learning) {
  const auto& [first, second] = *learning.flaky;
  page.heading(Colour::kYellow, "FLAKY", "The system gave two answers to the same inputs:");
  for (const Run& run : {first, second}) page.line(spelled_run(learning, run));
  const FlakyCause::Kind cause = learning.flaky_cause.kind;
  if ((cause == FlakyCause::Kind::kNoise || cause == FlakyCause::Kind::kUnknown) &&
      without_digits(learning.output_names[first.outputs.back()]) ==
          without_digits(learning.output_names[second.outputs.back()])) {
    page.line(
        "They differ only in numbers. If that is a counter, a clock or a token, let an adapter's `outputs` "
        "drop it.");
  }
  if (!learning.homing) page.line(likely_cause(learning));
  if (!learning.diagnostics.empty()) page.line(trim(learning.diagnostics));
}

void add_growth(Page& page, const Learning& learning) {
  const Growth& growth = *learning.growth;
  const auto spelled = [&](const Word& word) {
    return excerpt(join(learning.input_names.spell(word), ", "));
  };
  const std::vector<std::string> replies = learning.output_names.spell(growth.replies);
  page.line(fmt::format("{} {} leads to a new state, {} times and more.",
                        growth.prefix.empty() ? "Each" : "After " + spelled(growth.prefix) + ", each",
                        spelled(growth.loop), grouped(growth.states)));
  if (growth.kind == Growth::Kind::kReplies) {
    page.line("The replies keep changing: " + join(replies, ",  ") + ",  …");
    page.line("Likely cause: a counter or a history in the replies. Let an adapter's `outputs` drop it.");
  } else if (growth.kind == Growth::Kind::kNesting) {
    page.line(fmt::format("It then takes as many of {} to turn {} into {}.", spelled(growth.undo),
                          excerpt(replies[0]), excerpt(replies[1])));
    page.line(
        "Likely cause: a stack, a queue or a count. Leave that input out, or let it replace what it would "
        "add to.");
  } else {
    page.line("Likely cause: the system counts that input. Leave it out.");
  }
  page.line("If the count does end, give --max-states.");
}

void add_stop(Page& page, const Learning& learning, const std::string& reason) {
  if (learning.flaky) return add_flaky(page, learning);
  page.heading(Colour::kYellow, "STOP", printable(fmt::format("after {}: {}.", totals(learning), reason)));
  if (learning.growth) add_growth(page, learning);
  if (learning.rounds.size() < 3) return;
  std::vector<std::string> sizes;
  const std::size_t shown = std::min<std::size_t>(learning.rounds.size(), 8);
  for (std::size_t at = 0; at < shown; ++at) {
    sizes.push_back(grouped(learning.rounds[at * (learning.rounds.size() - 1) / (shown - 1)].states));
  }
  page.line(fmt::format("States, over {}: {}.", counted(learning.rounds.size(), "round"), join(sizes, ", ")));
}

void add_homing(Page& page, const Learning& learning) {
  page.line(fmt::format("The homing sequence has {}.", counted(learning.homing->sequence.size(), "input")));
  page.line(
      learning.homing->start_known
          ? "The initial state is one that fits the system's first answers."
          : "The model has only the states that the system could still reach, and starts in one of them.");
}

void add_mishaps(Page& page, const Learning& learning) {
  if (learning.late_replies > 0) {
    page.line(fmt::format("{} had a late reply, and started over.", counted(learning.late_replies, "run")));
  }
  if (!learning.outvoted.empty() && !learning.flaky) {
    const auto& [usual, odd] = learning.outvoted.front();
    page.line(fmt::format(
        "{} had an odd reply, and lost the vote. The first was this, where others ended in {}:",
        counted(learning.outvoted.size(), "run"), excerpt(learning.output_names[usual.outputs.back()])));
    page.line(spelled_run(learning, odd));
  }
}

void add_evidence(Page& page, const Learning& learning) {
  if (learning.hurried && learning.stopped.empty())
    page.line("The tests were cut to fit the time limit. With more time, more states may show.");
  // (1 - 4.61 / m)^m < 0.01
  const auto one_in =
      static_cast<std::uint64_t>(static_cast<double>(learning.random_tests) / std::log(100.0));
  if (one_in >= 10) {
    page.line(fmt::format("The model also passed {}: with 99% confidence, fewer than 1 in {} would fail.",
                          counted(learning.random_tests, "random test"), grouped(one_in)));
  }
  if (learning.homing && learning.stopped.empty()) add_homing(page, learning);
  if (learning.cache && learning.cache->recalled > 0) {
    page.line(fmt::format("{}% of the answers are old, from the cache; {} {} tried again and agreed.",
                          (100 * learning.cache->recalled + learning.cache->work - 1) / learning.cache->work,
                          counted(learning.cache->retried, "run"),
                          learning.cache->retried == 1 ? "was" : "were"));
  }
  add_mishaps(page, learning);
}

void add_violation(Page& page, const Violation& violation, const Learning& learning) {
  const std::vector<std::string> names = learning.input_names.spell(violation.inputs);
  const Strings inputs = names;
  const Strings outputs = violation.observed;
  page.heading(Colour::kRed, "FAIL", printable(violation.rule) + " is broken by this run:");
  if (const auto& loop = violation.loop) {
    if (loop->start > 0) page.line(run_ending(inputs.first(loop->start), outputs.first(loop->start)));
    page.line("again and again:  " + run_ending(inputs.subspan(loop->start), outputs.subspan(loop->start)));
    page.line(fmt::format("The system went round {}, so it does for ever if it has at most {}.",
                          counted(loop->repeats, "time"), counted(loop->repeats, "state")));
  } else {
    page.line(run_ending(inputs, outputs));
    const std::string instead = violation.others_allowed ? "Most other outputs would have been right."
                                : violation.allowed.empty()
                                    ? "No answer to that input would have been right."
                                    : "Right would have been: " + list_some(violation.allowed) + ".";
    page.line(
        fmt::format("After the output {}, nothing can mend the run. {}", excerpt(outputs.back()), instead));
  }
  if (!violation.diagnostics.empty()) page.line(trim(violation.diagnostics));
  page.line(fmt::format("Found after {}.", totals(learning)));
  add_mishaps(page, learning);
}

}  // namespace

std::string learning_text(const Learning& learning, const std::string& file) {
  Page page;
  const std::string states = counted(learning.machine.state_count(), "state");
  const std::string where = file.empty() ? "" : ", in " + printable(file);
  if (learning.stopped.empty()) {
    page.heading(Colour::kGreen, "DONE",
                 fmt::format("{}{} ({}, {})", states, where, counted(learning.rounds.size(), "round"),
                             totals(learning)));
    page.line(fmt::format("Exact, if {}.", assumption(learning)));
  } else {
    add_stop(page, learning, learning.stopped);
    if (!learning.has_model()) return page.text();
    page.heading(Colour::kYellow, "MODEL", fmt::format("Unproved: the best so far has {}{}.", states, where));
    if (learning.exact_up_to) page.line(fmt::format("It is exact only if {}.", assumption(learning)));
  }
  add_evidence(page, learning);
  return page.text();
}

std::string learning_dot(const Learning& learning) {
  const std::string why = printable(learning.stopped.substr(0, learning.stopped.find('\n')));
  const std::string claim = learning.proved()
                                ? std::string(kProvedModel) + bound(learning)
                                : fmt::format("{}{}{}", kUnprovedModel, why.empty() ? "" : ": ", why);
  return fmt::format("{}.\n{}", claim, write_dot(learning.model()));
}

std::string check_text(const CheckResult& result) {
  Page page;
  const Learning& learning = result.learning;
  if (result.violation) {
    add_violation(page, *result.violation, learning);
  } else if (result.passed()) {
    page.heading(Colour::kGreen, "PASS",
                 fmt::format("The property holds{}, if {}.",
                             learning.homing ? " of the run so far and however it goes on" : "",
                             assumption(learning)));
    page.line(fmt::format("It holds of a learned model with {} ({}).",
                          counted(learning.machine.state_count(), "state"), totals(learning)));
    add_evidence(page, learning);
  } else {
    add_stop(page, learning, result.stopped);
    page.line("No violation was found, and nothing is proved.");
  }
  if (!result.unseen.empty() && (result.passed() || (result.violation && result.violation->loop))) {
    page.heading(Colour::kYellow, "NOTE",
                 printable(fmt::format("The property names {}, which the system never said. It said {}.",
                                       list_some(result.unseen), list_some(learning.output_names.all()))));
  }
  return page.text();
}

}  // namespace misstep
