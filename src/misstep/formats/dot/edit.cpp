#include "misstep/formats/dot/edit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/label.hpp"
#include "misstep/formats/dot/reader.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/model/edge_change.hpp"

namespace misstep {
namespace {

// A label as it stands in the file, with its quotes or angle brackets.
class WrittenLabel {
 public:
  explicit WrittenLabel(std::string text) : text_(std::move(text)) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Makes it read as `wanted`, which are some of its parts, perhaps with another output.
  /// Returns false if no label can spell them.
  bool rewrite(const LabelParts& wanted) {
    const LabelParts parts = parts_of(text_);
    LabelParts rest = parts;
    for (const LabelPart& part : parts) {
      if (std::ranges::any_of(wanted, [&](const LabelPart& each) { return each.input == part.input; }))
        continue;
      std::erase(rest, part);
      if (!replace(escaped(part.input) + " | ", "", rest)) replace(" | " + escaped(part.input), "", rest);
    }
    if (rest.size() == 1 && rest[0].output && rest != wanted) {
      replace(escaped(*rest[0].output), escaped(*wanted[0].output), wanted);
    }
    if (parts_of(text_) != wanted) text_ = spelled(wanted);
    return parts_of(text_) == wanted;
  }

 private:
  static LabelParts parts_of(std::string_view text) {
    if (text.size() < 2) return {};
    return split_edge_label(text.substr(1, text.size() - 2), text[0] == '<', true);
  }

  [[nodiscard]] std::string escaped(const std::string& name) const {
    if (text_.starts_with('<')) return escape_markup(name);
    return replace_all(replace_all(name, "\\", "\\\\"), "\"", "\\\"");
  }

  // Replaces the last `from` whose replacement makes the label read as `wanted`.
  bool replace(const std::string& from, const std::string& to, const LabelParts& wanted) {
    for (std::size_t at = text_.rfind(from); at != std::string::npos && at > 0;
         at = text_.rfind(from, at - 1)) {
      std::string tried = text_;
      if (at + from.size() == text_.size() || parts_of(tried.replace(at, from.size(), to)) != wanted)
        continue;
      text_ = tried;
      return true;
    }
    return false;
  }

  static std::string spelled(const LabelParts& parts) {
    std::vector<std::string> lines;
    for (const LabelPart& part : parts) {
      const std::string line = dot_string(part.output ? part.input + " / " + *part.output : part.input);
      lines.push_back(line.substr(1, line.size() - 2));
    }
    return '"' + join(lines, "\\n") + '"';
  }

  std::string text_;
};

// Collects replacements in a DOT file, and makes them all at once.
class DotEditor {
 public:
  using Key = DotGraph::Key;

  DotEditor(const std::string& text, const std::string& file)
      : text_(text), graph_(parse_dot(text, file)), model_(model_of_dot(graph_, file)) {}

  [[nodiscard]] const Model& model() const { return model_; }

  /// Gives each edge its own statement, in the statements that hold one of `edges`.
  std::string unchained(const std::vector<Id>& edges) {
    std::set<std::uint32_t> touched;
    for (const Id edge : edges) touched.insert(graph_.edges[model_.edges[edge].origin].statement.begin);
    std::map<std::uint32_t, std::vector<DotGraph::Edge>> statements;
    for (const DotGraph::Edge& drawn : graph_.edges) {
      if (!drawn.alone && touched.contains(drawn.statement.begin))
        statements[drawn.statement.begin].push_back(drawn);
    }
    for (const auto& [begin, members] : statements) {
      const DotGraph::Edge& last = members.back();
      std::vector<std::string> lines;
      for (const DotGraph::Edge& drawn : members) {
        lines.push_back(dot_name(graph_.names[drawn.from]) + " -> " + dot_name(graph_.names[drawn.to]) +
                        part({last.target.end, last.statement.end}));
      }
      replace(last.statement, join(lines, std::string(ending(last)) + line_break(begin)));
    }
    return result();
  }

