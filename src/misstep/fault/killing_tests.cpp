#include "misstep/fault/killing_tests.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <set>
#include <unordered_set>

#include "misstep/base/text.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

// From the end of a test: how many mutants are found too far away, and how many steps are looked at, before
// a new test is begun.
constexpr Id kMostTries = 16;
constexpr std::size_t kMostStepsAhead = 2000;
// For one search, beyond a few for each state: a counter that has lost its reset can pair each of its values
// with each of the model's. The second is for a search in haste.
constexpr std::size_t kMostPairs = 200'000;
constexpr std::size_t kMostPairsInHaste = 2000;
constexpr std::size_t kMostKeptWays = 4'000'000;
constexpr std::uint64_t kWorkPerTarget = 20;

}  // namespace

KillingTests::KillingTests(const DefinedRuns& runs, double reset_cost, const Budget& budget)
    : runs_(runs),
      table_(runs.table()),
      reset_cost_(reset_cost),
      budget_(budget),
      access_(table_),
      words_(runs, budget) {
  for (const State state : access_.order()) {
    budget.check();
    for (const Input input : runs.inputs(state)) {
      const Mutants::Step step = runs.step(state, input);
      for (const Id arrow : *step.bearing) {
        const auto [entry, first] = triggers_.try_emplace(arrow, Trigger{state, input});
        Trigger& trigger = entry->second;
        trigger.alone = first;
        const bool wanted = arrow < runs.mutants().arrow_count()
                                ? std::ranges::binary_search(*step.taken, arrow)
                                : step.taken->empty();
        if (wanted && !std::exchange(trigger.wanted, true)) arrows_.push_back(arrow);
      }
    }
  }
}

double KillingTests::work_done() const { return static_cast<double>(work_ + words_.work() - work_at_start_); }

bool KillingTests::is_over_limits() const { return inputs_ > limits_.inputs || work_done() > limits_.work; }

void KillingTests::add_targets(Id arrow, Id after, const Faults& faults) {
  require_memory(2 * (targets_.size() + faults.size()) * sizeof(Target), budget_, "the list of faults");
  work_ += kWorkPerTarget * (faults.size() + 1);
  std::vector<Id>& waiting = triggers_.at(after != kNone ? after : arrow).targets;
  waiting.push_back(static_cast<Id>(targets_.size()));
  targets_.push_back({{{.arrow = arrow}, after}});
  for (const Fault& fault : faults) {
    waiting.push_back(static_cast<Id>(targets_.size()));
    targets_.push_back({{fault, after}});
  }
}

// The pairs of drawn arrows that some run takes in two steps that follow each other.
std::vector<std::pair<Id, Id>> KillingTests::arrows_in_a_row() const {
  std::vector<std::set<Id>> entering(table_.state_count());
  for (const State state : access_.order()) {
    for (const Input input : runs_.inputs(state)) {
      const Word& taken = *runs_.step(state, input).taken;
      entering[table_.move(state, input).to].insert(taken.begin(), taken.end());
    }
  }
  std::set<std::pair<Id, Id>> listed;
  std::vector<std::pair<Id, Id>> pairs;
  for (const State state : access_.order()) {
    budget_.check();
    for (const Input input : runs_.inputs(state)) {
      for (const Id second : *runs_.step(state, input).taken) {
        for (const Id first : entering[state]) {
          if (triggers_.at(first).wanted && listed.emplace(first, second).second)
            pairs.emplace_back(first, second);
        }
      }
    }
  }
  return pairs;
}

bool KillingTests::list_targets(ClaimKind kind) {
  Mutants& mutants = runs_.mutants();
  const auto local = [&](Id arrow) { return mutants.local_faults(arrow, Mutants::Scope::kClaimed); };
  for (const Id arrow : arrows_) {
    add_targets(arrow, kNone, kind == ClaimKind::kEveryArrow ? Faults() : local(arrow));
    if (is_over_limits()) return false;
  }
  if (kind == ClaimKind::kEveryArrow) return true;
  const Faults global = mutants.global_faults();
  for (const Fault& fault : global) {
    global_targets_.push_back(static_cast<Id>(targets_.size()));
    targets_.push_back({.mutation = {fault}, .global = true});
  }
  if (kind == ClaimKind::kOneArrow) return true;
  const std::vector<std::pair<Id, Id>> pairs = arrows_in_a_row();
  if (static_cast<double>(pairs.size()) > limits_.inputs) return false;
  for (const auto& [first, second] : pairs) {
    Faults faults = local(second);
    std::ranges::copy_if(global, std::back_inserter(faults),
                         [&, arrow = second](const Fault& fault) { return fault.arrow == arrow; });
    add_targets(second, first, faults);
    if (is_over_limits()) return false;
  }
  return true;
}

