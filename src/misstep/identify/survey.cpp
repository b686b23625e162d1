#include "misstep/identify/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "misstep/base/text.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/identify/minimal_model.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/identify/pairs.hpp"
#include "misstep/model/components.hpp"

namespace misstep {
namespace {

constexpr Id kMostStatesForPairs = 2000;

class Surveyor {
 public:
  Surveyor(const Model& model, const Budget& budget) : model_(model), budget_(budget), outgoing_(model) {}

  Survey run() {
    survey_.deterministic = survey_.complete = true;
    const bool all_reached = find_unreachable();
    for (State state = 0; state < model_.states.size(); ++state) {
      budget_.check();
      find_missing(state);
      find_doubled(state);
    }
    if (survey_.deterministic && std::size_t{model_.states.size()} * model_.inputs.size() <= kMaxTableCells) {
      survey_.minimal = !find_equivalent() && all_reached;
    }
    std::vector<std::pair<Id, Id>> arcs;
    arcs.reserve(model_.edges.size());
    for (const Model::Edge& edge : model_.edges) arcs.emplace_back(edge.from, edge.to);
    survey_.strongly_connected = strong_components(model_.states.size(), arcs).count == 1;
    return std::move(survey_);
  }

  std::vector<Remark> blind_spots(const std::function<bool(State)>& at_bound) {
    find_unreachable();
    for (State state = 0; state < model_.states.size(); ++state) {
      if (!outgoing_.of(state).empty() || at_bound(state)) continue;
      remark("missing", state, [&] {
        return fmt::format("state {} has no transition, so every test ends there", name(state));
      });
    }
    return std::move(survey_.remarks);
  }

 private:
  template <class Place, class Text>
  void remark(const char* kind, const Place& place, const Text& text) {
    if (++counts_[kind] > Survey::kMostRemarks) {
      ++survey_.more_remarks;
    } else {
      survey_.remarks.push_back({kind, model_.where(place), text()});
    }
  }

  [[nodiscard]] const std::string& name(State state) const { return model_.states[state]; }

  bool find_unreachable() {
    std::vector<bool> reached(model_.states.size());
    reached[model_.initial] = true;
    for (std::vector<State> pending{model_.initial}; !pending.empty();) {
      const State state = pending.back();
      pending.pop_back();
      for (const Id edge : outgoing_.of(state)) {
        const State to = model_.edges[edge].to;
        if (!reached[to]) pending.push_back(to);
        reached[to] = true;
      }
    }
    for (State state = 0; state < model_.states.size(); ++state) {
      if (!reached[state])
        remark("unreachable", state, [&] { return fmt::format("state {} cannot be reached", name(state)); });
    }
    return !counts_.contains("unreachable");
  }

  void find_missing(State state) {
    Id defined = 0;
    Input last = kNone;
    for (const Id edge : outgoing_.of(state)) {
      const Input input = model_.edges[edge].input;
      defined += input != last && input != kNone ? 1 : 0;
      last = input;
    }
    if (defined == model_.inputs.size()) return;
    survey_.complete = false;
    remark("missing", state, [&] {
      std::vector<std::string> open;
      for (Input input = 0; input < model_.inputs.size(); ++input) {
        if (outgoing_.of(state, input).empty()) open.push_back(model_.inputs[input]);
      }
      return fmt::format("state {} has no transition for {}", name(state), list_some(open));
    });
  }

  void find_doubled(State state) {
    const Model::Edge* first = nullptr;
    for (const Id index : outgoing_.of(state)) {
      const Model::Edge& edge = model_.edges[index];
      if (edge.input == kNone) {
        survey_.deterministic = false;
      } else if (first == nullptr || first->input != edge.input) {
        first = &edge;
      } else {
        const bool same = std::tie(first->to, first->output) == std::tie(edge.to, edge.output);
        survey_.deterministic &= same;
        remark(same ? "doubled" : "choice", edge, [&] {
          return fmt::format("state {} has {} transition for {} on line {}", name(state),
                             same ? "the same" : "a different", model_.inputs[edge.input], first->line);
        });
      }
    }
  }

  bool find_equivalent() {
    const Minimized minimized = minimize(telling_table(plain_model(model_)), budget_);
    for (State state = 0; state < model_.states.size(); ++state) {
      if (minimized.state_of[state] == kNone) continue;
      const State twin = minimized.original[minimized.state_of[state]];
      if (twin == state) continue;
      remark("equivalent", state, [&] {
        return fmt::format("state {} is equivalent to {}, on line {}", name(state), name(twin),
                           model_.nodes[twin].line);
      });
    }
    if (model_.has_outputs() && !survey_.complete && minimized.original.size() <= kMostStatesForPairs)
      find_inseparable(minimized);
    return counts_.contains("equivalent");
  }

  void find_inseparable(const Minimized& minimized) {
    const PairTable pairs(minimized.machine, budget_);
    for (State p = 0; p < minimized.original.size(); ++p) {
      std::vector<std::string> others;
      for (State q = 0; q < p; ++q) {
        if (!pairs.separable(p, q)) others.push_back(name(minimized.original[q]));
      }
      if (others.empty()) continue;
      remark("inseparable", minimized.original[p], [&] {
        return fmt::format("no defined input tells state {} from {}, which makes suites longer",
                           name(minimized.original[p]), list_some(others));
      });
    }
  }

  const Model& model_;
  const Budget& budget_;
  Outgoing outgoing_;
  Survey survey_;
  std::map<std::string_view, std::size_t> counts_;
};

}  // namespace

Survey survey(const Model& model, const Budget& budget) { return Surveyor(model, budget).run(); }

std::vector<Remark> blind_spots(const Model& model, const std::function<bool(State)>& at_bound) {
  return Surveyor(model, Budget()).blind_spots(at_bound);
}

}  // namespace misstep
