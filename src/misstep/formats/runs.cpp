#include "misstep/formats/runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {
namespace {

Word word_of(const Json& list, std::string_view field, Names& names, const Location& where) {
  if (!list.is_array()) throw InputError(where, fmt::format("\"{}\" must be a list of names", field));
  Word word;
  for (const Json& item : list) {
    if (item.is_structured() || item.is_null()) {
      throw InputError(where,
                       fmt::format("\"{}\" holds {}; a name is a string", field, excerpt(item.dump())));
    }
    word.push_back(names.add(item.is_string() ? item.get<std::string>() : item.dump()));
  }
  return word;
}

constexpr std::string_view kComma = ", ";

// Each with a comma after it.
std::vector<std::string> quoted(const Names& names) {
  std::vector<std::string> all;
  for (const std::string& name : names.all()) all.emplace_back(trim(json_line(name))) += kComma;
  return all;
}

void append_list(std::string& text, const std::vector<std::string>& names, WordView word) {
  std::size_t length = 0;
  for (const Id name : word) length += names[name].size();
  text.resize(text.size() + length);
  char* end = text.data() + text.size() - length;
  for (const Id name : word) end = std::ranges::copy(names[name], end).out;
  if (!word.empty()) text.resize(text.size() - kComma.size());
}

}  // namespace

void read_runs(const std::string& path, Names& inputs, Names& outputs,
               const std::function<bool(const Run&, std::size_t)>& visit) {
  LineReader lines(path);
  for (std::string_view line; lines.next(line);) {
    if (trim(line).empty()) continue;
    const Location where{path, lines.number()};
    if (trim(line) == "[" || trim(line) == "{")
      throw InputError(where, "write each run on one line of its own; `jq -c '.[]'` does that to a list");
    const Json record = parse_json(line, where);
    if (!record.is_object())
      throw InputError(where, R"(expected a run, such as {"inputs": ["a"], "outputs": ["x"]})");
    const Json* given = nullptr;
    const Json* answered = nullptr;
    for (const auto& field : record.items()) {
      if (lower(field.key()) == "inputs") given = &field.value();
      if (lower(field.key()) == "outputs") answered = &field.value();
    }
    if (given == nullptr) throw InputError(where, "this run has no \"inputs\"");
    Run run{word_of(*given, "inputs", inputs, where)};
    if (answered != nullptr) {
      run.outputs = word_of(*answered, "outputs", outputs, where);
      if (run.outputs.size() != run.inputs.size()) {
        throw InputError(where, fmt::format("this run has {} but {}", counted(run.inputs.size(), "input"),
                                            counted(run.outputs.size(), "output")));
      }
    }
    if (!visit(run, lines.number())) return;
  }
}

RunWriter::RunWriter(const Names& inputs, const Names& outputs)
    : inputs_(quoted(inputs)), outputs_(quoted(outputs)) {}

std::string RunWriter::line(WordView inputs, WordView outputs) const {
  constexpr std::size_t kUsualBytesPerStep = 32;
  std::string text;
  text.reserve((inputs.size() + 1) * kUsualBytesPerStep);
  text += "{\"inputs\": [";
  append_list(text, inputs_, inputs);
  if (outputs.size() == inputs.size()) {
    text += "], \"outputs\": [";
    append_list(text, outputs_, outputs);
  }
  text += "]}\n";
  return text;
}

}  // namespace misstep
