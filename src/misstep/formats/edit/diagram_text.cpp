#include <re2/re2.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/diagram/page.hpp"
#include "misstep/formats/edit/chart_text.hpp"
#include "misstep/formats/import/label.hpp"

namespace misstep {
namespace {

class DiagramText final : public ChartText {
 public:
  DiagramText(const std::string& text, const Statechart& chart)
      : ChartText(text, chart), source_(pick_diagram(text, chart.file, chart.nodes[1].line)) {}

  [[nodiscard]] Texts with_target(const Arrow& arrow, const std::vector<Id>& to) const override {
    Texts texts;
    const Span whole = line(arrow.line);
    const std::optional<Span> label = label_of(whole);
    if (arrow.to.size() == 1 && to.size() == 1 && !(arrow.unlabelled && !label)) {
      for (const std::string& was : spellings(arrow.to[0])) {
        for (const std::string& now : spellings(to[0]))
          replace_word({whole.begin, label ? label->begin : whole.end}, was, now, texts);
      }
    }
    Arrow changed = arrow;
    changed.to = to;
    return or_declared(or_rewritten(std::move(texts), arrow, changed), arrow);
  }

  [[nodiscard]] Texts with_guard(const Arrow& arrow, const std::string& guard) const override {
    Arrow changed = arrow;
    changed.guard = guard;
    return or_rewritten(ChartText::with_guard(arrow, guard), arrow, changed);
  }

  [[nodiscard]] Texts with_actions(const Arrow& arrow, const Actions& actions) const override {
    Texts texts = ChartText::with_actions(arrow, actions);
    const Span whole = line(arrow.line);
    const std::optional<Span> label = label_of(whole);
    const std::string written = label ? import::split_label(part(*label)).action : "";
    const std::string spelled = actions_text(actions, arrow.actions, written);
    if (label && written.empty()) texts.push_back(replaced({label->end, label->end}, " / " + spelled));
    if (label) replace_after_slashes(*label, spelled, texts);
    Arrow changed = arrow;
    changed.actions = actions;
    return or_rewritten(std::move(texts), arrow, changed);
  }

  [[nodiscard]] Texts without(const Arrow& arrow) const override {
    Texts texts = without_event(arrow);
    texts.push_back(erased(line(arrow.line)));
    return or_declared(std::move(texts), arrow);
  }

  [[nodiscard]] Texts with_new(const Arrow& arrow) const override {
    return with_statement(arrow.from, statements(arrow));
  }

  [[nodiscard]] Texts with_state_actions(Id node, bool on_entry, const Actions& actions) const override {
    Texts texts = ChartText::with_state_actions(node, on_entry, actions);
    const Actions& old = on_entry ? chart().nodes[node].entry : chart().nodes[node].exit;
    for (auto first = old.begin(); first != old.end();) {
      const auto last = std::find_if(
          first, old.end(), [&](const Statechart::Action& each) { return each.line != first->line; });
      const auto before = first - old.begin();
      const auto after = old.end() - last;
      if (before + after <= std::ssize(actions))
        replace_activity(line(first->line), {first, last}, {actions.begin() + before, actions.end() - after},
                         texts);
      first = last;
    }
    if (actions.size() <= old.size()) return texts;
    const Actions more(actions.begin() + std::ssize(old), actions.end());
    std::ranges::move(with_statement(node, {spellings(node)[0] + colon() +
                                            (on_entry ? "entry / " : "exit / ") + actions_text(more)}),
                      std::back_inserter(texts));
    return texts;
  }

  [[nodiscard]] Texts with_other_history(Id node) const override {
    const bool deep = chart().nodes[node].kind == Statechart::Node::Kind::kDeepHistory;
    Texts texts;
    replace_word(line(chart().nodes[node].line), deep ? "history*" : "history", deep ? "history" : "history*",
                 texts);
    std::set<std::size_t, std::greater<>> lines;
    for (const Arrow& arrow : chart().arrows) {
      if (arrow.from == node || std::ranges::count(arrow.to, node) > 0) lines.insert(arrow.line);
    }
    std::string all = text();
    for (const std::size_t number : lines) {
      const Span span = line(number);
      all.replace(span.begin, span.end - span.begin,
                  replace_all(part(span), deep ? "[H*]" : "[H]", deep ? "[H]" : "[H*]"));
    }
    texts.push_back(std::move(all));
    return texts;
  }

