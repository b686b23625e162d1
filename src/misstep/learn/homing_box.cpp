#include "misstep/learn/homing_box.hpp"

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostDetours = 2000;
constexpr std::size_t kFirstSteps = 5000;
/// The first answer to be seen this often becomes home.
constexpr int kCommon = 4;

}  // namespace

Output HomingBox::give(Input input) {
  const Output output = real_.step(input);
  if (first_inputs_.size() < kFirstSteps) {
    first_inputs_.push_back(input);
    first_outputs_.push_back(real_.outputs()[output]);
  }
  return output;
}

Word HomingBox::answer(WordView inputs) {
  Word outputs;
  outputs.reserve(inputs.size());
  for (const Input input : inputs) outputs.push_back(give(input));
  return outputs;
}

Word HomingBox::detour() {
  Word word;
  const double going_on = random_.chance(0.8) ? 0.7 : 0.95;
  while (random_.chance(going_on)) word.push_back(random_.below(input_count_));
  return word;
}

std::string_view HomingBox::step(Input input) {
  since_home_.push_back(input);
  return real_.outputs()[give(input)];
}

void HomingBox::reset() {
  since_home_.clear();
  Word here = answer(sequence_);
  for (std::size_t detours = 0; here != home_; ++detours) {
    if (detours == kMostDetours) throw Lost("the system never comes back to a state that it has been in");
    const auto known = way_home_.find(here);
    Word way = known != way_home_.end() ? known->second : detour();
    answer(way);
    Word next = answer(sequence_);
    if (next == home_) {
      way_home_[here] = std::move(way);
    } else if (known != way_home_.end()) {
      way_home_.erase(known);
    }
    here = std::move(next);
  }
}

void HomingBox::lengthen(WordView inputs) {
  sequence_.insert(sequence_.end(), inputs.begin(), inputs.end());
  way_home_.clear();
  std::map<Word, int> seen;
  for (std::size_t detours = 0; detours < kMostDetours; ++detours) {
    answer(detour());
    home_ = answer(sequence_);
    if (++seen[home_] == kCommon) return;
  }
  throw NoVerdict("the system hardly ever repeats itself in " + grouped(kMostDetours) +
                  " tries; its replies may hold a counter, a clock or noise");
}

}  // namespace misstep
