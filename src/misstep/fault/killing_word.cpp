#include "misstep/fault/killing_word.hpp"

#include <algorithm>
#include <unordered_set>
#include <vector>

namespace misstep {
namespace {

// A counter that has lost its reset can pair each of its values with each of the model's.
constexpr std::size_t kMostPairs = 200'000;
constexpr std::uint64_t kWorkPerPair = 8;

struct SearchedPair {
  State state;
  MutantPlace place;
  Id before;
  Input input;
  Id depth;

  [[nodiscard]] std::uint64_t key() const {
    return std::uint64_t{place.configuration} << 32 | state << 2 | Id{place.in_extra_state} << 1 |
           Id{place.met_undrawn};
  }
};

Word word_to(const std::vector<SearchedPair>& pairs, Id last, Input input) {
  Word word{input};
  for (Id at = last; at != 0; at = pairs[at].before) word.push_back(pairs[at].input);
  return {word.rbegin(), word.rend()};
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

KillingWords::Found KillingWords::search(const Mutation& mutation, State state, const MutantPlace& place,
                                         const Goal& goal) {
  Found found;
  std::vector<SearchedPair> pairs{{state, place, kNone, kNone, 0}};
  std::unordered_set<std::uint64_t> seen{pairs[0].key()};
  for (Id at = 0; at < pairs.size() && pairs[at].depth < goal.longest; ++at) {
    budget_.check();
    work_ += kWorkPerPair;
    const SearchedPair here = pairs[at];
    if (here.place.met_undrawn && std::max(found.kill, goal.least) > Kill::kIfIgnored) continue;
    if (here.place.met_undrawn && found.kill == Kill::kIfIgnored) continue;
    if (at > kMostPairs + std::size_t{4} * runs_.table().state_count()) {
      found.exhaustive = false;
      break;
    }
    const bool parting = at == 0 && goal.only_way != kNone;
    for (const Input input : parting ? WordView(&goal.only_way, 1) : WordView(runs_.inputs(here.state))) {
      SearchedPair next{runs_.table().move(here.state, input).to, here.place, at, input, here.depth + 1};
      const Kill kill = advance(mutation, here.state, input, next.place);
      if (kill > found.kill && kill >= goal.least) found = {word_to(pairs, at, input), kill};
      if (found.kill >= goal.enough) return found;
      if (kill >= Kill::kIfIgnored || (goal.only_way != kNone && is_in_step(next.state, next.place)))
        continue;
      if (seen.insert(next.key()).second) pairs.push_back(next);
    }
  }
  return found;
}

}  // namespace misstep
