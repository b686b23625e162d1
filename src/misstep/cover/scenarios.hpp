#pragma once

#include <vector>

#include "misstep/model/chart.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// The charts that the states of a model without modules hold.
class Scenarios {
 public:
  /// Reads each chart once. The model must outlive this.
  explicit Scenarios(const Model& model);

  /// The charts of the states that a run over `edges` is in, as one. It has every entity of every chart if
  /// the run meets none. Throws `InputError` past `kMaxChartArcs`.
  [[nodiscard]] Chart chart_of(WordView edges) const;

 private:
  const Model& model_;
  std::vector<Chart> charts_;
  std::vector<Id> chart_of_text_;
};

}  // namespace misstep
