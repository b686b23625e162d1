#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/names.hpp"
#include "misstep/spec/expression.hpp"

namespace misstep {

using Milliseconds = std::int64_t;

/// A statechart as it was drawn, in any format. It is a plain value: copy it, edit it, and give it to an
/// `Interpreter`. Guards and assignments are text, which the interpreter compiles.
struct Statechart {
  static constexpr Id kRoot = 0;

  /// The formats differ in how events match, and in which of several enabled arrows is taken.
  enum class Rules : std::uint8_t {
    kUml,     ///< enabled arrows from one state are a free choice, and an inner arrow hides the outer ones
    kScxml,   ///< the first enabled arrow wins, and `a` also matches the event `a.b`
    kXState,  ///< the first wins, an inner arrow hides the outer ones, and `a.*` matches `a.b`
  };

  struct Action {
    enum class Kind : std::uint8_t {
      kOutput,  ///< `text` becomes part of the step's output
      kAssign,  ///< `name = text`
      kScript,  ///< runs `text`, in JavaScript
      kRaise,   ///< puts the event `text` on the internal queue
      kSend,    ///< sends the event `text` to the chart itself after `delay`; `name` lets it be cancelled
      kCancel,  ///< takes back the delayed events that were sent under the name `text`
      kIf,      ///< `body` if the guard `text` holds, else `otherwise`
      kWhile,   ///< `body` as long as the guard `text` holds
      kBlock,   ///< `body`; a script that fails in it does not stop the actions after the block
    };

    Kind kind = Kind::kOutput;
    std::string text;
    std::string name;
    std::size_t line = 0;
    Milliseconds delay = 0;
    /// JavaScript that gives `{name, data, delay, id, target, type}` for `kSend`, or the name for `kCancel`.
    bool computed = false;
    bool outside = false;  ///< the guard of this `kIf` is on outside data: see `Arrow::condition`
    std::vector<Action> body;
    std::vector<Action> otherwise;
  };
  using Actions = std::vector<Action>;

  struct Node {
    enum class Kind : std::uint8_t {
      kState,           ///< innermost, or a parent in which one child is active
      kParallel,        ///< all its children are active: they are its regions, each a `kState`
      kFinal,           ///< entering it raises its parent's done event; in the root, it stops the chart
      kShallowHistory,  ///< of its parent. An arrow from it says where to go the first time
      kDeepHistory,
      kInitial,  ///< `[*]`: the arrows from it start its parent
      kChoice,   ///< also a junction, an entry point or an exit point: no run rests here
      kFork,     ///< all the arrows from it are taken
      kJoin,     ///< all the arrows into it are taken together
    };

    std::string name;  ///< its own, without its parent's; a region that the file does not name has none
    std::size_t line = 0;
    Id parent = kNone;
    Kind kind = Kind::kState;
    bool ends = false;  ///< `a --> [*]`: its parent is complete here, though arrows may still leave it
    Id initial =
        kNone;  ///< the child that is entered first, often a `kInitial`; without one, the first child
    Actions entry;
    Actions exit;
    std::string id;         ///< what `In()` and done events call it, if that is not `name`
    std::string done_data;  ///< of a `kFinal`: JavaScript for the data of the done event

    /// Whether it is a mere mark in the drawing, and no state.
    [[nodiscard]] bool is_pseudo() const { return kind >= Kind::kShallowHistory; }
    [[nodiscard]] bool is_history() const {
      return kind == Kind::kShallowHistory || kind == Kind::kDeepHistory;
    }
  };

  struct Arrow {
    Id from = kNone;
    std::vector<Id> to;  ///< none: no state is left or entered; several: one for each of some regions
    std::size_t line = 0;
    /// Empty: it is taken as soon as it can be. Under `kScxml`, descriptors that stand apart by spaces.
    std::string event;
    std::string guard;  ///< over the chart's own data; empty if there is none
    Actions actions;
    /// A guard on outside data, as the input's name shows it: "[card is valid]". The tester brings it about.
    std::string condition;
    bool otherwise = false;   ///< `[else]`: only if no other arrow from this node takes the event
    bool unlabelled = false;  ///< `event` is made up, as `to_b` is
    bool completion = false;  ///< only where `from` is complete
    bool local = false;       ///< it does not leave `from` if that holds its targets
    std::vector<Id> in;       ///< states that must be active
    std::vector<Id> not_in;   ///< states that must not be
    Milliseconds delay = -1;  ///< of a timer, which starts when `from` is entered; `event` is "after(5s)"
    Id copy_of = kNone;       ///< an earlier arrow that the file draws as one with this
  };

