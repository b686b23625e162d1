#include "misstep/formats/hierarchy_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/model/unfolding.hpp"
#include "misstep/spec/expression.hpp"

namespace misstep {
namespace {

// The same for every name of one file, and empty if there is no such file.
std::string identity_of(const std::string& path) {
  std::error_code error;
  return std::filesystem::canonical(path, error);
}

std::string_view kind_name(Model::Kind kind) {
  if (kind == Model::Kind::kAcceptor) return "has no outputs";
  return kind == Model::Kind::kMealy ? "has outputs on its edges" : "has outputs on its states";
}

void separate_charts_from_modules(Model& model) {
  std::vector<State> second(model.states.size(), kNone);
  for (State state = 0; state < second.size(); ++state) {
    const Model::Node both = model.nodes[state];
    if (both.chart == kNone || both.module == kNone) continue;
    if (model.has_outputs()) {
      throw InputError(model.where(state),
                       "in a machine with outputs a state holds a chart or a module, not both");
    }
    std::string name = model.states[state] + "'";
    while (model.states.find(name) != kNone) name += '\'';
    second[state] = model.add_state(name);
    model.nodes[state] = {.line = both.line, .chart = both.chart};
    model.nodes.back() = {.line = both.line, .accepting = both.accepting, .module = both.module};
  }
  for (Model::Edge& edge : model.edges) {
    if (second[edge.from] != kNone) edge.from = second[edge.from];
  }
  for (State state = 0; state < second.size(); ++state) {
    if (second[state] == kNone) continue;
    model.edges.push_back({.from = state, .to = second[state], .line = model.nodes[state].line, .cost = 0});
  }
}

std::string declaration_of(const Variables& variables, Id variable) {
  const ValueType& type = variables.types[variable];
  return fmt::format("{}: {} = {}", variables.names[variable],
                     type.boolean ? "bool" : fmt::format("{}..{}", type.low, type.high),
                     variables.spell(variable, variables.initial[variable]));
}

std::string shared_variables(const Hierarchy& hierarchy) {
  Names names;
  std::vector<std::string> declarations;
  for (Id module = hierarchy.size(); module-- > 0;) {
    const Location where{hierarchy[module].file, hierarchy[module].variables_line};
    const Variables own = parse_variables(hierarchy[module].variables, where);
    for (Id variable = 0; variable < own.size(); ++variable) {
      const std::string declaration = declaration_of(own, variable);
      const Id shared = names.add(own.names[variable]);
      if (shared == declarations.size()) declarations.push_back(declaration);
      if (declarations[shared] == declaration) continue;
      throw InputError(where,
                       fmt::format("modules share their variables, but this one declares {} and another {}",
                                   excerpt(declaration), excerpt(declarations[shared])));
    }
  }
  return join(declarations, "; ");
}

class Loader {
 public:
  Hierarchy load(Model top) {
    const std::string identity = identity_of(top.file);
    add(std::move(top), identity, "");
    settle_kind();
    hierarchy_.variables = shared_variables(hierarchy_);
    return std::move(hierarchy_);
  }

 private:
  struct Open {
    std::string identity;
    std::string file;
  };

  Id add(Model model, const std::string& identity, const std::string& path) {
    separate_charts_from_modules(model);
    open_.push_back({identity, model.file});
    std::vector<Id> inner(model.states.size(), kNone);
    std::size_t height = 1;
    for (State state = 0; state < inner.size(); ++state) {
      if (model.nodes[state].module == kNone) continue;
      inner[state] =
          module_named(model.texts[model.nodes[state].module], model.where(state), path, model.constants);
      height = std::max(height, heights_[inner[state]] + 1);
    }
    open_.pop_back();
    heights_.push_back(height);
    hierarchy_.modules.push_back({std::move(model), std::move(inner), path});
    return known_[identity] = hierarchy_.top();
  }

  Id module_named(const std::string& name, const Location& where, const std::string& parent_path,
                  const std::vector<std::string>& constants) {
    const std::string file = path_beside(where.file, name);
    const std::string path = model_path(file);
    if (identity_of(path).empty())
      throw InputError(where, fmt::format("there is no module file {}", printable(path)));
    const std::string identity = identity_of(path) + file.substr(path.size());
    refuse_cycle(identity, file, where);
    const auto known = known_.find(identity);
    if (open_.size() + (known == known_.end() ? 1 : heights_[known->second]) > kMaxModuleDepth) {
      throw InputError(where, fmt::format("modules are nested more than {} deep", grouped(kMaxModuleDepth)));
    }
    if (known != known_.end()) return known->second;
    Model module = read_model(file, constants);
    if (!module.cut_off.empty())
      throw InputError(
          where, fmt::format("the chart {} has too many configurations to be a module", printable(file)));
    return add(std::move(module), identity, path_beside(parent_path, name));
  }

  void refuse_cycle(const std::string& identity, const std::string& file, const Location& where) const {
    std::string cycle;
    for (const Open& module : open_) {
      if (!cycle.empty() || module.identity == identity) cycle += module.file + " -> ";
    }
    if (!cycle.empty()) throw InputError(where, "a module includes itself: " + printable(cycle + file));
  }

  // A module without edges or outputs reads as an acceptor, and fits a Mealy machine as well.
  void settle_kind() {
    const auto shows_kind = [](const Hierarchy::Module& module) {
      return !module.model.edges.empty() || module.model.kind == Model::Kind::kMoore;
    };
    const auto first = std::find_if(hierarchy_.modules.rbegin(), hierarchy_.modules.rend(), shows_kind);
    if (first == hierarchy_.modules.rend()) return;
    hierarchy_.kind = first->model.kind;
    for (const Hierarchy::Module& module : hierarchy_.modules) {
      const Model& model = module.model;
      if (model.kind == hierarchy_.kind || (!shows_kind(module) && hierarchy_.kind != Model::Kind::kMoore)) {
        continue;
      }
      throw InputError({model.file, model.edges.empty() ? 0 : model.edges[0].line},
                       fmt::format("this module {}, but {} {}", kind_name(model.kind),
                                   printable(first->model.file), kind_name(hierarchy_.kind)));
    }
  }

  Hierarchy hierarchy_;
  std::vector<std::size_t> heights_;  // by module
  std::vector<Open> open_;
  std::unordered_map<std::string, Id> known_;
};

}  // namespace

Hierarchy read_hierarchy(Model top) { return Loader().load(std::move(top)); }

Model without_modules(Model model) {
  if (!model.has_modules()) return model;
  return flatten(read_hierarchy(std::move(model))).model;
}

}  // namespace misstep
