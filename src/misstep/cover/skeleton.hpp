#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/cover/planning/graph.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep::cover {

/// The places where a run of a model can be, and the moves between them.
struct Skeleton {
  struct Move {
    Id from = kNone;
    Id to = kNone;
    Id edge = kNone;
  };

  Id initial = 0;
  std::vector<State> states;    ///< by place
  std::vector<bool> accepting;  ///< by place
  std::vector<Move> moves;
};

/// The model as it is drawn: a place for each state and a move for each edge, whatever guards it.
[[nodiscard]] Skeleton drawn_skeleton(const Model& model);

/// The skeleton of a model's configurations, built only as far as asked. It is built breadth first, but every
/// second turn goes to a configuration that gave a state a new value of some variable, so that a part of it
/// reaches far along each counter.
class Explorer {
 public:
  /// The model must outlive this.
  explicit Explorer(const Model& model);

  /// Goes on until there are about `places` configurations, or eight times as many moves, or time is up.
  void grow(std::size_t places, const Budget& budget);

  [[nodiscard]] bool whole() const { return expanded_count_ == skeleton_.states.size(); }
  [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
  [[nodiscard]] Values values(Id place) const { return controls_.values(places_[place][0]); }

 private:
  Id add(State state, const Values& values, Id stack);
  Id next_place();
  void expand(Id place);

  Stepper stepper_;
  ControlTable controls_;
  WordTable stacks_;  // the stack below, and the top; the first is empty
  WordTable places_;  // a control, and a stack
  Skeleton skeleton_;
  std::vector<bool> expanded_;
  std::size_t expanded_count_ = 0;
  Id oldest_ = 0;
  std::deque<Id> novel_;
  std::vector<bool> seen_values_;  // by a hash of a state, a variable and its value
};

/// The colours that a run shows at each place and on each move.
struct Painting {
  Palette palette;
  std::vector<Id> places;  ///< may be empty
  std::vector<Id> moves;   ///< may be empty
};

/// The graph whose paths are the skeleton's runs. If places are painted, each becomes an arc, and those come
/// first, in order. The arc of a move has its edge of the model.
[[nodiscard]] Graph graph_of(const Model& model, const Skeleton& skeleton, Painting painting);

}  // namespace misstep::cover
