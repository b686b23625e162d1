#include "misstep/box/open_box.hpp"

#include "misstep/box/model_box.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {

std::unique_ptr<Box> open_box(const BoxOptions& options, const Names& inputs, const Budget& /*budget*/) {
  if (options.against.empty()) throw UsageError("name the system to test: --against MODEL");
  return model_box(read_model(options.against), inputs, options.seed);
}

}  // namespace misstep
