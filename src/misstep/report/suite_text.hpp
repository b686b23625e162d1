#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/model/mealy.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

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
