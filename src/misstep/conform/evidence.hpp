#pragma once

#include <exception>
#include <utility>

#include "misstep/box/driver.hpp"
#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// Thrown when a system gives two answers to the same inputs.
struct TwoAnswers : std::exception {
  TwoAnswers(Run first, Run second) : runs(std::move(first), std::move(second)) {}
  [[nodiscard]] const char* what() const noexcept override {
    return "the system gave two answers to the same inputs";
  }

  std::pair<Run, Run> runs;  ///< each up to the input that was answered differently
};

/// All that a system has been seen to do while its failure is looked into, and the way to ask it more.
/// Every new run is held against the earlier ones.
class Evidence {
 public:
  /// Past this size, tests that pass are not kept.
  static constexpr Id kMaxNodes = 4'000'000;

  /// `model` says which inputs may be sent.
  Evidence(const Mealy& model, Driver& driver) : model_(model), driver_(driver), tree_(model.input_count()) {}

  [[nodiscard]] const Mealy& model() const { return model_; }
  [[nodiscard]] const RunTree& tree() const { return tree_; }
  [[nodiscard]] Driver& driver() const { return driver_; }
  [[nodiscard]] bool full() const { return tree_.size() > kMaxNodes; }

  void record(const Run& run);

  /// The part of `word` that the model defines.
  [[nodiscard]] WordView sendable(WordView word) const { return word.first(model_.run(word).size()); }

  /// The system's run on `word` up to its first difference from `machine`, or nothing if there is none.
  /// Both the model and `machine` must define `word`. What has been seen is not asked again.
  std::optional<Run> differs(const Mealy& machine, WordView word);
  /// The same, always asking the system.
  std::optional<Run> differs_again(const Mealy& machine, WordView word);
  /// The system's run on all of `word`.
  Run ask(WordView word);

 private:
  const Mealy& model_;
  Driver& driver_;
  RunTree tree_;
};

}  // namespace misstep
