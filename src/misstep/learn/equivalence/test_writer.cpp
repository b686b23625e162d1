#include "misstep/learn/equivalence/test_writer.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace misstep {
namespace {

/// By style that wanders, the mean number of steps between two identifications.
constexpr std::array<double, 6> kWander = {4, 5, 4, 8, 6, 6};
constexpr std::size_t kStatesInSight = 64;
/// In every style, this share of steps takes any input.
constexpr double kStrayShare = 0.2;
/// How many draws are made to find a better one.
constexpr int kDraws = 6;
constexpr int kRepetitions = 33;
/// So many transitions are searched for a flag before another style takes over. A pair of steps is given up
/// after a few tests, and not after one, since other styles take it without reading the flag.
constexpr int kFlagDraws = 50;
constexpr int kFlagTries = 3;
/// Beyond this many pairs of steps, some share a counter.
constexpr std::size_t kMostCounters = std::size_t{1} << 25;

}  // namespace

void TestWriter::aim_at(const TestTarget& target, const Budget& budget) {
  target_ = &target;
  const Id states = machine().state_count();
  identifiers_ = harmonised_identifiers(machine(), budget);
  for (std::vector<Word>& words : identifiers_) {
    std::stable_sort(words.begin(), words.end(),
                     [](const Word& a, const Word& b) { return a.size() > b.size(); });
  }
  effects_.assign(states, {});
  repeats_.reset();
  starts_.resize(states);
  met_in_.resize(states);
  visits_.resize(std::min(kMostCounters, (target.transition_count() + 1) * machine().input_count()));
}

std::uint8_t& TestWriter::visits(std::size_t transition, Input input) {
  return visits_[(transition * machine().input_count() + input) % kMostCounters];
}

void TestWriter::append(Input input) {
  std::uint8_t& count = visits(last_transition_, input);
  if (count < UINT8_MAX) ++count;
  test_.push_back(input);
  last_transition_ = target_->transition(state_, input) + 1;
  state_ = machine().move(state_, input).to;
}

void TestWriter::start_at(State state) {
  test_.clear();
  state_ = machine().initial();
  last_transition_ = 0;
  for (const Input input : target_->access(state)) append(input);
}

void TestWriter::start_at_any_state() {
  State state = random_.below(machine().state_count());
  const State other = random_.below(machine().state_count());
  if (!target_->is_sink(other) && (target_->is_sink(state) || starts_[other] < starts_[state])) state = other;
  ++starts_[state];
  start_at(state);
}

void TestWriter::start_at_suspect() {
  State from = 0;
  std::array<Input, 2> steps{};
  double best = 0;
  for (int draws = 0; draws < 2 * kDraws; ++draws) {
    const auto [source, input] = target_->draw_suspect(random_);
    const std::size_t transition = target_->transition(source, input);
    const std::array<Input, 2> pair{input, random_.below(machine().input_count())};
    const Word& access = target_->access(source);
    double promise = target_->suspicion(transition) / (static_cast<double>(access.size()) + 3 + reset_cost_);
    if (promise <= best) continue;
    int taken = visits(transition + 1, pair[1]);
    if (taken == 0 && seen_.find(pair, seen_.find(access)) != kNone) taken = 1;
    promise /= 1 + 50 * taken;
    if (promise <= best) continue;
    best = promise;
    from = source;
    steps = pair;
  }
  start_at(from);
  for (const Input input : steps) append(input);
  if (random_.chance(0.5)) identify();
}

void TestWriter::choose_few_inputs() {
  few_inputs_ = test_;
  if (!identifiers_[state_].empty()) {
    few_inputs_.insert(few_inputs_.end(), identifiers_[state_][0].begin(), identifiers_[state_][0].end());
  }
  for (int more = 0; more < 2; ++more) few_inputs_.push_back(random_.below(machine().input_count()));
}

const TestWriter::Effects& TestWriter::effects_of(State state) {
  auto& [inputs, starts] = effects_[state];
  if (inputs.empty()) {
    const auto effect = [&](Input input) {
      const auto [output, to] = machine().move(state, input);
      return std::pair(to, target_->is_sink(to) ? kNone : output);
    };
    inputs.resize(machine().input_count());
    std::iota(inputs.begin(), inputs.end(), 0);
    std::stable_sort(inputs.begin(), inputs.end(), [&](Input a, Input b) { return effect(a) < effect(b); });
    for (Id at = 0; at < inputs.size(); ++at) {
      if (at == 0 || effect(inputs[at]) != effect(inputs[at - 1])) starts.push_back(at);
    }
    starts.push_back(machine().input_count());
  }
  return effects_[state];
}