void KillingTests::begin_test() {
  ++test_number_;
  test_.clear();
  state_ = table_.initial();
  following_.clear();
  std::erase_if(global_targets_, [&](Id target) { return !targets_[target].is_live(); });
  for (const Id target : global_targets_) {
    targets_[target].left_in = test_number_;
    following_.push_back({target, words_.start(targets_[target].mutation)});
  }
}

void KillingTests::take(Input input) {
  for (const Id arrow : *runs_.step(state_, input).bearing) {
    std::vector<Id>& waiting = triggers_.at(arrow).targets;
    work_ += waiting.size();
    std::erase_if(waiting, [&](Id target) { return !targets_[target].is_live(); });
    for (const Id target : waiting) {
      if (std::exchange(targets_[target].left_in, test_number_) != test_number_)
        following_.push_back({target, {runs_.configuration(state_)}});
    }
  }
  const State next = table_.move(state_, input).to;
  auto kept = following_.begin();
  for (Followed followed : following_) {
    Target& target = targets_[followed.target];
    const Kill kill = words_.advance(target.mutation, state_, input, followed.place);
    target.killed = std::max(target.killed, kill);
    if (kill >= Kill::kIfIgnored || !target.is_live()) continue;
    if (target.global || !words_.is_in_step(next, followed.place)) {
      *kept++ = followed;
    } else if (!followed.place.met_undrawn) {
      target.left_in = kNone;
    }
  }
  following_.erase(kept, following_.end());
  state_ = next;
  test_.push_back(input);
  ++inputs_;
}

// `word` kills the target as surely as can be.
void KillingTests::take(Id target, WordView word) {
  targets_[target].killed = targets_[target].possible;
  for (const Input input : word) take(input);
}

const KillingTests::Approaches& KillingTests::approaches(Id arrow) {
  if (const auto known = approaches_.find(arrow); known != approaches_.end()) return known->second;
  if (approaches_.size() * table_.state_count() > kMostKeptWays) approaches_.clear();
  Approaches& ways = approaches_[arrow];
  ways.before.assign(table_.state_count(), {kNone, kNone});
  ways.before[table_.initial()].second = 0;
  std::vector<std::pair<State, Id>> reached{{table_.initial(), 0}};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const auto [state, depth] = reached[at];
    for (const Input input : runs_.inputs(state)) {
      const State to = table_.move(state, input).to;
      if (std::ranges::binary_search(*runs_.step(state, input).bearing, arrow)) {
        ways.steps.push_back({state, {runs_.configuration(state)}, input, depth});
      } else if (ways.before[to].second == kNone) {
        ways.before[to] = {state, input};
        reached.emplace_back(to, depth + 1);
      }
    }
  }
  return ways;
}

// A mutant is in step until its trigger bears on a step, so the search starts there. Where it is back in step
// in a state that a run reaches without the trigger, nothing new can follow.
KillingWords::Found KillingTests::search_after_reset(const Target& target) {
  KillingWords::Goal goal{.enough = target.possible,
                          .most_pairs = kMostPairs + std::size_t{16} * table_.state_count()};
  if (is_in_haste() && target.length == kNone)
    goal = {.enough = Kill::kIfIgnored, .most_pairs = kMostPairsInHaste};
  if (target.global) {
    const KillingWords::Source start{table_.initial(), words_.start(target.mutation)};
    return words_.search(target.mutation, {&start, 1}, goal);
  }
  if (const Trigger& trigger = triggers_.at(target.trigger()); trigger.alone) {
    const KillingWords::Source source{trigger.state, {runs_.configuration(trigger.state)}, trigger.input};
    goal.is_done_in = [](State) { return true; };
    KillingWords::Found found = words_.search(target.mutation, {&source, 1}, goal);
    found.word = joined(access_.word(trigger.state), found.word);
    return found;
  }
  const Approaches& ways = approaches(target.trigger());
  goal.is_done_in = [&](State state) { return ways.before[state].second != kNone; };
  KillingWords::Found found = words_.search(target.mutation, ways.steps, goal);
  Word way;
  for (State state = ways.steps[found.source].state; state != table_.initial();
       state = ways.before[state].first)
    way.push_back(ways.before[state].second);
  found.word.insert(found.word.begin(), way.rbegin(), way.rend());
  return found;
}

// Also finds out how surely the target can be killed.
Word KillingTests::word_after_reset(Id target) {
  if (last_word_.first == target) return last_word_.second;
  Target& own = targets_[target];
  const KillingWords::Found found = search_after_reset(own);
  own.undecided = own.undecided || !found.exhaustive;
  own.possible = found.kill;
  own.length = static_cast<Id>(found.word.size());
  last_word_ = {target, found.word};
  return found.word;
}

