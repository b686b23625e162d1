#include <utility>

#include "misstep/formats/json.hpp"
#include "misstep/report/models/identification.hpp"

namespace misstep {
namespace {

/// Written by hand, because a tree can be as deep as the machine is large, and `Json` recurses.
std::string tree_json(const Model& model, const AdaptiveSequence& tree) {
  std::vector<State> state_at(tree.nodes.size());
  for (State state = 0; state < tree.leaf.size(); ++state) state_at[tree.leaf[state]] = state;
  std::string text;
  for (std::vector<Id> open{0}; !open.empty();) {
    const Id at = open.back();
    open.pop_back();
    if (at == kNone) {
      text += "}}";
      continue;
    }
    const AdaptiveSequence::Node& node = tree.nodes[at];
    if (at > 0)
      text += (at == tree.nodes[node.parent].first_child ? "" : ",") + json_text(model.outputs[node.output]) +
              ':';
    if (node.input == kNone) {
      text += json_text({{"state", model.states[state_at[at]]}});
      continue;
    }
    text += R"({"input":)" + json_text(model.inputs[node.input]) + R"(,"then":{)";
    open.push_back(kNone);
    for (Id child = node.child_count; child-- > 0;) open.push_back(node.first_child + child);
  }
  return text;
}

Json answer_json(const std::optional<bool>& exists) { return exists ? Json(*exists) : Json(); }

Json experiment_json(const Model& model, const Experiment& experiment) {
  Json result{{"exists", answer_json(experiment.exists)}, {"sequence", nullptr}};
  if (experiment.exists == false) {
    result["confused"] = model.states.spell(experiment.confused);
    return result;
  }
  if (experiment.exists) result["sequence"] = model.inputs.spell(experiment.sequence);
  result["optimal"] = experiment.optimal();
  if (!experiment.optimal()) result["lower_bound"] = experiment.lower_bound;
  return result;
}

Json unique_json(const Model& model, const Identification& result) {
  if (result.options.state) return experiment_json(model, result.by_state.front());
  // An ordered object is a list of pairs: appending to that spares a search for each key.
  Json::object_t sequences;
  Json states = Json::array();
  for (std::size_t at = 0; at < result.states.size(); ++at) {
    const std::string& name = model.states[result.states[at]];
    states.push_back({{"state", name}});
    states.back().update(experiment_json(model, result.by_state[at]));
    sequences.emplace_back(name, states.back()["sequence"]);
  }
  return {{"exists", answer_json(result.exists)},
          {"sequence", std::move(sequences)},
          {"states", std::move(states)}};
}

}  // namespace

std::string identification_json(const PlainModel& model, const Identification& result) {
  if (result.options.by == IdentifyBy::kUio) return json_line(unique_json(model, result));
  if (result.options.by != IdentifyBy::kAdaptive) return json_line(experiment_json(model, result.experiment));
  if (result.tree.distinguishes()) return R"({"exists":true,"tree":)" + tree_json(model, result.tree) + "}\n";
  return json_line(
      {{"exists", false}, {"tree", nullptr}, {"confused", model.states.spell(result.experiment.confused)}});
}

}  // namespace misstep