Input TestWriter::draw_by_effect() {
  const auto& [inputs, starts] = effects_of(state_);
  const Id group = random_.below(starts.size() - 1);
  return inputs[starts[group] + random_.below(starts[group + 1] - starts[group])];
}

Input TestWriter::draw(Style style) {
  if (style == Style::kUniform || random_.chance(kStrayShare)) return random_.below(machine().input_count());
  if (style == Style::kFewInputs) return few_inputs_[random_.below(few_inputs_.size())];
  if (style != Style::kOnward) return draw_by_effect();
  Input input = random_.below(machine().input_count());
  for (int draws = 0; draws < kDraws && target_->is_sink(machine().move(state_, input).to); ++draws) {
    input = random_.below(machine().input_count());
  }
  return input;
}

Word TestWriter::draw_phrase() {
  if (random_.chance(0.3)) return Word(random_.chance(0.7) ? 1 : 2 + random_.below(4), draw_by_effect());
  const auto [state, input] = target_->draw_suspect(random_);
  const Word& way = target_->access(state);
  Word phrase(way.end() - random_.below(std::min<std::size_t>(way.size(), 5) + 1), way.end());
  phrase.push_back(input);
  return phrase;
}

void TestWriter::append_phrase() {
  Word phrase = draw_phrase();
  for (int draws = 0;
       draws < kDraws && target_->is_sink(machine().after(
                             state_, WordView(phrase).first(std::max<std::size_t>(1, phrase.size() - 1))));
       ++draws) {
    phrase = draw_phrase();
  }
  for (const Input input : phrase) append(input);
}

void TestWriter::wander(Style style) {
  do {
    if (style == Style::kPhrases) {
      append_phrase();
      continue;
    }
    Input input = draw(style);
    for (int draws = 1; style == Style::kSuspect && draws < kDraws && visits(last_transition_, input) > 0;
         ++draws) {
      input = draw(style);
    }
    append(input);
  } while (!random_.chance(stuck() ? 0.5 : 1 / kWander[static_cast<std::size_t>(style)]));
}

// The longest words tell a state from those most like it, which a wrong transition is likeliest to reach.
void TestWriter::identify() {
  const std::vector<Word>& words = identifiers_[state_];
  if (words.empty()) return;
  std::size_t choice = 0;
  while (choice + 1 < words.size() && random_.chance(0.5)) ++choice;
  for (const Input input : words[choice]) append(input);
}

void TestWriter::separate_from(State rival) {
  for (const WordView word : identifiers_[state_]) {
    const std::size_t length = separating_length(machine(), state_, rival, word);
    for (const Input input : word.first(length)) append(input);
    if (length > 0) return;
  }
}

double TestWriter::long_enough() const { return 2 * (static_cast<double>(test_.size()) + reset_cost_) + 6; }

void TestWriter::pay_for_reset() {
  while (static_cast<double>(test_.size()) < 2 * reset_cost_ && !stuck()) wander(Style::kEffects);
}

void TestWriter::write_wandering(Style style) {
  if (style == Style::kSuspect) {
    start_at_suspect();
  } else {
    start_at_any_state();
  }
  if (style == Style::kFewInputs) choose_few_inputs();
  const double enough = long_enough();
  do {
    wander(style);
    identify();
  } while (static_cast<double>(test_.size()) < enough && !stuck());
}

void TestWriter::look_around() {
  ways_.assign(1, {state_, kNone, kNone});
  met_in_[state_] = ++search_;
  for (Id at = 0; at < ways_.size() && ways_.size() < kStatesInSight; ++at) {
    const State from = ways_[at].state;
    const auto& [inputs, starts] = effects_of(from);
    const std::size_t groups = starts.size() - 1;
    const Id first = random_.below(groups);
    for (std::size_t turn = 0; turn < groups; ++turn) {
      const std::size_t group = (first + turn) % groups;
      const State to = machine().move(from, inputs[starts[group]]).to;
      if (target_->is_sink(to) || std::exchange(met_in_[to], search_) == search_) continue;
      ways_.push_back({to, at, inputs[starts[group] + random_.below(starts[group + 1] - starts[group])]});
    }
  }
}

void TestWriter::take_way(Id way) {
  if (way == 0) return;
  take_way(ways_[way].before);
  append(ways_[way].input);
}

void TestWriter::write_journey() {
  std::pair<State, Input> suspect = target_->draw_suspect(random_);
  for (int draws = 0; draws < kDraws && target_->is_sink(machine().move(suspect.first, suspect.second).to);
       ++draws)
    suspect = target_->draw_suspect(random_);
  start_at(suspect.first);
  append(suspect.second);
  const double enough = long_enough();
  do {
    look_around();
    const Id way = random_.below(ways_.size());
    take_way(std::max(way, random_.below(ways_.size())));
    while (random_.chance(0.5)) append(draw(Style::kEffects));
    identify();
    if (!stuck()) append(draw(Style::kEffects));
  } while (static_cast<double>(test_.size()) < enough && !stuck());
}

