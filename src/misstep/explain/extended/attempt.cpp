#include "misstep/explain/extended/attempt.hpp"

namespace misstep {

Explanation explanation_of_steps(const StackProblem& problem, std::span<const RunStep> steps) {
  Explanation explanation;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (step->move != nullptr && step->move->input != kNone) explanation.inputs.push_back(step->move->input);
    if (!step->op) continue;
    explanation.cost += *problem.rules.price(*step->op);
    explanation.edits.push_back(
        {*step->op, step->at, step->move != nullptr ? step->move->event : problem.trace[step->at]});
  }
  return explanation;
}

}  // namespace misstep
