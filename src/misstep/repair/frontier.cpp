#include "misstep/repair/frontier.hpp"

namespace misstep {

Frontier::Frontier(const Mealy& machine, const RunTree& runs) : runs_(runs) {
  slots_.reserve(std::size_t{machine.state_count()} * machine.input_count());
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input)
      slots_.push_back({machine.move(state, input)});
  }
  advance(RunTree::kRoot, machine.initial());
}

bool Frontier::arrive(RunTree::Node step, State from) {
  ++work_;
  const Transition taken = transition(from, step);
  Slot& slot = slots_[taken];
  if (slot.decided) {
    ++explained_;
    moving_.push_back({step, slot.move.to});
    return slot.move.output == runs_.output(step);
  }
  const bool first = slot.latest == kNone;
  if (!first && runs_.output(waiting_[slot.latest].node) != runs_.output(step)) return false;
  waiting_.push_back({step, taken, slot.latest, first ? 1 : waiting_[slot.latest].count + 1});
  slot.latest = static_cast<Id>(waiting_.size() - 1);
  return true;
}

bool Frontier::advance(RunTree::Node node, State state) {
  moving_.assign(1, {node, state});
  bool consistent = true;
  while (consistent && !moving_.empty()) {
    const Place place = moving_.back();
    moving_.pop_back();
    runs_.for_each_child(place.node,
                         [&](RunTree::Node step) { consistent = consistent && arrive(step, place.state); });
  }
  return consistent;
}

bool Frontier::decide(Transition transition, Mealy::Move move) {
  Slot& slot = slots_[transition];
  trail_.push_back({transition, slot.move, waiting_.size(), explained_});
  slot.move = move;
  slot.decided = true;
  if (move.output != runs_.output(waiting_for(transition).node)) return false;
  for (Id at = slot.latest; at != kNone; at = waiting_[at].older) {
    ++work_;
    ++explained_;
    if (!advance(waiting_[at].node, move.to)) return false;
  }
  return true;
}

void Frontier::take_back_to(std::size_t decisions) {
  for (; trail_.size() > decisions; trail_.pop_back()) {
    const Decision& last = trail_.back();
    for (; waiting_.size() > last.waiting; waiting_.pop_back()) {
      slots_[waiting_.back().transition].latest = waiting_.back().older;
    }
    slots_[last.transition].move = last.before;
    slots_[last.transition].decided = false;
    explained_ = last.explained;
  }
}

}  // namespace misstep
