#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/game_report.hpp"
#include "misstep/report/picture/graphviz.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

constexpr Id kMostPositionsDrawn = 150;
constexpr std::size_t kMostStepsShown = 60;

std::string input_name(const Alphabets& names, Input input) {
  return input == Strategy::kReset ? "(reset)" : names.inputs[input];
}

std::string output_name(const Names& outputs, Output output) {
  return output == kNone ? "(no answer)" : outputs[output];
}

std::string inputs_text(const Alphabets& names, const Word& inputs) {
  std::vector<std::string> spelled;
  for (const Input input : inputs) spelled.push_back(input_name(names, input));
  return run_text(spelled);
}

std::string outputs_text(const Names& outputs, const Word& ids) {
  std::vector<std::string> spelled;
  for (const Output output : ids) spelled.push_back(output_name(outputs, output));
  return alternatives_text(spelled);
}

/// The end of a run, and what the specification says of its last step.
std::string wrong_run_text(const Names& inputs, const Names& outputs, const Run& run, const Word& allowed) {
  const std::size_t hidden = run.inputs.size() - std::min(run.inputs.size(), kMostStepsShown);
  std::vector<std::string> answers;
  for (const Output output : WordView(run.outputs).subspan(hidden))
    answers.push_back(output_name(outputs, output));
  return fmt::format("  {}{}       (the specification says: {})\n",
                     hidden > 0 ? "(" + counted(hidden, "input") + " before)  " : "",
                     run_text(inputs.spell(WordView(run.inputs).subspan(hidden)), answers),
                     outputs_text(outputs, allowed));
}

/// Never "1" or "0" by rounding.
std::string probability_text(double probability) {
  return probability > 1 - 1e-6 ? "over 0.999999" : fmt::format("{:.6g}", probability);
}

std::string horizon_text(const GameResult& result) {
  const std::string within = "within " + counted(*result.rules.horizon, "step");
  if (result.upper_bound == 0)
    return fmt::format("The tester {} {}.\n", paint(Colour::kYellow, "cannot win"), within);
  return fmt::format(
      "The tester cannot be sure to win {}, but wins with probability {} ({}).\n", within,
      paint(Colour::kBold, probability_text(result.probability)),
      result.optimal ? "the best there is" : fmt::format("no strategy exceeds {:.6g}", result.upper_bound));
}

std::string verdict_text(const GameResult& result) {
  const std::string wins = "The tester " + paint(Colour::kGreen, "wins");
  const std::string loses = "The tester " + paint(Colour::kYellow, "cannot win");
  if (!result.violation) return loses + ": the system conforms to the specification.\n";
  if (result.steps) {
    return fmt::format("{} every play within {} ({}).\n", wins, counted(*result.steps, "step"),
                       result.optimal ? "the fewest there are"
                                      : fmt::format("none needs fewer than {}", result.lower_bound));
  }
  if (result.rules.horizon) return horizon_text(result);
  if (result.chance_per_try) {
    return fmt::format("{} with probability 1. Each try wins with probability {:.6g}.\n", wins,
                       *result.chance_per_try);
  }
  if (result.tester_wins) return wins + " with probability 1, in the long run.\n";
  if (result.rules.system == SystemPlayer::kRandom)
    return loses + " with probability 1. --horizon gives its best odds.\n";
  return loses + ": the system can always hide its fault" +
         (result.rules.reset ? ", also after each reset.\n" : ".\n");
}

std::string node_text(const Alphabets& names, const Strategy::Node& node) {
  std::string text = node.input == Strategy::kReset ? "reset" : "give " + printable(names.inputs[node.input]);
  if (!node.winning.empty())
    text +=
        fmt::format(";  on {}: {}", outputs_text(names.outputs, node.winning), paint(Colour::kGreen, "won"));
  for (const Strategy::Branch& branch : node.branches) {
    text += fmt::format(";  on {}: go to {}", printable(names.outputs[branch.output]), branch.to + 1);
  }
  return node.otherwise == kNone ? text : text + fmt::format(";  go to {}", node.otherwise + 1);
}

