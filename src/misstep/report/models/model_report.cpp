#include "misstep/report/models/model_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/run_text.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {
namespace {

const char* kind_name(const Model& model) {
  constexpr std::array kNames = {"mealy", "moore", "acceptor"};
  return kNames[static_cast<std::size_t>(model.kind)];
}

std::string property(bool holds, std::string_view name) {
  return fmt::format("{}{}", holds ? "" : "not ", name);
}

constexpr std::size_t kMostListed = 30;

/// A chart's states as they nest: "off, on {idle, busy}, both {a, b | c, d}".
class NestingText {
 public:
  explicit NestingText(const Statechart& chart) : chart_(chart), children_(chart.nodes.size()) {
    for (Id id = 1; id < chart.nodes.size(); ++id) {
      if (chart.nodes[id].kind != Kind::kInitial) children_[chart.nodes[id].parent].push_back(id);
    }
  }

  std::string inside(Id parent) {
    std::vector<std::string> parts;
    for (const Id id : children_[parent]) {
      const bool cut = ++shown_ > 2 * kMostListed;
      parts.push_back(cut ? "…" : spelled(id));
      if (cut) break;
    }
    return join(parts, chart_.nodes[parent].kind == Kind::kParallel ? " | " : ", ");
  }

 private:
  using Kind = Statechart::Node::Kind;

  std::string spelled(Id id) {
    static const std::map<Kind, std::string> kMarks{{Kind::kShallowHistory, " (history)"},
                                                    {Kind::kDeepHistory, " (deep history)"},
                                                    {Kind::kChoice, " (choice)"},
                                                    {Kind::kFork, " (fork)"},
                                                    {Kind::kJoin, " (join)"},
                                                    {Kind::kFinal, " (final)"}};
    const Statechart::Node& node = chart_.nodes[id];
    if (node.name.empty()) return inside(id);
    const auto mark = kMarks.find(node.kind);
    return printable(node.name) + (mark == kMarks.end() || node.name.starts_with("[H") ? "" : mark->second) +
           (children_[id].empty() ? "" : " {" + inside(id) + "}");
  }

  const Statechart& chart_;
  std::vector<std::vector<Id>> children_;
  std::size_t shown_ = 0;
};

/// Names may hold commas, and a misread often shows as one name that should be two.
std::string listing(const std::vector<std::string>& names) {
  std::vector<std::string> shown;
  for (std::size_t at = 0; at < std::min(names.size(), kMostListed); ++at)
    shown.push_back(names[at].empty() || names[at].size() > 60 ||
                            names[at].find_first_of(", ") != std::string::npos
                        ? excerpt(names[at])
                        : printable(names[at]));
  return join(shown, ", ") +
         (names.size() > kMostListed ? fmt::format(" and {} more", grouped(names.size() - kMostListed)) : "");
}

/// Of a chart, the innermost ones.
std::size_t drawn_states(const Model& model) {
  if (model.statechart == nullptr) return model.states.size();
  const std::vector<Statechart::Node>& nodes = model.statechart->nodes;
  std::vector<bool> innermost(nodes.size());
  for (Id id = 1; id < nodes.size(); ++id) innermost[id] = !nodes[id].is_pseudo();
  for (Id id = 1; id < nodes.size(); ++id)
    innermost[nodes[id].parent] = innermost[nodes[id].parent] && nodes[id].is_pseudo();
  return static_cast<std::size_t>(std::ranges::count(innermost, true));
}

/// Without those that only mark a start.
std::size_t drawn_arrows(const Model& model) {
  if (model.statechart == nullptr) return model.edges.size();
  return static_cast<std::size_t>(
      std::ranges::count_if(model.statechart->arrows, [&](const Statechart::Arrow& arrow) {
        return model.statechart->nodes[arrow.from].kind != Statechart::Node::Kind::kInitial;
      }));
}

std::string_view undrawn_name(const Model& model) {
  return model.undrawn == Undrawn::kOpen      ? "open"
         : model.undrawn == Undrawn::kIgnored ? "ignored"
                                              : "refused";
}

std::string understood(const ModelInfo& info) {
  const Model& model = info.model;
  std::string text;
  const auto row = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) text += fmt::format("{}: {}\n", name, value);
  };
  row("states", model.statechart ? NestingText(*model.statechart).inside(Statechart::kRoot)
                                 : listing(model.states.all()));
  row("inputs", listing(model.inputs.all()));
  if (model.has_outputs()) row("outputs", listing(model.outputs.all()));
  std::vector<std::string> ends;
  if (model.statechart != nullptr) {
    for (const Statechart::Node& node : model.statechart->nodes) {
      if (node.ends && node.parent == Statechart::kRoot) ends.push_back(node.name);
    }
  }
  for (State state = 0; model.statechart == nullptr && state < model.states.size(); ++state) {
    if (model.nodes[state].accepting) ends.push_back(model.states[state]);
  }
  row("may end in", listing(ends));
  row("variables", printable(model.variables));
  if (model.has_stack()) row("stack symbols", list_some(model.stack_symbols.all()));
  if (!info.survey || !info.survey->complete)
    row("events that a state does not draw", std::string(undrawn_name(model)));
  return text;
}

