#include "misstep/formats/import/logic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "misstep/base/text.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep::import {
namespace {

/// How many edges a search for the ranges may try, over the number of variables.
constexpr std::size_t kSearchSteps = 400'000;
/// The range of a number during that search. A product of three still fits a `Value`.
constexpr Value kWide = Value{1} << 20;

template <class Visit>
void each_statement(const Logic& logic, Visit visit) {
  for (const Statement& statement : logic.setup) visit(statement);
  for (const Logic::OfEdge& edge : logic.edges) {
    for (const Statement& statement : edge.update) visit(statement);
  }
}

/// Visits each guard, and each statement as its variable and its value.
template <class Visit>
void each_expression(const Logic& logic, Visit visit) {
  for (const Logic::OfEdge& edge : logic.edges) visit(edge.guard, edge.where);
  each_statement(logic, [&](const Statement& statement) {
    Tokens all = statement.value;
    all.push_back(statement.variable);
    visit(all, statement.where);
  });
}

/// `seeds`, and all that `links` lead to from them.
std::set<std::string> closure(std::set<std::string> seeds,
                              const std::multimap<std::string, std::string>& links) {
  for (std::vector<std::string> open(seeds.begin(), seeds.end()); !open.empty();) {
    const auto [first, last] = links.equal_range(open.back());
    open.pop_back();
    for (auto link = first; link != last; ++link) {
      if (seeds.insert(link->second).second) open.push_back(link->second);
    }
  }
  return seeds;
}

std::set<std::string> truth_valued(const Logic& logic) {
  static const std::set<std::string> kLogical{"true", "false", "!",  "==", "!=", "<",
                                              "<=",   ">",     ">=", "&&", "||"};
  std::set<std::string> seeds;
  std::multimap<std::string, std::string> flows_to;
  each_statement(logic, [&](const Statement& statement) {
    // Of `a ? b : c`, only c tells.
    for (auto token = statement.value.rbegin(); token != statement.value.rend() && *token != ":"; ++token) {
      if (kLogical.contains(lower(*token))) seeds.insert(statement.variable);
      if (is_variable(*token)) flows_to.emplace(*token, statement.variable);
    }
  });
  return closure(std::move(seeds), flows_to);
}

/// For each variable, a little more than the constants that it can meet, directly or through other variables.
Values modest_bounds(const Logic& logic, const Names& names) {
  std::vector<Id> leader(names.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto group = [&](Id variable) {
    while (leader[variable] != variable) variable = leader[variable] = leader[leader[variable]];
    return variable;
  };
  Values largest(names.size());
  each_expression(logic, [&](const Tokens& tokens, const Location&) {
    Id first = kNone;
    Value constant = 0;
    for (const std::string& token : tokens) {
      constant = std::max(constant, std::min(parse_integer(token).value_or(0), kMaxValue / 4));
      if (!is_variable(token)) continue;
      const Id other = group(names.find(token));
      if (first == kNone) first = other;
      constant = std::max(constant, largest[other]);
      leader[other] = first;
    }
    if (first != kNone) largest[first] = constant;
  });
  Values bounds(names.size());
  for (Id variable = 0; variable < names.size(); ++variable)
    bounds[variable] = 2 * largest[group(variable)] + 1;
  each_statement(logic, [&](const Statement& statement) { ++bounds[names.find(statement.variable)]; });
  return bounds;
}

/// The variables that are assigned, each number within its modest bound or `least_bound`.
Variables infer(const Logic& logic, Value least_bound) {
  Variables variables;
  each_statement(logic, [&](const Statement& statement) { variables.names.add(statement.variable); });
  each_expression(logic, [&](const Tokens& tokens, const Location& where) {
    for (const std::string& token : tokens) {
      if (!is_variable(token)) continue;
      if (token.find('.') != std::string::npos)
        throw InputError(where, fmt::format("cannot honour {}: a field of an object", excerpt(token)));
      if (variables.names.find(token) == kNone)
        throw InputError(where, fmt::format("no action ever sets the variable {}", excerpt(token)));
    }
  });
  const std::set<std::string> booleans = truth_valued(logic);
  const Values bounds = modest_bounds(logic, variables.names);
  for (Id variable = 0; variable < variables.size(); ++variable) {
    const Value bound = std::max(bounds[variable], least_bound);
    variables.types.push_back(booleans.contains(variables.names[variable]) ? ValueType{}
                                                                           : ValueType{false, -bound, bound});
  }
  variables.initial.resize(variables.size());
  return variables;
}

std::string spell_update(const Statements& update) {
  std::vector<std::string> parts;
  for (const Statement& statement : update)
    parts.push_back(statement.variable + " = " + spell(statement.value));
  return join(parts, "; ");
}

void run_setup(const Statements& setup, Variables& variables) {
  for (const Statement& statement : setup) {
    if (apply(parse_update(spell_update({statement}), variables, statement.where), variables,
              variables.initial))
      continue;
    throw InputError(statement.where,
                     fmt::format("{} starts outside its range", excerpt(statement.variable)));
  }
}

void declare(const Variables& variables, Model& model) {
  std::vector<std::string> parts;
  for (Id variable = 0; variable < variables.size(); ++variable) {
    const ValueType& type = variables.types[variable];
    parts.push_back(fmt::format("{}: {} = {}", variables.names[variable],
                                type.boolean ? "bool" : fmt::format("{}..{}", type.low, type.high),
                                variables.spell(variable, variables.initial[variable])));
  }
  model.variables = join(parts, "; ");
}

void write_edges(const Logic& logic, Model& model) {
  for (std::size_t i = 0; i < logic.edges.size(); ++i) {
    const Logic::OfEdge& edge = logic.edges[i];
    model.edges[i].guard = edge.guard.empty() ? kNone : model.texts.add(spell(edge.guard));
    model.edges[i].update = edge.update.empty() ? kNone : model.texts.add(spell_update(edge.update));
  }
}

struct Reach {
  Variables variables;  ///< with the ranges that were reached, if the search ended
  std::set<Id> cut;     ///< the variables that left their range, or all numbers if the search did not end
};

Reach explore(const Logic& logic, Value least_bound, Model& model) {
  Variables allowed = infer(logic, least_bound);
  run_setup(logic.setup, allowed);
  declare(allowed, model);
  write_edges(logic, model);
  const Stepper stepper(model);
  Reach reach{allowed};
  std::set<Id> numbers;
  for (Id variable = 0; variable < allowed.size(); ++variable) {
    if (allowed.types[variable].boolean) continue;
    numbers.insert(variable);
    reach.variables.types[variable] = {false, allowed.initial[variable], allowed.initial[variable]};
  }
  const auto run = [&](const Update& update, Values& values) {
    for (const Assignment& assignment : update) {
      const Value value = values[assignment.variable] = assignment.value.evaluate(values);
      if (!allowed.types[assignment.variable].contains(value)) {
        if (value != kUndefined) reach.cut.insert(assignment.variable);
        return false;
      }
      ValueType& type = reach.variables.types[assignment.variable];
      type = {type.boolean, std::min(type.low, value), std::max(type.high, value)};
    }
    return true;
  };
  ControlTable seen(allowed);
  seen.add(model.initial, allowed.initial);
  std::size_t steps = 0;
  for (Id control = 0; control < seen.size() && !numbers.empty(); ++control) {
    const Values values = seen.values(control);
    for (const Id edge : stepper.outgoing().of(seen.state(control))) {
      steps += 1 + values.size() / 8;
      if (steps > kSearchSteps) return {allowed, numbers};
      const Expression* const guard = stepper.guard(edge);
      if (guard != nullptr && !guard->holds(values)) continue;
      if (Values after = values; run(stepper.update(edge), after)) seen.add(model.edges[edge].to, after);
    }
  }
  return reach;
}

/// Removes the assignments on which no guard depends, and returns their variables.
std::vector<std::string> slice(Logic& logic) {
  std::set<std::string> tested;
  for (const Logic::OfEdge& edge : logic.edges) tested.insert(edge.guard.begin(), edge.guard.end());
  std::multimap<std::string, std::string> reads;
  each_statement(logic, [&](const Statement& statement) {
    for (const std::string& token : statement.value) reads.emplace(statement.variable, token);
  });
  const std::set<std::string> needed = closure(std::move(tested), reads);
  Names removed;
  const auto is_idle = [&](const Statement& statement) {
    if (!needed.contains(statement.variable)) removed.add(statement.variable);
    return !needed.contains(statement.variable);
  };
  std::erase_if(logic.setup, is_idle);
  for (Logic::OfEdge& edge : logic.edges) std::erase_if(edge.update, is_idle);
  return removed.all();
}

Location first_assignment(const Logic& logic) {
  Location where;
  each_statement(logic,
                 [&](const Statement& statement) { where = where.file.empty() ? statement.where : where; });
  return where;
}

Variables find_ranges(Logic& logic, Model& model) {
  const Location where = first_assignment(logic);
  model.variables_line = static_cast<std::uint32_t>(where.line);
  Reach reach = explore(logic, kWide, model);
  if (reach.cut.empty()) return reach.variables;
  if (const std::vector<std::string> idle = slice(logic); !idle.empty()) {
    add_note(model, where,
             "no guard depends on these variables, so they are not followed: " + list_some(idle));
    return find_ranges(logic, model);
  }
  reach = explore(logic, 0, model);
  std::vector<std::string> ranges;
  for (const Id variable : reach.cut) {
    const ValueType& type = reach.variables.types[variable];
    ranges.push_back(fmt::format("{} within {}..{}", reach.variables.names[variable], type.low, type.high));
  }
  if (ranges.empty()) return reach.variables;
  model.cut_off = list_some(ranges);
  add_note(model, where, "no bound was found, so all results are for runs that keep " + model.cut_off);
  return reach.variables;
}

}  // namespace

void attach(Logic logic, Model& model) {
  if (model.variables.empty()) return declare(find_ranges(logic, model), model);
  Variables variables = parse_variables(model.variables, {model.file, model.variables_line});
  run_setup(logic.setup, variables);
  declare(variables, model);
  write_edges(logic, model);
  const Stepper checks_types(model);
}

void add_note(Model& model, const Location& where, std::string_view text) {
  model.notes.emplace_back(InputError(where, text).what());
}

}  // namespace misstep::import
