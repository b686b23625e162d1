#include "misstep/conform/diagnosis/run_suspects.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "misstep/spec/variables.hpp"

namespace misstep {
namespace {

using Possible = std::vector<Configuration>;

struct Slip {
  Id edge = kNone;
  State to = kNone;
  Output output = kNone;
  bool beside = false;  // the edge as drawn stays a choice
};

class RunFitter {
 public:
  enum class Fit { kPredicts, kLeavesOpen, kContradicts };

  RunFitter(const Model& model, const Run& failure, std::span<const Run> others, const Budget& budget)
      : model_(model), stepper_(model), failure_(failure), others_(others), budget_(budget) {}

  [[nodiscard]] State other_start() const {
    for (State state = 0; state < model_.states.size(); ++state) {
      const Possible start{{state, stepper_.variables().initial}};
      const auto gives = [&](const Run& run) { return follow(start, run, 0, {}) == Fit::kPredicts; };
      if (gives(failure_) && std::ranges::all_of(others_, gives)) return state;
    }
    return kNone;
  }

  // A wrong output comes before a wrong target, a forgotten move before any other, and a late edge first.
  [[nodiscard]] std::vector<Slip> slips(bool beside) const {
    std::vector<std::pair<std::tuple<Fit, bool, bool, std::size_t>, Slip>> ranked;
    std::vector<bool> tried(model_.edges.size());
    Possible now{stepper_.start()};
    for (std::size_t at = 0; at < failure_.inputs.size(); ++at) {
      for (const Configuration& from : now) {
        for (const Id edge : stepper_.enabled(from, failure_.inputs[at])) {
          if (tried[edge]) continue;
          tried[edge] = true;
          const Model::Edge& drawn = model_.edges[edge];
          for (State to = 0; to < model_.states.size(); ++to) {
            const Slip slip{edge, to, to == drawn.to ? failure_.outputs.back() : drawn.output, beside};
            const Fit fit = follow(now, failure_, at, slip);
            if (fit != Fit::kContradicts && fits_others(slip))
              ranked.push_back({{fit, to != drawn.to, to != drawn.from, failure_.inputs.size() - at}, slip});
          }
        }
      }
      step(now, failure_, at, {});
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    std::vector<Slip> found;
    for (const auto& [rank, slip] : ranked) found.push_back(slip);
    return found;
  }

 private:
  // Returns false if the model may leave the input open.
  bool step(Possible& now, const Run& run, std::size_t at, const Slip& slip) const {
    Possible next;
    const auto add = [&](Configuration from, Id edge, State to) {
      stepper_.take(from, edge);
      from.state = to;
      if (std::ranges::find(next, from) == next.end()) next.push_back(std::move(from));
    };
    for (const Configuration& from : now) {
      const std::vector<Id> edges = stepper_.enabled(from, run.inputs[at]);
      if (edges.empty()) return false;
      for (const Id edge : edges) {
        const Model::Edge& drawn = model_.edges[edge];
        if ((edge != slip.edge || slip.beside) && drawn.output == run.outputs[at]) add(from, edge, drawn.to);
        if (edge == slip.edge && slip.output == run.outputs[at]) add(from, edge, slip.to);
      }
    }
    now = std::move(next);
    return true;
  }

  [[nodiscard]] Fit follow(Possible now, const Run& run, std::size_t from, const Slip& slip) const {
    for (std::size_t at = from; at < run.inputs.size(); ++at) {
      budget_.check();
      if (!step(now, run, at, slip)) return Fit::kLeavesOpen;
      if (now.empty()) return Fit::kContradicts;
    }
    return Fit::kPredicts;
  }

  [[nodiscard]] bool fits_others(const Slip& slip) const {
    return std::ranges::none_of(others_, [&](const Run& run) {
      return follow({stepper_.start()}, run, 0, slip) == Fit::kContradicts;
    });
  }

  const Model& model_;
  Stepper stepper_;
  const Run& failure_;
  std::span<const Run> others_;
  const Budget& budget_;
};

}  // namespace

RunSuspects suspects_from_runs(const Model& model, const Names& outputs, const Run& failure,
                               std::span<const Run> others, const Budget& budget) {
  const auto silent = [](const Model::Edge& edge) { return edge.input == kNone; };
  if (!model.has_outputs() || std::ranges::any_of(model.edges, silent)) return {};
  const RunFitter fitter(model, failure, others, budget);
  RunSuspects found;
  found.start = fitter.other_start();
  std::vector<Slip> slips = fitter.slips(false);
  if (slips.empty()) slips = fitter.slips(true);
  for (const Slip& slip : slips) {
    EdgeChange& change = found.changes.emplace_back(as_written(model, slip.edge));
    change.to = model.states[slip.to];
    change.output = outputs[slip.output];
    if (slip.beside) change.edge = kNone;
  }
  return found;
}

}  // namespace misstep
