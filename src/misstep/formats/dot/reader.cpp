#include "misstep/formats/dot/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/attributes.hpp"
#include "misstep/formats/dot/chart.hpp"
#include "misstep/formats/dot/drawing.hpp"
#include "misstep/formats/import/diagram.hpp"

namespace misstep {
namespace {

using Key = DotGraph::Key;
using Role = DotDrawing::Role;

DiagramLine setting(const DotGraph& graph, Key key) {
  const DotGraph::Attribute* const attribute = graph.find(graph.attributes, key);
  if (attribute == nullptr) return {};
  return {dot_unescape(graph.values[attribute->value]), attribute->line};
}

class FlatReader {
 public:
  FlatReader(const DotGraph& graph, const DotDrawing& drawing, Model model)
      : graph_(graph), drawing_(drawing), model_(std::move(model)) {}

  Model read() {
    read_graph_attributes();
    read_states();
    read_kind();
    read_edges();
    read_initial();
    return std::move(model_);
  }

 private:
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError({model_.file, line}, cause);
  }

  [[nodiscard]] std::string text(Id list, Key key) const {
    return dot_unescape(trim(graph_.value(list, key)));
  }

  Id intern(Names& names, Id list, Key key) const {
    const std::string value = text(list, key);
    return value.empty() ? kNone : names.add(value);
  }

  void read_graph_attributes() {
    if (const auto* const variables = graph_.find(graph_.attributes, Key::kVars)) {
      model_.variables = text(graph_.attributes, Key::kVars);
      model_.variables_line = variables->line;
    }
    model_.undrawn = read_undrawn(setting(graph_, Key::kUndrawn), model_.file);
    const std::string end = graph_.word(graph_.attributes, Key::kEnd);
    model_.end_empty = end == "empty";
    if (!end.empty() && !model_.end_empty) {
      fail(graph_.find(graph_.attributes, Key::kEnd)->line,
           fmt::format("end is {}; the only value is \"empty\"", excerpt(end)));
    }
  }

  [[nodiscard]] bool is_unlabelled(const DotDrawing::Arrow& arrow) const {
    return !arrow.spelled_out && drawing_.labels[arrow.label] == LabelParts(1);
  }

  // A dot is a state only if an input leads to it.
  void read_states() {
    std::vector<bool> is_state(graph_.nodes.size());
    for (const DotDrawing::Arrow& arrow : drawing_.arrows) {
      if (drawing_.roles[arrow.to] == Role::kEnd && (arrow.starts || !is_unlabelled(arrow)))
        is_state[arrow.to] = true;
    }
    state_of_.assign(graph_.nodes.size(), kNone);
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      if (drawing_.roles[node] != Role::kState && !is_state[node]) continue;
      const Id list = graph_.nodes[node].attributes;
      state_of_[node] = model_.add_state(graph_.names[node], graph_.nodes[node].line);
      lists_.push_back(list);
      Model::Node& state = model_.nodes.back();
      state.accepting = is_accepting(graph_, drawing_, node);
      state.module = intern(model_.texts, list, Key::kModule);
      state.chart = intern(model_.texts, list, Key::kMsc);
    }
  }

  [[nodiscard]] std::optional<std::string> output_of(State state) const {
    if (graph_.find(lists_[state], Key::kOutput) != nullptr)
      return dot_unescape(graph_.value(lists_[state], Key::kOutput));
    const auto* const label = graph_.find(lists_[state], Key::kLabel);
    return label == nullptr || label->html ? std::nullopt
                                           : output_in_state_label(graph_.values[label->value]);
  }

  [[nodiscard]] State state_without_output() const {
    for (State state = 0; state < model_.states.size(); ++state) {
      if (!output_of(state)) return state;
    }
    return kNone;
  }

  void read_kind() {
    const std::string& kind = drawing_.kind;
    if (kind == "mealy" || (kind.empty() && drawing_.has_outputs())) return;
    const State bare = state_without_output();
    if (kind == "moore" && bare != kNone) {
      fail(model_.nodes[bare].line,
           fmt::format("state {} has no output; label it \"name / output\"", excerpt(model_.states[bare])));
    }
    model_.kind = kind != "acceptor" && bare == kNone ? Model::Kind::kMoore : Model::Kind::kAcceptor;
    for (State state = 0; model_.kind == Model::Kind::kMoore && state < model_.states.size(); ++state) {
      model_.nodes[state].output = model_.outputs.add(*output_of(state));
    }
  }

