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
std::vector<Id> ranks_for(const SearchContext& context, const AccessTree& cover, const Pattern& pattern) {
  const Mealy& machine = context.machine;
  const std::vector<bool> in_identifier = taken_by_identifiers(context);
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

Identifiers identifiers_for(const SearchContext& context, const Pattern& pattern) {
  Identifiers identifiers = context.harmonised;
  for (State state = 0; state < identifiers.size() && !pattern.harmonised; ++state) {
    const std::vector<Word>& cheapest = context.choices[state].front();
    if (cheapest.size() <= OpenChecks::kMostDebts) identifiers[state] = cheapest;
  }
  return identifiers;
}

// One attempt.
class Weaver {
 public:
  Weaver(const SearchContext& context, const Pattern& pattern, std::vector<Word> tests, const Budget& budget)
      : context_(context),
        budget_(budget),
        cover_(context.machine),
        identifiers_(identifiers_for(context, pattern)),
        tracker_(context, cover_, identifiers_, ranks_for(context, cover_, pattern)),
        chooser_(context, tracker_, identifiers_),
        open_checks_(tracker_.open_checks()),
        owed_at_first_(open_checks_.total()),
        tests_(std::move(tests)) {}

  // Cuts each test to what it pays, but never into the ground.
  void trim(const std::vector<Word>& ground, std::uint64_t seed) {
    for (const Word& test : context_.passed) tracker_.replay(test);
    tests_.resize(std::max(tests_.size(), ground.size()));
    std::vector<Id> order(tests_.size());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(order);
    std::stable_partition(order.begin(), order.end(), [&](Id test) { return test < ground.size(); });
    for (const Id test : order) {
      budget_.check();
      const std::size_t least = test < ground.size() ? ground[test].size() : 0;
      if (tests_[test].size() < least) tests_[test] = ground[test];
      tests_[test].resize(std::max(least, tracker_.replay(tests_[test])));
    }
    std::erase(tests_, Word());
  }

  // Each test first takes the checks that are nearest to it, before another comes a long way for them.
  void lengthen_all() {
    for (const Id reach : {Id{0}, Id{1}, kNone}) {
      for (auto test = tests_.begin(); test != tests_.end() && open_checks_.total() > 0 && may_go_on();
           ++test)
        lengthen(*test, reach);
    }
  }

  void add_what_is_owed() {
    for (const State state : cover_.order()) {
      for (const Input input : chooser_.inputs(state)) {
        const OpenChecks::Path path = open_checks_.then({state, 0}, input);
        if (open_checks_.owed(path) == 0) continue;
        const Word way = joined(cover_.word(state), WordView(&input, 1));
        while (open_checks_.owed(path) > 0 && may_go_on()) {
          if (lengthen(tests_.emplace_back(way), kNone)) continue;
          tests_.pop_back();
          settle_one(way, path);
        }
      }
    }
  }

  std::optional<Woven> result(const Pattern& pattern) {
    if (open_checks_.total() > 0) return std::nullopt;
    return Woven{std::move(tests_), pattern, chooser_.work()};
  }

 private:
  [[nodiscard]] bool may_go_on() const {
    budget_.check();
    return chooser_.work() <= context_.effort.attempt_work;
  }

  // Compares fewer checks while it is behind the pace that ends in a few seconds.
  bool lengthen(Word& test, Id reach) {
    constexpr Id kWide = 16;
    constexpr Id kNarrow = 2;
    const double paid = 1 - static_cast<double>(open_checks_.total()) / owed_at_first_;
    return chooser_.lengthen(
        test, reach,
        static_cast<double>(chooser_.work()) <= context_.effort.leisurely_work * (0.1 + paid) ? kWide
                                                                                              : kNarrow);
  }

  // The harmonised identifier always pays, also where checks wait for one another.
  void settle_one(Word way, OpenChecks::Path path) {
    while (path.length <= context_.extra_states) {
      Input input = 0;
      while (open_checks_.owed(open_checks_.then(path, input)) == 0) ++input;
      way.push_back(input);
      path = open_checks_.then(path, input);
    }
    tracker_.settle(path.number);
    for (const Word& word : context_.harmonised[context_.machine.after(way)])
      lengthen(tests_.emplace_back(joined(way, word)), kNone);
  }

  const SearchContext& context_;
  const Budget& budget_;
  AccessTree cover_;
  Identifiers identifiers_;
  ProofTracker tracker_;
  InputChooser chooser_;
  const OpenChecks& open_checks_;
  Id owed_at_first_;
  std::vector<Word> tests_;
};

}  // namespace

bool Weaving::suits(const SearchContext& context) {
  const double states = context.machine.state_count();
  double checks = states;
  for (Id length = 0; length <= context.extra_states; ++length) checks *= context.machine.input_count();
  return context.extra_states > 0 && states > 1 && states * states <= kMostPairsOfStates &&
         checks <= kMostChecks &&
         std::all_of(context.harmonised.begin(), context.harmonised.end(),
                     [](const std::vector<Word>& words) { return words.size() <= OpenChecks::kMostDebts; });
}

Weaving::Weaving(const SearchContext& context, const Budget& budget)
    : context_(context),
      budget_(budget),
      ground_(all_tests(*streamed_suite(context.machine, minimize(context.machine, budget),
                                        {context.harmonised}, context.extra_states - 1, "HSI", budget))) {}

std::optional<Woven> Weaving::weave(const Pattern& pattern, std::vector<Word> tests,
                                    std::uint64_t order_seed) const {
  Weaver weaver(context_, pattern, std::move(tests), budget_);
  weaver.trim(ground_, order_seed);
  weaver.lengthen_all();
  weaver.add_what_is_owed();
  return weaver.result(pattern);
}

}  // namespace misstep
