#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/models/identification.hpp"
#include "misstep/report/picture/graphviz.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

constexpr std::array kExperimentNames = {"adaptive distinguishing sequence", "preset distinguishing sequence",
                                         "homing sequence", "synchronising sequence",
                                         "unique input/output sequence"};
constexpr std::size_t kMostStatesNamed = 30;
constexpr Id kMostReasons = 12;
constexpr std::size_t kDeepestIndent = 40;
constexpr std::size_t kMostAnswersShown = 1'000'000;
constexpr std::size_t kMostNodesDrawn = 400;

std::string name_of(const Identification& result) {
  return kExperimentNames[static_cast<std::size_t>(result.options.by)];
}

std::string states_text(const Model& model, WordView states) {
  return list_some(model.states.spell(states), kMostStatesNamed);
}

/// By node, the states whose leaf it is.
std::vector<Word> states_at(const AdaptiveSequence& tree) {
  std::vector<Word> states(tree.nodes.size());
  for (State state = 0; state < tree.leaf.size(); ++state) states[tree.leaf[state]].push_back(state);
  return states;
}

std::string tree_text(const Model& model, const AdaptiveSequence& tree) {
  const std::vector<Word> states = states_at(tree);
  std::string lines;
  std::size_t longest = 0;
  for (std::vector<std::pair<Id, std::size_t>> open{{0, 0}}; !open.empty();) {
    const auto [at, depth] = open.back();
    open.pop_back();
    const AdaptiveSequence::Node& node = tree.nodes[at];
    longest = std::max(longest, depth);
    lines += std::string(2 + 2 * std::min(depth, kDeepestIndent), ' ');
    if (depth > kDeepestIndent) lines += fmt::format("[depth {}] ", depth);
    if (at > 0) lines += fmt::format("on {}: ", printable(model.outputs[node.output]));
    lines += node.input == kNone ? "it was " + paint(Colour::kBold, states_text(model, states[at]))
                                 : "give " + printable(model.inputs[node.input]);
    lines += '\n';
    for (Id child = node.child_count; child-- > 0;) open.emplace_back(node.first_child + child, depth + 1);
  }
  return fmt::format("An adaptive distinguishing sequence of at most {}:\n{}", counted(longest, "input"),
                     lines);
}

std::string length_text(const Experiment& experiment) {
  return fmt::format(
      "{} ({})", counted(experiment.sequence.size(), "input"),
      experiment.optimal() ? "the shortest" : fmt::format("none has fewer than {}", experiment.lower_bound));
}

std::string sequence_text(const Model& model, const Mealy& machine, const Identification& result) {
  const Word& word = result.experiment.sequence;
  std::string text =
      fmt::format("A {} of {}:\n  {}\n", name_of(result), length_text(result.experiment),
                  word.empty() ? "(there is only one state)" : run_text(model.inputs.spell(word)));
  if (result.options.by == IdentifyBy::kSync) {
    return text +
           fmt::format("From every state it leads to {}.\n", printable(model.states[machine.after(word)]));
  }
  if (word.empty() || word.size() * machine.state_count() > kMostAnswersShown) return text;
  const bool homing = result.options.by == IdentifyBy::kHoming;
  std::map<Word, State> meanings;
  for (State state = 0; state < machine.state_count(); ++state) {
    meanings.emplace(machine.run(state, word), homing ? machine.after(state, word) : state);
  }
  text += homing ? "The state at the end, by the outputs:\n" : "The state at the start, by the outputs:\n";
  for (const auto& [outputs, state] : meanings) {
    text += fmt::format("  {}:  {}\n", paint(Colour::kBold, printable(model.states[state])),
                        run_text(model.outputs.spell(outputs)));
  }
  return text;
}

/// Why an experiment on `states` cannot start with `input`.
std::string obstacle_text(const Model& model, const Mealy& machine, WordView states, Input input) {
  std::map<std::pair<Output, State>, State> first;
  for (const State state : states) {
    const Mealy::Move& move = machine.move(state, input);
    if (!move.defined()) return fmt::format("{} leaves it open", model.states[state]);
    const State other = first.emplace(std::pair(move.output, move.to), state).first->second;
    if (other == state) continue;
    return fmt::format("{} and {} both answer {} and go to {}", model.states[other], model.states[state],
                       model.outputs[move.output], model.states[move.to]);
  }
  return "it merges none of them, but nothing after it succeeds";
}

