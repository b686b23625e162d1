#include "misstep/fault/killing_word.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace misstep {
namespace {

constexpr std::uint64_t kWorkPerPair = 8;

struct SearchedPair {
  State state;
  MutantPlace place;
  Id before;
  Id input;  // or, without a pair before it, the number of its source
  Id depth;

  [[nodiscard]] std::uint64_t key() const {
    return std::uint64_t{place.configuration} << 32 | state << 2 | Id{place.in_extra_state} << 1 |
           Id{place.met_undrawn};
  }
};

KillingWords::Found word_to(const std::vector<SearchedPair>& pairs, Id at, Input input, Kill kill) {
  Word word{input};
  for (; pairs[at].before != kNone; at = pairs[at].before) word.push_back(pairs[at].input);
  return {pairs[at].input, {word.rbegin(), word.rend()}, kill};
}

}  // namespace

KillingWords::KillingWords(const DefinedRuns& runs, const Budget& budget)
    : runs_(runs), budget_(budget), faults_(runs.faults()) {
  faults_.emplace_back();
}

FaultView KillingWords::faults(const Mutation& mutation, bool in_extra_state) {
  faults_.back() = mutation.fault;
  const bool applies = mutation.fault.parts() > 0 && (mutation.after == kNone || in_extra_state);
  return applies ? faults_ : runs_.faults();
}

MutantPlace KillingWords::start(const Mutation& mutation) {
  return {runs_.mutants().start(faults(mutation, false))};
}

Kill KillingWords::advance(const Mutation& mutation, State state, Input input, MutantPlace& place) {
  Mutants& mutants = runs_.mutants();
  const Mutants::Step step = mutants.step(faults(mutation, place.in_extra_state), place.configuration, input);
  if (mutation.fault.parts() == 0 && (mutation.after == kNone || place.in_extra_state)) {
    const Id arrow = mutation.fault.arrow;
    if (std::ranges::binary_search(arrow < mutants.arrow_count() ? *step.taken : *step.bearing, arrow))
      return Kill::kSurely;
  }
  place.configuration = step.to;
  if (!step.taken->empty()) place.in_extra_state = std::ranges::binary_search(*step.taken, mutation.after);
  place.met_undrawn = place.met_undrawn || step.open;
  if (step.output != runs_.table().move(state, input).output)
    return place.met_undrawn ? Kill::kIfIgnored : Kill::kSurely;
  return step.open && !runs_.is_open(state, input) ? Kill::kIfRefused : Kill::kNo;
}

// A few places in each state nearly always do, and keep the search linear.
KillingWords::Found KillingWords::search(const Mutation& mutation, std::span<const Source> sources,
                                         const Goal& goal) {
  constexpr Id kFewPlaces = 8;
  Found quick = search(mutation, sources, goal, kFewPlaces);
  if (quick.exhaustive) return quick;
  Found whole = search(mutation, sources, goal, kNone);
  return whole.kill >= quick.kill ? whole : quick;
}

KillingWords::Found KillingWords::search(const Mutation& mutation, std::span<const Source> sources,
                                         const Goal& goal, Id places_in_a_state) {
  Found found;
  bool exhaustive = true;
  std::vector<SearchedPair> pairs;
  std::unordered_set<std::uint64_t> seen;
  std::unordered_map<State, Id> places;
  for (std::size_t next_source = 0, next_pair = 0;;) {
    budget_.check();
    work_ += kWorkPerPair;
    // A source is put at the end, where its word can be read back from, and is passed over there.
    while (next_pair < pairs.size() && pairs[next_pair].before == kNone) ++next_pair;
    const bool by_source =
        next_source < sources.size() &&
        (next_pair == pairs.size() || sources[next_source].depth <= pairs[next_pair].depth);
    if (!by_source && next_pair == pairs.size()) break;
    WordView inputs;
    if (by_source) {
      const Source& source = sources[next_source];
      pairs.push_back({source.state, source.place, kNone, static_cast<Id>(next_source++), source.depth});
      if (source.input != kNone) inputs = {&source.input, 1};
    }
    const auto at = static_cast<Id>(by_source ? pairs.size() - 1 : next_pair++);
    const SearchedPair here = pairs[at];
    if (here.depth >= goal.longest) break;
    if (here.place.met_undrawn && (goal.least > Kill::kIfIgnored || found.kill == Kill::kIfIgnored)) continue;
    if (pairs.size() > goal.most_pairs) {
      exhaustive = false;
      break;
    }
    for (const Input input : inputs.empty() ? WordView(runs_.inputs(here.state)) : inputs) {
      SearchedPair next{runs_.table().move(here.state, input).to, here.place, at, input, here.depth + 1};
      const Kill kill = advance(mutation, here.state, input, next.place);
      if (kill > found.kill && kill >= goal.least) found = word_to(pairs, at, input, kill);
      if (found.kill >= goal.enough) return found;
      if (kill >= Kill::kIfIgnored || (is_in_step(next.state, next.place) && goal.is_done_in(next.state)))
        continue;
      if (!seen.insert(next.key()).second) continue;
      if (++places[next.state] <= places_in_a_state) {
        pairs.push_back(next);
      } else {
        exhaustive = false;
      }
    }
  }
  found.exhaustive = exhaustive;
  return found;
}

}  // namespace misstep
