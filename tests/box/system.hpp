#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/box/open_box.hpp"
#include "support/program.hpp"

namespace misstep {

/// A box with the inputs a, b and c.
class System {
 public:
  explicit System(const BoxOptions& options, const Budget& budget = Budget()) {
    for (const char* name : {"a", "b", "c"}) inputs_.add(name);
    box_ = open_box(options, inputs_, budget);
  }

  /// The outputs for one letter an input, apart by spaces.
  std::string run(std::string_view letters) {
    box_->reset();
    std::vector<std::string> outputs;
    for (const char letter : letters) outputs.emplace_back(box_->step(letter - 'a'));
    return join(outputs, " ");
  }
  std::string diagnostics() { return box_->diagnostics(); }

 private:
  Names inputs_;
  std::unique_ptr<Box> box_;
};

/// Why no verdict is given on a run that is about to be reported.
inline std::string objection(const BoxOptions& options, std::string_view letters) {
  return error_of([&] {
    System system(options);
    system.run(letters);
    system.diagnostics();
  });
}

}  // namespace misstep
