#include "misstep/explain/midway.hpp"

#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/machine/make_space.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostFirstStates = 50'000;

/// Its state 0 is new, and the others are those of `inner`, each one higher.
class MidwaySpace final : public StateSpace {
 public:
  explicit MidwaySpace(std::unique_ptr<StateSpace> inner)
      : inner_(std::move(inner)), first_(first_states(*inner_, true)) {}

  [[nodiscard]] const Names& events() const override { return inner_->events(); }
  [[nodiscard]] Id other_event() const override { return inner_->other_event(); }
  [[nodiscard]] State start() override { return 0; }
  [[nodiscard]] bool accepting(State state) override { return state > 0 && inner_->accepting(state - 1); }
  [[nodiscard]] std::size_t bytes() const override { return inner_->bytes(); }

  void moves(State state, std::vector<Move>& moves) override {
    if (state > 0) {
      inner_->moves(state - 1, moves);
    } else {
      moves.clear();
      for (const State first : first_) moves.push_back({.to = first});
    }
    for (Move& move : moves) ++move.to;
  }

 private:
  std::unique_ptr<StateSpace> inner_;
  Word first_;
};

}  // namespace

std::optional<Word> reachable_in(StateSpace& space, std::size_t most) {
  Word states;
  std::vector<bool> met;
  const auto meet = [&](State state) {
    if (state >= met.size()) met.resize(2 * std::size_t{state} + 1);
    if (!met[state]) states.push_back(state);
    met[state] = true;
  };
  meet(space.start());
  std::vector<StateSpace::Move> moves;
  for (std::size_t next = 0; next < states.size(); ++next) {
    if (states.size() > most) return std::nullopt;
    space.moves(states[next], moves);
    for (const StateSpace::Move& move : moves) meet(move.to);
  }
  return states;
}

Word first_states(StateSpace& space, bool midway) {
  std::optional<Word> states = midway ? reachable_in(space, kMostFirstStates) : Word{space.start()};
  if (!states)
    throw NoVerdict("`midway` takes a specification of at most " + counted(kMostFirstStates, "state"));
  return std::move(*states);
}

std::unique_ptr<StateSpace> space_for_cases(const Specification& specification, bool midway) {
  return midway ? std::make_unique<MidwaySpace>(make_space(specification)) : make_space(specification);
}

}  // namespace misstep