  [[nodiscard]] Cost cost_of(const DotGraph::Edge& edge) const {
    const std::string_view written = trim(graph_.value(edge.attributes, Key::kCost));
    if (written.empty()) return 1;
    constexpr std::int64_t kMost = 1'000'000'000;
    const std::int64_t cost = parse_integer(written).value_or(-1);
    if (cost < 0 || cost > kMost) {
      fail(edge.line, fmt::format("cost is {}; write a whole number from 0 to {}", excerpt(written), kMost));
    }
    return static_cast<Cost>(cost);
  }

  void add_transition(Model::Edge edge, LabelPart part, bool spelled_out) {
    if (edge.from == edge.to) take_internal_mark(part.input, drawing_.writer);
    const bool silent =
        !spelled_out && (model_.has_outputs() ? part.input.empty() : is_silent_label(part.input));
    if (silent && model_.has_outputs()) {
      fail(edge.line,
           "this edge has no input; label it \"input / output\", or write kind=chart in the graph to name "
           "such an edge after its target");
    }
    edge.input = silent ? kNone : model_.inputs.add(part.input);
    edge.output = model_.kind == Model::Kind::kMealy
                      ? model_.outputs.add(part.output ? *part.output : kNoOutput)
                      : model_.nodes[edge.to].output;
    model_.edges.push_back(edge);
  }

  void read_edges() {
    model_.edges.reserve(drawing_.arrows.size());
    for (const DotDrawing::Arrow& arrow : drawing_.arrows) {
      const DotGraph::Edge& drawn = graph_.edges[arrow.edge];
      const Id list = drawn.attributes;
      const Model::Edge edge{.from = state_of_[arrow.from],
                             .to = state_of_[arrow.to],
                             .line = drawn.line,
                             .cost = cost_of(drawn),
                             .guard = intern(model_.texts, list, Key::kGuard),
                             .update = intern(model_.texts, list, Key::kDo),
                             .push = intern(model_.stack_symbols, list, Key::kPush),
                             .pop = intern(model_.stack_symbols, list, Key::kPop),
                             .origin = arrow.edge};
      const bool acts =
          edge.guard != kNone || edge.update != kNone || edge.push != kNone || edge.pop != kNone;
      const bool ends = drawing_.roles[arrow.to] == Role::kEnd && is_unlabelled(arrow);
      if (acts && (arrow.starts || ends))
        fail(edge.line,
             "this edge only marks a start or an end, so it can have no guard, update or stack action");
      if (arrow.starts) {
        starts_.push_back(edge);
      } else if (ends) {
        model_.nodes[edge.from].accepting = true;
      } else {
        for (const LabelPart& part : drawing_.labels[arrow.label])
          add_transition(edge, part, arrow.spelled_out);
      }
    }
  }

  void read_initial() {
    if (starts_.empty()) {
      model_.initial = state_of_[guess_initial(graph_, drawing_, false, model_)];
      return;
    }
    model_.initial = starts_[0].to;
    const auto other = std::find_if(starts_.begin(), starts_.end(),
                                    [this](const Model::Edge& edge) { return edge.to != model_.initial; });
    if (other == starts_.end()) return;
    if (model_.has_outputs()) {
      fail(other->line, fmt::format("a second initial state; line {} gave {}", starts_[0].line,
                                    excerpt(model_.states[model_.initial])));
    }
    // An acceptor may start in any of several states: its marker becomes a state with silent edges.
    model_.initial = model_.add_state(graph_.names[graph_.edges[other->origin].from], other->line);
    for (Model::Edge edge : starts_) {
      edge.from = model_.initial;
      model_.edges.push_back(edge);
    }
  }

  const DotGraph& graph_;
  const DotDrawing& drawing_;
  Model model_;
  std::vector<State> state_of_;  // by node
  std::vector<Id> lists_;        // of attributes, by state
  std::vector<Model::Edge> starts_;
};

}  // namespace

Model model_of_dot(const DotGraph& graph, const std::string& file,
                   const std::vector<std::string>& constants) {
  check_attributes(graph, file);
  Model model{.file = file};
  const DotDrawing drawing = dot_drawing(graph, model);
  if (std::ranges::count(drawing.roles, Role::kState) == 0)
    throw InputError({file, 1}, "the graph has no states");
  std::optional<Diagram> diagram = dot_chart(graph, drawing, model);
  if (!diagram) return FlatReader(graph, drawing, std::move(model)).read();
  diagram->variables = setting(graph, Key::kVars);
  diagram->undrawn = setting(graph, Key::kUndrawn);
  return import::model_of_diagram(std::move(*diagram), std::move(model), constants);
}

Model read_dot(std::string_view text, const std::string& file, const std::vector<std::string>& constants) {
  return model_of_dot(parse_dot(text, file), file, constants);
}

}  // namespace misstep
