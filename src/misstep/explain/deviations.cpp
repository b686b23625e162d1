#include "misstep/explain/deviations.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "misstep/explain/midway.hpp"
#include "misstep/explain/subsets.hpp"

namespace misstep {

Id context_of(const Inquiry& inquiry, const Log::Case& of, const Edit& edit) {
  if (edit.op == EditOp::kSubstitute) return inquiry.event_at(of, edit.at);
  return edit.at == 0 ? kNone : inquiry.event_at(of, edit.at - 1);
}

std::vector<Deviation> recurring_deviations(const Inquiry& inquiry, const ExplainedCases& result) {
  std::map<std::tuple<EditOp, Id, Id>, std::size_t> numbers;
  std::vector<Deviation> deviations;
  std::vector<const Variant*> last_seen_in;
  for (const Variant& variant : result.variants) {
    if (variant.explanations.empty()) continue;
    const Log::Case& of = inquiry.log().cases[variant.first_case];
    for (const Edit& edit : variant.explanations[0].edits) {
      const Id context = context_of(inquiry, of, edit);
      const auto [entry, fresh] = numbers.try_emplace({edit.op, edit.event, context}, deviations.size());
      if (fresh) {
        const Id shown = edit.op == EditOp::kInsert && edit.at > 0 ? edit.at - 1 : edit.at;
        deviations.push_back({edit.op, edit.event, context, 0, 0, inquiry.log().line_of(of, shown)});
        last_seen_in.push_back(nullptr);
      }
      Deviation& deviation = deviations[entry->second];
      deviation.times += variant.cases;
      if (std::exchange(last_seen_in[entry->second], &variant) != &variant) deviation.cases += variant.cases;
    }
  }
  std::ranges::stable_sort(deviations, std::greater{},
                           [](const Deviation& each) { return std::pair(each.cases, each.times); });
  return deviations;
}

struct Expectations::Walker {
  Walker(const Specification& specification, bool midway)
      : space(space_for_cases(specification, midway)), subsets(*space) {}

  std::unique_ptr<StateSpace> space;
  Subsets subsets;
};

Expectations::Expectations(const Inquiry& inquiry, bool midway)
    : inquiry_(inquiry), walker_(std::make_unique<Walker>(inquiry.specification(), midway)) {}

Expectations::~Expectations() = default;

std::vector<Expectations::Expected> Expectations::at(const Log::Case& of, std::span<const Edit> edits,
                                                     const Budget& budget) {
  Subsets& subsets = walker_->subsets;
  std::vector<Expected> found;
  try {
    Id set = subsets.start();
    Word since;
    Id at = 0;
    for (const Edit& edit : edits) {
      for (; at < edit.at; ++at) since.push_back(inquiry_.as_searched(inquiry_.event_at(of, at)));
      std::erase(since, kNone);
      set = subsets.after(set, std::exchange(since, {}), budget);
      found.push_back({subsets.expected(set, budget), subsets.may_end(set, false, budget)});
      if (edit.op != EditOp::kInsert) ++at;
      if (edit.op != EditOp::kDelete) since.push_back(edit.event);
    }
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): the list ends early
  }
  return found;
}

}  // namespace misstep
