#include "misstep/cover/planning/relaxation.hpp"

#include <algorithm>
#include <cmath>

#include "misstep/cover/planning/postman.hpp"
#include "misstep/cover/planning/simplex.hpp"

namespace misstep::cover {
namespace {

double rounding_error(double value) { return 1e-6 + 1e-10 * value; }

Amount certainly_below(double value) { return std::min(round_up(value), round_down(value)); }

// Columns count uses above the least: first of the reset, then of each arc. Each node but a module's end has
// an equation: as much leaves it as enters, where calls enter the module's start.
LinearProgramme programme_of(std::span<const ModuleGraph> modules, const BySite<Amount>& least,
                             Amount least_tests, const Objective& objective) {
  LinearProgramme programme;
  std::vector<std::size_t> first_rows;
  for (const ModuleGraph& module : modules) {
    first_rows.push_back(programme.equations.size());
    programme.equations.resize(first_rows.back() + module.graph.nodes);
  }
  const auto add_term = [&](std::size_t module, Id node, double factor, Amount at_least) {
    if (node == modules[module].graph.end) return;
    LinearProgramme::Equation& equation = programme.equations[first_rows[module] + node];
    equation.terms.push_back({static_cast<Id>(programme.costs.size()), factor});
    equation.side -= factor * static_cast<double>(at_least);
  };
  const auto end_column = [&](double tests, double cost) {
    programme.costs.push_back(objective.reset_cost ? std::array{*objective.reset_cost * tests + cost, tests}
                                                   : std::array{tests, cost});
  };

  add_term(modules.size() - 1, modules.back().graph.start, -1, least_tests);
  end_column(1, 0);
  for (std::size_t module = 0; module < modules.size(); ++module) {
    const Graph& graph = modules[module].graph;
    for (Id arc = 0; arc < graph.size(); ++arc) {
      const Id callee = modules[module].callees[arc];
      add_term(module, graph.arcs[arc].from, 1, least[module][arc]);
      add_term(module, graph.arcs[arc].to, -1, least[module][arc]);
      if (callee != kNone) add_term(callee, modules[callee].graph.start, -1, least[module][arc]);
      end_column(0, callee == kNone ? static_cast<double>(graph.arcs[arc].cost) : 0);
    }
  }
  return programme;
}

}  // namespace

Amount round_up(double value) {
  return static_cast<Amount>(
      std::min(std::ceil(value - rounding_error(value)), static_cast<double>(kMaxTotal)));
}

Amount round_down(double value) {
  return static_cast<Amount>(
      std::min(std::floor(value + rounding_error(value)), static_cast<double>(kMaxTotal)));
}

Size Relaxation::bound(const Objective& objective) const {
  const double reset_cost = objective.reset_cost.value_or(0);
  // All totals are whole numbers only if a reset's cost is.
  const auto rounded = std::trunc(reset_cost) == reset_cost ? round_up : certainly_below;
  if (is_whole(tests)) return {round_up(tests), rounded(cost)};
  return objective.reset_cost ? Size{0, rounded(cost + reset_cost * tests)} : Size{round_up(tests), 0};
}

std::optional<Relaxation> relax(std::span<const ModuleGraph> modules, const BySite<Amount>& least,
                                Amount least_tests, const Objective& objective, std::size_t& work,
                                const Budget& budget) {
  const auto extra = solve(programme_of(modules, least, least_tests, objective), work, budget);
  if (!extra) return std::nullopt;
  auto column = extra->begin();
  Relaxation relaxation{.tests = static_cast<double>(least_tests) + *column++};
  for (std::size_t module = 0; module < modules.size(); ++module) {
    std::vector<double>& uses = relaxation.uses.emplace_back();
    for (Id arc = 0; arc < modules[module].graph.size(); ++arc) {
      uses.push_back(static_cast<double>(least[module][arc]) + *column++);
      if (modules[module].callees[arc] != kNone) continue;
      relaxation.cost += uses.back() * static_cast<double>(modules[module].graph.arcs[arc].cost);
    }
  }
  return relaxation;
}

}  // namespace misstep::cover
