#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/fault/claim.hpp"
#include "misstep/model/mealy.hpp"
#include "misstep/model/model.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

/// One line: "220 tests, 1,433 inputs", or "about 2.1e10 tests, 4.5e11 inputs".
[[nodiscard]] std::string suite_size_text(const SuiteSize& size);
/// One line with `tests`, `inputs` and `exact`, and the fields of `claim_json`.
[[nodiscard]] std::string suite_size_json(const SuiteSize& size, const std::optional<Claim>& claim);

/// Spells one test after another as `run_text` does, with the outputs of a model. Tests of a suite tend to
/// start alike, so only what differs from the last one is spelled again.
class SuiteText {
 public:
  /// `machine` is `model`'s, and must outlive this.
  SuiteText(const Model& model, const Mealy& machine);

  /// One line, with its end, which is valid until the next call. The machine must define `test`.
  [[nodiscard]] std::string_view line(WordView test);

 private:
  // Where a prefix of the last test ends, in the machine and in the text.
  struct Mark {
    Input input;
    State state;
    std::size_t length;
  };

  const Mealy& machine_;
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  std::vector<Mark> marks_;
  std::string text_;  // only grows
};

}  // namespace misstep
