#include "misstep/formats/dot/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/label.hpp"

namespace misstep {
namespace {

using Key = DotGraph::Key;

class Reader {
 public:
  Reader(const DotGraph& graph, const std::string& file) : graph_(graph), model_{.file = file} {}

  Model read() {
    read_graph_attributes();
    read_states();
    read_kind();
    read_edges();
    read_initial();
    for (const DotGraph::Slip& slip : graph_.slips) {
      model_.notes.push_back(fmt::format("{}:{}: the attribute {} is ignored; did you mean {}?", model_.file,
                                         slip.line, excerpt(slip.written), slip.meant));
    }
    return std::move(model_);
  }

 private:
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError({model_.file, line}, cause);
  }

  [[nodiscard]] std::string text(Id list, Key key) const {
    return dot_unescape(trim(graph_.value(list, key)));
  }
  [[nodiscard]] std::string word(Id list, Key key) const { return lower(trim(graph_.value(list, key))); }

  Id intern(Names& names, Id list, Key key) const {
    const std::string value = text(list, key);
    return value.empty() ? kNone : names.add(value);
  }

  void read_graph_attributes() {
    if (const auto* const variables = graph_.find(graph_.attributes, Key::kVars)) {
      model_.variables = text(graph_.attributes, Key::kVars);
      model_.variables_line = variables->line;
    }
    const std::string end = word(graph_.attributes, Key::kEnd);
    model_.end_empty = end == "empty";
    if (!end.empty() && !model_.end_empty) {
      fail(graph_.find(graph_.attributes, Key::kEnd)->line,
           fmt::format("end is {}; the only value is \"empty\"", excerpt(end)));
    }
  }

  // A node that only points at the initial state: `__start`, or an unseen node with unlabelled edges out.
  [[nodiscard]] std::vector<bool> find_markers() const {
    std::vector<bool> leaves(graph_.nodes.size());
    std::vector<bool> takes_part(graph_.nodes.size());
    for (const DotGraph::Edge& edge : graph_.edges) {
      leaves[edge.from] = true;
      takes_part[edge.to] = true;
      if (!trim(graph_.value(edge.attributes, Key::kLabel)).empty()) takes_part[edge.from] = true;
    }
    std::vector<bool> markers(graph_.nodes.size());
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      const Id list = graph_.nodes[node].attributes;
      const std::string shape = word(list, Key::kShape);
      const bool unseen = shape == "point" || shape == "none" || shape == "plaintext" || shape == "plain";
      markers[node] =
          word(list, Key::kState) != "true" &&
          (lower(graph_.names[node]).starts_with("__start") || (unseen && leaves[node] && !takes_part[node]));
    }
    return markers;
  }