// A system with a flag or a counter has the same hidden twin in many states. Recent mistakes are preferred.
void TestWriter::write_echo() {
  Id age = random_.below(mistakes_.size());
  while (random_.chance(0.7)) age = random_.below(age + 1);
  const Mistake& mistake = mistakes_[mistakes_.size() - 1 - age];
  const WordView word = mistake.word;
  state_ =
      machine().after(word.first(random_.chance(0.5) ? mistake.wrong : random_.below(mistake.wrong + 1)));
  while (random_.chance(0.6)) state_ = machine().move(state_, draw_by_effect()).to;
  start_at(state_);
  append(random_.chance(0.7) ? word[mistake.wrong] : draw_by_effect());

  WordView ending = word.subspan(mistake.wrong + 1);
  if (random_.chance(0.6)) {
    Word path{machine().after(word.first(mistake.wrong + 1))};
    for (std::size_t at = 0; at + 1 < ending.size(); ++at)
      path.push_back(machine().move(path.back(), ending[at]).to);
    look_around();
    const auto meeting = std::ranges::find_first_of(ways_, path, {}, &Way::state);
    if (meeting != ways_.end()) {
      take_way(meeting - ways_.begin());
      ending = ending.subspan(std::ranges::find(path, meeting->state) - path.begin());
    }
  }
  for (const Input input : ending) append(input);
  pay_for_reset();
}

// An input that sets a flag looks like a loop until a test has read the flag. If it changes the next state
// with the same output, then it may have the same effect there when it comes a step sooner.
bool TestWriter::write_flag_test() {
  const Id inputs = machine().input_count();
  for (int draws = 0; draws < kFlagDraws; ++draws) {
    const State from = state_ = random_.below(machine().state_count());
    const Input step = draw_by_effect();
    const State next = machine().move(from, step).to;
    for (Input turn = 0, first = random_.below(inputs); turn < inputs && next != from; ++turn) {
      const Input input = (first + turn) % inputs;
      const auto [output, flagged] = machine().move(next, input);
      if (flagged == next || machine().move(from, input) != Mealy::Move{output, from} ||
          visits(target_->transition(from, input) + 1, step) >= kFlagTries)
        continue;
      start_at(from);
      append(input);
      append(step);
      separate_from(flagged);
      pay_for_reset();
      return true;
    }
  }
  return false;
}

// One test for each cycle that an input goes round. Many ways lead into a sink, so it gets only those that
// repeat a new kind of step, and last.
void TestWriter::list_repeats() {
  if (repeats_) return;
  const Id inputs = machine().input_count();
  std::vector<std::size_t> order(target_->transition_count());
  std::iota(order.begin(), order.end(), 0);
  random_.shuffle(order);
  std::vector<bool> taken(order.size());
  PairCounts kinds(order.size());
  std::vector<std::size_t> first;
  repeats_.emplace();
  for (const std::size_t start : order) {
    const Input input = start % inputs;
    State state = start / inputs;
    if (taken[start]) continue;
    for (int time = 0; time < kRepetitions && !taken[target_->transition(state, input)]; ++time) {
      taken[target_->transition(state, input)] = true;
      state = machine().move(state, input).to;
    }
    const bool is_new = kinds(input, machine().move(state, input).output)++ == 0;
    if (!target_->is_sink(state)) {
      (is_new ? first : *repeats_).push_back(start);
    } else if (is_new) {
      first.insert(first.begin(), start);
    }
  }
  later_repeats_ = repeats_->size();
  repeats_->insert(repeats_->end(), first.begin(), first.end());
}

std::size_t TestWriter::repeats_left() {
  list_repeats();
  return repeats_->size();
}

std::size_t TestWriter::kinds_of_repeats_left() {
  const std::size_t left = repeats_left();
  return left - std::min(left, later_repeats_);
}

void TestWriter::write_repeats() {
  const std::size_t start = repeats_->back();
  repeats_->pop_back();
  start_at(start / machine().input_count());
  for (int time = 0; time < kRepetitions; ++time) append(start % machine().input_count());
  identify();
  pay_for_reset();
}

const Word& TestWriter::write(Style style) {
  if (style == Style::kFlags && write_flag_test()) return test_;
  if (style == Style::kEchoes && !mistakes_.empty()) {
    write_echo();
  } else if (style == Style::kRepeats && repeats_left() > 0) {
    write_repeats();
  } else if (style >= Style::kJourneys) {
    write_journey();
  } else {
    write_wandering(style);
  }
  return test_;
}

}  // namespace misstep
