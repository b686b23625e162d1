#include "misstep/report/run_text.hpp"

#include "misstep/base/text.hpp"

namespace misstep {

std::string run_text(std::span<const std::string> inputs, std::span<const std::string> outputs) {
  std::string text;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    text += (at == 0 ? "" : ",  ") + printable(inputs[at]);
    if (at < outputs.size()) text += " / " + printable(outputs[at]);
  }
  return text;
}

std::string run_ending(std::span<const std::string> inputs, std::span<const std::string> outputs) {
  constexpr std::size_t kShown = 60;
  if (inputs.size() <= kShown) return run_text(inputs, outputs);
  const std::size_t hidden = inputs.size() - kShown;
  return "(" + counted(hidden, "input") + " before)  " +
         run_text(inputs.subspan(hidden), outputs.subspan(hidden));
}

std::string alternatives_text(std::span<const std::string> names) {
  constexpr std::size_t kMost = 10;
  if (names.size() < 2 || names.size() > kMost) return list_some(names, kMost);
  return list_some(names.first(names.size() - 1), kMost) + " or " + printable(names.back());
}

}  // namespace misstep
