#include "misstep/learn/test_writer.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace misstep {
namespace {

/// By style, the mean number of steps between two identifications.
constexpr std::array<double, kStyleCount> kWander = {4, 5, 4, 8, 6};
/// In every style, this share of steps takes any input.
constexpr double kStrayShare = 0.2;
/// How many draws are made to find a better one.
constexpr int kDraws = 6;
/// Beyond this many pairs of steps, some share a counter.
constexpr std::size_t kMostCounters = std::size_t{1} << 25;

}  // namespace

void TestWriter::aim_at(const Mealy& hypothesis, const Budget& budget) {
  machine_ = hypothesis;
  const Id states = machine_.state_count();
  const std::size_t inputs = machine_.input_count();
  const AccessTree tree(machine_);
  access_.resize(states);
  for (State state = 0; state < states; ++state) access_[state] = tree.word(state);
  sink_ = sinks(machine_);
  suspects_ = SuspectTransitions(machine_, tree, sink_);
  identifiers_ = harmonised_identifiers(machine_, budget);
  for (std::vector<Word>& words : identifiers_) {
    std::stable_sort(words.begin(), words.end(),
                     [](const Word& a, const Word& b) { return a.size() > b.size(); });
  }
  effects_.assign(states, {});
  starts_.resize(states);
  visits_.resize(std::min(kMostCounters, (states * inputs + 1) * inputs));
}

std::uint8_t& TestWriter::visits(std::size_t transition, Input input) {
  return visits_[(transition * machine_.input_count() + input) % kMostCounters];
}

void TestWriter::append(Input input) {
  std::uint8_t& count = visits(last_transition_, input);
  if (count < UINT8_MAX) ++count;
  test_.push_back(input);
  last_transition_ = std::size_t{state_} * machine_.input_count() + input + 1;
  state_ = machine_.move(state_, input).to;
}

void TestWriter::start_at(State state) {
  test_.clear();
  state_ = machine_.initial();
  last_transition_ = 0;
  for (const Input input : access_[state]) append(input);
}

void TestWriter::start_at_any_state() {
  State state = random_.below(machine_.state_count());
  const State other = random_.below(machine_.state_count());
  if (!sink_[other] && (sink_[state] || starts_[other] < starts_[state])) state = other;
  ++starts_[state];
  start_at(state);
}

void TestWriter::start_at_suspect() {
  State from = 0;
  std::array<Input, 2> steps{};
  double best = 0;
  for (int draws = 0; draws < 2 * kDraws; ++draws) {
    const SuspectTransitions::Suspect suspect = suspects_.draw(random_);
    const std::array<Input, 2> pair{suspect.input, random_.below(machine_.input_count())};
    const Word& access = access_[suspect.from];
    double promise = suspect.weight / (static_cast<double>(access.size()) + 3 + reset_cost_);
    if (promise <= best) continue;
    int taken = visits(std::size_t{suspect.from} * machine_.input_count() + pair[0] + 1, pair[1]);
    if (taken == 0 && seen_.find(pair, seen_.find(access)) != kNone) taken = 1;
    promise /= 1 + 50 * taken;
    if (promise <= best) continue;
    best = promise;
    from = suspect.from;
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
  for (int more = 0; more < 2; ++more) few_inputs_.push_back(random_.below(machine_.input_count()));
}

Input TestWriter::draw_by_effect() {
  auto& [inputs, starts] = effects_[state_];
  if (inputs.empty()) {
    const auto effect = [&](Input input) {
      const auto [output, to] = machine_.move(state_, input);
      return std::pair(to, sink_[to] ? kNone : output);
    };
    inputs.resize(machine_.input_count());
    std::iota(inputs.begin(), inputs.end(), 0);
    std::stable_sort(inputs.begin(), inputs.end(), [&](Input a, Input b) { return effect(a) < effect(b); });
    for (Id at = 0; at < inputs.size(); ++at) {
      if (at == 0 || effect(inputs[at]) != effect(inputs[at - 1])) starts.push_back(at);
    }
    starts.push_back(machine_.input_count());
  }
  const Id group = random_.below(starts.size() - 1);
  return inputs[starts[group] + random_.below(starts[group + 1] - starts[group])];
}

Input TestWriter::draw(Style style) {
  if (style == Style::kUniform || random_.chance(kStrayShare)) return random_.below(machine_.input_count());
  if (style == Style::kFewInputs) return few_inputs_[random_.below(few_inputs_.size())];
  if (style != Style::kOnward) return draw_by_effect();
  Input input = random_.below(machine_.input_count());
  for (int draws = 0; draws < kDraws && sink_[machine_.move(state_, input).to]; ++draws) {
    input = random_.below(machine_.input_count());
  }
  return input;
}

void TestWriter::wander(Style style) {
  do {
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

}  // namespace misstep
