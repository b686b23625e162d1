#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// The text of a chart, and the ways to say one change in it. Each method returns whole texts, the best
/// first. They are guesses: the caller reads each back, and keeps the first that means what it wants.
///
/// This class replaces words and numbers on an arrow's line, in any syntax, and adds arrows as DOT has them.
class ChartText {
 public:
  using Arrow = Statechart::Arrow;
  using Actions = Statechart::Actions;
  using Texts = std::vector<std::string>;

  /// `chart` is what `text` reads as. Both must outlive this.
  ChartText(const std::string& text, const Statechart& chart) : text_(text), chart_(chart) {}
  ChartText(const ChartText&) = delete;
  ChartText& operator=(const ChartText&) = delete;
  virtual ~ChartText() = default;

  /// `arrow` is one of the chart's own.
  [[nodiscard]] virtual Texts with_target(const Arrow& arrow, const std::vector<Id>& to) const;
  [[nodiscard]] virtual Texts with_guard(const Arrow& arrow, const std::string& guard) const;
  [[nodiscard]] virtual Texts with_actions(const Arrow& arrow, const Actions& actions) const;
  [[nodiscard]] virtual Texts without(const Arrow& arrow) const;
  [[nodiscard]] virtual Texts with_new(const Arrow& arrow) const;
  [[nodiscard]] virtual Texts with_state_actions(Id node, bool on_entry, const Actions& actions) const;
  [[nodiscard]] virtual Texts with_other_history(Id node) const;
  [[nodiscard]] Texts with_range(const std::string& variable, const ValueType& range) const;

 protected:
  /// Bytes of the text: [begin, end).
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Statechart& chart() const { return chart_; }
  [[nodiscard]] std::string_view part(Span span) const {
    return std::string_view(text_).substr(span.begin, span.end - span.begin);
  }

  /// Without its line end.
  [[nodiscard]] Span line(std::size_t number) const;
  /// The file's line end, and the indentation of the line that holds `at`.
  [[nodiscard]] std::string line_break(std::size_t at) const;
  [[nodiscard]] std::string replaced(Span span, std::string_view by) const;
  /// With its line, if nothing else stands there.
  [[nodiscard]] std::string erased(Span span) const;

  /// Adds a text for each place in `span` where `from` stands as a whole word, the last first.
  void replace_word(Span span, std::string_view from, std::string_view to, Texts& texts) const;
  /// The same for the number in which the expressions `from` and `to` differ, if they differ only in that.
  void replace_number(Span span, std::string_view from, std::string_view to, Texts& texts) const;
  /// The same for the one action in which two lists differ.
  void replace_action(const Actions& from, const Actions& to, Texts& texts) const;

 private:
  const std::string& text_;
  const Statechart& chart_;
};

/// For Mermaid and PlantUML.
[[nodiscard]] std::unique_ptr<ChartText> diagram_text(const std::string& text, const Statechart& chart);
[[nodiscard]] std::unique_ptr<ChartText> scxml_text(const std::string& text, const Statechart& chart);
[[nodiscard]] std::unique_ptr<ChartText> xstate_text(const std::string& text, const Statechart& chart);

/// The actions of a list that hold no others, in order.
[[nodiscard]] Statechart::Actions simple_actions(const Statechart::Actions& actions);
/// Whether two of those do the same, wherever they stand.
[[nodiscard]] bool same_action(const Statechart::Action& a, const Statechart::Action& b);

}  // namespace misstep
