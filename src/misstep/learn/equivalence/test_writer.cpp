#include "misstep/learn/equivalence/test_writer.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace misstep {
namespace {

/// By style, the mean number of steps between two identifications.
constexpr std::array<double, kStyleCount> kWander = {4, 5, 4, 8, 6, 6};
/// In every style, this share of steps takes any input.
constexpr double kStrayShare = 0.2;
/// How many draws are made to find a better one.
constexpr int kDraws = 6;
constexpr int kRepetitions = 33;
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
  starts_.resize(states);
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

Input TestWriter::draw_by_effect() {
  auto& [inputs, starts] = effects_[state_];
  if (inputs.empty()) {
    const auto effect = [&](Input input) {
      const auto [output, to] = machine().move(state_, input);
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

const Word& TestWriter::write(Style style) {
  if (style == Style::kSuspect) {
    start_at_suspect();
  } else {
    start_at_any_state();
  }
  if (style == Style::kFewInputs) choose_few_inputs();
  const double enough = 2 * (static_cast<double>(test_.size()) + reset_cost_) + 6;
  do {
    wander(style);
    identify();
  } while (static_cast<double>(test_.size()) < enough && !stuck());
  return test_;
}

const Word& TestWriter::write_repetition(State state, Input input) {
  start_at(state);
  for (int time = 0; time < kRepetitions; ++time) append(input);
  identify();
  return test_;
}

}  // namespace misstep
