#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/log_file.hpp"
#include "misstep/report/cases/explanation.hpp"
#include "misstep/report/colour.hpp"

namespace misstep {
namespace {

constexpr Id kEventsAround = 4;
constexpr std::size_t kLongestQuote = 160;
constexpr std::size_t kMostInputs = 40;
constexpr std::size_t kMostSteps = 100;
/// What a report may spend on finding what was expected.
constexpr double kExpectationSeconds = 2;
constexpr const char* kRaiseLimits =
    "the search reached a limit (--max-work, --max-candidates, --time-limit or memory)";

std::string named(const Inquiry& inquiry, Id event) { return "`" + printable(inquiry.events()[event]) + "`"; }

std::string place(const Log& log, std::uint32_t line) {
  const Location where = log.where(line);
  return log.files.size() > 1 ? fmt::format("{}:{}", printable(where.file), where.line)
                              : fmt::format("line {}", where.line);
}

std::string clipped(std::string_view text) {
  std::size_t length = std::min(text.size(), kLongestQuote);
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  return printable(text.substr(0, length)) + (length < text.size() ? " …" : "");
}

std::string cost_text(std::uint64_t cost, bool optimal, std::uint64_t lower_bound) {
  if (optimal || cost == lower_bound) return "distance " + grouped(cost);
  return fmt::format("distance between {} and {}", grouped(lower_bound), grouped(cost));
}

/// The distinct traces that deviate, the most frequent first, with their edits.
class VariantWriter {
 public:
  VariantWriter(const Inquiry& inquiry, const ExplanationView& view, bool midway)
      : inquiry_(inquiry), log_(inquiry.log()), view_(view), expectations_(inquiry, midway) {}

  std::string write(const ExplainedCases& result, bool also_conforming) {
    std::vector<const Variant*> shown;
    for (const Variant& variant : result.variants) {
      if (also_conforming || variant.conformance() != Conformance::kConforms) shown.push_back(&variant);
    }
    std::ranges::stable_sort(shown, std::greater{}, [](const Variant* variant) {
      return std::pair(variant->conformance() != Conformance::kConforms, variant->cases);
    });
    const std::size_t hidden = shown.size() - std::min(shown.size(), view_.show);
    shown.resize(shown.size() - hidden);
    quote(shown);
    for (const Variant* variant : shown) write_variant(*variant);
    if (hidden > 0 && view_.show > 0)
      out_ += fmt::format("… and {}; --show N shows more\n\n", counted(hidden, "more distinct trace"));
    return std::move(out_);
  }

 private:
  [[nodiscard]] std::span<const Edit> shown_edits(const Explanation& explanation) const {
    return std::span(explanation.edits).first(std::min(explanation.edits.size(), view_.show));
  }

  void quote(const std::vector<const Variant*>& variants) {
    std::set<std::uint32_t> wanted;
    for (const Variant* variant : variants) {
      const Log::Case& of = log_.cases[variant->first_case];
      for (const Explanation& explanation : variant->explanations) {
        for (const Edit& edit : shown_edits(explanation)) {
          wanted.insert({log_.line_of(of, std::max(edit.at, 1U) - 1), log_.line_of(of, edit.at)});
        }
      }
    }
    quotes_ = quote_lines(log_, wanted, view_.encoding);
  }

  void write_variant(const Variant& variant) {
    const Log::Case& of = log_.cases[variant.first_case];
    std::string title = of.name.empty() ? printable(log_.files[0].path) : "Case " + printable(of.name);
    if (variant.cases > 1) title += fmt::format(" and {} like it", grouped(variant.cases - 1));
    out_ +=
        fmt::format("{}: {}, {}\n", paint(Colour::kBold, title), counted(of.size, "event"), status(variant));
    for (std::size_t rank = 0; rank < variant.explanations.size(); ++rank) {
      if (variant.explanations.size() > 1)
        out_ += fmt::format(" {}. Cost {}\n", rank + 1, grouped(variant.explanations[rank].cost));
      write_explanation(variant, rank);
    }
    out_ += '\n';
  }

  static std::string status(const Variant& variant) {
    if (variant.distance()) return cost_text(*variant.distance(), variant.optimal, variant.lower_bound);
    return variant.optimal ? "no allowed edits can make it conform"
                           : "distance at least " + grouped(variant.lower_bound);
  }

  void write_explanation(const Variant& variant, std::size_t rank) {
    const Log::Case& of = log_.cases[variant.first_case];
    const Explanation& explanation = variant.explanations[rank];
    const std::span<const Edit> edits = shown_edits(explanation);
    std::vector<Expectations::Expected> expected;
    if (inquiry_.specification().formula() == nullptr) expected = expectations_.at(of, edits, budget_);
    for (std::size_t at = 0; at < edits.size(); ++at) {
      out_ += "  " + instruction(of, edits[at]) + "\n" + context(of, edits[at]);
      if (at < expected.size()) write_expected(expected[at]);
      for (const Id conjunct : variant.serves.empty() ? Word{} : variant.serves[rank][at]) {
        out_ +=
            "      serves: " + clipped(inquiry_.specification().formula()->conjuncts[conjunct].text) + "\n";
      }
    }
    if (edits.size() < explanation.edits.size()) {
      out_ += fmt::format("  … and {}\n", counted(explanation.edits.size() - edits.size(), "more edit"));
    }
    if (!variant.runs.empty()) write_run(variant.runs[rank]);
    if (inquiry_.specification().match == Match::kOutputs) {
      out_ += "  inputs: " +
              list_some(inquiry_.specification().model()->inputs.spell(explanation.inputs), kMostInputs) +
              "\n";
    }
  }

