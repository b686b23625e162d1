#pragma once

#include <memory>
#include <vector>

#include "misstep/conform/diagnosis/investigate.hpp"
#include "misstep/conform/plan.hpp"

namespace misstep {

/// A box that keeps its first runs, as evidence for a diagnosis.
class RecordingBox final : public Box {
 public:
  explicit RecordingBox(Box& box) : box_(box) {}

  void reset() override;
  std::string_view step(Input input) override;
  [[nodiscard]] bool broke() const override { return box_.broke(); }
  void settle(bool foreseen) override { box_.settle(foreseen); }
  [[nodiscard]] std::string diagnostics() override { return box_.diagnostics(); }

  /// With outputs numbered as in `names`, which must have them all.
  [[nodiscard]] std::vector<Run> runs(const Names& names) const;

 private:
  static constexpr std::size_t kMostSteps = 50'000;

  Box& box_;
  Names outputs_;
  std::vector<Run> runs_;
  std::size_t steps_ = 0;
};

/// For a system that was followed step by step: it has choices, has no reset, or its model has no table. The
/// suspects are the single changes that fit all runs, and none is proved.
[[nodiscard]] std::unique_ptr<Referee> run_referee(const TestPlan& plan, const TestOptions& options,
                                                   Pool& pool, const RecordingBox& recording);

}  // namespace misstep
