#include "misstep/suite/weaving/weaving.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/model/word_set.hpp"
#include "misstep/suite/w_wp_hsi.hpp"
#include "misstep/suite/weaving/next_input.hpp"

namespace misstep {
namespace {

constexpr double kMostChecks = 16e6;
constexpr double kMostPairsOfStates = 4e6;

// A test can start checks with the transitions into one state only by rising rank. So those that it must take
// anyway come first: the cover, and those in identifiers. A test gets to a loop by another way in, so loops
// come last, except where that would shut out too many of those.
std::vector<Id> ranks_for(const Materials& materials, const AccessTree& cover, const Pattern& pattern) {
  const Mealy& machine = materials.machine;
  const std::vector<bool> in_identifier = taken_by_identifiers(materials);
  const auto target = [&](Id transition) {
    return machine.move(transition / machine.input_count(), transition % machine.input_count()).to;
  };
  std::vector<Id> transitions;
  std::vector<double> hubness(machine.state_count());
  for (Id transition = 0; transition < in_identifier.size(); ++transition) {
    const State from = transition / machine.input_count();
    const State to = target(transition);
    if (to == kNone) continue;
    hubness[to] += to == from ? -pattern.hub_ratio : 1;
    if (cover.parent(to) != from || cover.input(to) != transition % machine.input_count())
      transitions.push_back(transition);
  }
  const auto key = [&](Id transition) {
    const State from = transition / machine.input_count();
    const State to = target(transition);
    return std::tuple((to == from) != (hubness[to] > 0), !in_identifier[transition], cover.depth(from));
  };
  Random(pattern.seed).shuffle(transitions);
  std::stable_sort(transitions.begin(), transitions.end(), [&](Id a, Id b) { return key(a) < key(b); });
  std::vector<Id> rank(in_identifier.size());
  std::vector<Id> ranked(machine.state_count());
  for (const Id transition : transitions) rank[transition] = ++ranked[target(transition)];
  return rank;
}

Identifiers identifiers_for(const Materials& materials, const Pattern& pattern) {
  Identifiers identifiers = materials.harmonised;
  for (State state = 0; state < identifiers.size() && !pattern.harmonised; ++state) {
    const std::vector<Word>& cheapest = materials.choices[state].front();
    if (cheapest.size() <= Ledger::kMostDebts) identifiers[state] = cheapest;
  }
  return identifiers;
}

// One attempt.
class Weaver {
 public:
  Weaver(const Materials& materials, const Pattern& pattern, std::vector<Word> tests, const Budget& budget)
      : materials_(materials),
        budget_(budget),
        cover_(materials.machine),
        identifiers_(identifiers_for(materials, pattern)),
        loom_(materials, cover_, identifiers_, ranks_for(materials, cover_, pattern)),
        shuttle_(materials, loom_, identifiers_),
        ledger_(loom_.ledger()),
        owed_at_first_(ledger_.total()),
        tests_(std::move(tests)) {}

  // Cuts each test to what it pays, but never into the ground.
  void trim(const std::vector<Word>& ground, std::uint64_t seed) {
    tests_.resize(std::max(tests_.size(), ground.size()));
    std::vector<Id> order(tests_.size());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(order);
    std::stable_partition(order.begin(), order.end(), [&](Id test) { return test < ground.size(); });
    for (const Id test : order) {
      budget_.check();
      const std::size_t least = test < ground.size() ? ground[test].size() : 0;
      if (tests_[test].size() < least) tests_[test] = ground[test];
      tests_[test].resize(std::max(least, loom_.replay(tests_[test])));
    }
    std::erase(tests_, Word());
  }

  // Each test first takes the checks that are nearest to it, before another comes a long way for them.
  void lengthen_all() {
    for (const Id reach : {Id{0}, Id{1}, kNone}) {
      for (auto test = tests_.begin(); test != tests_.end() && ledger_.total() > 0 && may_go_on(); ++test)
        lengthen(*test, reach);
    }
  }

  void add_what_is_owed() {
    for (const State state : cover_.order()) {
      for (const Input input : shuttle_.inputs(state)) {
        const Ledger::Path path = ledger_.then({state, 0}, input);
        if (ledger_.owed(path) == 0) continue;
        const Word way = joined(cover_.word(state), WordView(&input, 1));
        while (ledger_.owed(path) > 0 && may_go_on()) {
          if (lengthen(tests_.emplace_back(way), kNone)) continue;
          tests_.pop_back();
          settle_one(way, path);
        }
      }
    }
  }

  std::optional<Woven> result(const Pattern& pattern) {
    if (ledger_.total() > 0) return std::nullopt;
    return Woven{std::move(tests_), pattern, shuttle_.work()};
  }

 private:
  [[nodiscard]] bool may_go_on() const {
    budget_.check();
    return shuttle_.work() <= materials_.effort.attempt_work;
  }

  // Compares fewer checks while it is behind the pace that ends in a few seconds.
  bool lengthen(Word& test, Id reach) {
    constexpr Id kWide = 16;
    constexpr Id kNarrow = 2;
    const double paid = 1 - static_cast<double>(ledger_.total()) / owed_at_first_;
    return shuttle_.lengthen(
        test, reach,
        static_cast<double>(shuttle_.work()) <= materials_.effort.leisurely_work * (0.1 + paid) ? kWide
                                                                                                : kNarrow);
  }

  // The harmonised identifier always pays, also where checks wait for one another.
  void settle_one(Word way, Ledger::Path path) {
    while (path.length <= materials_.extra_states) {
      Input input = 0;
      while (ledger_.owed(ledger_.then(path, input)) == 0) ++input;
      way.push_back(input);
      path = ledger_.then(path, input);
    }
    loom_.settle(path.number);
    for (const Word& word : materials_.harmonised[materials_.machine.after(way)])
      lengthen(tests_.emplace_back(joined(way, word)), kNone);
  }

  const Materials& materials_;
  const Budget& budget_;
  AccessTree cover_;
  Identifiers identifiers_;
  Loom loom_;
  Shuttle shuttle_;
  const Ledger& ledger_;
  Id owed_at_first_;
  std::vector<Word> tests_;
};

}  // namespace

bool Weaving::suits(const Materials& materials) {
  const double states = materials.machine.state_count();
  double checks = states;
  for (Id length = 0; length <= materials.extra_states; ++length) checks *= materials.machine.input_count();
  return materials.extra_states > 0 && states > 1 && states * states <= kMostPairsOfStates &&
         checks <= kMostChecks &&
         std::all_of(materials.harmonised.begin(), materials.harmonised.end(),
                     [](const std::vector<Word>& words) { return words.size() <= Ledger::kMostDebts; });
}

Weaving::Weaving(const Materials& materials, const Budget& budget)
    : materials_(materials),
      budget_(budget),
      ground_(all_tests(*streamed_suite(materials.machine, minimize(materials.machine, budget),
                                        {materials.harmonised}, materials.extra_states - 1, "HSI", budget))) {
}

std::optional<Woven> Weaving::weave(const Pattern& pattern, std::vector<Word> tests,
                                    std::uint64_t order_seed) const {
  Weaver weaver(materials_, pattern, std::move(tests), budget_);
  weaver.trim(ground_, order_seed);
  weaver.lengthen_all();
  weaver.add_what_is_owed();
  return weaver.result(pattern);
}

}  // namespace misstep
