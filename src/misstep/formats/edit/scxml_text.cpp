#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/edit/chart_text.hpp"

namespace misstep {
namespace {

class ScxmlText final : public ChartText {
 public:
  /// libxml2 has read the text, but tells no offsets.
  ScxmlText(const std::string& text, const Statechart& chart) : ChartText(text, chart) {
    static const RE2 kMarkup(
        R"re((?s)(<!--.*?-->|<!\[CDATA\[.*?\]\]>|<[?!][^>]*>|<(/?)([^\s/>]+)(?:[^>"']|"[^"]*"|'[^']*')*>))re",
        RE2::Latin1);
    std::vector<std::size_t> open;
    re2::StringPiece rest(text);
    re2::StringPiece whole;
    for (std::string slash, name; RE2::FindAndConsume(&rest, kMarkup, &whole, &slash, &name);) {
      const auto begin = static_cast<std::size_t>(whole.data() - text.data());
      const Span tag{begin, begin + whole.size()};
      if (!slash.empty() && !open.empty()) {
        elements_[open.back()].end_tag = tag;
        open.pop_back();
      } else if (!name.empty()) {
        if (!whole.ends_with("/>")) open.push_back(elements_.size());
        elements_.push_back({name, tag, {tag.end, tag.end}});
      }
    }
  }

  [[nodiscard]] Texts with_target(const Arrow& arrow, const std::vector<Id>& to) const override {
    Texts texts;
    for (const Element& element : at_line(arrow.line))
      texts.push_back(with_attribute(element, element.is("transition") ? "target" : "initial", names(to)));
    return texts;
  }

  [[nodiscard]] Texts with_guard(const Arrow& arrow, const std::string& guard) const override {
    Texts texts;
    for (const Element& element : at_line(arrow.line)) {
      replace_number(element.tag, arrow.guard, guard, texts);
      texts.push_back(with_attribute(element, "cond", guard));
    }
    return texts;
  }

  [[nodiscard]] Texts with_actions(const Arrow& arrow, const Actions& actions) const override {
    Texts texts = ChartText::with_actions(arrow, actions);
    drop_action(arrow.actions, actions, texts);
    for (const Element& element : at_line(arrow.line))
      texts.push_back(with_child(element, added(element, arrow.actions, actions)));
    return texts;
  }

  [[nodiscard]] Texts without(const Arrow& arrow) const override {
    Texts texts;
    for (const Element& element : at_line(arrow.line))
      texts.push_back(erased({element.tag.begin, element.end_tag.end}));
    return texts;
  }

  [[nodiscard]] Texts with_new(const Arrow& arrow) const override {
    Texts texts;
    for (const Element& state : at_line(chart().nodes[arrow.from].line)) {
      std::string tag = "<" + state.prefix() + "transition";
      for (const auto& [key, value] :
           {std::pair{"event", arrow.event}, {"cond", arrow.guard}, {"target", names(arrow.to)}}) {
        if (!value.empty()) tag += fmt::format(" {}=\"{}\"", key, escape_markup(value));
      }
      const std::string inside = added(state, {}, arrow.actions);
      texts.push_back(with_child(
          state, tag + (inside.empty() ? "/>" : ">" + inside + "</" + state.prefix() + "transition>")));
    }
    return texts;
  }

  [[nodiscard]] Texts with_state_actions(Id node, bool on_entry, const Actions& actions) const override {
    const Actions& old = on_entry ? chart().nodes[node].entry : chart().nodes[node].exit;
    Texts texts = ChartText::with_state_actions(node, on_entry, actions);
    drop_action(old, actions, texts);
    for (const Element& state : at_line(chart().nodes[node].line))
      texts.push_back(
          with_child(state, fmt::format("<{0}{1}>{2}</{0}{1}>", state.prefix(),
                                        on_entry ? "onentry" : "onexit", added(state, old, actions))));
    return texts;
  }

  [[nodiscard]] Texts with_other_history(Id node) const override {
    const bool deep = chart().nodes[node].kind == Statechart::Node::Kind::kDeepHistory;
    Texts texts;
    for (const Element& element : at_line(chart().nodes[node].line))
      texts.push_back(with_attribute(element, "type", deep ? "shallow" : "deep"));
    return texts;
  }

