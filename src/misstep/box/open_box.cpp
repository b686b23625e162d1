#include "misstep/box/open_box.hpp"

#include <utility>

#include "misstep/box/system.hpp"

namespace misstep {

std::unique_ptr<Box> open_box(const BoxOptions& options, const Names& inputs, const Budget& budget) {
  return std::move(System(options).open({inputs}, 1, budget).front());
}

Names box_inputs(const BoxOptions& options) {
  return options.adapter.empty() ? Names() : System(options).inputs();
}

bool box_has_probe(const BoxOptions& options) {
  return !options.adapter.empty() && System(options).has_probe();
}

}  // namespace misstep
