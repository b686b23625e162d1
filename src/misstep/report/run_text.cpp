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

}  // namespace misstep
