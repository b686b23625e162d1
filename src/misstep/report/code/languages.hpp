#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/model/word.hpp"

namespace misstep::test_code {

/// All that the code of a language needs to know beside the tests.
struct Subject {
  std::string name;                  ///< of the model; it may hold any character
  std::vector<std::string> remarks;  ///< paragraphs for the comment on top
  Names inputs;
  Names outputs;
  /// The output that stands for any reply but those in `drawn`, or `kNone`.
  Output refusal = kNone;
  std::vector<Output> drawn;
};

/// A file is `head`, then for each test `open`, its steps and `close`, and then `tail`.
struct Layout {
  std::string head;
  std::string indent;  ///< of a line that continues a test
  std::function<std::string(std::size_t number)> open;
  std::string close;
  /// A step is its input and then its output, and ends in a comma.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::string tail;
};

[[nodiscard]] Layout pytest_layout(const Subject& subject);
[[nodiscard]] Layout google_test_layout(const Subject& subject);
[[nodiscard]] Layout c_layout(const Subject& subject);

}  // namespace misstep::test_code
