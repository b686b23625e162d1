#include "misstep/conform/strategy/walker.hpp"

#include <algorithm>
#include <utility>

#include "misstep/model/trail.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {

Walker::Walker(Observer& observer, Id input_count, Pool& pool, Id patience)
    : observer_(observer),
      input_count_(input_count),
      pool_(pool),
      patience_(patience),
      reached_(observer.size()),
      taken_(std::size_t{observer.size()} * input_count),
      searched_(observer.size()) {
  reached_[node_] = true;
  for (Id node = 0; node < observer.size(); ++node)
    passed_over_.emplace_back(observer.moves(node).size(), patience);
}

void Walker::reset() {
  pool_.reset();
  node_ = Observer::kStart;
  run_ = {};
  forget_taken();
}

bool Walker::step(Input input) {
  const Transducer::Moves all = observer_.moves(node_);
  const Transducer::Moves choices = on_input(all, input);
  if (choices.empty()) return false;
  require_memory(8 * run_.inputs.size() * sizeof(Input), pool_.budget(), "the run");
  const Output output = pool_.step(input);
  run_.inputs.push_back(input);
  run_.outputs.push_back(output);
  taken_[std::size_t{node_} * input_count_ + input] = epoch_;
  Id next = kNone;
  for (const Transducer::Move& move : choices) {
    Id& times = passed_over_[node_][&move - all.data()];
    times = move.output == output ? 0 : std::min(times + 1, patience_);
    if (move.output == output) next = move.to;
  }
  if (next == kNone) forbid(input);
  node_ = next;
  reached_[node_] = true;
  return true;
}

bool Walker::give(WordView word) {
  return std::all_of(word.begin(), word.end(), [this](Input input) { return step(input); });
}

Walker::Walk Walker::walk_to(const std::function<bool(Id)>& wanted) {
  std::vector<Id> queue{node_};
  searched_[node_] = ++search_;
  Trail trail;  // its letters are places among the moves of a node
  trail.add(kNone, kNone);
  Id at = 0;
  for (; at < queue.size() && !wanted(queue[at]); ++at) {
    const Transducer::Moves moves = observer_.moves(queue[at]);
    for (Id place = 0; place < moves.size(); ++place) {
      if (passed_over_[queue[at]][place] == patience_) continue;
      if (std::exchange(searched_[moves[place].to], search_) == search_) continue;
      queue.push_back(moves[place].to);
      trail.add(at, place);
    }
  }
  if (at == queue.size()) return Walk::kNoWay;
  for (const Id place : trail.word(at)) {
    const Transducer::Move move = observer_.moves(node_)[place];
    step(move.input);
    if (node_ != move.to) return Walk::kStrayed;
  }
  return Walk::kArrived;
}

void Walker::forbid(Input input) {
  Failure failure{.inputs = run_.inputs,
                  .expected = run_.outputs,
                  .observed = run_.outputs,
                  .allowed = observer_.allowed(node_, input),
                  .by_choice = true};
  failure.expected.back() = failure.allowed.front();
  throw Forbidden{std::move(failure)};
}

}  // namespace misstep
