#include "misstep/report/models/diff_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/models/difference_report.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

constexpr std::array kChangeKinds{"added", "removed", "moved", "changed"};

/// `FILE:LINE` of the edge that leaves `state` on the last input, preferring one that gives `output`.
std::string place(const Model& model, State state, const ForbiddenRun& violation, Output output,
                  const Alphabets& names) {
  const Input input =
      violation.inputs.empty() ? kNone : model.inputs.find(names.inputs[violation.inputs.back()]);
  std::uint32_t line = model.nodes[state].line;
  for (const Model::Edge& edge : model.edges) {
    if (edge.from != state || edge.input != input) continue;
    line = edge.line;
    if (model.has_outputs() && output != kNone && model.outputs[edge.output] == names.outputs[output]) break;
  }
  return fmt::format("{}:{}", printable(model.file), std::max<std::uint32_t>(line, 1));
}

std::string accepted_text(const ForbiddenRun& violation, const Alphabets& names, const Model& specification,
                          const Model& system) {
  return fmt::format(
      "  {} accepts, and {} does not:  {}\n", printable(system.file), printable(specification.file),
      violation.inputs.empty() ? "the empty word" : run_text(names.inputs.spell(violation.inputs)));
}

std::string answer_text(const ForbiddenRun& violation, const Alphabets& names, const Model& specification,
                        const Model& system) {
  std::string text;
  if (!violation.agreed.empty()) {
    const WordView before = WordView(violation.inputs).first(violation.agreed.size());
    text += fmt::format("  after  {}\n",
                        run_text(names.inputs.spell(before), names.outputs.spell(violation.agreed)));
  }
  text += violation.inputs.empty()
              ? "  before any input\n"
              : fmt::format("  input  {}\n", printable(names.inputs[violation.inputs.back()]));
  text += fmt::format(
      "  {}: state {} gives {}\n",
      place(specification, violation.specified.front(), violation, violation.allowed.front(), names),
      alternatives_text(specification.states.spell(violation.specified)),
      paint(Colour::kGreen, alternatives_text(names.outputs.spell(violation.allowed))));
  return text +
         fmt::format("  {}: state {} {}\n",
                     place(system, violation.state, violation, violation.observed, names),
                     printable(system.states[violation.state]),
                     paint(Colour::kRed, violation.observed == kNone
                                             ? "has no transition for it"
                                             : "gives " + printable(names.outputs[violation.observed])));
}

Json answer_json(const ForbiddenRun& violation, const Alphabets& names, const Model& specification,
                 const Model& system) {
  Json observed = names.outputs.spell(violation.agreed);
  observed.push_back(violation.observed == kNone ? Json() : Json(names.outputs[violation.observed]));
  return {{"observed", observed},
          {"allowed", names.outputs.spell(violation.allowed)},
          {"first_states", specification.states.spell(violation.specified)},
          {"second_state", system.states[violation.state]}};
}

/// "a", "a and b", "a, b and c"
std::string all_of_text(std::span<const std::string> names) {
  if (names.size() < 2) return join(names, "");
  return join(names.first(names.size() - 1), ", ") + " and " + names.back();
}

std::string sides_text(const ModelDiff& diff, std::span<const std::size_t> sides) {
  const std::vector<std::string> names = model_names(diff);
  std::vector<std::string> chosen;
  for (const std::size_t side : sides) chosen.push_back(printable(names[side]));
  return all_of_text(chosen);
}

/// The first side that does not conform, or else the first that is not the same, or else the second.
const ModelDiff::Side& side_to_show(const ModelDiff& diff) {
  for (const auto part : {&Comparison::excess, &Comparison::shortfall}) {
    for (const ModelDiff::Side& side : diff.sides) {
      if (side.comparison.*part) return side;
    }
  }
  return diff.sides[1];
}

