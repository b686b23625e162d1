#include "misstep/repair/repair_formula.hpp"

#include <algorithm>

namespace misstep {
namespace {

constexpr std::size_t kRunsPerRound = 16;
// Saying that a run is in one state at most helps the solver, but takes a clause for each pair.
constexpr std::size_t kMostExclusiveStates = 16;
constexpr std::uint64_t kEffortPerStep = 10;

}  // namespace

RepairFormula::RepairFormula(const Mealy& machine, const RunTree& runs, const Budget& budget)
    : machine_(machine), runs_(runs), solver_(budget), minimiser_(solver_) {
  nodes_[RunTree::kRoot][machine.initial()] = sat::kTrue;
}

RepairFormula::Transition& RepairFormula::transition(Key key) {
  Transition& found = transitions_[key];
  if (found.changed == sat::kFalse) {
    found.changed = solver_.fresh();
    minimiser_.add_cost(found.changed, 1);
  }
  return found;
}

sat::Literal RepairFormula::reached(Node node, State state) {
  std::map<State, Literal>& states = nodes_.at(node);
  if (const auto known = states.find(state); known != states.end()) return known->second;
  const Literal literal = solver_.fresh();
  if (states.size() < kMostExclusiveStates) {
    for (const auto& other : states) solver_.add({-literal, -other.second});
  }
  runs_.for_each_child(node, [&](Node step) {
    if (nodes_.contains(step)) pending_.push_back({step, state, literal});
  });
  return states[state] = literal;
}

sat::Literal RepairFormula::gives(Transition& transition, Output output) {
  if (const auto known = transition.outputs.find(output); known != transition.outputs.end())
    return known->second;
  const Literal literal = solver_.fresh();
  for (const auto& other : transition.outputs) solver_.add({-literal, -other.second});
  return transition.outputs[output] = literal;
}

void RepairFormula::add_targets(const Transition& transition, const Place& step) {
  for (State to = 0; to < transition.targets.size(); ++to) {
    solver_.add({-step.reached, -transition.targets[to], reached(step.node, to)});
  }
}

void RepairFormula::add_step(const Place& step) {
  const Mealy::Move& original = machine_.move(step.state, runs_.input(step.node));
  Transition& taken = transition({step.state, runs_.input(step.node)});
  taken.steps.push_back(step);
  solver_.add({-step.reached, gives(taken, runs_.output(step.node))});
  const bool as_before = original.output == runs_.output(step.node);
  solver_.add({-step.reached, taken.changed, as_before ? reached(step.node, original.to) : sat::kFalse});
  add_targets(taken, step);
}

void RepairFormula::add_pending() {
  while (!pending_.empty()) {
    solver_.budget().check();
    const Place step = pending_.back();
    pending_.pop_back();
    add_step(step);
  }
}

void RepairFormula::add_run(Node last) {
  Node first = kNone;
  for (Node node = last; nodes_.try_emplace(node).second; node = runs_.parent(node)) first = node;
  if (first == kNone) return;
  for (const auto& [state, literal] : nodes_.at(runs_.parent(first)))
    pending_.push_back({first, state, literal});
  add_pending();
}

void RepairFormula::spell_out(Key key) {
  Transition& opened = transition(key);
  opened.targets = solver_.fresh(machine_.state_count());
  solver_.add_exactly_one(opened.targets);
  const Mealy::Move& original = machine_.move(key.first, key.second);
  if (original.defined()) solver_.add({opened.changed, opened.targets[original.to]});
  for (const Place& step : opened.steps) add_targets(opened, step);
  add_pending();
}

// Without a target, the move is not defined.
Mealy::Move RepairFormula::chosen_move(const Transition& transition) const {
  Mealy::Move move;
  for (const auto& [output, literal] : transition.outputs) {
    if (solver_.value(literal)) move.output = output;
  }
  for (State to = 0; to < transition.targets.size(); ++to) {
    if (solver_.value(transition.targets[to])) move.to = to;
  }
  return move;
}

// The earliest steps that go wrong after `changes`, at most one for each transition.
std::vector<RunTree::Node> RepairFormula::failures(const std::vector<Change>& changes) const {
  Mealy candidate = machine_;
  for (const Change& change : changes) candidate.set(change.state, change.input, change.move);
  std::vector<Place> places = {{RunTree::kRoot, machine_.initial()}};
  std::vector<Node> failed;
  std::vector<Key> blamed;
  for (std::size_t at = 0; at < places.size() && failed.size() < kRunsPerRound; ++at) {
    const Place place = places[at];
    runs_.for_each_child(place.node, [&](Node step) {
      const Key key{place.state, runs_.input(step)};
      const Mealy::Move& move = candidate.move(key.first, key.second);
      if (move.output == runs_.output(step)) {
        if (move.defined()) places.push_back({step, move.to});
      } else if (std::find(blamed.begin(), blamed.end(), key) == blamed.end()) {
        blamed.push_back(key);
        failed.push_back(step);
      }
    });
  }
  return failed;
}

void RepairFormula::exclude(const std::vector<Change>& changes) {
  std::vector<Literal> differs;
  for (const Change& change : changes) {
    Transition& changed = transition({change.state, change.input});
    differs.insert(differs.end(),
                   {-changed.changed, -changed.targets[change.move.to], -gives(changed, change.move.output)});
  }
  solver_.add(differs);
}

std::optional<std::vector<Change>> RepairFormula::next(std::size_t most, std::uint64_t effort) {
  solver_.allow(effort);
  while (true) {
    const sat::Answer answer = minimiser_.solve(most);
    finished_ = answer == sat::Answer::kUnsatisfiable;
    if (answer != sat::Answer::kSatisfiable) return std::nullopt;
    std::vector<Change> changes;
    for (const auto& [key, each] : transitions_) {
      if (solver_.value(each.changed)) changes.push_back({key.first, key.second, chosen_move(each)});
    }
    solver_.spend(kEffortPerStep * runs_.size());
    const std::vector<Node> failed = failures(changes);
    for (const Node last : failed) add_run(last);
    if (!failed.empty()) continue;
    const auto vague = [](const Change& change) { return !change.move.defined(); };
    if (std::none_of(changes.begin(), changes.end(), vague)) {
      exclude(changes);
      return changes;
    }
    for (const Change& change : changes) {
      if (vague(change)) spell_out({change.state, change.input});
    }
  }
}

}  // namespace misstep
