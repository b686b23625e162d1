#include "misstep/explain/by_label/labelled_program.hpp"

#include <algorithm>
#include <array>

namespace misstep {

EditOp plain_op(PointOp op) {
  return op == PointOp::kDelete       ? EditOp::kDelete
         : op == PointOp::kSubstitute ? EditOp::kSubstitute
                                      : EditOp::kInsert;
}

std::uint64_t cost_of(const Plan& plan, const EditRules& rules) {
  std::uint64_t cost = 0;
  for (const PointEdit& edit : plan) cost += *rules.price(plain_op(edit.op));
  return cost;
}

LabelledProgram labelled_program(const Inquiry& inquiry) {
  const Log& log = inquiry.log();
  if (log.event_labels.empty()) {
    throw InputError(
        {log.files.front().path},
        "no event has a label; write open@A1, or give `label` or a group (?P<label>...) in `pattern`");
  }
  LabelledProgram program;
  WordTable points;
  WordTable runs;
  for (const Log::Case& of : log.cases) {
    Word run;
    for (Id at = 0; at < of.size; ++at) {
      const Id event = inquiry.event_at(of, at);
      if (inquiry.as_searched(event) == kNone) continue;
      const Id label = log.event_labels[of.first + at];
      run.push_back(points.add(std::array{label, event}));
      if (run.back() == program.points.size()) {
        program.points.push_back({label, event, inquiry.as_searched(event), log.line_of(of, at)});
      }
      ++program.points[run.back()].times;
    }
    if (runs.add(run) == program.runs.size()) program.runs.push_back(std::move(run));
  }
  std::ranges::stable_sort(program.runs, {}, [](const Word& run) { return run.size(); });
  return program;
}

PlanChecker::PlanChecker(const LabelledProgram& program, StateSpace& space, bool prefix, const Budget& budget)
    : program_(program), subsets_(space), prefix_(prefix), budget_(budget) {
  for (const LabelledProgram::Point& point : program.points) events_.push_back({point.searched});
}

void PlanChecker::adopt(const Plan& plan) {
  for (const PointEdit& edit : plan_) events_[edit.point] = {program_.points[edit.point].searched};
  plan_ = plan;
  for (const auto& [point, op, event] : plan) {
    Word& events = events_[point];
    if (op == PointOp::kInsertBefore) events.insert(events.end() - 1, event);
    if (op == PointOp::kDelete) events.pop_back();
    if (op == PointOp::kSubstitute) events.back() = event;
    if (op == PointOp::kInsertAfter) events.push_back(event);
  }
}

std::optional<PlanChecker::Failure> PlanChecker::failure_in(std::size_t run) {
  const Word& points = program_.runs[run];
  Id set = subsets_.start();
  for (std::size_t at = 0; at < points.size(); ++at) {
    if (++steps_ % 256 == 0) {
      budget_.check();
      if (subsets_.bytes() > budget_.memory() / 2) throw OutOfBudget("the sets of states outgrow the memory");
    }
    for (const Id event : events_[points[at]]) {
      set = subsets_.after(set, event);
      if (set == kNone) return Failure{run, at};
    }
  }
  return subsets_.may_end(set, prefix_, budget_) ? std::nullopt : std::optional(Failure{run, points.size()});
}

std::optional<PlanChecker::Failure> PlanChecker::first_failure() {
  for (std::size_t run = 0; run < program_.runs.size(); ++run) {
    if (const auto failure = failure_in(run)) return failure;
  }
  return std::nullopt;
}

}  // namespace misstep
