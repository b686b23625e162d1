#include "misstep/formats/import/chart_scripts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/script.hpp"
#include "misstep/statechart/chart_model.hpp"
#include "misstep/statechart/counters.hpp"
#include "misstep/statechart/interpreter.hpp"
#include "misstep/statechart/javascript.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep::import {
namespace {

using ActionKind = Statechart::Action::Kind;
using WordKind = ScriptWord::Kind;

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split_words(words), word) > 0;
}

bool is_script(const Statechart::Action& action) {
  return action.computed || action.kind == ActionKind::kAssign || action.kind == ActionKind::kScript;
}

std::string root_name(const std::string& location) {
  const std::vector<ScriptWord> words = script_words(location);
  return words.empty() ? "" : std::string(words[0].text);
}

std::string single_spaced(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  return join(std::vector<std::string>(words.begin(), words.end()), " ");
}

/// Whether an SCXML chart waits for its own scripts to fail.
bool expects_errors(const Statechart& chart) {
  return chart.rules == Statechart::Rules::kScxml &&
         std::ranges::any_of(chart.arrows, [&](const Statechart::Arrow& arrow) {
           return arrow.event.find('*') == std::string::npos &&
                  matches_event(chart.rules, arrow.event, "error.execution");
         });
}

/// Tells the chart's own data from that of the world around it.
class Ownership {
 public:
  explicit Ownership(Statechart& chart) : chart_(chart), expects_errors_(expects_errors(chart)) {
    each_guard(chart, [&](const std::string& guard, std::size_t /*line*/) { add_definitions(guard); });
    each_action(chart, [&](const Statechart::Action& action) {
      if (is_script(action)) add_definitions(action.text);
      if (action.kind == ActionKind::kAssign) defined_.insert(root_name(action.name));
      if (action.kind == ActionKind::kRaise || action.kind == ActionKind::kSend) {
        sends_data_ = sends_data_ || action.computed;
        if (!action.computed) sent_.insert(action.text);
      }
    });
    for (const Statechart::Node& node : chart.nodes)
      has_done_data_ = has_done_data_ || !node.done_data.empty();
  }

  void separate(std::vector<std::string>& notes) {
    for (std::size_t known = kNone; std::exchange(known, outside_.size()) != outside_.size();) {
      each_action_with_event([&](const Statechart::Action& action, bool own_event) {
        if (action.kind == ActionKind::kAssign && outside_word(action.text, own_event, !expects_errors_))
          outside_.insert(root_name(action.name));
      });
    }
    erase_assignments(chart_,
                      [&](const std::string& location) { return outside_.contains(root_name(location)); });
    for (Statechart::Arrow& arrow : chart_.arrows) {
      if (!outside_word(arrow.guard, is_own_event(arrow), true)) continue;
      note_outside_guard(notes, chart_.where(arrow.line), single_spaced(arrow.guard));
      arrow.condition = "[" + single_spaced(std::exchange(arrow.guard, "")) + "]";
    }
    each_action_with_event([&](Statechart::Action& action, bool own_event) {
      if (action.kind == ActionKind::kIf && outside_word(action.text, own_event, true)) {
        action.text = single_spaced(action.text);
        action.outside = true;
        note_outside_guard(notes, chart_.where(action.line), action.text);
      }
      const auto word =
          is_script(action) ? outside_word(action.text, own_event, !expects_errors_) : std::nullopt;
      if (!word) return;
      throw InputError(
          chart_.where(action.line),
          fmt::format("cannot honour outside I/O: this script uses {}, which is not the chart's own",
                      excerpt(*word)));
    });
  }