 private:
  [[nodiscard]] bool is_mermaid() const { return source_.language == DiagramSource::Language::kMermaid; }

  /// As most lines of the diagram have it.
  [[nodiscard]] std::string colon() const {
    const auto with = [this](const char* mark) {
      return std::ranges::count_if(
          source_.lines, [&](const DiagramLine& each) { return each.text.find(mark) != std::string::npos; });
    };
    return 2 * with(" : ") > with(": ") ? " : " : ": ";
  }

  /// What follows the colon of a statement, up to a comment.
  [[nodiscard]] std::optional<Span> label_of(Span statement) const {
    static const RE2 kLabel(R"(^(?:[^:]|:::)*?:([^:].*?)?(?:\s+%%.*|\s*/'.*'/)?\s*$)");
    re2::StringPiece label;
    if (!RE2::PartialMatch(re2::StringPiece(text()).substr(statement.begin, statement.end - statement.begin),
                           kLabel, &label) ||
        label.empty())
      return std::nullopt;
    const auto begin = static_cast<std::size_t>(label.data() - text().data());
    return Span{begin, begin + label.size()};
  }

  /// The ways in which an arrow may name a node.
  [[nodiscard]] std::vector<std::string> spellings(Id id) const {
    const Statechart::Node& node = chart().nodes[id];
    if (node.kind == Statechart::Node::Kind::kInitial) return {"[*]", node.name};
    std::vector<std::string> all;
    if (node.ends && (node.name == "end" || node.name.ends_with(".end"))) all.emplace_back("[*]");
    const std::string& parent = chart().nodes[node.parent].name;
    if (node.name.starts_with("[H")) all.push_back(parent + node.name);
    all.push_back(node.id.empty() ? node.name : node.id);
    if (!is_mermaid() && !parent.empty() && !node.is_history()) all.push_back(parent + '.' + node.name);
    return all;
  }

  [[nodiscard]] std::string escaped(std::string_view name) const {
    return is_mermaid() ? replace_all(keep_entities(name), ";", "#59;") : std::string(name);
  }

  /// An assignment among `old`, which the label has as `written`, keeps its spelling: `n++`.
  [[nodiscard]] std::string actions_text(const Actions& actions, const Actions& old = {},
                                         std::string_view written = "") const {
    using Kind = Statechart::Action::Kind;
    std::vector<std::string> old_parts = import::split_action(written);
    const bool aligned = old_parts.size() == old.size();
    std::vector<std::string> parts;
    for (const Statechart::Action& action : actions) {
      const auto same = std::ranges::find_if(
          old, [&](const Statechart::Action& each) { return same_action(each, action); });
      if (aligned && same != old.end()) {
        parts.push_back(old_parts[static_cast<std::size_t>(same - old.begin())]);
      } else {
        parts.push_back(action.kind == Kind::kAssign  ? action.name + " = " + action.text
                        : action.kind == Kind::kRaise ? "raise(" + action.text + ")"
                                                      : escaped(action.text));
      }
    }
    // Outputs alone are read as one, with what stands between them.
    const bool only_outputs = std::ranges::all_of(
        actions, [](const Statechart::Action& each) { return each.kind == Kind::kOutput; });
    return join(parts, !is_mermaid() ? "; " : only_outputs ? "#59; " : ", ");
  }

  void replace_after_slashes(Span label, const std::string& actions, Texts& texts) const {
    for (std::size_t slash = text().find('/', label.begin); slash < label.end;
         slash = text().find('/', slash + 1)) {
      const std::size_t begin = actions.empty()
                                    ? text().find_last_not_of(' ', slash - 1) + 1
                                    : std::min(text().find_first_not_of(' ', slash + 1), label.end);
      texts.push_back(replaced(
          {begin == label.begin && actions.empty() ? text().find_last_not_of(": ", begin - 1) + 1 : begin,
           label.end},
          actions));
    }
  }

  void replace_activity(Span statement, const Actions& old, const Actions& actions, Texts& texts) const {
    const std::optional<Span> label = label_of(statement);
    const std::size_t mark = label ? text().find_first_of("/:", label->begin) : std::string::npos;
    if (!label || mark >= label->end) return;
    const Span written{std::min(text().find_first_not_of(' ', mark + 1), label->end), label->end};
    texts.push_back(actions.empty() ? erased(statement)
                                    : replaced(written, actions_text(actions, old, part(written))));
  }

