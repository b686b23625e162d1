#include "misstep/explain/best_first/conjuncts.hpp"

#include <algorithm>
#include <numeric>

namespace misstep {
namespace {

State after(Progression& rule, State state, Id event) {
  return state == kNone ? kNone : rule.after(state, event);
}

/// The runs that each lack one edit, grouped by the state that they are in.
class Shadows {
 public:
  explicit Shadows(Progression& rule) : rule_(rule) {}

  struct Group {
    State state;
    Word edits;
  };

  void add(State state, Id edit) { groups_.push_back({state, {edit}}); }

  /// Drops those that join the corrected run, which is now in `main`.
  void step(Id event, State main) {
    if (groups_.empty()) return;
    for (Group& group : groups_) group.state = after(rule_, group.state, event);
    std::erase_if(groups_, [&](const Group& group) { return group.state == main; });
    std::ranges::sort(groups_, {},
                      [](const Group& group) { return std::pair(group.state, ~group.edits.size()); });
    for (std::size_t at = 1, first = 0; at < groups_.size(); ++at) {
      if (groups_[at].state != groups_[first].state) {
        first = at;
        continue;
      }
      const Word joining = std::exchange(groups_[at].edits, {});
      groups_[first].edits.insert(groups_[first].edits.end(), joining.begin(), joining.end());
    }
    std::erase_if(groups_, [](const Group& group) { return group.edits.empty(); });
  }

  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }

 private:
  Progression& rule_;
  std::vector<Group> groups_;
};

}  // namespace

Conjuncts::Conjuncts(const Formula& formula, bool prefix)
    : space_(formula), prefix_(prefix), together_(space_) {
  for (Id conjunct = 0; conjunct < space_.view_count(); ++conjunct)
    alone_.emplace_back(space_.view(conjunct));
}

bool Conjuncts::holds(Id conjunct, State state, const Budget& budget) {
  return state != kNone && alone_[conjunct].may_end(state, prefix_, budget);
}

Word Conjuncts::broken(WordView word, const Budget& budget) {
  Word conjuncts;
  Word states;
  for (Id conjunct = 0; conjunct < space_.view_count(); ++conjunct) {
    budget.check();
    State state = 0;
    for (const Id event : word) state = after(space_.view(conjunct), state, event);
    if (!holds(conjunct, state, budget)) conjuncts.push_back(conjunct);
    states.push_back(state);
  }
  if (conjuncts.empty() && prefix_ && !together_.can_finish(space_.state_of(states), budget)) {
    conjuncts.resize(states.size());
    std::iota(conjuncts.begin(), conjuncts.end(), 0);
  }
  return conjuncts;
}

Word Conjuncts::needed_edits(Id conjunct, WordView trace, std::span<const Edit> edits, const Budget& budget) {
  Progression& rule = space_.view(conjunct);
  Shadows shadows(rule);
  State main = 0;
  const auto step = [&](Id event) {
    main = after(rule, main, event);
    shadows.step(event, main);
  };
  std::size_t at = 0;
  for (Id number = 0; number < edits.size(); ++number) {
    const Edit& edit = edits[number];
    while (at < edit.at) step(trace[at++]);
    const State unedited = edit.op == EditOp::kInsert ? main : after(rule, main, trace[at++]);
    if (edit.op != EditOp::kDelete) step(edit.event);
    shadows.add(unedited, number);
  }
  while (at < trace.size()) step(trace[at++]);

  Word needed;
  for (const Shadows::Group& group : shadows.groups()) {
    if (!holds(conjunct, group.state, budget))
      needed.insert(needed.end(), group.edits.begin(), group.edits.end());
  }
  return needed;
}

std::vector<Word> Conjuncts::served(WordView trace, std::span<const Edit> edits, const Budget& budget) {
  std::vector<Word> conjuncts(edits.size());
  for (Id conjunct = 0; conjunct < space_.view_count() && !edits.empty(); ++conjunct) {
    for (const Id edit : needed_edits(conjunct, trace, edits, budget)) conjuncts[edit].push_back(conjunct);
  }
  return conjuncts;
}

}  // namespace misstep