 private:
  void add_definitions(const std::string& script) {
    const std::vector<ScriptWord> words = script_words(script);
    bool in_declaration = false;
    bool in_parameters = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const std::string_view word = words[at].text;
      const std::string_view before = at > 0 ? words[at - 1].text : "";
      const std::string_view after = at + 1 < words.size() ? words[at + 1].text : "";
      in_declaration = word == "var" || (in_declaration && word != ";");
      in_parameters = word == "function" || word == "catch" || (in_parameters && word != ")");
      if (words[at].kind == WordKind::kName &&
          (in_parameters || is_one_of(before, "var ++ --") ||
           is_one_of(after, "= += -= *= /= %= |= &= ++ --") ||
           (in_declaration && before == "," && is_one_of(after, ", ;")))) {
        defined_.emplace(word);
      }
    }
  }

  /// Whether the data of the event that `arrow` takes comes from the chart.
  [[nodiscard]] bool is_own_event(const Statechart::Arrow& arrow) const {
    const auto takes = [&](const std::string& event) {
      return matches_event(chart_.rules, arrow.event, event);
    };
    return sends_data_ || (arrow.event.empty() && has_done_data_) || std::ranges::any_of(sent_, takes) ||
           arrow.event.starts_with("done.state") || arrow.event.starts_with("error.execution");
  }

  template <class Visit>
  void each_action_with_event(const Visit& visit) {
    const auto visit_all = [&](Statechart::Actions& actions, bool own_event) {
      each_action_in(actions, [&](Statechart::Action& action) { visit(action, own_event); });
    };
    visit_all(chart_.setup, true);
    for (Statechart::Node& node : chart_.nodes) {
      visit_all(node.entry, sends_data_ || has_done_data_);
      visit_all(node.exit, sends_data_ || has_done_data_);
    }
    for (Statechart::Arrow& arrow : chart_.arrows) {
      if (!arrow.actions.empty()) visit_all(arrow.actions, is_own_event(arrow));
    }
  }

  /// The first thing in `script` that comes from outside. A name that nothing defines counts if
  /// `unknown_too`.
  [[nodiscard]] std::optional<std::string> outside_word(const std::string& script, bool own_event,
                                                        bool unknown_too) const {
    const std::vector<ScriptWord> words = script_words(script);
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (words[at].kind != WordKind::kName) continue;
      std::string name(words[at].text);
      std::string field = at + 2 < words.size() ? name + "." + std::string(words[at + 2].text) : "";
      if (field == "Math.random" || (field == "_event.data" && !own_event)) return field;
      if (name == "Date" || outside_.contains(name)) return name;
      const bool probed = at > 0 && words[at - 1].text == "typeof";
      if (unknown_too && !probed && !defined_.contains(name) && !is_javascript_word(name)) return name;
    }
    return std::nullopt;
  }

  Statechart& chart_;
  bool expects_errors_;
  std::set<std::string> defined_;
  std::set<std::string> outside_;  // variables that are assigned outside data
  std::set<std::string> sent_;
  bool sends_data_ = false;
  bool has_done_data_ = false;
};

/// `chart` with variables in place of scripts, if that means the same.
std::optional<Statechart> with_variables(Statechart chart) {
  bool possible =
      !expects_errors(chart) &&
      std::ranges::all_of(chart.nodes, [](const Statechart::Node& node) { return node.done_data.empty(); });
  try {
    each_guard(chart, [&](std::string& guard, std::size_t /*line*/) {
      guard = spell(read_expression(guard, Language::kJavaScript, {}));
    });
    each_action(chart, [&](Statechart::Action& action) {
      possible = possible && !action.computed;
      if (action.kind == ActionKind::kAssign) {
        action.text = spell(read_expression(action.text, Language::kJavaScript, {}));
        possible = possible && !action.name.empty() && action.name[0] != '_' &&
                   std::ranges::all_of(action.name, is_word);
      } else if (action.kind == ActionKind::kScript) {
        action = {.kind = ActionKind::kBlock,
                  .body = read_statements(action.text, Language::kJavaScript, chart.where(action.line))};
      }
    });
    if (!possible) return std::nullopt;
    infer_variables(chart);
    if (Interpreter(chart).start().kind != ChartStep::Kind::kOverflow) return chart;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the engine will run it
  }
  return std::nullopt;
}

