#include "misstep/formats/edit/chart_text.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/page.hpp"
#include "misstep/formats/dot/syntax.hpp"

namespace misstep {
namespace {

/// A chart may stand on one long line.
constexpr std::size_t kMostPlaces = 20;

/// The runs of digits in an expression, and in `rest` all else but white space and brackets.
std::vector<std::string> numbers_in(std::string_view text, std::string& rest) {
  std::vector<std::string> numbers;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_digit(text[at]) && (at == 0 || !is_word(text[at - 1]))) numbers.emplace_back();
    if (is_digit(text[at]) && !numbers.empty() && (numbers.back().empty() || is_digit(text[at - 1]))) {
      numbers.back() += text[at];
    } else if (!is_space(text[at]) && text[at] != '(' && text[at] != ')') {
      rest += text[at];
    }
  }
  return numbers;
}

}  // namespace

ChartText::Span ChartText::line(std::size_t number) const {
  std::string_view rest = text_;
  for (; number > 1; --number) take_line(rest);
  const std::size_t begin = text_.size() - rest.size();
  return {begin, begin + take_line(rest).size()};
}

std::string ChartText::line_break(std::size_t at) const {
  const std::size_t start = at == 0 ? 0 : text_.find_last_of("\r\n", at - 1) + 1;
  const std::size_t end = std::min(text_.find_first_not_of(" \t>", start), at);
  return (text_.find("\r\n") != std::string::npos ? "\r\n" : "\n") + text_.substr(start, end - start);
}

std::string ChartText::replaced(Span span, std::string_view by) const {
  return text_.substr(0, span.begin).append(by).append(text_, span.end);
}

std::string ChartText::erased(Span span) const {
  const std::size_t start = span.begin == 0 ? 0 : text_.find_last_not_of(" \t", span.begin - 1) + 1;
  std::string_view rest = std::string_view(text_).substr(span.end);
  const bool alone =
      (start == 0 || text_[start - 1] == '\n' || text_[start - 1] == '\r') && trim(take_line(rest)).empty();
  return replaced(alone ? Span{start, text_.size() - rest.size()} : span, "");
}

void ChartText::replace_word(Span span, std::string_view from, std::string_view to, Texts& texts) const {
  const std::string_view searched = part(span);
  const std::size_t most = texts.size() + kMostPlaces;
  for (std::size_t at = searched.size(); !from.empty() && at > 0 && texts.size() < most;) {
    at = searched.rfind(from, at - 1);
    if (at == std::string_view::npos) break;
    const std::size_t end = at + from.size();
    if ((at > 0 && is_word(searched[at - 1]) && is_word(from.front())) ||
        (end < searched.size() && is_word(searched[end]) && is_word(from.back())))
      continue;
    texts.push_back(replaced({span.begin + at, span.begin + end}, to));
  }
}

void ChartText::replace_number(Span span, std::string_view from, std::string_view to, Texts& texts) const {
  std::string old_rest;
  std::string new_rest;
  const std::vector<std::string> old_numbers = numbers_in(from, old_rest);
  const std::vector<std::string> new_numbers = numbers_in(to, new_rest);
  const auto [old_number, new_number] = std::ranges::mismatch(old_numbers, new_numbers);
  if (old_rest == new_rest && old_number != old_numbers.end() && new_number != new_numbers.end())
    replace_word(span, *old_number, *new_number, texts);
}

void ChartText::replace_action(const Actions& from, const Actions& to, Texts& texts) const {
  const Actions was = simple_actions(from);
  const Actions now = simple_actions(to);
  const auto [old_action, new_action] = std::ranges::mismatch(was, now, same_action);
  if (was.size() != now.size() || old_action == was.end()) return;
  replace_number(line(old_action->line), old_action->text, new_action->text, texts);
  replace_word(line(old_action->line), old_action->text, new_action->text, texts);
}

ChartText::Texts ChartText::with_target(const Arrow& arrow, const std::vector<Id>& to) const {
  Texts texts;
  if (arrow.to.size() == 1 && to.size() == 1)
    replace_word(line(arrow.line), chart_.nodes[arrow.to[0]].name, chart_.nodes[to[0]].name, texts);
  return texts;
}

ChartText::Texts ChartText::with_guard(const Arrow& arrow, const std::string& guard) const {
  Texts texts;
  replace_number(line(arrow.line), arrow.guard, guard, texts);
  replace_word(line(arrow.line), arrow.guard, guard, texts);
  return texts;
}

ChartText::Texts ChartText::with_actions(const Arrow& arrow, const Actions& actions) const {
  Texts texts;
  replace_action(arrow.actions, actions, texts);
  return texts;
}

ChartText::Texts ChartText::without(const Arrow& arrow) const { return {erased(line(arrow.line))}; }

ChartText::Texts ChartText::with_new(const Arrow& arrow) const {
  if (arrow.to.size() != 1 || chart_.arrows.empty()) return {};
  std::string label = arrow.event;
  for (const Statechart::Action& action : arrow.actions)
    label += (&action == arrow.actions.data() ? " / " : "; ") +
             (action.name.empty() ? "" : action.name + " = ") + action.text;
  const std::size_t end = text_.find_last_not_of(" \t\r\n", text_.rfind('}') - 1) + 1;
  return {replaced({end, end}, fmt::format("{}{} -> {} [label={}]", line_break(end),
                                           dot_name(chart_.nodes[arrow.from].name),
                                           dot_name(chart_.nodes[arrow.to[0]].name), dot_string(label)))};
}

ChartText::Texts ChartText::with_state_actions(Id node, bool on_entry, const Actions& actions) const {
  Texts texts;
  replace_action(on_entry ? chart_.nodes[node].entry : chart_.nodes[node].exit, actions, texts);
  return texts;
}

ChartText::Texts ChartText::with_other_history(Id /*node*/) const { return {}; }

ChartText::Texts ChartText::with_range(const std::string& variable, const ValueType& range) const {
  const RE2 declaration("\\b" + RE2::QuoteMeta(variable) + R"(\s*:\s*(-?\d+\s*\.\.\s*-?\d+))");
  Texts texts;
  re2::StringPiece rest(text_);
  for (re2::StringPiece old; texts.size() < kMostPlaces && RE2::FindAndConsume(&rest, declaration, &old);) {
    const auto begin = static_cast<std::size_t>(old.data() - text_.data());
    texts.push_back(replaced({begin, begin + old.size()}, fmt::format("{}..{}", range.low, range.high)));
  }
  return texts;
}

Statechart::Actions simple_actions(const Statechart::Actions& actions) {
  Statechart::Actions simple;
  each_action_in(actions, [&](const Statechart::Action& action) {
    if (action.kind == Statechart::Action::Kind::kBlock) return;
    simple.push_back({.kind = action.kind, .text = action.text, .name = action.name, .line = action.line});
  });
  return simple;
}

bool same_action(const Statechart::Action& a, const Statechart::Action& b) {
  return a.kind == b.kind && a.name == b.name && a.text == b.text;
}

}  // namespace misstep
