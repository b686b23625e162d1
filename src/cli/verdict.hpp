#pragma once

#include "cli/command.hpp"
#include "misstep/conform/result.hpp"

namespace misstep::cli {

[[nodiscard]] inline Status status_of(Verdict verdict) {
  if (verdict == Verdict::kInconclusive) return Status::kNoVerdict;
  return verdict == Verdict::kFail ? Status::kFound : Status::kClean;
}

}  // namespace misstep::cli