  /// What an input does: an event, and the conditions that hold in the order in which the step meets them.
  struct Stimulus {
    std::string event;
    std::vector<std::string> conditions;
    Milliseconds delay = -1;  ///< if it is a timer

    bool operator==(const Stimulus&) const = default;
  };

  std::string file;
  Rules rules = Rules::kUml;
  std::vector<Node> nodes{Node{}};  ///< siblings stand in the order of the file
  std::vector<Arrow> arrows;        ///< in the order of the file
  Actions setup;                    ///< run once, before the root is entered

  /// Guards and assignments are JavaScript; otherwise they are in the language of `spec/expression.hpp`.
  bool javascript = false;
  Variables variables;     ///< without JavaScript. Named constants are variables with one value
  bool declared = false;   ///< the file gave the ranges: a step that would leave one is not taken
  bool unbounded = false;  ///< reading found no end to the values of the variables

  Names inputs;                                ///< the same as the model's
  std::vector<std::vector<Stimulus>> stimuli;  ///< by input; a name such as "yes" may mean several
  bool clock = false;                          ///< only the timer that is due first may fire

  Id add(Node node);
  /// Whether `node` is `ancestor` or inside it.
  [[nodiscard]] bool is_within(Id node, Id ancestor) const;
  [[nodiscard]] Location where(std::size_t line) const { return {file, line}; }
};

/// The output of a step without actions.
inline constexpr std::string_view kNoOutput = "-";

/// The event of an arrow that an acceptor may take at any time, unseen. Its input is `kNone`.
inline constexpr std::string_view kSilentEvent = "ε";

/// "1.5s", "400 ms" or "2min" in milliseconds, or nothing.
[[nodiscard]] std::optional<Milliseconds> parse_delay(std::string_view text);
/// "after(5s)" or "after(400ms)"
[[nodiscard]] std::string timer_name(Milliseconds delay);

/// Whether an arrow for `descriptors` takes `event`.
[[nodiscard]] bool matches_event(Statechart::Rules rules, std::string_view descriptors,
                                 std::string_view event);

/// The innermost node that is or holds both.
[[nodiscard]] Id common_ancestor(const Statechart& chart, Id a, Id b);
/// Whether each two of `states` lie in different regions of some parallel state.
[[nodiscard]] bool can_be_active_together(const Statechart& chart, const std::vector<Id>& states);

/// Whether it has neither regions nor history, so that one innermost state says where it is.
[[nodiscard]] bool is_sequential(const Statechart& chart);

/// By node, what users call it: its own name, or its dotted path if two share one.
[[nodiscard]] std::vector<std::string> node_names(const Statechart& chart);

/// Whether some action is an output. A chart without any is an acceptor.
[[nodiscard]] bool has_outputs(const Statechart& chart);

/// Calls `visit` on each of `actions`, and on those inside them.
template <class List, class Visit>
void each_action_in(List& actions, const Visit& visit) {
  for (auto& action : actions) {
    visit(action);
    each_action_in(action.body, visit);
    each_action_in(action.otherwise, visit);
  }
}

/// Calls `visit` on every action of a chart.
template <class Chart, class Visit>
void each_action(Chart& chart, const Visit& visit) {
  each_action_in(chart.setup, visit);
  for (auto& node : chart.nodes) {
    each_action_in(node.entry, visit);
    each_action_in(node.exit, visit);
  }
  for (auto& arrow : chart.arrows) each_action_in(arrow.actions, visit);
}

/// Calls `visit(text, line)` on every guard over the chart's own data.
template <class Chart, class Visit>
void each_guard(Chart& chart, const Visit& visit) {
  using Kind = Statechart::Action::Kind;
  for (auto& arrow : chart.arrows) {
    if (!arrow.guard.empty()) visit(arrow.guard, arrow.line);
  }
  each_action(chart, [&](auto& action) {
    if ((action.kind == Kind::kIf || action.kind == Kind::kWhile) && !action.outside)
      visit(action.text, action.line);
  });
}

}  // namespace misstep
