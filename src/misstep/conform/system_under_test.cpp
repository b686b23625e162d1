#include "misstep/conform/system_under_test.hpp"

#include <algorithm>

namespace misstep {

std::vector<Box*> SystemUnderTest::open(const Dialogue& dialogue, const Names& own_inputs,
                                        const Budget& budget) {
  if (system_ != nullptr) {
    opened_ = system_->open(dialogue, count_, budget);
  } else if (dialogue.inputs.all() == own_inputs.all()) {
    return {box_};
  } else if (by_name_ != nullptr) {
    opened_.push_back(by_name_->taking(dialogue.inputs));
  } else {
    throw UsageError(
        "laid out, this model has other inputs than the box was opened with; use a FunctionBox or a System");
  }
  std::vector<Box*> boxes(opened_.size());
  std::ranges::transform(opened_, boxes.begin(), &std::unique_ptr<Box>::get);
  return boxes;
}

}  // namespace misstep
