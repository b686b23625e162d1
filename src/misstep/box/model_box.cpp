#include "misstep/box/model_box.hpp"

#include <utility>

#include "misstep/machine/player.hpp"

namespace misstep {
namespace {

class ModelBox final : public Box {
 public:
  ModelBox(Model model, const Names& inputs, const PlayOptions& options)
      : player_(std::move(model), options), inputs_(inputs) {
    for (const std::string& name : inputs.all()) own_input_.push_back(player_.model().inputs.find(name));
  }

  void reset() override { player_.reset(); }

  std::string_view step(Input input) override {
    const Input own = own_input_[input];
    return (own == kNone ? player_.step(inputs_[input]) : player_.step(own)).value_or(kSilence);
  }

 private:
  ModelPlayer player_;
  Names inputs_;
  std::vector<Input> own_input_;
};

}  // namespace

std::unique_ptr<Box> model_box(Model model, const Names& inputs, std::uint64_t seed, bool observe_states) {
  return std::make_unique<ModelBox>(std::move(model), inputs, PlayOptions{seed, observe_states});
}

}  // namespace misstep