std::string different_text(const ModelDiff& diff) {
  const Model& first = diff.sides[0].compared;
  const ModelDiff::Side& shown = side_to_show(diff);
  std::vector<std::string> files;
  for (std::size_t at = 1; at < diff.sides.size(); ++at) {
    const bool departs = std::ranges::any_of(diff.differences.found, [&](const Difference& each) {
      return diff.lists_all && each.outputs[0] && each.outputs[at] != each.outputs[0];
    });
    if (departs || diff.sides[at].comparison.excess) files.push_back(printable(diff.sides[at].name));
  }
  const std::string text =
      fmt::format("{}: {} {} not conform to {}.", paint(Colour::kRed, "different"), all_of_text(files),
                  files.size() == 1 ? "does" : "do", printable(diff.sides[0].name));
  const std::optional<ForbiddenRun>& excess = shown.comparison.excess;
  if (!excess || (diff.sides.size() > 2 && !diff.differences.found.empty())) return text + '\n';
  return fmt::format("{} A shortest witness has {}:\n", text, counted(excess->inputs.size(), "input")) +
         (shown.comparison.languages ? accepted_text : answer_text)(*excess, shown.comparison.names, first,
                                                                    shown.compared);
}

std::string verdict_text(const ModelDiff& diff) {
  if (diff.verdict == ModelDiff::Verdict::kDifferent) return different_text(diff);
  std::vector<std::string> files;
  for (const ModelDiff::Side& side : diff.sides) files.push_back(printable(side.name));
  if (diff.verdict == ModelDiff::Verdict::kSame)
    return fmt::format("{}: {} are equivalent\n", paint(Colour::kGreen, "same"), all_of_text(files));
  const std::string others =
      fmt::format("{} {} nothing that {} forbids", all_of_text(std::span(files).subspan(1)),
                  files.size() == 2 ? "does" : "do", files[0]);
  if (diff.verdict == ModelDiff::Verdict::kUndecided) {
    return fmt::format("{}: {}, on runs that keep {}. Declare a range to get a verdict.\n",
                       paint(Colour::kYellow, "undecided"), others, printable(diff.cut_off));
  }
  const ModelDiff::Side& shown = side_to_show(diff);
  const std::string word = paint(Colour::kGreen, "conforms");
  if (!shown.comparison.shortfall)
    return fmt::format("{}: {} agree on the inputs that they share\n", word, all_of_text(files));
  return fmt::format("{}: {}, but they are not the same:\n", word, others) +
         (shown.comparison.languages ? accepted_text : answer_text)(
             *shown.comparison.shortfall, shown.comparison.names, shown.compared, diff.sides[0].compared);
}

std::string table_text(const ModelDiff& diff) {
  if (!diff.lists_all && diff.sides.size() == 2) return "";
  const std::string table = differences_table(diff.differences, model_names(diff));
  if (table.empty()) return "";
  const std::size_t count = diff.differences.found.size();
  const std::string heading = diff.lists_all ? counted(count, "difference") + ":"
                                             : "A shortest difference for each that does not conform:";
  return fmt::format("\n{}\n{}", paint(Colour::kBold, heading), table);
}

std::string agreement_text(const ModelDiff& diff) {
  if (diff.sides.size() < 3 || diff.groups.size() == 1) return "";
  std::string text;
  for (const std::vector<std::size_t>& group : diff.groups) {
    if (group.size() > 1)
      text += (text.empty() ? "" : "; so do ") + sides_text(diff, group) +
              (text.empty() ? " agree with each other" : "");
  }
  if (!text.empty()) return text + ".\n";
  return diff.cut_off.empty() ? "No two of them agree on everything.\n" : "";
}

/// What the verdict rests on, and what it leaves out.
std::string scope_text(const ModelDiff& diff) {
  std::string text;
  std::set<std::vector<std::size_t>> told;
  for (const ModelDiff::LeftOut& left : diff.left_out) {
    if (!told.insert(left.lacking).second) continue;
    std::vector<std::string> inputs;
    for (const ModelDiff::LeftOut& other : diff.left_out) {
      if (other.lacking == left.lacking) inputs.push_back(other.input);
    }
    text += fmt::format("Left out, since not in {}: {}\n", sides_text(diff, left.lacking),
                        list_some(inputs, inputs.size()));
  }
  if (diff.by_states) text += "The charts have no outputs, so the states that they reach are compared.\n";
  if (!diff.cut_off.empty() && diff.verdict == ModelDiff::Verdict::kDifferent)
    text += fmt::format("Only runs that keep {} were compared.\n", printable(diff.cut_off));
  return text;
}