std::string remark_line(const Remark& remark, std::string_view lead = "") {
  return printable(fmt::format("{}:{}: {}{}", remark.where.file, remark.where.line, lead, remark.text)) +
         '\n';
}

std::string survey_line(const ModelInfo& info) {
  if (!info.survey) return "not surveyed: " + info.not_surveyed + '\n';
  const Survey& survey = *info.survey;
  const Model& model = info.model;
  const bool laid_out = model.has_variables() || model.has_stack() || model.has_modules() ||
                        info.plain_states > drawn_states(model);
  return fmt::format("{}{}, {}, {}{}\n",
                     laid_out ? "laid out as " + counted(info.plain_states, "state") + ", it is " : "",
                     property(survey.deterministic, "deterministic"), property(survey.complete, "complete"),
                     survey.minimal ? property(*survey.minimal, "minimal") + ", " : "",
                     property(survey.strongly_connected, "strongly connected"));
}

}  // namespace

std::string info_text(const ModelInfo& info) {
  constexpr std::array kKinds = {"a Mealy machine", "a Moore machine", "an acceptor"};
  const Model& model = info.model;
  std::string text = fmt::format("{} is {}: {}, {}, {}{}; it starts in {}\n", printable(model.file),
                                 model.statechart == nullptr ? kKinds[static_cast<std::size_t>(model.kind)]
                                 : model.has_outputs()       ? "a chart"
                                                             : "a chart without outputs",
                                 counted(drawn_states(model), "state"), counted(model.inputs.size(), "input"),
                                 model.has_outputs() ? counted(model.outputs.size(), "output") + ", " : "",
                                 counted(drawn_arrows(model), model.statechart ? "arrow" : "transition"),
                                 printable(join(info.active, ",")));
  text += survey_line(info) + understood(info);
  for (const Remark& sign : info.signs) text += remark_line(sign, "warning: ");
  if (info.more_signs > 0)
    text += fmt::format("and {} that can never be taken\n", counted(info.more_signs, "more arrow"));
  if (!info.survey) return text;
  for (const Remark& remark : info.survey->remarks) {
    // Nobody draws every event in a chart, and its states need not differ in what they say.
    if (model.statechart == nullptr || remark.kind == "choice" || remark.kind == "doubled")
      text += remark_line(remark);
  }
  if (model.statechart == nullptr && info.survey->more_remarks > 0)
    text += fmt::format("and {} more like these\n", grouped(info.survey->more_remarks));
  return text;
}

std::string info_json(const ModelInfo& info) {
  const Model& model = info.model;
  const std::optional<Survey>& survey = info.survey;
  Json json{{"kind", kind_name(model)},
            {"states", drawn_states(model)},
            {"inputs", model.inputs.size()},
            {"outputs", model.outputs.size()},
            {"transitions", model.edges.size()},
            {"arrows", drawn_arrows(model)},
            {"initial", model.states[model.initial]},
            {"active", info.active},
            {"undrawn", undrawn_name(model)},
            {"deterministic", survey ? Json(survey->deterministic) : Json()},
            {"complete", survey ? Json(survey->complete) : Json()},
            {"minimal", survey && survey->minimal ? Json(*survey->minimal) : Json()},
            {"strongly_connected", survey ? Json(survey->strongly_connected) : Json()},
            {"variables", model.variables},
            {"stack", model.has_stack()},
            {"remarks", Json::array()}};
  const auto add = [&](const Remark& remark) {
    json["remarks"].push_back({{"kind", remark.kind},
                               {"file", remark.where.file},
                               {"line", remark.where.line},
                               {"text", remark.text}});
  };
  std::ranges::for_each(info.signs, add);
  if (!survey) {
    json["not_surveyed"] = info.not_surveyed;
    return json_line(json);
  }
  std::ranges::for_each(survey->remarks, add);
  json["more_remarks"] = survey->more_remarks + info.more_signs;
  json["plain_states"] = info.plain_states;
  return json_line(json);
}

std::string separation_text(const PlainModel& model, State p, State q, const std::optional<Word>& word) {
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
