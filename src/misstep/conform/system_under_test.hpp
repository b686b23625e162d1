#pragma once

#include <memory>
#include <vector>

#include "misstep/box/function_box.hpp"
#include "misstep/box/system.hpp"

namespace misstep {

/// The system under test: a box that is open already, or a system of which copies are still to be opened.
class SystemUnderTest {
 public:
  SystemUnderTest(Box& box) : box_(&box) {}
  SystemUnderTest(FunctionBox& box) : box_(&box), by_name_(&box) {}
  SystemUnderTest(const System& system, std::size_t copies = 1) : system_(&system), count_(copies) {}

  [[nodiscard]] bool has_probe() const { return system_ != nullptr && system_->has_probe(); }

  /// Boxes for `dialogue`, which live as long as this. One that was open already takes `own_inputs`, and
  /// unless it speaks in names it cannot be given others: that throws `UsageError`.
  [[nodiscard]] std::vector<Box*> open(const Dialogue& dialogue, const Names& own_inputs,
                                       const Budget& budget);

 private:
  Box* box_ = nullptr;
  FunctionBox* by_name_ = nullptr;
  const System* system_ = nullptr;
  std::size_t count_ = 1;
  std::vector<std::unique_ptr<Box>> opened_;
};

}  // namespace misstep
