#include "misstep/suite/weaving/next_input.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace misstep {
namespace {

constexpr double kNoMove = -std::numeric_limits<double>::infinity();
constexpr std::size_t kSpareClosers = 3;  // beyond a state's identifier

}  // namespace

InputChooser::InputChooser(const SearchContext& context, ProofTracker& tracker,
                           const Identifiers& identifiers)
    : context_(context),
      machine_(context.machine),
      tracker_(tracker),
      closers_(identifiers),
      inputs_(machine_.state_count()),
      seen_in_(machine_.state_count()) {
  for (State state = 0; state < machine_.state_count(); ++state) {
    std::vector<Word>& words = closers_[state];
    const std::size_t most = words.size() + kSpareClosers;
    for (const std::vector<Word>& choice : context.choices[state]) {
      for (const Word& word : choice) {
        if (words.size() < most && std::find(words.begin(), words.end(), word) == words.end())
          words.push_back(word);
      }
    }
    for (Input input = 0; input < machine_.input_count(); ++input) {
      if (machine_.move(state, input).defined()) inputs_[state].push_back(input);
    }
    std::stable_sort(inputs_[state].begin(), inputs_[state].end(),
                     [&](Input a, Input b) { return tracker.rank(state, a) < tracker.rank(state, b); });
  }
}

bool InputChooser::lengthen(Word& test, Id reach, Id breadth) {
  constexpr Id kMostVainTrips = 2;
  const Id owed = tracker_.open_checks().total();
  tracker_.replay(test);
  std::size_t useful = test.size();
  const auto take = [&](WordView word) {
    for (const Input input : word) {
      test.push_back(input);
      if (tracker_.step(input)) useful = test.size();
    }
  };
  WordView plan;
  for (Id trips = 0; trips < kMostVainTrips;) {
    choose(plan, breadth);
    if (best_.value == kNoMove) {
      const Word way = way_to_a_check(reach);
      if (way.empty()) break;
      trips = useful == test.size() ? 0 : trips + 1;
      take(way);
      plan = {};
    } else if (best_.lead.empty()) {
      take(best_.closer.first(1));
      plan = best_.closer.subspan(1);
    } else {
      take(best_.lead);
      plan = best_.closer;
    }
  }
  test.resize(useful);
  return tracker_.open_checks().total() < owed;
}

// Sets `best_`. Tries the checks that lack the fewest inputs first, and stops at those that help. Only a word
// that pays more may take the place of the plan, so that one of them is followed to its end.
void InputChooser::choose(WordView plan, Id breadth) {
  const ProofTracker::Tip& tip = tracker_.tip();
  best_.value = kNoMove;
  lead_.clear();
  const float planned = tracker_.try_word(tip, plan);
  consider(tip, planned, 0, plan);
  for (const Word& word : closers_[tip.state]) {
    if (const float worth = tracker_.try_word(tip, word); worth > planned) consider(tip, worth, 0, word);
  }
  const double without = best_.value;
  for (const ProofTracker::Start& start : tip.starts) {
    tries_left_ = breadth;
    complete(start.path, tip.state);
    if (best_.value > without) return;
  }
  Id starts_left = (breadth + 3) / 4;
  for (const Input input : inputs_[tip.state]) {
    if (!tracker_.opens(tip.state, input)) continue;
    tries_left_ = (breadth + 1) / 2;
    lead_.assign(1, input);
    complete(tracker_.open_checks().then({tip.state, 0}, input), machine_.move(tip.state, input).to);
    if (--starts_left == 0) break;
  }
}

// Tries the ways in which `lead_`, which has made `path` and reached `state`, can go on to an owed check:
// first those that start another.
void InputChooser::complete(OpenChecks::Path path, State state) {
  if (path.length > context_.extra_states) return try_lead();
  work_ += inputs_[state].size() / 2;
  for (const bool opening : {true, false}) {
    for (const Input input : inputs_[state]) {
      if (tries_left_ == 0) return;
      const OpenChecks::Path longer = tracker_.open_checks().then(path, input);
      if (tracker_.open_checks().owed(longer) == 0 || tracker_.opens(state, input) != opening) continue;
      lead_.push_back(input);
      complete(longer, machine_.move(state, input).to);
      lead_.pop_back();
    }
  }
}

void InputChooser::try_lead() {
  --tries_left_;
  trial_ = tracker_.tip();
  double worth = 0;
  for (const Input input : lead_) worth += tracker_.try_step(trial_, input);
  const double bonus = prospects();
  for (const Word& word : closers_[trial_.state])
    consider(trial_, worth + tracker_.try_word(trial_, word), bonus, word);
  consider(trial_, worth, bonus, {});
}

// What `lead_` does for later checks, in inputs: its end may start one, and the ranks that it skips are lost.
double InputChooser::prospects() const {
  constexpr double kPriceOfARank = 0.03;
  double skipped = 0;
  bool starts = false;
  State state = tracker_.tip().state;
  Id highest = tracker_.highest(state);
  for (const Input input : lead_) {
    const State to = machine_.move(state, input).to;
    if (to != state) highest = tracker_.highest(to);
    const Id rank = tracker_.rank(state, input);
    starts = rank > highest && tracker_.opens(state, input);
    if (rank > highest) skipped += rank - std::exchange(highest, rank) - 1;
    state = to;
  }
  return (starts ? 1 : 0) - kPriceOfARank * skipped;
}

void InputChooser::consider(const ProofTracker::Tip& tip, double worth, double bonus, WordView closer) {
  constexpr double kEagerness = 1.2;  // paying now beats paying as much later
  if (worth == 0) return;
  const double detour = context_.detours.between(machine_.after(tip.state, closer), tracker_.tip().state);
  const double value =
      kEagerness * worth + bonus - static_cast<double>(lead_.size() + closer.size()) - detour;
  if (value <= best_.value) return;
  best_.lead = lead_;
  best_.closer = closer;
  best_.value = value;
}

// A shortest way to another state where a check can start, unless a reset gets there as cheaply.
Word InputChooser::way_to_a_check(Id reach) {
  ways_.assign(1, {tracker_.tip().state, 0, kNone, kNone});
  seen_in_[tracker_.tip().state] = ++search_;
  for (Id at = 0; at < ways_.size() && ways_[at].distance < reach; ++at) {
    const Waypoint here = ways_[at];
    work_ += inputs_[here.state].size() / 4;
    for (const Input input : inputs_[here.state]) {
      const State to = machine_.move(here.state, input).to;
      if (std::exchange(seen_in_[to], search_) == search_ ||
          here.distance + 1 >= context_.detours.by_reset(to))
        continue;
      ways_.push_back({to, here.distance + 1, at, input});
      const auto opens = [&](Input next) { return tracker_.opens(to, next); };
      if (tracker_.open_checks().owed({to, 0}) == 0 ||
          std::none_of(inputs_[to].begin(), inputs_[to].end(), opens))
        continue;
      Word way;
      for (std::size_t back = ways_.size() - 1; back != 0; back = ways_[back].before)
        way.push_back(ways_[back].input);
      return {way.rbegin(), way.rend()};
    }
  }
  return {};
}

}  // namespace misstep
