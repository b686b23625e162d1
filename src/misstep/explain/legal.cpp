#include "misstep/explain/legal.hpp"

#include <map>

#include "misstep/base/error.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"

namespace misstep {

LegalTest legal_command(const std::string& command, const Budget& budget) {
  return [command, budget](const std::vector<std::string>& names) {
    std::string input;
    for (const std::string& name : names) input.append(name).push_back('\n');
    const Finished run = run_program({.words = {"sh", "-c", command}}, input, {.bytes = 4096}, budget);
    if (!run.exit) throw OutOfBudget(budget.reason());
    if (run.exit->status == 126 || run.exit->status == 127) {
      throw UsageError("the command of `legal` cannot be run: " + printable(trim(run.err)));
    }
    return run.ok();
  };
}

Explained first_legal(EditSearch& search, WordView trace, std::size_t top, std::size_t max_candidates,
                      const std::function<std::vector<std::string>(const Explanation&)>& spell,
                      const LegalTest& legal, const Budget& budget) {
  std::map<std::string, bool> verdicts;
  const auto is_legal = [&](const Explanation& candidate) {
    const std::vector<std::string> names = spell(candidate);
    const auto [verdict, fresh] = verdicts.try_emplace(join(names, "\n"));
    if (fresh) verdict->second = legal(names);
    return verdict->second;
  };
  for (std::size_t count = top;; count = std::min(4 * count, max_candidates)) {
    Explained candidates = search.explain(trace, count, budget);
    Explained kept{.optimal = candidates.optimal, .lower_bound = candidates.lower_bound};
    try {
      for (Explanation& candidate : candidates.explanations) {
        if (kept.explanations.empty() && candidates.optimal) kept.lower_bound = candidate.cost;
        if (is_legal(candidate)) kept.explanations.push_back(std::move(candidate));
        if (kept.explanations.size() == top) return kept;
      }
    } catch (const OutOfBudget&) {
      kept.optimal = false;
    }
    if (!kept.optimal || candidates.explanations.size() < count) return kept;
    if (count >= max_candidates) {
      kept.optimal = false;
      return kept;
    }
  }
}

}  // namespace misstep
