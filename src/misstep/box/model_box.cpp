#include "misstep/box/model_box.hpp"

#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {
namespace {

class ModelBox final : public Box {
 public:
  ModelBox(Model model, const Names& inputs, std::uint64_t seed)
      : model_(without_modules(std::move(model))),
        stepper_(model_),
        plain_(!model_.has_variables() && !model_.has_stack()),
        random_(seed) {
    for (const std::string& name : inputs.all()) own_input_.push_back(model_.inputs.find(name));
    for (const Model::Edge& edge : model_.edges) {
      if (edge.input == kNone)
        throw InputError(model_.where(edge), "this edge has no input, so the model cannot be played");
    }
  }

  void reset() override { now_ = stepper_.start(); }

  std::string_view step(Input input) override {
    const Input own = own_input_[input];
    if (own == kNone) return kSilence;
    const Id edge =
        plain_ ? choose(stepper_.outgoing().of(now_.state, own)) : choose(stepper_.enabled(now_, own));
    if (edge == kNone) return kSilence;
    if (!plain_) stepper_.take(now_, edge);
    now_.state = model_.edges[edge].to;
    if (model_.has_outputs()) return model_.outputs[model_.edges[edge].output];
    return stepper_.accepts(now_) ? "1" : "0";
  }

 private:
  Id choose(std::span<const Id> edges) {
    return edges.empty() ? kNone : edges[edges.size() == 1 ? 0 : random_.below(edges.size())];
  }

  Model model_;
  Stepper stepper_;
  bool plain_;
  std::vector<Input> own_input_;
  Random random_;
  Configuration now_;
};

}  // namespace

std::unique_ptr<Box> model_box(Model model, const Names& inputs, std::uint64_t seed) {
  return std::make_unique<ModelBox>(std::move(model), inputs, seed);
}

}  // namespace misstep
