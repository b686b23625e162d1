#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "misstep/box/box.hpp"

namespace misstep {

/// A system in this process, reached through two functions that speak in names. What they throw passes
/// through.
class FunctionBox final : public Box {
 public:
  using Reset = std::function<void()>;
  using Step = std::function<std::string(const std::string& input)>;

  /// `inputs` are those of the model to test against, or those to learn with.
  FunctionBox(Names inputs, Reset reset, Step step)
      : inputs_(std::move(inputs)), reset_(std::move(reset)), step_(std::move(step)) {}

  void reset() override { reset_(); }
  std::string_view step(Input input) override { return output_ = step_(inputs_[input]); }

  /// The same system, for a job that numbers its inputs otherwise.
  [[nodiscard]] std::unique_ptr<Box> taking(const Names& inputs) const {
    return std::make_unique<FunctionBox>(inputs, reset_, step_);
  }

 private:
  Names inputs_;
  Reset reset_;
  Step step_;
  std::string output_;
};

}  // namespace misstep
