#include "misstep/compare/arrow_changes.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/base/word_table.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/spec/run_paths.hpp"

namespace misstep {
namespace {

enum ArrowPart : unsigned { kSource = 1, kTarget = 2, kEvent = 4, kGuard = 8, kActions = 16 };
using ArrowParts = std::array<Id, 5>;

/// What two arrows must share to be versions of one, the most alike first.
constexpr std::array<unsigned, 7> kLikenesses{kSource | kTarget | kEvent | kGuard | kActions,
                                              kSource | kTarget | kEvent | kGuard,
                                              kSource | kEvent | kGuard | kActions,
                                              kSource | kTarget | kEvent,
                                              kSource | kEvent | kGuard,
                                              kSource | kEvent,
                                              kTarget | kEvent | kGuard | kActions};

std::vector<ArrowParts> parts_of(const Outline& outline, Names& names) {
  std::vector<ArrowParts> all;
  for (const Outline::Arrow& arrow : outline.arrows) {
    all.push_back({names.add(outline.nodes[arrow.from].name), names.add(outline.targets(arrow)),
                   names.add(outline.texts[arrow.event]), names.add(outline.texts[arrow.guard]),
                   names.add(outline.texts[arrow.output] + '\n' + outline.texts[arrow.effect])});
  }
  return all;
}

ArrowParts only(ArrowParts parts, unsigned wanted) {
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if ((wanted >> at & 1) == 0) parts[at] = kNone;
  }
  return parts;
}

std::vector<std::string> state_names(const Outline& outline) {
  std::vector<std::string> names;
  for (const Outline::Node& node : outline.nodes) {
    if (node.is_state()) names.push_back(node.name);
  }
  std::ranges::sort(names);
  return names;
}

/// Finds the changed arrows of one version that a test takes.
class ChangedArrows {
 public:
  ChangedArrows(const Version& version, const std::vector<ArrowChange>& changes, Id ArrowChange::* side)
      : flat_(version.machine.flat()), stepper_(flat_) {
    for (const ArrowChange& change : changes) {
      Place& place = places_.emplace_back();
      if (change.*side != kNone) place = place_of(version, change.*side);
    }
  }

  void mark(const std::vector<std::string>& inputs, const Location& where, std::vector<bool>& touched) const {
    Run run;
    for (const std::string& input : inputs) {
      if (flat_.inputs.find(input) == kNone) break;
      run.inputs.push_back(flat_.inputs.find(input));
    }
    std::vector<bool> taken(flat_.edges.size());
    RunPaths(stepper_, run, where).mark(taken);
    for (std::size_t at = 0; at < places_.size(); ++at) {
      if (places_[at].at_start ||
          std::ranges::any_of(places_[at].edges, [&](Id edge) { return taken[edge]; }))
        touched[at] = true;
    }
  }

 private:
  struct Place {
    Word edges;  // of the flat model
    bool at_start = false;
  };

  /// A start, or an action on entry or exit, is no step of its own: it counts for whoever is in its state.
  [[nodiscard]] Place place_of(const Version& version, Id number) const {
    const Outline& outline = version.outline;
    const Outline::Node& source = outline.nodes[outline.arrows[number].from];
    const bool starts = source.kind == Outline::Kind::kInitial;
    const bool is_step = number < outline.own_arrows && !starts;
    const auto inside = [&](State state) {
      return std::ranges::any_of(version.machine.active(state), [&](Id node) {
        return outline.is_within(node, starts ? source.parent : outline.arrows[number].from);
      });
    };
    Place place{.at_start = !is_step && inside(flat_.initial)};
    for (Id edge = 0; edge < flat_.edges.size(); ++edge) {
      if (is_step ? std::ranges::count(version.machine.arrows(edge), number) > 0
                  : inside(flat_.edges[edge].to))
        place.edges.push_back(edge);
    }
    return place;
  }

  const Model& flat_;
  Stepper stepper_;
  std::vector<Place> places_;  // by change
};

}  // namespace

bool share_state_names(const Outline& a, const Outline& b) {
  const std::vector<std::string> first = state_names(a);
  const std::vector<std::string> second = state_names(b);
  const auto shared = static_cast<std::size_t>(std::ranges::count_if(
      first, [&](const auto& name) { return std::ranges::binary_search(second, name); }));
  return 2 * shared > std::min(first.size(), second.size());
}

bool has_numbered_states(const Outline& outline) {
  const std::vector<std::string> names = state_names(outline);
  const auto numbered = std::ranges::count_if(names, [](std::string_view name) {
    return !name.empty() && is_digit(name.back()) && std::ranges::all_of(name.substr(1), is_digit);
  });
  return 2 * numbered > std::ssize(names);
}

std::vector<ArrowChange> arrow_changes(const Outline& before, const Outline& after) {
  Names names;
  const std::vector<ArrowParts> old_parts = parts_of(before, names);
  const std::vector<ArrowParts> new_parts = parts_of(after, names);
  Word old_left(old_parts.size());
  Word new_left(new_parts.size());
  std::iota(old_left.rbegin(), old_left.rend(), 0);
  std::iota(new_left.begin(), new_left.end(), 0);
  std::vector<ArrowChange> changes;
  for (const unsigned likeness : kLikenesses) {
    WordTable keys;
    std::vector<Word> waiting;  // by key, the first arrow last
    for (const Id arrow : old_left) {
      const Id key = keys.add(only(old_parts[arrow], likeness));
      waiting.resize(keys.size());
      waiting[key].push_back(arrow);
    }
    std::erase_if(new_left, [&](Id arrow) {
      const Id key = keys.add(only(new_parts[arrow], likeness));
      if (key >= waiting.size() || waiting[key].empty()) return false;
      const Id partner = waiting[key].back();
      waiting[key].pop_back();
      const bool stays =
          only(old_parts[partner], kSource | kTarget) == only(new_parts[arrow], kSource | kTarget);
      if (old_parts[partner] != new_parts[arrow])
        changes.push_back({stays ? ArrowChange::Kind::kChanged : ArrowChange::Kind::kMoved, partner, arrow});
      return true;
    });
    old_left.clear();
    for (const Word& arrows : waiting) old_left.insert(old_left.end(), arrows.begin(), arrows.end());
  }
  for (const Id arrow : old_left) changes.push_back({.kind = ArrowChange::Kind::kRemoved, .before = arrow});
  for (const Id arrow : new_left) changes.push_back({.kind = ArrowChange::Kind::kAdded, .after = arrow});
  std::ranges::stable_sort(changes, {}, [&](const ArrowChange& change) {
    return change.after != kNone ? after.arrows[change.after].line : before.arrows[change.before].line;
  });
  return changes;
}

std::size_t find_touched_tests(const std::string& suite, const Version& before, const Version& after,
                               std::vector<ArrowChange>& changes) {
  const ChangedArrows old_arrows(before, changes, &ArrowChange::before);
  const ChangedArrows new_arrows(after, changes, &ArrowChange::after);
  Names inputs;
  Names outputs;
  std::size_t count = 0;
  read_runs(suite, inputs, outputs, [&](const Run& run, std::size_t line) {
    std::vector<bool> touched(changes.size());
    old_arrows.mark(inputs.spell(run.inputs), {suite, line}, touched);
    new_arrows.mark(inputs.spell(run.inputs), {suite, line}, touched);
    for (std::size_t at = 0; at < changes.size(); ++at) {
      if (touched[at]) changes[at].tests.push_back(line);
    }
    ++count;
    return true;
  });
  return count;
}

}  // namespace misstep
