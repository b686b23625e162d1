#include "misstep/report/plans/suite_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/plans/claim_report.hpp"

namespace misstep {
namespace {

constexpr std::string_view kBetweenSteps = ",  ";

}  // namespace

std::string suite_size_text(const SuiteSize& size) {
  if (!size.exact) {
    const char* const word = size.tests < SuiteSize::kMostEstimated ? "about" : "over";
    return replace_all(fmt::format("{} {:.1e} tests, {:.1e} inputs\n", word, size.tests, size.inputs), "+",
                       "");
  }
  return fmt::format("{}, {}\n", counted(static_cast<std::uint64_t>(size.tests), "test"),
                     counted(static_cast<std::uint64_t>(size.inputs), "input"));
}

std::string suite_size_json(const SuiteSize& size, const std::optional<Claim>& claim) {
  const auto number = [&](double value) {
    return size.exact ? Json(static_cast<std::uint64_t>(value)) : Json(value);
  };
  Json json{{"tests", number(size.tests)}, {"inputs", number(size.inputs)}, {"exact", size.exact}};
  if (claim) json.update(claim_json(*claim));
  return json_line(json);
}

SuiteText::SuiteText(const Model& model, const Mealy& machine)
    : machine_(machine), marks_{{kNone, machine.initial(), 0}} {
  for (const std::string& name : model.inputs.all())
    inputs_.push_back(std::string(kBetweenSteps) + printable(name) + " / ");
  for (const std::string& name : model.outputs.all()) outputs_.push_back(printable(name));
}

std::string_view SuiteText::line(WordView test) {
  if (test.empty()) return "\n";
  std::size_t same = 0;
  while (same < test.size() && same + 1 < marks_.size() && marks_[same + 1].input == test[same]) ++same;
  marks_.resize(same + 1);
  State state = marks_.back().state;
  std::size_t length = marks_.back().length;
  for (const Input input : test.subspan(same)) {
    const Mealy::Move& move = machine_.move(state, input);
    const std::size_t longer = length + inputs_[input].size() + outputs_[move.output].size();
    if (longer >= text_.size()) text_.resize(2 * longer);
    std::ranges::copy(outputs_[move.output], std::ranges::copy(inputs_[input], &text_[length]).out);
    state = move.to;
    length = longer;
    marks_.push_back({input, state, length});
  }
  text_[length] = '\n';
  return std::string_view(text_).substr(kBetweenSteps.size(), length + 1 - kBetweenSteps.size());
}

}  // namespace misstep