std::string arrow_change_text(const Outline& before, const Outline& after, const ArrowChange& change) {
  if (change.before == kNone) return after.spell(change.after);
  if (change.after == kNone) return before.spell(change.before);
  return fmt::format("{}  (was {})", after.spell(change.after), before.spell(change.before));
}

/// The arrow as it is now, or as it was if it is removed.
std::pair<const Outline&, const Outline::Arrow&> latest_arrow(const Outline& before, const Outline& after,
                                                              const ArrowChange& change) {
  if (change.after == kNone) return {before, before.arrows[change.before]};
  return {after, after.arrows[change.after]};
}

std::vector<std::size_t> touched_tests(const std::vector<ArrowChange>& changes) {
  std::set<std::size_t> lines;
  for (const ArrowChange& change : changes) lines.insert(change.tests.begin(), change.tests.end());
  return {lines.begin(), lines.end()};
}

std::string test_lines_text(const std::vector<std::size_t>& lines) {
  constexpr std::size_t kMostLines = 20;
  std::vector<std::string> numbers;
  for (const std::size_t line : lines) numbers.push_back(std::to_string(line));
  return (lines.size() == 1 ? "line " : "lines ") + list_some(numbers, kMostLines);
}

std::string arrow_changes_text(const ModelDiff& diff, const ModelDiff::Side& side) {
  const ModelDiff::Side& first = diff.sides[0];
  if (!side.changes) return "";
  std::string text;
  for (const ArrowChange& change : *side.changes) {
    const auto [outline, arrow] = latest_arrow(first.outline, side.outline, change);
    text += fmt::format("  {:<7}  {}:{}  {}\n", change_kind_name(change),
                        printable(outline.texts[arrow.file]), std::max(arrow.line, 1U),
                        printable(arrow_change_text(first.outline, side.outline, change)));
    if (!diff.suite_tests) continue;
    text += change.tests.empty()
                ? "           No test takes it.\n"
                : fmt::format("           Taken by the tests on {}.\n", test_lines_text(change.tests));
  }
  if (!text.empty()) {
    text.insert(0, fmt::format("\n{}\n", paint(Colour::kBold,
                                               fmt::format("Arrows, from {} to {}:", printable(first.name),
                                                           printable(side.name)))));
  }
  if (!diff.suite_tests) return text;
  return text + fmt::format("The changes touch {} of {}.\n", grouped(touched_tests(*side.changes).size()),
                            counted(*diff.suite_tests, "test"));
}

Json arrow_json(const Outline& outline, Id number) {
  if (number == kNone) return {};
  const Outline::Arrow& arrow = outline.arrows[number];
  return {{"state", outline.nodes[arrow.from].name}, {"input", outline.texts[arrow.event]},
          {"guard", outline.texts[arrow.guard]},     {"output", outline.texts[arrow.output]},
          {"do", outline.texts[arrow.effect]},       {"to", outline.targets(arrow)},
          {"file", outline.texts[arrow.file]},       {"line", arrow.line}};
}

void add_changes_json(Json& json, const ModelDiff& diff) {
  const Outline& first = diff.sides[0].outline;
  std::vector<ArrowChange> all;
  for (std::size_t at = 1; at < diff.sides.size(); ++at) {
    const ModelDiff::Side& side = diff.sides[at];
    if (!side.changes) continue;
    if (!json.contains("changes")) json["changes"] = Json::array();
    for (const ArrowChange& change : *side.changes) {
      Json entry{{"kind", change_kind_name(change)}, {"model", at}};
      entry.update(change.after != kNone ? arrow_json(side.outline, change.after)
                                         : arrow_json(first, change.before));
      if (change.after != kNone && change.before != kNone) entry["was"] = arrow_json(first, change.before);
      if (diff.suite_tests) entry["tests"] = change.tests;
      json["changes"].push_back(std::move(entry));
      all.push_back(change);
    }
  }
  if (diff.suite_tests) json["touched_tests"] = touched_tests(all);
}

}  // namespace

