#include "misstep/report/models/difference_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/picture/labels.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

constexpr std::size_t kTableWidth = 120;
constexpr std::size_t kInputsWidth = 40;
constexpr std::size_t kOutputWidth = 52;
constexpr std::size_t kMostInputsBefore = 16;
constexpr const char* kAtTheStart = "(the start)";
/// A longer output is not repeated across a row.
constexpr std::size_t kShortOutput = 24;

using Cells = std::vector<std::string>;

Cells outputs_of(const Difference& difference) {
  Cells cells;
  for (const auto& output : difference.outputs)
    cells.push_back(printable(output.value_or("(no transition)")));
  return cells;
}

/// "coin, coin", or "21 × put, get" for a longer stretch of one input.
std::string inputs_before(const Difference& difference) {
  constexpr std::size_t kLongStretch = 4;
  const std::size_t count = std::max<std::size_t>(difference.witness.size(), 1) - 1;
  Cells parts;
  for (std::size_t at = 0; at < count;) {
    std::size_t end = at;
    while (end < count && difference.witness[end] == difference.witness[at]) ++end;
    if (end - at < kLongStretch) end = at + 1;
    parts.push_back((end - at > 1 ? grouped(end - at) + " × " : "") + printable(difference.witness[at]));
    at = end;
  }
  if (parts.size() <= kMostInputsBefore) return parts.empty() ? kAtTheStart : join(parts, ", ");
  return fmt::format("{}, ending in {}", counted(count, "input"),
                     join(std::span(parts).last(kMostInputsBefore), ", "));
}

/// The inputs of a row, by what comes before them, as lines of a first and a last cell.
std::vector<std::pair<std::string, std::string>> input_lines(const Differences& differences,
                                                             const DifferenceRow& row) {
  Names befores;
  std::vector<Cells> lines;  // by `befores`
  for (const std::size_t number : row) {
    const Difference& difference = differences.found[number];
    const std::string input = printable(difference.input);
    const Id before = befores.add(inputs_before(difference));
    lines.resize(befores.size());
    Cells& own = lines[before];
    if (!own.empty()) own.back() += ',';
    if (own.empty() || character_count(own.back() + input) >= kInputsWidth) {
      own.push_back(input);
    } else {
      own.back() += ' ' + input;
    }
  }
  std::vector<std::pair<std::string, std::string>> all;
  for (Id before = 0; before < befores.size(); ++before) {
    for (std::size_t at = 0; at < lines[before].size(); ++at)
      all.emplace_back(lines[before][at], at + 1 == lines[before].size() ? befores[before] : "");
  }
  return all;
}

/// If the lines would be too long, each last cell gets a line of its own.
std::string aligned(const std::vector<Cells>& lines) {
  std::vector<std::size_t> widths(lines[0].size());
  for (const Cells& cells : lines) {
    for (std::size_t at = 0; at < cells.size(); ++at)
      widths[at] = std::max(widths[at], character_count(cells[at]) + 2);
  }
  const bool below = std::reduce(widths.begin(), widths.end()) > kTableWidth;
  std::string text;
  for (const Cells& cells : lines) {
    for (std::size_t at = 0; at + (below ? 1 : 0) < cells.size(); ++at)
      text += cells[at] + std::string(widths[at] - character_count(cells[at]), ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
    if (below && &cells != lines.data() && !cells.back().empty())
      text += fmt::format("{:{}}{}\n", "", widths[0] + 2,
                          cells.back() == kAtTheStart ? "at the start" : "after " + cells.back());
  }
  return text;
}

}  // namespace

Json differences_json(const Differences& differences) {
  Json all = Json::array();
  for (const Difference& difference : differences.found) {
    Json outputs = Json::array();
    for (const auto& output : difference.outputs) outputs.push_back(output ? Json(*output) : Json());
    all.push_back({{"input", difference.input}, {"outputs", outputs}, {"witness", difference.witness}});
  }
  return all;
}

std::vector<DifferenceRow> difference_rows(const Differences& differences) {
  std::map<std::vector<std::optional<std::string>>, std::size_t> numbers;
  std::vector<DifferenceRow> rows;
  for (std::size_t at = 0; at < differences.found.size(); ++at) {
    const std::size_t row = numbers.try_emplace(differences.found[at].outputs, rows.size()).first->second;
    rows.resize(numbers.size());
    rows[row].push_back(at);
  }
  return rows;
}

std::string differences_table(const Differences& differences, std::span<const std::string> names) {
  std::vector<Cells> lines{{"#", "input"}};
  for (const std::string& name : names) lines[0].push_back(printable(name));
  lines[0].emplace_back("after");
  std::size_t number = 0;
  for (const DifferenceRow& row : difference_rows(differences)) {
    const Cells outputs = outputs_of(differences.found[row[0]]);
    Cells cells{std::to_string(++number), ""};
    for (const std::string& output : outputs) {
      const auto first = static_cast<std::size_t>(std::ranges::find(outputs, output) - outputs.begin());
      const bool repeated = &output != &outputs[first] && character_count(output) > kShortOutput;
      cells.push_back(repeated ? "(as " + printable(names[first]) + ")"
                               : abbreviated(output, outputs, kOutputWidth));
    }
    cells.emplace_back();
    for (const auto& [inputs, before] : input_lines(differences, row)) {
      cells[1] = inputs;
      cells.back() = before;
      lines.push_back(std::exchange(cells, Cells(cells.size())));
    }
  }
  std::string text = differences.found.empty() ? "" : aligned(lines);
  if (differences.searched_length) {
    text += fmt::format("A limit ended the search. There may be more, with witnesses of over {}.\n",
                        counted(*differences.searched_length, "input"));
  }
  return text;
}

std::vector<Finding> difference_findings(const Differences& differences, std::span<const std::string> names) {
  std::vector<Finding> findings;
  for (const Difference& difference : differences.found) {
    const Cells outputs = outputs_of(difference);
    Cells answers;
    for (std::size_t at = 0; at < names.size(); ++at)
      answers.push_back(fmt::format("{}: {}", printable(names[at]), outputs[at]));
    findings.push_back(
        {.name = fmt::format("{} / {}", difference.input, join(outputs, " vs ")),
         .kind = Finding::Kind::kFail,
         .text = fmt::format("On {}, {}\nA shortest witness: {}\n", printable(difference.input),
                             join(answers, "; "), run_text(difference.witness, difference.agreed))});
  }
  return findings;
}

}  // namespace misstep
