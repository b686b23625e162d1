#include "fault/support.hpp"

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <set>
#include <tuple>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {
namespace {

constexpr std::array kTargets = {"a", "b", "c", "d", "e", "P", "Q"};

}  // namespace

std::pair<std::string, State> move_by_name(const Machine& system, State state, const std::string& event) {
  const Input input = system.flat().inputs.find(event);
  if (input == kNone || !system.table().move(state, input).defined())
    return {std::string(system.options().undrawn == Undrawn::kRefused ? kRefusedOutput : kIgnoredOutput),
            state};
  const Mealy::Move& move = system.table().move(state, input);
  return {system.flat().outputs[move.output], move.to};
}

Machine machine_of(const std::string& text, const std::string& file, const MachineOptions& options) {
  return prepare(parse_model(text, file), options);
}

std::vector<std::string> answers_of(const Machine& system, const Machine& model, WordView inputs) {
  std::vector<std::string> answers;
  State state = system.table().initial();
  for (const Input input : inputs)
    std::tie(answers.emplace_back(), state) = move_by_name(system, state, model.flat().inputs[input]);
  return answers;
}

bool can_tell_apart(const Machine& model, const Machine& first, const Machine& second) {
  std::vector<std::array<State, 3>> open{
      {model.table().initial(), first.table().initial(), second.table().initial()}};
  std::set seen(open.begin(), open.end());
  while (!open.empty()) {
    const auto [now, here, there] = open.back();
    open.pop_back();
    for (Input input = 0; input < model.table().input_count(); ++input) {
      const State to = model.table().move(now, input).to;
      if (to == kNone) continue;
      const auto one = move_by_name(first, here, model.flat().inputs[input]);
      const auto other = move_by_name(second, there, model.flat().inputs[input]);
      if (one.first != other.first) return true;
      if (seen.insert({to, one.second, other.second}).second) open.push_back({to, one.second, other.second});
    }
  }
  return false;
}

std::vector<std::string> random_chart(Random& random) {
  std::vector<std::string> lines = {"@startuml",
                                    "' vars: n: 0..9",
                                    "[*] --> a",
                                    "state P {",
                                    "[*] --> c",
                                    "state Q {",
                                    "[*] --> d",
                                    "state e",
                                    "}",
                                    "}",
                                    "P : exit / left",
                                    "d : entry / in_d",
                                    "a --> b : go / n = 0",
                                    "b --> P : go / one",
                                    "c --> Q : go",
                                    "d --> e : go / two",
                                    "P --> b : out / one",
                                    "b --> P[H*] : back",
                                    "e --> c : try [n < 2] / two; n++",
                                    "e --> a : try [n >= 2] / one"};
  for (const char* const source : {"a", "b", "c", "d", "Q"}) {
    if (random.chance(0.3)) continue;
    lines.push_back(fmt::format("{} --> {} : x{}{}", source, kTargets[random.below(kTargets.size())],
                                random.below(2), random.chance(0.5) ? " / one" : ""));
  }
  lines.emplace_back("@enduml");
  return lines;
}

std::vector<std::vector<std::string>> edited_charts(const std::vector<std::string>& lines) {
  std::vector<std::vector<std::string>> charts;
  const auto edit_all = [&](const char* from, const char* to) {
    for (std::string& line : charts.emplace_back(lines)) line = replace_all(line, from, to);
  };
  edit_all("[H*]", "[H]");
  edit_all(" 2]", " 1]");
  edit_all(" 2]", " 3]");
  edit_all("n = 0", "n = n");
  edit_all("n++", "n = n");
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string& line = lines[at];
    const std::size_t arrow = line.find(" --> ");
    const std::size_t label = line.find(" : ");
    if (arrow == std::string::npos || label == std::string::npos) continue;
    for (const char* const target : kTargets)
      charts.emplace_back(lines)[at] = line.substr(0, arrow + 5) + target + line.substr(label);
    charts.emplace_back(lines)[at] += line.find('/') == std::string::npos ? " / wrong" : "; wrong";
    if (line.find(" n") == std::string::npos) charts.emplace_back(lines)[at] = "";
  }
  return charts;
}

}  // namespace misstep