  /// `changed` lists edges of `after` that differ or are new. Each must be alone in its statement.
  /// Those of them that are `removed` are taken out.
  std::string edited(const Model& after, const std::vector<Id>& changed, const std::set<Id>& removed) {
    std::map<Id, std::vector<Id>> moved;  // by origin
    for (const Id edge : changed) {
      if (edge < model_.edges.size()) moved[model_.edges[edge].origin].push_back(edge);
    }
    std::map<Id, std::vector<Id>> kept;
    for (Id edge = 0; edge < model_.edges.size(); ++edge) {
      const Id origin = model_.edges[edge].origin;
      if (moved.contains(origin) && !std::ranges::binary_search(changed, edge)) kept[origin].push_back(edge);
    }
    for (auto& [origin, edges] : moved) {
      std::erase_if(edges, [&](Id edge) { return removed.contains(edge); });
      if (kept[origin].empty() && edges.empty()) {
        remove_statement(graph_.edges[origin]);
        continue;
      }
      if (kept[origin].empty()) {
        kept[origin] = {edges.front()};
        edges.erase(edges.begin());
      }
      edit_statement(graph_.edges[origin], after, kept[origin]);
      for (const Id edge : edges) add_statement(graph_.edges[origin], after, edge);
    }
    for (const Id edge : changed) {
      if (edge >= model_.edges.size())
        add_statement(neighbour(after.states[after.edges[edge].from]), after, edge);
    }
    if (const auto* const variables = graph_.find(graph_.attributes, Key::kVars);
        variables != nullptr && after.variables != model_.variables)
      replace(variables->span, dot_string(after.variables));
    return result();
  }

 private:
  [[nodiscard]] std::string part(DotGraph::Span span) const {
    return text_.substr(span.begin, span.end - span.begin);
  }
  void replace(DotGraph::Span span, std::string text) { replacements_.emplace_back(span, std::move(text)); }
  void insert(std::size_t at, std::string text) {
    replace({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at)}, std::move(text));
  }

  std::string result() {
    std::ranges::stable_sort(replacements_, {}, [](const auto& each) { return each.first.begin; });
    std::string text;
    std::uint32_t copied = 0;
    for (const auto& [span, replacement] : replacements_) {
      text += part({copied, std::max(copied, span.begin)}) + replacement;
      copied = std::max(copied, span.end);
    }
    return text + text_.substr(copied);
  }

  // The file's line end, and the indentation of the line that holds `at`.
  [[nodiscard]] std::string line_break(std::size_t at) const {
    const std::size_t start = text_.rfind('\n', at) + 1;
    const bool crlf = start >= 2 && text_[start - 2] == '\r';
    return (crlf ? "\r\n" : "\n") + text_.substr(start, text_.find_first_not_of(" \t", start) - start);
  }

  [[nodiscard]] std::string_view ending(const DotGraph::Edge& drawn) const {
    return text_[text_.find_first_not_of(" \t", drawn.statement.end)] == ';' ? ";" : "";
  }

  // Spaces that line up what follows take up the difference in length.
  void set_target(const DotGraph::Edge& drawn, const std::string& name) {
    std::string target = text_[drawn.target.begin] == '"' ? dot_string(name) : dot_name(name);
    DotGraph::Span span = graph_.word(drawn.attributes, Key::kDir) == "back" ? drawn.source : drawn.target;

    const auto next = static_cast<std::uint32_t>(text_.find_first_not_of(' ', span.end));
    if (text_[next] == '[' && next > span.end && lined_up(next)) {
      span.end = next;
      target.resize(std::max<std::size_t>(target.size() + 1, next - span.begin), ' ');
    }
    replace(span, target);
  }