  /// The ways to write an arrow afresh.
  [[nodiscard]] std::vector<std::string> statements(const Arrow& arrow) const {
    std::string label = replace_all(escaped(arrow.event), "/", "#47;");
    const std::string guard = !arrow.condition.empty() ? arrow.condition
                              : !arrow.guard.empty()   ? "[" + arrow.guard + "]"
                              : arrow.otherwise        ? "[else]"
                                                       : "";
    if (!guard.empty()) label += ' ' + guard;
    if (!arrow.actions.empty()) label += " / " + actions_text(arrow.actions);
    label = trim(label);
    std::vector<std::string> all;
    for (const std::string& from : spellings(arrow.from)) {
      if (arrow.to.empty()) all.push_back(from + colon() + "internal: " + label);
      if (arrow.to.size() != 1) continue;
      for (const std::string& to : spellings(arrow.to[0]))
        all.push_back(from + " --> " + to + (label.empty() ? "" : colon() + label));
    }
    return all;
  }

  /// Where a statement stands decides where its states lie, so it is tried beside those on `node` first.
  [[nodiscard]] Texts with_statement(Id node, const std::vector<std::string>& statements) const {
    std::vector<std::size_t> lines{chart().nodes[node].line};
    for (const Arrow& arrow : chart().arrows) {
      if (arrow.from == node) lines[0] = std::max(lines[0], arrow.line);
    }
    lines.push_back(chart().nodes[node].line);
    lines.push_back(source_.lines.back().number);
    Texts texts;
    for (const std::size_t number : lines) {
      const Span span = line(number);
      for (const std::string& statement : statements)
        texts.push_back(replaced({span.end, span.end}, line_break(span.end) + statement));
    }
    return texts;
  }

  /// Of a label with several events.
  [[nodiscard]] Texts without_event(const Arrow& arrow) const {
    Texts texts;
    replace_word(line(arrow.line), arrow.event + " | ", "", texts);
    replace_word(line(arrow.line), " | " + arrow.event, "", texts);
    return texts;
  }

  /// `texts`, and then those in which the whole statement is written afresh, where it stands or at the end.
  [[nodiscard]] Texts or_rewritten(Texts texts, const Arrow& was, const Arrow& now) const {
    const Span whole = line(was.line);
    const std::string start = line_break(whole.end);
    const std::size_t indented = whole.begin + start.size() - (start[0] == '\r' ? 2 : 1);
    const std::size_t last = line(source_.lines.back().number).end;
    for (const std::string& statement : statements(now)) {
      const auto add_after = [&](std::string shorter, std::size_t end, const std::string& gap) {
        texts.push_back(std::move(shorter.insert(end + shorter.size() - text().size(), gap + statement)));
      };
      for (const std::string& shorter : without_event(was)) add_after(shorter, whole.end, start);
      texts.push_back(replaced({indented, whole.end}, statement));
      if (last <= whole.end) continue;
      for (const std::string& shorter : without_event(was)) add_after(shorter, last, line_break(last));
      add_after(erased(whole), last, line_break(last));
    }
    return texts;
  }

  /// A state may lie in its block only because `arrow` names it there. So `texts`, which change nothing above
  /// that arrow, come again with its ends declared.
  [[nodiscard]] Texts or_declared(Texts texts, const Arrow& arrow) const {
    const Span whole = line(arrow.line);
    const std::size_t above = whole.begin == 0 ? 0 : line(arrow.line - 1).end;
    std::vector<Id> ends = arrow.to;
    ends.push_back(arrow.from);
    for (const Id end : ends) {
      const std::string declaration =
          line_break(whole.end) + (is_mermaid() ? "" : "state ") + spellings(end)[0];
      for (std::size_t at = 0, count = texts.size(); at < count && !chart().nodes[end].is_pseudo(); ++at)
        texts.push_back(std::string(texts[at]).insert(above, declaration));
    }
    return texts;
  }

  DiagramSource source_;
};

}  // namespace

std::unique_ptr<ChartText> diagram_text(const std::string& text, const Statechart& chart) {
  return std::make_unique<DiagramText>(text, chart);
}

}  // namespace misstep
