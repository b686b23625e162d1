#include "misstep/report/model_report.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/model/unfolding.hpp"
#include "misstep/report/run_text.hpp"
#include "misstep/spec/expand.hpp"

namespace misstep {
namespace {

const char* kind_name(const Model& model) {
  constexpr std::array kNames = {"mealy", "moore", "acceptor"};
  return kNames[static_cast<std::size_t>(model.kind)];
}

std::string property(bool holds, std::string_view name) {
  return fmt::format("{}{}", holds ? "" : "not ", name);
}

// An edge whose guard never holds is not in the expansion, so the survey cannot see it.
void add_dead_edges(const Model& model, const Expansion& expansion, Survey& survey) {
  std::vector<bool> taken(model.edges.size());
  for (const Id edge : expansion.edges) taken[edge] = true;
  std::size_t dead = 0;
  for (Id index = 0; index < model.edges.size(); ++index) {
    if (taken[index]) continue;
    const Model::Edge& edge = model.edges[index];
    if (++dead > Survey::kMostRemarks) {
      ++survey.more_remarks;
    } else {
      survey.remarks.push_back({"dead", model.where(edge),
                                fmt::format("the edge from {} to {} can never be taken",
                                            model.states[edge.from], model.states[edge.to])});
    }
  }
}

}  // namespace

ModelInfo inspect(Model model, const Budget& budget) {
  constexpr Id kMostConfigurations = 200'000;
  ModelInfo info{std::move(model)};
  std::optional<Model> flat;
  if (info.model.has_modules()) {
    const Hierarchy hierarchy = read_hierarchy(info.model);
    try {
      flat = flatten(hierarchy).model;
    } catch (const InputError& too_large) {
      info.not_surveyed = too_large.what();
      return info;
    }
  }
  const Model& whole = flat ? *flat : info.model;
  if (!whole.has_variables() && !whole.has_stack()) {
    info.survey = survey(whole, budget);
    info.plain_states = whole.states.size();
    return info;
  }
  const Stepper types_checked(whole);
  try {
    const Expansion expansion = expand(whole, budget, kMostConfigurations);
    info.survey = survey(expansion.model, budget);
    info.plain_states = expansion.model.states.size();
    add_dead_edges(whole, expansion, *info.survey);
  } catch (const InputError& too_large) {
    info.not_surveyed = too_large.what();
  }
  return info;
}

std::string info_text(const ModelInfo& info) {
  constexpr std::array kKinds = {"a Mealy machine", "a Moore machine", "an acceptor"};
  const Model& model = info.model;
  std::string text =
      fmt::format("{} is {}: {}, {}, {}{}; it starts in {}\n", printable(model.file),
                  kKinds[static_cast<std::size_t>(model.kind)], counted(model.states.size(), "state"),
                  counted(model.inputs.size(), "input"),
                  model.has_outputs() ? counted(model.outputs.size(), "output") + ", " : "",
                  counted(model.edges.size(), "transition"), printable(model.states[model.initial]));
  if (!model.variables.empty()) text += "variables: " + printable(model.variables) + '\n';
  if (model.has_stack()) text += "stack symbols: " + list_some(model.stack_symbols.all()) + '\n';
  if (!info.survey) return text + "not surveyed: " + info.not_surveyed + '\n';
  const Survey& survey = *info.survey;
  if (model.has_variables() || model.has_stack() || model.has_modules())
    text += "laid out as " + counted(info.plain_states, "state") + ", it is ";
  text += fmt::format("{}, {}, {}{}\n", property(survey.deterministic, "deterministic"),
                      property(survey.complete, "complete"),
                      survey.minimal ? property(*survey.minimal, "minimal") + ", " : "",
                      property(survey.strongly_connected, "strongly connected"));
  for (const Remark& remark : survey.remarks)
    text += printable(fmt::format("{}:{}: {}", remark.where.file, remark.where.line, remark.text)) + '\n';
  if (survey.more_remarks > 0) text += fmt::format("and {} more like these\n", grouped(survey.more_remarks));
  return text;
}

std::string info_json(const ModelInfo& info) {
  const Model& model = info.model;
  const std::optional<Survey>& survey = info.survey;
  Json json{{"kind", kind_name(model)},
            {"states", model.states.size()},
            {"inputs", model.inputs.size()},
            {"outputs", model.outputs.size()},
            {"transitions", model.edges.size()},
            {"initial", model.states[model.initial]},
            {"deterministic", survey ? Json(survey->deterministic) : Json()},
            {"complete", survey ? Json(survey->complete) : Json()},
            {"minimal", survey && survey->minimal ? Json(*survey->minimal) : Json()},
            {"strongly_connected", survey ? Json(survey->strongly_connected) : Json()},
            {"variables", model.variables},
            {"stack", model.has_stack()},
            {"remarks", Json::array()}};
  if (!survey) {
    json["not_surveyed"] = info.not_surveyed;
    return json_line(json);
  }
  for (const Remark& remark : survey->remarks) {
    json["remarks"].push_back({{"kind", remark.kind},
                               {"file", remark.where.file},
                               {"line", remark.where.line},
                               {"text", remark.text}});
  }
  json["more_remarks"] = survey->more_remarks;
  json["plain_states"] = info.plain_states;
  return json_line(json);
}

std::string separation_text(const Model& model, State p, State q, const std::optional<Word>& word) {
  const std::string both = printable(model.states[p] + " and " + model.states[q]);
  if (!word) return fmt::format("No input that {} both define tells them apart.\n", both);
  if (word->empty()) return fmt::format("{} differ before any input.\n", both);
  const Mealy machine = to_mealy(model);
  std::string text = fmt::format("A shortest input that tells {} apart:\n", both);
  for (const State state : {p, q}) {
    const Word outputs = machine.run(state, *word);
    std::vector<std::string> answers;
    for (const Output output : outputs)
      answers.push_back(model.has_outputs() ? model.outputs[output] : std::to_string(output));
    text += fmt::format("  from {}:  {}\n", printable(model.states[state]),
                        run_text(model.inputs.spell(*word), answers));
  }
  return text;
}

std::string separation_json(const Model& model, const std::optional<Word>& word) {
  return json_line({{"sequence", word ? Json(model.inputs.spell(*word)) : Json()}});
}

std::string word_set_text(const Model& model, const std::vector<Word>& words) {
  if (words.empty()) return "No input tells any two states apart.\n";
  std::string text;
  for (const Word& word : words)
    text += (word.empty() ? "(no input)" : run_text(model.inputs.spell(word))) + '\n';
  return text;
}

std::string word_set_json(const Model& model, const std::vector<Word>& words) {
  Json json{{"set", Json::array()}};
  for (const Word& word : words) json["set"].push_back(model.inputs.spell(word));
  return json_line(json);
}

}  // namespace misstep