  // Whether some other edge is padded so that its attributes start in the same column as those at `bracket`.
  [[nodiscard]] bool lined_up(std::size_t bracket) const {
    const auto column = [this](std::size_t at) { return at - text_.rfind('\n', at); };
    std::set<std::size_t> paddings;
    for (const DotGraph::Edge& drawn : graph_.edges) {
      const std::size_t next = text_.find_first_not_of(' ', drawn.target.end);
      if (text_[next] != '[') continue;
      if (column(next) == column(bracket)) paddings.insert(next - drawn.target.end);
      if (paddings.size() > 1) return true;
    }
    return false;
  }

  // `value` is as DOT spells it. An empty one removes the attribute.
  void set_attribute(const DotGraph::Edge& drawn, Key key, const std::string& name,
                     const std::string& value) {
    const DotGraph::Attribute* const old = graph_.find(drawn.attributes, key);
    const std::string written = value.empty() ? "\"\"" : value;
    if (old == nullptr || old->span.begin < drawn.statement.begin) {
      const std::size_t close = drawn.statement.end - 1;
      if (text_[close] != ']') return insert(close + 1, " [" + name + "=" + written + "]");
      const std::size_t last = text_.find_last_not_of(" \t\r\n", close - 1);
      const bool apart = text_[last] == ',' || text_[last] == ';' || text_[last] == '[';
      return insert(last + 1, (apart ? " " : ", ") + name + "=" + written);
    }
    const std::size_t named = text_.rfind(name, old->span.begin - 1);
    const std::size_t before = text_.find_last_not_of(" \t\r\n,;", named - 1);
    if (!value.empty() || before < drawn.target.end || text_[before] == '[')
      return replace(old->span, written);
    replace({static_cast<std::uint32_t>(before + 1), old->span.end}, "");
  }

  void set_label(const DotGraph::Edge& drawn, const Model& after, const std::vector<Id>& edges) {
    LabelParts parts;
    for (const Id edge : edges) {
      parts.push_back({after.inputs[after.edges[edge].input]});
      if (after.kind == Model::Kind::kMealy) parts.back().output = after.outputs[after.edges[edge].output];
    }
    Key key = Key::kLabel;
    for (const Key other : {Key::kXLabel, Key::kTailLabel, Key::kHeadLabel}) {
      if (graph_.value(drawn.attributes, key).empty() && !graph_.value(drawn.attributes, other).empty())
        key = other;
    }
    const DotGraph::Attribute* const old = graph_.find(drawn.attributes, key);
    WrittenLabel label(old == nullptr ? "" : part(old->span));
    const std::string written = label.text();
    const bool spelled_out = graph_.find(drawn.attributes, Key::kInput) != nullptr;
    const bool fits = label.rewrite(parts);
    if (old != nullptr && label.text() != written) set_attribute(drawn, key, "label", label.text());
    if (!fits && !spelled_out) set_attribute(drawn, Key::kInput, "input", dot_string(parts[0].input));
    if ((!fits || spelled_out) && parts[0].output)
      set_attribute(drawn, Key::kOutput, "output", dot_string(*parts[0].output));
  }

  // Makes a statement draw `edges` of `after`, which differ in their labels only.
  void edit_statement(const DotGraph::Edge& drawn, const Model& after, const std::vector<Id>& edges) {
    const EdgeChange was = as_written(model_, edges[0]);
    const EdgeChange now = as_written(after, edges[0]);
    if (now.to != was.to) set_target(drawn, now.to);
    if (now.output != was.output || shares_label(edges[0])) set_label(drawn, after, edges);
    const auto set = [&](Key key, const std::string& name, std::string EdgeChange::* field) {
      if (now.*field != was.*field)
        set_attribute(drawn, key, name, (now.*field).empty() ? "" : dot_string(now.*field));
    };
    set(Key::kGuard, "guard", &EdgeChange::guard);
    set(Key::kDo, "do", &EdgeChange::update);
    set(Key::kPop, "pop", &EdgeChange::pop);
    set(Key::kPush, "push", &EdgeChange::push);
  }

  [[nodiscard]] bool shares_label(Id edge) const {
    const auto shares = [&](Id other) {
      return other < model_.edges.size() && model_.edges[other].origin == model_.edges[edge].origin;
    };
    return shares(edge - 1) || shares(edge + 1);
  }