  [[nodiscard]] std::string instruction(const Log::Case& of, const Edit& edit) const {
    const auto found = [&](Id at) {
      return fmt::format("{} ({})", named(inquiry_, inquiry_.event_at(of, at)),
                         place(log_, log_.line_of(of, at)));
    };
    const std::string event = named(inquiry_, edit.event);
    if (edit.op == EditOp::kDelete) return "delete " + found(edit.at);
    if (edit.op == EditOp::kSubstitute) return fmt::format("replace {} by {}", found(edit.at), event);
    if (of.size == 0) return "insert " + event;
    return fmt::format("insert {} {}", event,
                       edit.at == 0 ? "before " + found(0) : "after " + found(edit.at - 1));
  }

  /// The case's lines around an edit, or if they cannot be quoted its events.
  [[nodiscard]] std::string context(const Log::Case& of, const Edit& edit) const {
    const bool by_lines = quotes_.contains(log_.line_of(of, edit.at)) && of.size > 0 &&
                          quotes_.contains(log_.line_of(of, std::max(edit.at, 1U) - 1));
    const auto item = [&](Id at, bool removed) {
      const std::uint32_t line = log_.line_of(of, at);
      const std::string name = printable(inquiry_.events()[inquiry_.event_at(of, at)]);
      const std::string text = by_lines ? fmt::format("    {} {:>6} | {}\n", removed ? '-' : ' ',
                                                      log_.where(line).line, clipped(quotes_.at(line)))
                                        : fmt::format(fmt::runtime(removed ? " [-{}]" : " {}"), name);
      return removed ? paint(Colour::kRed, text) : text;
    };
    const Id first = edit.at - std::min(edit.at, by_lines ? 1 : kEventsAround);
    const Id end = std::min(of.size, edit.at + (by_lines ? 1 : kEventsAround));
    std::string text;
    Id at = first;
    while (at < edit.at) text += item(at++, false);
    if (edit.op != EditOp::kInsert) text += item(at++, true);
    if (edit.op != EditOp::kDelete) {
      const std::string name = printable(inquiry_.events()[edit.event]);
      text += paint(Colour::kGreen, by_lines ? "    +        | " + name + "\n" : " [+" + name + "]");
    }
    while (at < end) text += item(at++, false);
    return by_lines ? text
                    : fmt::format("     {}{}{}\n", first > 0 ? " …" : "", text, end < of.size ? " …" : "");
  }

  void write_run(const std::vector<NamedStep>& run) {
    std::vector<std::string> steps;
    steps.reserve(run.size());
    for (const NamedStep& step : run)
      steps.push_back(step.event == kNone ? "(" + step.silent + ")" : inquiry_.events()[step.event]);
    out_ += "  run: " + list_some(steps, kMostSteps) + "\n";
  }

  void write_expected(const Expectations::Expected& expected) {
    std::string list = list_some(inquiry_.events().spell(expected.events));
    if (expected.end) list += list.empty() ? "the end" : ", or the end";
    out_ += "      expected: " + list + "\n";
  }