std::string strategy_text(const GameResult& result) {
  std::string text = "The strategy:\n";
  if (result.preset()) {
    const LoopingWord lasso = lasso_of(result.strategy);
    if (!lasso.once.empty()) text += fmt::format("  give    {}\n", inputs_text(result.names, lasso.once));
    if (!lasso.repeated.empty())
      text += fmt::format("  repeat  {}\n", inputs_text(result.names, lasso.repeated));
    return text;
  }
  for (Id at = 0; at < result.strategy.nodes.size(); ++at) {
    text += fmt::format("  {}. {}\n", at + 1, node_text(result.names, result.strategy.nodes[at]));
  }
  return result.tester_wins ? text : text + "  On any other output, give up.\n";
}

std::string play_text(const GameResult& result, const Play& play) {
  const std::string spent =
      fmt::format("after {} in {}", counted(play.inputs, "input"), counted(play.tests, "run"));
  if (play.end == Play::End::kWon) {
    return fmt::format("Played on the box, it {} {}:\n", paint(Colour::kRed, "showed a fault"), spent) +
           wrong_run_text(result.names.inputs, play.outputs, play.run, play.allowed);
  }
  const char* const why = play.end == Play::End::kOutOfSteps  ? "--max-steps was reached"
                          : play.end == Play::End::kOutOfTime ? "play was cut short"
                          : result.tester_wins ? "the box does not behave as the faulty model does"
                                               : "the strategy has ended";
  return fmt::format("Played on the box, it showed no fault {}: {}.\n", spent, why);
}

}  // namespace

std::string game_text(const GameResult& result, const std::optional<Play>& play) {
  std::string text = verdict_text(result);
  if (!result.cut_off.empty())
    text += fmt::format("Only plays with {} were looked at.\n", printable(result.cut_off));
  if (!result.strategy.nodes.empty()) {
    text += strategy_text(result);
  } else if (result.violation) {
    Run run{result.violation->inputs, result.violation->agreed};
    run.outputs.push_back(result.violation->observed);
    text += "A shortest run that the system can make, and the specification cannot:\n" +
            wrong_run_text(result.names.inputs, result.names.outputs, run, result.violation->allowed);
  }
  return play ? text + play_text(result, *play) : text;
}

std::string strategy_drawing(const GameResult& result) {
  const std::vector<Strategy::Node>& nodes = result.strategy.nodes;
  std::string dot =
      "digraph strategy {\nrankdir=LR; node [fontname=Helvetica, shape=box]; edge [fontname=Helvetica];\n";
  if (nodes.empty()) return dot + "none [label=\"no strategy wins\", shape=plain];\n}\n";
  dot += "start [shape=point]; start -> n0;\n";
  if (nodes.size() > kMostPositionsDrawn)
    dot += fmt::format("n{} [label=\"not drawn\", style=dashed];\n", kMostPositionsDrawn);
  for (Id at = 0; at < std::min<std::size_t>(nodes.size(), kMostPositionsDrawn); ++at) {
    const Strategy::Node& node = nodes[at];
    const auto arrow = [&](Id to, const std::string& label) {
      dot +=
          fmt::format("n{} -> n{} [label={}];\n", at, std::min(to, kMostPositionsDrawn), drawn_label(label));
    };
    dot += fmt::format("n{} [label={}];\n", at, drawn_label(input_name(result.names, node.input)));
    for (const Strategy::Branch& branch : node.branches)
      arrow(branch.to, result.names.outputs[branch.output]);
    if (node.otherwise != kNone) arrow(node.otherwise, "");
    if (node.winning.empty()) continue;
    dot += fmt::format(
        "won{0} [label=won, shape=ellipse, style=filled, fillcolor=palegreen];\nn{0} -> won{0} "
        "[label={1}];\n",
        at, drawn_label(outputs_text(result.names.outputs, node.winning)));
  }
  return dot + "}\n";
}

}  // namespace misstep
