#include "misstep/conform/strategy/check_agenda.hpp"

#include <algorithm>
#include <utility>

#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

Word after_input(Input input, const Word& middle) {
  Word word = middle;
  if (input != CheckAgenda::kAfterReset) word.insert(word.begin(), input);
  return word;
}

}  // namespace

CheckAgenda::CheckAgenda(Observer& observer, ExposingWords& separators, Id input_count, Id longest_middle,
                         std::uint64_t repeats, const Budget& budget)
    : observer_(observer),
      separators_(separators),
      input_count_(input_count),
      longest_middle_(longest_middle),
      budget_(budget),
      pending_inputs_(observer.size()) {
  const std::size_t transitions = std::size_t{observer.size()} * input_count;
  require_memory(2 * transitions * sizeof(Cursor), budget, "the transitions of the model's observable form");
  cursors_.resize(1 + transitions);
  cursors_[index(Observer::kStart, kAfterReset)].rounds_left = repeats;
  for (Id node = 0; node < observer.size(); ++node) {
    for (const Transducer::Moves choices : by_input(observer.moves(node))) {
      cursors_[index(node, choices.front().input)].rounds_left = repeats;
      ++pending_inputs_[node];
    }
  }
}

CheckAgenda::Check CheckAgenda::take(Id node, Input input) {
  Cursor& cursor = cursors_[index(node, input)];
  Check check{after_input(input, cursor.middle), cursor.separator};
  if (++cursor.separator < separator_count(node, check.inputs)) return check;
  cursor.separator = 0;
  while (advance(cursor.middle)) {
    if (separator_count(node, after_input(input, cursor.middle)) > 0) return check;
  }
  if (--cursor.rounds_left == 0 && input != kAfterReset) --pending_inputs_[node];
  return check;
}

/// The most separators, counting none as one, of a node that `inputs` may lead to. 0 if they lead nowhere.
Id CheckAgenda::separator_count(Id node, WordView inputs) {
  budget_.check();
  std::vector<Id> ends{node};
  for (const Input input : inputs) {
    for (const Id from : std::exchange(ends, {})) {
      for (const Transducer::Move& move : observer_.moves(from, input)) ends.push_back(move.to);
    }
    std::sort(ends.begin(), ends.end());
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  }
  std::size_t most = 0;
  for (const Id end : ends) most = std::max({most, std::size_t{1}, separators_.of(end).size()});
  return most;
}

/// Makes `middle` the next word, shortest first. After the last it is empty again, and the result false.
bool CheckAgenda::advance(Word& middle) const {
  for (Input& letter : middle) {
    if (++letter < input_count_) return true;
    letter = 0;
  }
  middle.resize(middle.size() < longest_middle_ ? middle.size() + 1 : 0);
  return !middle.empty();
}

}  // namespace misstep