  const Inquiry& inquiry_;
  const Log& log_;
  const ExplanationView& view_;
  Expectations expectations_;
  Budget budget_{kExpectationSeconds};
  std::map<std::uint32_t, std::string> quotes_;
  std::string out_;
};

std::string deviations_text(const Inquiry& inquiry, const ExplainedCases& result, std::size_t show) {
  const std::vector<Deviation> deviations = recurring_deviations(inquiry, result);
  if (show == 0 || std::ranges::none_of(deviations, [](const Deviation& each) { return each.times > 1; }))
    return "";
  const std::size_t cases = inquiry.log().cases.size();
  std::string text = paint(Colour::kBold, "Recurring deviations") + "\n";
  for (const Deviation& deviation : std::span(deviations).first(std::min(show, deviations.size()))) {
    text += "  " + deviation_text(inquiry, deviation) + ": ";
    if (cases > 1) text += fmt::format("{} of {}, ", grouped(deviation.cases), counted(cases, "case"));
    if (cases == 1 || deviation.times > deviation.cases) text += counted(deviation.times, "time") + ", ";
    text += "as at " + place(inquiry.log(), deviation.line) + "\n";
  }
  if (deviations.size() > show)
    text += fmt::format("  … and {}\n", counted(deviations.size() - show, "more kind"));
  return text + "\n";
}

std::string bounds_text(const Log& log, const ExplainOptions& options, const ExplainedCases& result) {
  std::vector<std::string> bounds;
  if (options.at_least) bounds.push_back("at least " + grouped(*options.at_least));
  if (options.at_most) bounds.push_back("at most " + grouped(*options.at_most));
  if (bounds.empty()) return "";
  const std::array outcomes{"holds", "fails", "is undecided"};
  std::string text = fmt::format("The bound of {} {}.\n", join(bounds, " and "),
                                 outcomes[static_cast<std::size_t>(result.verdict)]);
  std::vector<std::string> names;
  for (const Id of : result.cheapest_to_mend) names.push_back(log.cases[of].name);
  return names.empty() ? text : text + "The cheapest cases to mend: " + list_some(names) + "\n";
}

/// Rounded down, so that only a log without edits gets 1.000.
double rounded_fitness(double fitness) {
  return fitness == 1 ? 1 : std::min(std::floor(1000 * fitness + 1e-6), 999.0) / 1000;
}

std::string totals_text(const Inquiry& inquiry, const ExplainedCases& result) {
  const Log& log = inquiry.log();
  std::string text =
      fmt::format("{} of {} {} ({})", grouped(result.conforming), counted(log.cases.size(), "case"),
                  log.cases.size() == 1 ? "conforms" : "conform", counted(log.events.size(), "event"));
  text = paint(result.verdict == Conformance::kConforms ? Colour::kGreen : Colour::kRed, text);
  if (result.undecided > 0) text += fmt::format("; {} undecided", grouped(result.undecided));
  if (result.distance) text += "; " + cost_text(*result.distance, result.optimal, result.lower_bound);
  text += fmt::format("; fitness {:.3f}\n", rounded_fitness(result.fitness));
  if (result.verdict == Conformance::kConforms && !inquiry.absent_events().empty())
    text += "Never in the log: " + list_some(inquiry.absent_events()) + "\n";
  if (result.optimal) return text;
  text += fmt::format("Not proved: {}.\n", kRaiseLimits);
  return inquiry.specification().net() == nullptr ? text : text + "The net is unbounded or very large.\n";
}

std::string point_edit_text(const Inquiry& inquiry, const LabelledProgram::Point& point,
                            const PointEdit& edit) {
  const std::string found =
      named(inquiry, point.event) + " at " + printable(inquiry.log().labels[point.label]);
  if (edit.op == PointOp::kDelete) return "delete " + found;
  if (edit.op == PointOp::kSubstitute)
    return fmt::format("replace {} by {}", found, named(inquiry, edit.event));
  return fmt::format("insert {} {} {}", named(inquiry, edit.event),
                     edit.op == PointOp::kInsertBefore ? "before" : "after", found);
}

}  // namespace

std::string deviation_text(const Inquiry& inquiry, const Deviation& deviation) {
  const std::string event = named(inquiry, deviation.event);
  if (deviation.op == EditOp::kSubstitute)
    return fmt::format("{} in place of {}", named(inquiry, deviation.context), event);
  return fmt::format(
      "{} {} {}", event, deviation.op == EditOp::kInsert ? "missing" : "unexpected",
      deviation.context == kNone ? "at the start" : "after " + named(inquiry, deviation.context));
}

std::string explanation_text(const Inquiry& inquiry, const ExplainOptions& options,
                             const ExplainedCases& result, const ExplanationView& view) {
  const bool also_conforming =
      options.top > 1 || options.show_silent || inquiry.specification().match == Match::kOutputs;
  return VariantWriter(inquiry, view, options.rules.midway).write(result, also_conforming) +
         deviations_text(inquiry, result, view.show) + totals_text(inquiry, result) +
         bounds_text(inquiry.log(), options, result);
}

std::string by_label_text(const Inquiry& inquiry, const ExplainedByLabel& result) {
  const Plans& plans = result.plans;
  if (result.verdict() == Conformance::kConforms) return paint(Colour::kGreen, "Every case conforms") + "\n";
  std::string text;
  for (std::size_t rank = 0; rank < plans.best.size(); ++rank) {
    if (plans.best.size() > 1) text += fmt::format(" {}. Cost {}\n", rank + 1, grouped(result.costs[rank]));
    for (const PointEdit& edit : plans.best[rank]) {
      const LabelledProgram::Point& point = result.points[edit.point];
      text += fmt::format("  {} ({}, as at {})\n", point_edit_text(inquiry, point, edit),
                          counted(point.times, "time"), place(inquiry.log(), point.line));
    }
  }
  if (!plans.best.empty()) {
    text += fmt::format("Every case conforms after {} to the program; {}\n",
                        counted(plans.best[0].size(), "edit"),
                        cost_text(result.costs[0], plans.proved, plans.lower_bound));
  } else {
    text += plans.proved ? "No allowed edits to the program can make every case conform\n"
                         : fmt::format("No edits were found; the distance is at least {}\n",
                                       grouped(plans.lower_bound));
  }
  return plans.proved ? text : text + fmt::format("Not proved: {}.\n", kRaiseLimits);
}

}  // namespace misstep
