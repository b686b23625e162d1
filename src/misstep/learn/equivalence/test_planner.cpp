#include "misstep/learn/equivalence/test_planner.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

namespace misstep {
namespace {

constexpr Id kLongestFaultWord = 4;
/// The weight of the words with one input more.
constexpr float kLonger = 0.65;
/// The added chance of the transition's own input: a second request is often answered unlike the first.
constexpr float kSameAgain = 0.15;
/// The chance that a twin has a loop of its original, and the least trust that is worth following.
constexpr float kSharesLoop = 0.6;
constexpr float kLeastTrust = 0.15;
/// How many words are drawn to start a test, and to go on.
constexpr int kStartDraws = 24;
constexpr int kOnwardDraws = 12;
constexpr double kLongestPlan = 30;
constexpr Id kMostNodesRecalled = 30'000;
constexpr std::size_t kMostFaults = std::size_t{1} << 20;

void normalise_rows(std::vector<float>& weights, Id row_length) {
  for (std::size_t start = 0; start < weights.size(); start += row_length) {
    const std::span row = std::span(weights).subspan(start, row_length);
    const float total = std::accumulate(row.begin(), row.end(), 0.0F);
    for (float& weight : row) weight /= total;
  }
}

}  // namespace

TestPlanner::TestPlanner(const TestTarget& target, const RunTree& seen, double reset_cost, Random& random)
    : target_(target),
      machine_(target.machine()),
      reset_cost_(reset_cost),
      random_(random),
      doubt_(std::min(kMostFaults, std::bit_ceil(32 * target.transition_count() * machine_.input_count())),
             1) {
  weigh_inputs();
  recall(seen);
}

void TestPlanner::weigh_inputs() {
  PairCounts replies(target_.transition_count());
  for (State state = 0; state < machine_.state_count(); ++state) {
    for (Input input = 0; input < machine_.input_count(); ++input)
      ++replies(input, machine_.move(state, input).output);
  }
  for (State state = 0; state < machine_.state_count(); ++state) {
    for (Input input = 0; input < machine_.input_count(); ++input) {
      const auto [output, to] = machine_.move(state, input);
      const double told_apart =
          std::max(0.0, 1 - static_cast<double>(replies(input, output)) / machine_.state_count());
      const double progress = (to == state ? 0.5 : 1) * (target_.is_sink(to) ? 0.5 : 1);
      chances_.alone.push_back(told_apart + 0.5);
      chances_.between.push_back(target_.how_unusual(target_.transition(state, input)) * progress);
      chances_.last.push_back((told_apart + 0.1) * (told_apart + 0.1));
    }
  }
  for (auto* weights : {&chances_.alone, &chances_.between, &chances_.last})
    normalise_rows(*weights, machine_.input_count());
}

void TestPlanner::recall(const RunTree& seen) {
  std::vector<std::pair<RunTree::Node, Walk>> waiting{{RunTree::kRoot, {machine_.initial()}}};
  while (!waiting.empty()) {
    const std::pair<RunTree::Node, Walk> parent = waiting.back();
    waiting.pop_back();
    seen.for_each_child(parent.first, [&](RunTree::Node child) {
      if (child < kMostNodesRecalled)
        step(waiting.emplace_back(child, parent.second).second, seen.input(child), true);
    });
  }
}

double TestPlanner::step(Walk& walk, Input input, bool for_good) {
  const std::size_t transition = target_.transition(walk.state, input);
  const State to = machine_.move(walk.state, input).to;
  decltype(Walk::leads) leads;
  Id count = 0;
  const auto follow = [&](const Lead& lead) {
    if (count < leads.size()) leads[count++] = lead;
  };
  follow({mix(transition + 1), static_cast<float>(target_.suspicion(transition)), 1, 0, input});
  double gain = 0;
  for (const auto& [key, weight, trust, length, first] : std::span(walk.leads).first(walk.count)) {
    const std::uint64_t fault = mix(key + input + 1);
    float& doubt = doubt_[fault & (doubt_.size() - 1)];
    const float chance = length > 0 ? chances_.last[transition]
                                    : chances_.alone[transition] + (input == first ? kSameAgain : 0);
    gain += weight * chance * trust * doubt;
    // Some doubt stays, since the run may have been in a twin already.
    if (for_good) doubt *= 1 - 0.95F * trust;
    if (length + 1 < kLongestFaultWord)
      follow({fault, weight * chances_.between[transition] * kLonger, trust, length + 1, first});
    if (to == walk.state && trust > kLeastTrust) follow({key, weight, trust * kSharesLoop, length, first});
  }
  std::copy_n(leads.begin(), count, walk.leads.begin());
  walk.count = count;
  walk.state = to;
  return gain;
}

double TestPlanner::promise(Walk walk, WordView word) {
  double gain = 0;
  for (const Input input : word) gain += step(walk, input, false);
  return gain;
}

Input TestPlanner::draw(const std::vector<float>& chances, State state, WordView before) {
  if (!before.empty() && random_.chance(0.1)) return before.back();
  if (random_.chance(0.2)) return random_.below(machine_.input_count());
  float point = static_cast<float>(random_.bits() >> 40) * 0x1p-24F;
  for (Input input = 0; input + 1 < machine_.input_count(); ++input) {
    point -= chances[target_.transition(state, input)];
    if (point <= 0) return input;
  }
  return machine_.input_count() - 1;
}

void TestPlanner::draw_ending(State state, Word& word) {
  for (Id between = random_.below(kLongestFaultWord); between > 0; --between) {
    word.push_back(draw(chances_.between, state, word));
    state = machine_.move(state, word.back()).to;
  }
  word.push_back(draw(random_.chance(0.5) ? chances_.last : chances_.alone, state, word));
}

double TestPlanner::start() {
  double most = -1;
  for (int draws = 0; draws < kStartDraws; ++draws) {
    const auto [from, input] = target_.draw_suspect(random_);
    drawn_.assign(1, input);
    draw_ending(machine_.move(from, input).to, drawn_);
    const Word& access = target_.access(from);
    const double rate =
        promise({from}, drawn_) / (reset_cost_ + static_cast<double>(access.size() + drawn_.size()));
    if (rate <= most) continue;
    most = rate;
    test_ = access;
    test_.insert(test_.end(), drawn_.begin(), drawn_.end());
  }
  return most;
}

bool TestPlanner::go_on(Walk& walk, double least_promise) {
  best_.clear();
  for (int draws = 0; draws < kOnwardDraws; ++draws) {
    drawn_.clear();
    draw_ending(walk.state, drawn_);
    const double rate = promise(walk, drawn_) / static_cast<double>(drawn_.size());
    if (rate <= least_promise) continue;
    least_promise = rate;
    best_ = drawn_;
  }
  for (const Input input : best_) step(walk, input, true);
  test_.insert(test_.end(), best_.begin(), best_.end());
  return !best_.empty();
}

const Word& TestPlanner::write() {
  // The next start will promise less than this one did.
  const double next_start = 0.7 * start();
  Walk walk{machine_.initial()};
  for (const Input input : test_) step(walk, input, true);
  const double longest = static_cast<double>(test_.size()) + kLongestPlan + 2 * reset_cost_;
  while (static_cast<double>(test_.size()) < longest) {
    if (!go_on(walk, next_start)) break;
  }
  return test_;
}

}  // namespace misstep