std::string none_text(const Model& model, const Mealy& machine, const Identification& result) {
  const Word& states = result.experiment.confused;
  const IdentifyBy by = result.options.by;
  std::string text = fmt::format("{} {} exists. ", paint(Colour::kYellow, "No"), name_of(result));
  if (result.confused_are_equivalent) {
    return text + fmt::format("These states are equivalent: {}.\n`misstep convert --minimize` merges them.\n",
                              states_text(model, states));
  }
  const char* const cannot = by == IdentifyBy::kSync ? "No word leads these states to one"
                             : by == IdentifyBy::kHoming
                                 ? "No word tells these states apart or leads them to one"
                             : by == IdentifyBy::kPreset ? "No word tells all of these states apart"
                                                         : "No experiment tells all of these states apart";
  text += fmt::format("{}: {}.\n", cannot, states_text(model, states));
  if (by == IdentifyBy::kSync || by == IdentifyBy::kHoming) return text;
  for (Input input = 0; input < std::min(machine.input_count(), kMostReasons); ++input) {
    text += printable(fmt::format("  {} first: {}", model.inputs[input],
                                  obstacle_text(model, machine, states, input))) +
            '\n';
  }
  if (machine.input_count() > kMostReasons)
    text += fmt::format("  and so on for {}\n", counted(machine.input_count() - kMostReasons, "more input"));
  return text;
}

std::string undecided_text(const Experiment& experiment) {
  return fmt::format("undecided; none has fewer than {}", counted(experiment.lower_bound, "input"));
}

std::string unique_text(const Model& model, const Mealy& machine, const Identification& result) {
  std::string lines;
  std::size_t found = 0;
  for (std::size_t at = 0; at < result.states.size(); ++at) {
    const Experiment& experiment = result.by_state[at];
    const Word& word = experiment.sequence;
    lines += fmt::format("  {}:  ", paint(Colour::kBold, printable(model.states[result.states[at]])));
    if (!experiment.exists) {
      lines += undecided_text(experiment);
    } else if (!*experiment.exists) {
      lines += fmt::format("none; every word mistakes it for {}{}",
                           experiment.confused.size() > 1 ? "one of " : "",
                           states_text(model, experiment.confused));
    } else {
      ++found;
      lines += word.empty() ? "(there is only one state)"
                            : run_text(model.inputs.spell(word),
                                       model.outputs.spell(machine.run(result.states[at], word)));
      if (!experiment.optimal()) lines += fmt::format("  (none has fewer than {})", experiment.lower_bound);
    }
    lines += '\n';
  }
  return fmt::format("Unique input/output sequences for {} of {}, the shortest unless noted:\n{}",
                     grouped(found), counted(result.states.size(), "state"), lines);
}

}  // namespace

std::string identification_text(const PlainModel& model, const Identification& result) {
  const Mealy machine = to_mealy(model);
  if (result.options.by == IdentifyBy::kUio) return unique_text(model, machine, result);
  if (!result.exists) return fmt::format("A {}: {}.\n", name_of(result), undecided_text(result.experiment));
  if (!*result.exists) return none_text(model, machine, result);
  return result.options.by == IdentifyBy::kAdaptive ? tree_text(model, result.tree)
                                                    : sequence_text(model, machine, result);
}

std::string adaptive_drawing(const Model& model, const AdaptiveSequence& tree) {
  const std::vector<Word> states = states_at(tree);
  std::string dot = "digraph tree {\nnode [fontname=Helvetica]; edge [fontname=Helvetica];\n";
  std::vector<Id> queue{0};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Id at = queue[next];
    const AdaptiveSequence::Node& node = tree.nodes[at];
    if (at > 0)
      dot +=
          fmt::format("n{} -> n{} [label={}];\n", node.parent, at, drawn_label(model.outputs[node.output]));
    if (node.input == kNone) {
      dot += fmt::format("n{} [label={}, style=filled, fillcolor={}];\n", at,
                         drawn_label(list_some(model.states.spell(states[at]))),
                         states[at].size() == 1 ? "palegreen" : "lightpink");
    } else if (queue.size() > kMostNodesDrawn) {
      dot += fmt::format("n{} [label=\"not drawn\", shape=box, style=dashed];\n", at);
    } else {
      dot += fmt::format("n{} [label={}, shape=box];\n", at, drawn_label(model.inputs[node.input]));
      for (Id child = 0; child < node.child_count; ++child) queue.push_back(node.first_child + child);
    }
  }
  return dot + "}\n";
}

}  // namespace misstep
