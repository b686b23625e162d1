#pragma once

#include "misstep/cover/goals.hpp"
#include "misstep/cover/skeleton.hpp"
#include "misstep/model/unfolding.hpp"

namespace misstep::cover {

/// A trim graph whose colours are goals.
struct GoalGraph {
  Graph graph;
  std::vector<Fate> fates;  ///< by goal, as if the skeleton were all there is
};

/// The part of `graph` that tests can use. Each goal has `ways` colours, of which the strongest there counts.
[[nodiscard]] GoalGraph coverable_part(Graph graph, Id ways, std::optional<Amount> max_length);

/// Turns the skeletons of a flat model into goal graphs.
class GoalGraphBuilder {
 public:
  /// The arguments must outlive this.
  GoalGraphBuilder(const Model& model, const Origins& origins, const Goals& goals,
                   std::optional<Amount> max_length)
      : model_(model), origins_(origins), goals_(goals), max_length_(max_length) {}

  /// The model as it is drawn. It shows no conditions.
  [[nodiscard]] GoalGraph drawn() const;
  [[nodiscard]] GoalGraph explored(const Explorer& explorer) const;

 private:
  [[nodiscard]] Id goal_of(Id edge) const {
    return goals_.of(origins_.edges[edge].module, origins_.edges[edge].edge);
  }
  [[nodiscard]] Painting paint(const Skeleton& skeleton) const;
  [[nodiscard]] Painting paint_conditions(const Explorer& explorer) const;

  const Model& model_;
  const Origins& origins_;
  const Goals& goals_;
  std::optional<Amount> max_length_;
};

}  // namespace misstep::cover