bool KillingTests::needs_test(Id target) {
  if (is_in_haste() && targets_[target].killed >= Kill::kIfIgnored) return false;
  if (targets_[target].is_live() && targets_[target].length == kNone) (void)word_after_reset(target);
  return targets_[target].is_live();
}

// Makes the test longer by `way`, which leads to `source`, and a word that kills the target from
// there; unless a new test would be cheaper.
bool KillingTests::go_on_for(Id target, WordView way, const KillingWords::Source& source) {
  Target& own = targets_[target];
  if (tries_left_ == 0 || own.tried_in == test_number_ || is_over_limits() || !needs_test(target))
    return false;
  const double longest = std::min<double>(own.length + reset_cost_ - static_cast<double>(way.size()), kNone);
  const KillingWords::Found found =
      words_.search(own.mutation, {&source, 1},
                    {own.possible, own.possible, static_cast<std::size_t>(std::max(longest, 0.0)), kMostPairs,
                     [&](State) { return !own.global; }});
  if (found.kill == Kill::kNo) {
    own.tried_in = test_number_;
    --tries_left_;
    return false;
  }
  take(target, joined(way, found.word));
  return true;
}

bool KillingTests::go_on_for_followed() {
  tries_left_ = kMostTries;
  // NOLINTNEXTLINE(modernize-loop-convert): the list changes when the test goes on
  for (std::size_t at = 0; at < following_.size(); ++at) {
    const Followed followed = following_[at];
    if (go_on_for(followed.target, {}, {state_, followed.place})) return true;
  }
  return false;
}

// The way there takes no arrow that bears on the target, or the search would have met that one first.
bool KillingTests::go_on_for_nearest() {
  tries_left_ = kMostTries;
  std::vector<std::pair<State, Word>> ways{{state_, {}}};
  std::unordered_set<State> seen{state_};
  std::unordered_set<Id> met;
  std::size_t steps = 0;
  for (std::size_t at = 0; at < ways.size() && steps < kMostStepsAhead && tries_left_ > 0; ++at) {
    const auto [state, way] = ways[at];
    for (const Input input : runs_.inputs(state)) {
      ++steps;
      for (const Id arrow : *runs_.step(state, input).bearing) {
        const Trigger& trigger = triggers_.at(arrow);
        if (trigger.targets.empty() || !met.insert(arrow).second) continue;
        work_ += trigger.targets.size();
        for (const Id target : trigger.targets) {
          if (targets_[target].left_in != test_number_ &&
              go_on_for(target, way, {state, {runs_.configuration(state)}, input}))
            return true;
        }
      }
      const State to = table_.move(state, input).to;
      if (seen.insert(to).second) ways.emplace_back(to, joined(way, {&input, 1}));
    }
  }
  return false;
}

bool KillingTests::write(ClaimKind kind, const std::vector<Word>& given, const Limits& limits) {
  limits_ = limits;
  work_at_start_ = work_ + words_.work();
  inputs_ = 0;
  targets_.clear();
  global_targets_.clear();
  tests_.clear();
  last_word_.first = kNone;
  for (auto& [arrow, trigger] : triggers_) trigger.targets.clear();
  if (!list_targets(kind)) return false;
  for (const Word& test : given) {
    budget_.check();
    begin_test();
    for (const Input input : test) take(input);
    if (is_over_limits()) return false;
  }
  for (Id target = 0; target < targets_.size(); ++target) {
    budget_.progress([&] { return "planning tests for " + counted(targets_.size() - target, "fault"); });
    if (needs_test(target)) {
      begin_test();
      take(target, word_after_reset(target));
      while (go_on_for_followed() || go_on_for_nearest()) budget_.check();
      tests_.push_back(test_);
    }
    if (is_over_limits()) return false;
  }
  return true;
}

MutantCounts KillingTests::counts() const {
  MutantCounts counts;
  for (const Target& target : targets_) {
    if (target.undecided && target.killed < Kill::kIfIgnored) {
      ++counts.undecided;
    } else if (target.killed == Kill::kNo) {
      ++counts.hidden;
    } else {
      ++counts.killed;
      if (target.killed != Kill::kSurely) ++counts.on_undrawn_events;
    }
  }
  return counts;
}

Id KillingTests::arrows_taken() const {
  return static_cast<Id>(
      std::ranges::count_if(arrows_, [&](Id arrow) { return arrow < runs_.mutants().arrow_count(); }));
}

}  // namespace misstep
