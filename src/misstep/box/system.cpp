#include "misstep/box/system.hpp"

#include <utility>

#include "misstep/box/fingerprint.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {

System::System(BoxOptions options) : options_(std::move(options)) {}

Names System::inputs() const {
  return options_.against.empty() ? box_inputs(options_) : read_model(options_.against).inputs;
}

bool System::has_probe() const { return box_has_probe(options_); }

std::vector<std::string> System::files() const { return options_.command; }

std::string System::fingerprint(const Budget& /*budget*/) const { return box_fingerprint(options_); }

std::vector<std::unique_ptr<Box>> System::open(const Dialogue& dialogue, std::size_t count,
                                               const Budget& budget) const {
  std::vector<std::unique_ptr<Box>> copies;
  while (copies.size() < count) copies.push_back(open_box(options_, dialogue.inputs, budget));
  return copies;
}

}  // namespace misstep
