#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/cover/scenarios.hpp"
#include "misstep/formats/mscgen.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/plans/cover_report.hpp"

namespace misstep {
namespace {

constexpr std::size_t kGapsShown = 100;
constexpr std::size_t kWidestColumn = 40;

std::string amount_text(double amount) {
  const bool whole = amount < 1e18 && static_cast<double>(static_cast<std::uint64_t>(amount)) == amount;
  return whole ? grouped(static_cast<std::uint64_t>(amount)) : fmt::format("{:.15g}", amount);
}

std::string headline(const Cover& cover) {
  const std::size_t gaps = cover.uncoverable.size() + cover.not_reached.size();
  const bool priced = cover.options.reset_cost || cover.step_cost != cover.inputs;
  return fmt::format("{} of {} covered by {} with {}{}.\n", grouped(cover.goals - gaps), goals_text(cover),
                     counted(cover.test_count, "test"), counted(cover.inputs, "input"),
                     priced ? ", at a cost of " + amount_text(cover.cost()) : "");
}

std::string quality(const Cover& cover) {
  if (cover.test_count == 0) return "";
  const bool priced = cover.step_cost != cover.inputs;
  const std::string least = amount_text(cover.least_cost);
  if (cover.options.reset_cost) {
    return cover.optimal ? "Optimal: no tests cost less, resets included.\n"
                         : fmt::format("Not proved optimal: any tests cost at least {}.\n", least);
  }
  if (cover.optimal)
    return fmt::format("Optimal: the fewest tests, and then {}.\n",
                       priced ? "the least cost" : "the fewest inputs");
  if (cover.least_tests < cover.test_count) {
    return fmt::format("Not proved optimal: it takes at least {}.\n", counted(cover.least_tests, "test"));
  }
  if (cover.least_cost == 0) return "These are the fewest tests. Their cost is not proved least.\n";
  return fmt::format("These are the fewest tests. Their cost is not proved least: it is at least {}.\n",
                     least);
}

std::string gaps_text(const std::string& title, const std::vector<Gap>& gaps) {
  if (gaps.empty()) return "";
  std::string text = title + '\n';
  for (const Gap& gap : std::span(gaps).first(std::min(gaps.size(), kGapsShown))) {
    text += printable(
        fmt::format("{}:{}: {}", gap.where.file, std::max<std::size_t>(gap.where.line, 1), goal_text(gap)));
    text += gap.reason == Gap::Reason::kNotReached ? "\n" : ": " + reason_text(gap) + '\n';
  }
  if (gaps.size() > kGapsShown)
    text += fmt::format("and {} more, which --json lists\n", grouped(gaps.size() - kGapsShown));
  return text;
}

std::string step_text(const Model& model, const Model::Edge& edge) {
  if (edge.input == kNone) return "(no input)";
  return printable(model.inputs[edge.input] +
                   (model.has_outputs() ? " / " + model.outputs[edge.output] : ""));
}

void write_steps(const Model& model, WordView test, const TextSink& sink) {
  std::size_t width = 0;
  for (const Id edge : test) {
    if (width < kWidestColumn) width = std::max(width, step_text(model, model.edges[edge]).size());
  }
  const std::size_t digits = std::to_string(test.size()).size();
  std::size_t number = 0;
  for (const Id index : test) {
    const Model::Edge& edge = model.edges[index];
    sink(fmt::format("  {:>{}} {:<{}}  -> {}\n", edge.input == kNone ? "" : std::to_string(++number) + ".",
                     digits + 1, step_text(model, edge), std::min(width, kWidestColumn),
                     printable(model.states[edge.to])));
  }
}

}  // namespace

std::string goal_text(const Gap& gap) {
  if (!gap.to) return "state " + gap.state;
  const std::string transition =
      fmt::format("transition {} -> {}{}", gap.state, *gap.to, gap.input ? " (" + *gap.input + ")" : "");
  return gap.condition ? fmt::format("condition \"{}\" {} on {}", *gap.condition, gap.value, transition)
                       : transition;
}

std::string reason_text(const Gap& gap) {
  switch (gap.reason) {
    case Gap::Reason::kUnreachable:
      return gap.condition ? "no run makes it so" : gap.to ? "no run takes it" : "no run reaches it";
    case Gap::Reason::kDeadEnd:
      return "no run can go on from it to an accepting state";
    case Gap::Reason::kTooLong:
      return "every test through it is longer than --max-length";
    case Gap::Reason::kNotReached:
      break;
  }
  return "not reached in the configurations that were searched";
}

std::string cover_text(const Cover& cover) {
  const std::string searched =
      fmt::format("{} not reached in a search of {}{}:", grouped(cover.not_reached.size()),
                  counted(cover.configurations, "configuration"),
                  cover.cut_off.empty() ? " (see --max-configurations and --time-limit)" : "");
  const std::string scope = cover.cut_off.empty() ? ""
                                                  : fmt::format("Only runs that keep {} were considered.\n",
                                                                printable(cover.cut_off));
  return headline(cover) + quality(cover) + scope +
         gaps_text(paint(Colour::kRed, grouped(cover.uncoverable.size()) + " cannot be covered:"),
                   cover.uncoverable) +
         gaps_text(paint(Colour::kYellow, searched), cover.not_reached);
}

std::vector<std::string> cover_claim(const Cover& cover) {
  const std::size_t gaps = cover.uncoverable.size() + cover.not_reached.size();
  return {fmt::format(
      "These tests cover {} of the model's {}. A system that goes to a wrong state may still pass.",
      gaps == 0 ? "all" : "all but " + grouped(gaps), goals_text(cover))};
}

void write_tests_text(const Cover& cover, const TextSink& sink) {
  const Model& model = cover.model;
  const Scenarios scenarios(model);
  const bool has_charts = model.has_charts();
  std::size_t number = 0;
  for (const Word& test : cover.tests) {
    sink(fmt::format("Test {}, from {}:\n", ++number, printable(model.states[model.initial])));
    write_steps(model, test, sink);
    if (has_charts) {
      const std::string chart = write_mscgen(scenarios.chart_of(test));
      for (const std::string_view line : split(trim(chart), '\n')) sink("  " + printable(line) + '\n');
    }
    sink("\n");
  }
}

}  // namespace misstep
