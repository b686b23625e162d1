#include "misstep/repair/faulty_windows.hpp"

#include <algorithm>
#include <numeric>

namespace misstep {
namespace {

constexpr std::size_t kLongestWindow = 256;
// Of windows that end in the same input and output, so that a frequent fault leaves room for rare ones.
constexpr int kMostWindowsAlike = 4;
constexpr std::uint64_t kMostWorkOnWindows = 20'000'000;
constexpr std::size_t kMostChangesToPlace = 2;

}  // namespace

FaultyWindows::FaultyWindows(const Mealy& machine, const RunTree& runs)
    : inputs_(machine.input_count()),
      fitting_(runs.size(), machine.initial()),
      touched_(machine.state_count() * inputs_) {
  std::vector<Node> floors(runs.size(), RunTree::kRoot);  // where the latest window begins
  std::map<std::pair<Input, Output>, int> alike;
  for (Node node = 1; node < runs.size() && work_ < kMostWorkOnWindows; ++node) {
    const Mealy::Move& move = machine.move(fitting_[runs.parent(node)], runs.input(node));
    floors[node] = floors[runs.parent(node)];
    fitting_[node] = move.to;
    if (move.output == runs.output(node)) continue;
    const Piece piece = longest_piece(machine, runs, node, floors[node]);
    fitting_[node] = piece.end;
    if (piece.fails == kNone) continue;
    floors[node] = piece.fails;
    if (~all_ != 0 && ++alike[{runs.input(node), runs.output(node)}] <= kMostWindowsAlike)
      add_window(machine, runs, piece.fails, node);
  }
  distinct_ = touched_;
  std::ranges::sort(distinct_);
  distinct_.erase(std::unique(distinct_.begin(), distinct_.end()), distinct_.end());
}

FaultyWindows::Piece FaultyWindows::longest_piece(const Mealy& machine, const RunTree& runs, Node last,
                                                  Node floor) {
  std::vector<State> ends(machine.state_count());  // by the state at the piece's start, if that gives it
  std::iota(ends.begin(), ends.end(), 0);
  std::vector<State> earlier(ends.size());
  State end = machine.initial();
  std::size_t length = 0;
  for (Node step = last; step != floor && length < kLongestWindow; step = runs.parent(step), ++length) {
    work_ += ends.size();
    for (State state = 0; state < ends.size(); ++state) {
      const Mealy::Move& move = machine.move(state, runs.input(step));
      earlier[state] = move.output == runs.output(step) ? ends[move.to] : kNone;
    }
    ends.swap(earlier);
    const State least = std::ranges::min(ends);
    if (least == kNone) return {step, end};
    end = least;
  }
  return {kNone, end};
}

void FaultyWindows::add_window(const Mealy& machine, const RunTree& runs, Node first, Node last) {
  std::vector<Node> steps = {last};
  while (steps.back() != first) steps.push_back(runs.parent(steps.back()));
  const Set window = all_ + 1;
  all_ |= window;
  for (State start = 0; start < machine.state_count(); ++start) {
    State state = start;
    for (auto step = steps.rbegin(); step != steps.rend(); ++step, ++work_) {
      touched_[state * inputs_ + runs.input(*step)] |= window;
      const Mealy::Move& move = machine.move(state, runs.input(*step));
      if (move.output != runs.output(*step)) break;
      state = move.to;
    }
  }
}

Id FaultyWindows::misfits(const Mealy& machine, const RunTree& runs) const {
  std::vector<State> states(runs.size(), machine.initial());
  Id count = 0;
  for (Node node = 1; node < runs.size(); ++node) {
    const Mealy::Move& move = machine.move(states[runs.parent(node)], runs.input(node));
    const bool fits = move.output == runs.output(node);
    states[node] = fits ? move.to : fitting_[node];
    count += fits ? 0 : 1;
  }
  return count;
}

bool FaultyWindows::can_touch(Set windows, std::size_t changes) {
  if (windows == 0 || changes > kMostChangesToPlace) return true;
  if (changes == 0) return false;
  if (const auto known = known_.find({windows, changes}); known != known_.end()) return known->second;
  constexpr std::size_t kMostKnown = 100'000;
  if (known_.size() > kMostKnown) known_.clear();
  work_ += distinct_.size() / 4;
  const Set lowest = windows & ~(windows - 1);
  const bool possible = std::ranges::any_of(distinct_, [&](Set touched) {
    return (touched & lowest) != 0 && can_touch(windows & ~touched, changes - 1);
  });
  return known_[{windows, changes}] = possible;
}

}  // namespace misstep