/// Only the global variables are saved between steps, so a function must not keep those of another alive.
bool has_closure(const std::vector<ScriptWord>& words) {
  std::vector<bool> blocks;  // whether each open brace is a function's
  bool in_head = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at].text;
    if (word == "function" && std::ranges::count(blocks, true) > 0 && !is_one_of(words[at - 1].text, "( ,"))
      return true;
    in_head = in_head || word == "function";
    if (word == "{") blocks.push_back(std::exchange(in_head, false));
    if (word == "}" && !blocks.empty()) blocks.pop_back();
  }
  return false;
}

void check_syntax(const Statechart& chart) {
  JavaScript engine;
  const bool may_fail = expects_errors(chart);
  const auto check = [&](const std::string& source, const std::string& text, std::size_t line) {
    const std::vector<ScriptWord> words = script_words(text);
    if (has_closure(words))
      throw InputError(chart.where(line),
                       "cannot honour a function inside another; keep its data in the chart's variables");
    const std::optional<std::string> error = engine.syntax_error(source);
    if (!error) return;
    const bool newer =
        text.find("?.") != std::string::npos || std::ranges::any_of(words, [](const ScriptWord& word) {
          return is_one_of(word.text, "=> ` ... ?? class of async await");
        });
    if (may_fail && !newer) return;
    throw InputError(chart.where(line),
                     fmt::format("cannot honour the script {}: {}", excerpt(trim(text)),
                                 newer ? "it needs a JavaScript newer than ECMAScript 5" : *error));
  };
  each_guard(chart,
             [&](const std::string& guard, std::size_t line) { check(script_of_guard(guard), guard, line); });
  each_action(chart, [&](const Statechart::Action& action) {
    if (is_script(action))
      check(action.computed ? script_of_guard(action.text) : script_of_action(action), action.text,
            action.line);
  });
}

}  // namespace

void understand_scripts(Statechart& chart, std::vector<std::string>& notes) {
  for (Statechart::Arrow& arrow : chart.arrows) {
    if (!arrow.guard.empty()) take_state_tests(chart, arrow.guard, arrow);
  }
  each_action(chart, [](Statechart::Action& action) {
    if (action.kind != ActionKind::kScript) return;
    action.text = with_names_changed(
        action.text, [](std::string_view name) { return name == "let" || name == "const" ? "var" : name; });
  });
  Ownership(chart).separate(notes);
  if (std::optional<Statechart> translated = with_variables(chart)) {
    chart = std::move(*translated);
    return;
  }
  chart.javascript = true;
  check_syntax(chart);
}

bool is_javascript_word(std::string_view name) {
  // The last are the operators of JEXL, which `read_expression` knows.
  static const std::vector<std::string_view> kWords = split_words(
      "break case catch class const continue default delete do else false finally for function if in "
      "instanceof let new "
      "null of return switch this throw true try typeof var void while with arguments undefined NaN Infinity "
      "Array "
      "Boolean Date Error JSON Math Number Object RangeError RegExp String TypeError decodeURIComponent "
      "encodeURIComponent isFinite isNaN parseFloat parseInt In _event _ioprocessors _name _sessionid "
      "True False TRUE FALSE and or not eq ne lt gt le ge");
  return std::ranges::count(kWords, name) > 0;
}

void note_outside_guard(std::vector<std::string>& notes, const Location& where, std::string_view guard) {
  constexpr std::string_view kEnd =
      "is not over variables that the chart sets, so it stays in the input's name, for the tester to bring "
      "about";
  if (std::ranges::none_of(notes, [&](const std::string& note) { return note.ends_with(kEnd); }))
    add_note(notes, where, fmt::format("a guard such as {} {}", excerpt(guard), kEnd));
}

}  // namespace misstep::import