  // With its line, if nothing else stands there.
  void remove_statement(const DotGraph::Edge& drawn) {
    DotGraph::Span span = drawn.statement;
    span.end = static_cast<std::uint32_t>(text_.find_first_not_of(" \t;", span.end));
    const std::size_t before = text_.find_last_not_of(" \t", span.begin - 1);
    if (text_[before] == '\n' && (text_[span.end] == '\r' || text_[span.end] == '\n'))
      span = {static_cast<std::uint32_t>(before + 1),
              static_cast<std::uint32_t>(text_.find('\n', span.end) + 1)};
    replace(span, "");
  }

  // The last edge that leaves `state`, or else the last of all.
  [[nodiscard]] const DotGraph::Edge& neighbour(const std::string& state) const {
    const auto found =
        std::find_if(graph_.edges.rbegin(), graph_.edges.rend(),
                     [&](const DotGraph::Edge& drawn) { return graph_.names[drawn.from] == state; });
    return found != graph_.edges.rend() ? *found : graph_.edges[model_.edges.back().origin];
  }

  // On a line of its own below `drawn`, unless more than a comment follows that on its line.
  void add_statement(const DotGraph::Edge& drawn, const Model& after, Id edge) {
    const Model::Edge& added = after.edges[edge];
    const std::string statement = dot_name(after.states[added.from]) + " -> " +
                                  dot_name(after.states[added.to]) + " [" +
                                  dot_edge_attributes(after, added) + "]";
    const std::size_t end = std::min(text_.find_first_of("\r\n", drawn.statement.end), text_.size());
    const std::size_t next = text_.find_first_not_of(" \t;", drawn.statement.end);
    if (next == end || text_.compare(next, 2, "//") == 0) {
      insert(end, line_break(drawn.statement.begin) + statement + std::string(ending(drawn)));
    } else {
      insert(drawn.statement.end, "; " + statement);
    }
  }

  const std::string& text_;
  DotGraph graph_;
  Model model_;
  std::vector<std::pair<DotGraph::Span, std::string>> replacements_;
};

/// `after` with the edges of `before` that it lacks put back, so that both number their edges alike.
Model with_removed_edges(const Model& before, Model after, std::set<Id>& removed) {
  std::vector<Model::Edge> edges;
  auto next = after.edges.begin();
  for (Id edge = 0; edge < before.edges.size(); ++edge) {
    const Model::Edge& was = before.edges[edge];
    const bool stays = next != after.edges.end() && next->origin == was.origin && next->input == was.input;
    if (!stays) removed.insert(edge);
    edges.push_back(stays ? *next++ : was);
  }
  edges.insert(edges.end(), next, after.edges.end());
  after.edges = std::move(edges);
  return after;
}

}  // namespace

std::optional<std::string> edit_dot(const std::string& text, const Model& before, const Model& after) try {
  DotEditor first(text, before.file);
  const EdgeChanges was = transitions_of(before);
  if (was.empty() || before.statechart != nullptr || first.model().kind != after.kind ||
      transitions_of(first.model()) != was)
    return std::nullopt;
  std::set<Id> removed;
  const Model aligned = with_removed_edges(before, after, removed);
  const EdgeChanges now = transitions_of(aligned);
  std::vector<Id> changed;
  for (Id edge = 0; edge < was.size(); ++edge) {
    if (now[edge] != was[edge] || removed.contains(edge)) changed.push_back(edge);
  }
  const std::string unchained = first.unchained(changed);
  for (auto edge = static_cast<Id>(was.size()); edge < now.size(); ++edge) changed.push_back(edge);
  DotEditor second(unchained, before.file);
  if (transitions_of(second.model()) != was) return std::nullopt;
  std::string edited = second.edited(aligned, changed, removed);
  if (!same_machine(read_dot(edited, before.file), after)) return std::nullopt;
  return edited;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace misstep