std::vector<std::string> model_names(const ModelDiff& diff) {
  constexpr std::size_t kShortName = 20;
  std::vector<std::string> names;
  std::vector<std::string> files;
  for (const ModelDiff::Side& side : diff.sides) {
    files.push_back(side.name);
    names.push_back(std::filesystem::path(files.back()).filename());
  }
  if (std::set(names.begin(), names.end()).size() < names.size()) return files;
  const auto [least, most] = std::ranges::minmax(names);
  const std::string shared(least.begin(), std::ranges::mismatch(least, most).in1);
  const std::size_t last = shared.find_last_of("_-");
  if (last == std::string::npos || least.size() <= kShortName) return names;
  for (std::string& name : names) name.erase(0, last + 1);
  return names;
}

const char* change_kind_name(const ArrowChange& change) {
  return kChangeKinds[static_cast<std::size_t>(change.kind)];
}

std::string diff_summary(const ModelDiff& diff) {
  return verdict_text(diff) + agreement_text(diff) + scope_text(diff);
}

std::string diff_text(const ModelDiff& diff) {
  const std::string table = table_text(diff);
  const std::string remarks = agreement_text(diff) + scope_text(diff);
  std::string text = verdict_text(diff) + table + (table.empty() || remarks.empty() ? "" : "\n") + remarks;
  for (const ModelDiff::Side& side : diff.sides) text += arrow_changes_text(diff, side);
  return text;
}

std::string diff_json(const ModelDiff& diff) {
  constexpr std::array kVerdicts{"same", "conforms", "undecided", "different"};
  const ModelDiff::Side& shown = side_to_show(diff);
  const Comparison& comparison = shown.comparison;
  const auto witness = [&](const std::optional<ForbiddenRun>& violation) {
    return violation ? Json(comparison.names.inputs.spell(violation->inputs)) : Json();
  };
  const bool different = diff.verdict == ModelDiff::Verdict::kDifferent;
  const bool decided = diff.verdict != ModelDiff::Verdict::kUndecided;
  Json json{{"verdict", kVerdicts[static_cast<std::size_t>(diff.verdict)]},
            {"same", decided ? Json(diff.verdict == ModelDiff::Verdict::kSame) : Json()},
            {"conforms", decided ? Json(!different) : Json()},
            {"witness", different && !comparison.excess ? Json(diff.differences.found[0].witness)
                                                        : witness(comparison.excess)}};
  if (comparison.excess && !comparison.languages)
    json.update(answer_json(*comparison.excess, comparison.names, diff.sides[0].compared, shown.compared));
  if (!different) json["converse_witness"] = witness(comparison.shortfall);
  for (const ModelDiff::Side& side : diff.sides) json["models"].push_back(side.name);
  json["differences"] = differences_json(diff.differences);
  json["complete"] = diff.lists_all && !diff.differences.searched_length && diff.cut_off.empty();
  json["groups"] = diff.groups;
  json["left_out"] = Json::array();
  for (const ModelDiff::LeftOut& left : diff.left_out) json["left_out"].push_back(left.input);
  if (!diff.cut_off.empty()) json["cut_off"] = diff.cut_off;
  add_changes_json(json, diff);
  return json_line(json);
}

std::vector<Finding> diff_findings(const ModelDiff& diff) {
  const std::vector<std::string> names = model_names(diff);
  if (diff.verdict == ModelDiff::Verdict::kDifferent && !diff.differences.found.empty()) {
    std::vector<Finding> findings = difference_findings(diff.differences, names);
    const std::string scope = scope_text(diff);
    for (Finding& finding : findings) finding.text += scope;
    return findings;
  }
  constexpr std::array kKinds{Finding::Kind::kPass, Finding::Kind::kPass, Finding::Kind::kNoVerdict,
                              Finding::Kind::kFail};
  return {{join(names, " vs "), kKinds[static_cast<std::size_t>(diff.verdict)], diff_text(diff)}};
}

}  // namespace misstep
