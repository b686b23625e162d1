#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/statechart/data_model.hpp"
#include "misstep/statechart/state_tree.hpp"

namespace misstep {

/// One way through one step of a chart, from an event until it has settled. The names follow appendix D of
/// the W3C's recommendation. macrostep.cpp has the event loop and actions, select_arrows.cpp the choice of
/// arrows, and microstep.cpp the leaving and entering of states.
class Macrostep {
 public:
  /// Its arguments must outlive it.
  Macrostep(const Statechart& chart, const StateTree& tree, Interpreter::Guards guards);

  /// Each takes the current way through the step's free choices.
  [[nodiscard]] ChartStep start();
  [[nodiscard]] ChartStep step(const ChartState& from, const Statechart::Stimulus& stimulus);

  /// Goes back to the first way.
  void first_way() { choices_.clear(); }
  /// Goes on to the next way, or returns false if that was the last.
  [[nodiscard]] bool next_way();

  [[nodiscard]] const DataModel& data() const { return *data_; }

 private:
  using Action = Statechart::Action;
  using Arrow = Statechart::Arrow;
  using Kind = Statechart::Node::Kind;
  using Rules = Statechart::Rules;

  /// An arrow, or all those of a fork or a join.
  struct Transition {
    Id arrow = kNone;
    Id domain = kNone;  ///< the states inside it are left
  };
  struct Choice {
    std::size_t taken = 0;
    std::size_t among = 0;
  };

  [[nodiscard]] const Statechart::Node& node(Id id) const { return chart_.nodes[id]; }
  [[nodiscard]] const Arrow& arrow(Id id) const { return chart_.arrows[id]; }
  [[nodiscard]] bool going() const { return step_.kind == ChartStep::Kind::kTaken; }
  [[nodiscard]] bool keeps_timers() const { return chart_.clock || chart_.rules != Rules::kUml; }

  void begin(const ChartState& from, const Statechart::Stimulus& stimulus);
  [[nodiscard]] ChartStep finish();
  void handle(const QueuedEvent& event, Id only_in = kNone);
  void settle();
  [[nodiscard]] bool leave_pseudo_state();
  void stop();
  void wait();
  void fire_due_timers();
  [[nodiscard]] bool has_running_timer() const;
  void count_microstep(std::size_t line);
  void run_block(const Statechart::Actions& actions);
  void run(const Statechart::Actions& actions);
  void run(const Action& action);
  void send(QueuedEvent event);
  void fail(const ScriptFailure& failure);

  std::size_t choose(std::size_t among);
  [[nodiscard]] bool holds(const std::string& guard, std::size_t line);
  [[nodiscard]] bool condition_holds(const std::string& condition);
  void select_transitions(std::string_view event);
  bool select_inner_first(std::size_t& at, std::string_view event);
  bool select_from(Id source, std::string_view event);
  [[nodiscard]] Id free_choice(Id source, std::string_view event);
  [[nodiscard]] Id choose_enabled(std::vector<Id>& rivals);
  [[nodiscard]] bool is_ready(Id id) const;
  void remove_conflicts();

  [[nodiscard]] std::vector<Id>::const_iterator place_of(Id id) const;
  [[nodiscard]] bool is_active(Id id) const;
  [[nodiscard]] bool is_innermost(std::size_t at) const;
  [[nodiscard]] std::span<const Id> active_below(Id id) const;
  [[nodiscard]] bool is_in_final_state(Id id) const;
  [[nodiscard]] std::span<const Id> arrows_of(const Transition& transition) const;
  void add_targets(Id target, std::vector<Id>& targets, bool taken);
  void add_initial_targets(Id parent, std::vector<Id>& targets, bool taken);
  [[nodiscard]] std::vector<Id> effective_targets(const Transition& transition, bool taken);
  [[nodiscard]] Id domain_of(const Transition& transition);
  void microstep();
  void exit_states();
  void remember(Id parent);
  void add_entries(const std::vector<Id>& targets, Id domain);
  void add_descendants(Id id);
  void enter_states();
  void enter(Id id);
  void start_timers(Id id);
  void raise_done_events(Id final);

  const Statechart& chart_;
  const StateTree& tree_;
  bool open_guards_;
  bool noted_guards_;
  std::unique_ptr<DataModel> data_;

  std::vector<Choice> choices_;
  std::size_t choices_made_ = 0;
  const Statechart::Stimulus* stimulus_ = nullptr;
  std::vector<bool> conditions_used_;
  std::size_t next_condition_ = 0;
  ChartStep step_;
  std::vector<Id> active_;  // with their parents, by `StateTree::order`
  std::deque<QueuedEvent> internal_queue_;
  std::deque<QueuedEvent> external_queue_;
  bool stopped_ = false;
  std::size_t microsteps_ = 0;

  std::vector<Transition> selected_;
  std::vector<Id> visited_;
  std::vector<Id> rivals_;
  std::vector<Id> exits_;
  std::vector<Id> entries_;
  std::vector<Id> default_arrows_;  // from `[*]` and history nodes, taken as their parents are entered
};

}  // namespace misstep