 private:
  struct Element {
    std::string name;
    Span tag;
    Span end_tag;  // empty if there is none

    [[nodiscard]] std::string prefix() const { return name.substr(0, name.find(':') + 1); }
    [[nodiscard]] bool is(std::string_view local) const { return name == prefix().append(local); }
  };

  /// Those whose start tag touches the line.
  [[nodiscard]] std::vector<Element> at_line(std::size_t number) const {
    constexpr std::size_t kMost = 200;
    const Span span = line(number);
    std::vector<Element> found;
    for (const Element& element : elements_) {
      if (element.tag.begin < span.end && element.tag.end > span.begin && found.size() < kMost)
        found.push_back(element);
    }
    return found;
  }

  [[nodiscard]] std::string names(const std::vector<Id>& nodes) const {
    std::vector<std::string> all(nodes.size());
    std::ranges::transform(nodes, all.begin(), [this](Id node) { return chart().nodes[node].name; });
    return join(all, " ");
  }

  /// An empty value removes it.
  [[nodiscard]] std::string with_attribute(const Element& element, const std::string& key,
                                           const std::string& value) const {
    static const RE2 kAttribute(R"re((\s+([^\s=]+)\s*=\s*)("[^"]*"|'[^']*'))re", RE2::Latin1);
    re2::StringPiece rest =
        re2::StringPiece(text()).substr(element.tag.begin, element.tag.end - element.tag.begin);
    re2::StringPiece lead;
    re2::StringPiece quoted;
    for (std::string name; RE2::FindAndConsume(&rest, kAttribute, &lead, &name, &quoted);) {
      if (name != key) continue;
      const auto begin = static_cast<std::size_t>(quoted.data() - text().data());
      return value.empty() ? replaced({begin - lead.size(), begin + quoted.size()}, "")
                           : replaced({begin + 1, begin + quoted.size() - 1}, escape_markup(value));
    }
    const std::size_t end = text().find_last_not_of("/> \t\r\n", element.tag.end - 1) + 1;
    return replaced({end, end}, fmt::format(" {}=\"{}\"", key, escape_markup(value)));
  }

  /// As its last child, on a line of its own if the end tag has one.
  [[nodiscard]] std::string with_child(const Element& element, const std::string& child) const {
    if (element.end_tag.begin == element.end_tag.end) {
      const std::size_t end = text().find_last_not_of("/> ", element.tag.end - 1) + 1;
      return replaced({end, element.tag.end}, ">" + child + "</" + element.name + ">");
    }
    const std::size_t end = text().find_last_not_of(" \t\r\n", element.end_tag.begin - 1) + 1;
    const bool own_line = part({end, element.end_tag.begin}).find('\n') != std::string_view::npos;
    const auto first = std::ranges::find_if(
        elements_, [&](const Element& each) { return each.tag.begin >= element.tag.end; });
    const bool has_child = first != elements_.end() && first->tag.begin < end;
    return replaced({end, end}, (!own_line   ? ""
                                 : has_child ? line_break(first->tag.begin)
                                             : line_break(element.tag.begin) + "  ") +
                                    child);
  }

  /// The elements for the assignments by which `now` is longer than `was`.
  static std::string added(const Element& parent, const Actions& was, const Actions& now) {
    const Actions all = simple_actions(now);
    std::string elements;
    for (std::size_t at = simple_actions(was).size(); at < all.size(); ++at)
      elements += fmt::format(R"(<{}assign location="{}" expr="{}"/>)", parent.prefix(),
                              escape_markup(all[at].name), escape_markup(all[at].text));
    return elements;
  }

  void drop_action(const Actions& from, const Actions& to, Texts& texts) const {
    const Actions was = simple_actions(from);
    const auto dropped = std::ranges::mismatch(was, simple_actions(to), same_action).in1;
    if (dropped == was.end()) return;
    for (const Element& element : at_line(dropped->line))
      texts.push_back(erased({element.tag.begin, element.end_tag.end}));
  }

  std::vector<Element> elements_;
};

}  // namespace

std::unique_ptr<ChartText> scxml_text(const std::string& text, const Statechart& chart) {
  return std::make_unique<ScxmlText>(text, chart);
}

}  // namespace misstep
