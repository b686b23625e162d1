#include "misstep/box/model_box.hpp"

#include <utility>

#include "misstep/base/random.hpp"

namespace misstep {
namespace {

class ModelBox final : public Box {
 public:
  ModelBox(Model model, const Names& inputs, std::uint64_t seed)
      : model_(std::move(model)), outgoing_(model_), accepting_(accepting_states(model_)), random_(seed) {
    for (const std::string& name : inputs.all()) own_input_.push_back(model_.inputs.find(name));
  }

  void reset() override { state_ = model_.initial; }

  std::string_view step(Input input) override {
    if (own_input_[input] == kNone) return kSilence;
    const std::span<const Id> choices = outgoing_.of(state_, own_input_[input]);
    if (choices.empty()) return kSilence;
    const Model::Edge& edge = model_.edges[choices[choices.size() == 1 ? 0 : random_.below(choices.size())]];
    state_ = edge.to;
    if (model_.has_outputs()) return model_.outputs[edge.output];
    return accepting_[state_] ? "1" : "0";
  }

 private:
  Model model_;
  Outgoing outgoing_;
  std::vector<bool> accepting_;
  std::vector<Input> own_input_;
  Random random_;
  State state_ = 0;
};

}  // namespace

std::unique_ptr<Box> model_box(Model model, const Names& inputs, std::uint64_t seed) {
  return std::make_unique<ModelBox>(std::move(model), inputs, seed);
}

}  // namespace misstep
