#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/box/system.hpp"
#include "support/program.hpp"

namespace misstep {

/// A box whose inputs are given as letters: a for the first, b for the second and so on.
class Rig {
 public:
  explicit Rig(const BoxOptions& options, const Budget& budget = Budget())
      : Rig(options, {letters()}, budget) {}
  Rig(const BoxOptions& options, const Dialogue& dialogue, const Budget& budget = Budget())
      : box_(std::move(System(options).open(dialogue, 1, budget).front())) {}

  static Names letters(std::string_view names = "a b c") {
    Names inputs;
    for (const std::string_view name : split_words(names)) inputs.add(name);
    return inputs;
  }

  /// The outputs for one letter an input, apart by spaces.
  std::string run(std::string_view letters) {
    box_->reset();
    std::vector<std::string> outputs;
    for (const char letter : letters) outputs.emplace_back(box_->step(letter - 'a'));
    return join(outputs, " ");
  }
  Box& box() { return *box_; }
  std::string diagnostics() { return box_->diagnostics(); }

 private:
  std::unique_ptr<Box> box_;
};

/// Why no verdict is given on a run that is about to be reported.
inline std::string objection(const BoxOptions& options, std::string_view letters) {
  return error_of([&] {
    Rig system(options);
    system.run(letters);
    system.diagnostics();
  });
}

}  // namespace misstep
