#include "misstep/explain/best_first/formula_search.hpp"

#include <set>

namespace misstep {
namespace {

constexpr std::size_t kKeptSearches = 32;

}  // namespace

FormulaSearch::FormulaSearch(const Formula& formula, const SearchOptions& options, Id small)
    : formula_(formula),
      options_(options),
      small_(small),
      whole_(std::make_unique<FormulaSpace>(formula), options, small),
      conjuncts_(formula, options.rules.prefix) {}

SpaceSearch& FormulaSearch::search_for(const Word& conjuncts) {
  if (conjuncts.size() == formula_.conjuncts.size()) return whole_;
  if (const auto known = parts_.find(conjuncts); known != parts_.end()) return known->second;
  if (parts_.size() == kKeptSearches) parts_.clear();
  auto space = std::make_unique<FormulaSpace>(formula_, conjuncts);
  return parts_.try_emplace(conjuncts, std::move(space), options_, small_).first->second;
}

Explained FormulaSearch::explain(WordView trace, std::size_t top, const Budget& budget) {
  std::uint64_t lower_bound = 0;
  try {
    if (whole_.is_small(budget)) return whole_.explain(trace, top, budget);
    const Word broken = conjuncts_.broken(trace, budget);
    lower_bound = broken.empty() ? 0 : 1;
    for (std::set<Id> chosen(broken.begin(), broken.end());;) {
      Explained found = search_for({chosen.begin(), chosen.end()}).explain(trace, top, budget);
      found.lower_bound = lower_bound = std::max(lower_bound, found.lower_bound);
      const std::size_t before = chosen.size();
      for (const Explanation& explanation : found.explanations) {
        for (const Id conjunct : conjuncts_.broken(corrected(trace, explanation.edits), budget))
          chosen.insert(conjunct);
      }
      if (chosen.size() == before) return found;
    }
  } catch (const OutOfBudget&) {
    return {.optimal = false, .lower_bound = lower_bound};
  }
}

}  // namespace misstep