  void read_states() {
    const std::vector<bool> markers = find_markers();
    state_of_.assign(graph_.nodes.size(), kNone);
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      if (markers[node]) continue;
      const Id list = graph_.nodes[node].attributes;
      state_of_[node] = model_.add_state(graph_.names[node], graph_.nodes[node].line);
      lists_.push_back(list);
      Model::Node& state = model_.nodes.back();
      state.accepting = word(list, Key::kShape) == "doublecircle" || word(list, Key::kPeripheries) == "2";
      state.module = intern(model_.texts, list, Key::kModule);
      state.chart = intern(model_.texts, list, Key::kMsc);
    }
    if (model_.states.empty()) fail(1, "the graph has no states");
  }

  // Most files repeat a few labels, so each is split once.
  const std::vector<LabelPart>& parts_of(const DotGraph::Edge& edge) {
    if (graph_.find(edge.attributes, Key::kInput) != nullptr) {
      spelled_out_ = {{dot_unescape(graph_.value(edge.attributes, Key::kInput))}};
      if (graph_.find(edge.attributes, Key::kOutput) != nullptr) {
        spelled_out_[0].output = dot_unescape(graph_.value(edge.attributes, Key::kOutput));
      }
      return spelled_out_;
    }
    const auto* const label = graph_.find(edge.attributes, Key::kLabel);
    const bool html = label != nullptr && label->html;
    std::vector<LabelPart>& parts = labels_[label == nullptr ? kNone : label->value * 2 + (html ? 1 : 0)];
    if (parts.empty()) parts = split_edge_label(graph_.value(edge.attributes, Key::kLabel), html, slashes_);
    return parts;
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
    const std::string kind = word(graph_.attributes, Key::kKind);
    if (!kind.empty() && kind != "mealy" && kind != "moore" && kind != "acceptor") {
      fail(graph_.find(graph_.attributes, Key::kKind)->line,
           fmt::format("kind is {}; write mealy, moore or acceptor", excerpt(kind)));
    }
    slashes_ = kind.empty() || kind == "mealy";
    const auto gives_output = [this](const DotGraph::Edge& edge) {
      return state_of_[edge.from] != kNone && parts_of(edge)[0].output.has_value();
    };
    if (kind == "mealy" ||
        (kind.empty() && std::any_of(graph_.edges.begin(), graph_.edges.end(), gives_output)))
      return;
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

  void add_transition(Model::Edge edge, const LabelPart& part, bool spelled_out) {
    const bool silent =
        !spelled_out && (model_.has_outputs() ? part.input.empty() : is_silent_label(part.input));
    if (silent && model_.has_outputs())
      fail(edge.line, "this edge has no input; label it \"input / output\"");
    if (model_.kind == Model::Kind::kMealy && !part.output) {
      fail(edge.line,
           fmt::format("the label {} has no output, but other edges have one; write \"input / output\", or "
                       "kind=\"acceptor\" in the graph if slashes are part of names",
                       excerpt(part.input)));
    }
    edge.input = silent ? kNone : model_.inputs.add(part.input);
    edge.output =
        model_.kind == Model::Kind::kMealy ? model_.outputs.add(*part.output) : model_.nodes[edge.to].output;
    model_.edges.push_back(edge);
  }

  void read_edges() {
    model_.edges.reserve(graph_.edges.size());
    for (Id origin = 0; origin < graph_.edges.size(); ++origin) {
      const DotGraph::Edge& drawn = graph_.edges[origin];
      const Id list = drawn.attributes;
      if (state_of_[drawn.to] == kNone) {
        fail(drawn.line, fmt::format("this edge leads to {}, which marks the initial state",
                                     excerpt(graph_.names[drawn.to])));
      }
      const Model::Edge edge{.from = state_of_[drawn.from],
                             .to = state_of_[drawn.to],
                             .line = drawn.line,
                             .cost = cost_of(drawn),
                             .guard = intern(model_.texts, list, Key::kGuard),
                             .update = intern(model_.texts, list, Key::kDo),
                             .push = intern(model_.stack_symbols, list, Key::kPush),
                             .pop = intern(model_.stack_symbols, list, Key::kPop),
                             .origin = origin};
      if (edge.from == kNone) {
        starts_.push_back(edge);
        continue;
      }
      for (const LabelPart& part : parts_of(drawn))
        add_transition(edge, part, graph_.find(list, Key::kInput) != nullptr);
    }
  }

  void guess_initial() {
    std::vector<State> red;
    for (State state = 0; state < model_.states.size(); ++state) {
      if (word(lists_[state], Key::kColor) == "red") red.push_back(state);
    }
    model_.initial = red.size() == 1 ? red[0] : 0;
    model_.notes.push_back(fmt::format("{}:{}: no edge comes from __start, so the initial state is {}, {}",
                                       model_.file, model_.nodes[model_.initial].line,
                                       printable(model_.states[model_.initial]),
                                       red.size() == 1 ? "the red one" : "the first in the file"));
  }

  void read_initial() {
    if (starts_.empty()) return guess_initial();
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
  Model model_;
  bool slashes_ = true;
  std::vector<State> state_of_;  // by node
  std::vector<Id> lists_;        // of attributes, by state
  std::vector<Model::Edge> starts_;
  std::unordered_map<Id, std::vector<LabelPart>> labels_;
  std::vector<LabelPart> spelled_out_;
};

}  // namespace

Model model_of_dot(const DotGraph& graph, const std::string& file) { return Reader(graph, file).read(); }

Model read_dot(std::string_view text, const std::string& file) {
  return model_of_dot(parse_dot(text, file), file);
}

}  // namespace misstep
