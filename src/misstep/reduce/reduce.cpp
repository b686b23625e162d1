#include "misstep/reduce/reduce.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/scanner.hpp"
#include "misstep/reduce/reducer.hpp"

namespace misstep {
namespace {

ReduceFormat format_of(const std::string& name, std::string_view text) {
  using enum ReduceFormat;
  static const std::unordered_map<std::string, ReduceFormat> kByExtension = {
      {".cnf", kDimacs}, {".dimacs", kDimacs},   {".qdimacs", kDimacs},   {".qcnf", kDimacs},
      {".smv", kSmv},    {".jsonl", kJsonLines}, {".ndjson", kJsonLines}, {".trace", kEvents}};
  if (const auto known = kByExtension.find(extension_of(name)); known != kByExtension.end())
    return known->second;
  if (Scanner dimacs(text, {name}, {.line = "c"}); dimacs.eat_word("p") && dimacs.rest().starts_with(" cnf"))
    return kDimacs;
  if (Scanner(text, {name}, {.line = "--"}).eat_word("MODULE")) return kSmv;
  return text.starts_with("{\"inputs\"") ? kJsonLines : kText;
}

/// Returns false if the content is still to be reduced as text.
bool reduce_by_structure(Reducer& reducer, ReduceFormat format) {
  try {
    if (format == ReduceFormat::kDimacs) return reduce_dimacs(reducer);
    if (format == ReduceFormat::kSmv) return reduce_smv(reducer);
    if (format == ReduceFormat::kText) return false;
    format == ReduceFormat::kJsonLines ? reduce_json_lines(reducer) : reduce_events(reducer);
    return true;
  } catch (const InputError& error) {
    reducer.budget().note(fmt::format("{}; reducing it as text", error.what()));
    return false;
  }
}

}  // namespace

const std::vector<std::string>& reduce_format_names() {
  static const std::vector<std::string> kNames = {"auto", "dimacs", "smv", "jsonl", "events", "text"};
  return kNames;
}

Reduction reduce(std::string content, const std::string& name, const CandidateTest& test,
                 const ReduceOptions& options, const Budget& budget) {
  Reducer reducer(std::move(content), name, test, options, budget);
  Reduction& result = reducer.result();
  result.format = options.format == ReduceFormat::kAuto ? format_of(name, reducer.text()) : options.format;
  try {
    if (!reduce_by_structure(reducer, result.format)) {
      result.format = ReduceFormat::kText;
      result.sizes.resize(2);  // bytes and lines
      result.minimal_in.clear();
      result.grammar.clear();
      reduce_text(reducer);
    }
    result.finished = true;
  } catch (const OutOfBudget&) {
    result.finished = false;
  }
  return std::move(result);
}

}  // namespace misstep
