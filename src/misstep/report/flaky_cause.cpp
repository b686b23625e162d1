#include "misstep/report/flaky_cause.hpp"

#include <fmt/core.h>

#include <array>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {

std::string flaky_cause_text(const FlakyCause& cause, const Names& inputs) {
  switch (cause.kind) {
    case FlakyCause::Kind::kTimer:
      return fmt::format(
          "Likely cause: a timer. The answer changes with pauses of {:.2g} s before the last inputs. "
          "Make the timer long, or an input.",
          cause.seconds);
    case FlakyCause::Kind::kLeakingReset:
      return fmt::format(
          "Likely cause: the reset leaves something behind. The answer changes if the run before was: {}.",
          printable(list_some(inputs.spell(cause.earlier), 40)));
    case FlakyCause::Kind::kLastingChange:
      return "Likely cause: the reset leaves something behind for good. The first answer never came again.";
    case FlakyCause::Kind::kNoise:
      return "Likely cause: noise, since neither pauses nor earlier runs decide the answer.";
    case FlakyCause::Kind::kUnknown:
      break;
  }
  return "Perhaps a reset leaves something behind, or it is noise.";
}

Json flaky_cause_json(const FlakyCause& cause, const Names& inputs) {
  constexpr std::array kNames{"unknown", "noise", "timer", "leaking reset", "lasting change"};
  Json json = {{"guess", kNames[static_cast<std::size_t>(cause.kind)]}};
  if (cause.kind == FlakyCause::Kind::kTimer) json["seconds"] = cause.seconds;
  if (cause.kind == FlakyCause::Kind::kLeakingReset) json["earlier"] = inputs.spell(cause.earlier);
  return json;
}

}  // namespace misstep
