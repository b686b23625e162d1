#include "misstep/suite/weaving/rival_sets.hpp"

#include <algorithm>
#include <bit>

#include "misstep/identify/identifiers.hpp"

namespace misstep {

RivalSets::Set RivalSets::of(State state, const std::vector<State>& rivals) {
  start_key(state, kNone);
  for (const State rival : rivals) add_to_key(rival);
  return add_key();
}

RivalSets::Set RivalSets::along(WordView word, State state, std::vector<State> rivals) {
  const Set first = keys_.size();
  for (std::size_t at = 0; at < word.size(); ++at) {
    start_key(state, keys_.size());
    for (const State rival : rivals) add_to_key(rival);
    const Set set = add_key();
    const auto row = next_.end() - machine_.input_count();
    std::fill(row, next_.end(), kLost);
    row[word[at]] = at + 1 == word.size() ? kShaken : set + 1;
    drop_separated(machine_, state, word.subspan(at, 1), rivals);
    for (State& rival : rivals) rival = machine_.move(rival, word[at]).to;
    state = machine_.move(state, word[at]).to;
  }
  return first;
}

void RivalSets::start_key(State state, Id tag) {
  key_.assign(kFirstBlock + (machine_.state_count() + kBlock - 1) / kBlock, 0);
  key_[0] = state;
  key_[1] = tag;
}

RivalSets::Set RivalSets::add_key() {
  const Set set = keys_.add(key_);
  next_.resize(std::size_t{keys_.size()} * machine_.input_count(), kNone);
  return set;
}

RivalSets::Set RivalSets::expand(Set set, Input input) {
  const std::size_t entry = std::size_t{set} * machine_.input_count() + input;
  const Mealy::Move& own = machine_.move(keys_[set].front(), input);
  const WordView blocks = keys_[set].subspan(kFirstBlock);
  start_key(own.to, kNone);
  bool shaken = true;
  for (Id block = 0; block < blocks.size(); ++block) {
    for (Id bits = blocks[block]; bits != 0; bits &= bits - 1) {
      const Mealy::Move& other = machine_.move(block * kBlock + std::countr_zero(bits), input);
      if (!other.defined() || other == own) return next_[entry] = kLost;
      if (other.output != own.output) continue;
      add_to_key(other.to);
      shaken = false;
    }
  }
  const Set next = shaken ? kShaken : add_key();
  return next_[entry] = next;
}

}  // namespace misstep
