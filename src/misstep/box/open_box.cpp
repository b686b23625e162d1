#include "misstep/box/open_box.hpp"

#include <utility>

#include "misstep/box/system.hpp"

namespace misstep {

std::unique_ptr<Box> open_box(const BoxOptions& options, const Names& inputs, const Budget& budget) {
  return std::move(System(options).open({inputs}, 1, budget).front());
}

}  // namespace misstep
