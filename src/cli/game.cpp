#include "cli/command.hpp"
#include "cli/options/box_options.hpp"
#include "cli/options/load_model.hpp"
#include "cli/options/result_output.hpp"
#include "misstep/report/game_report.hpp"

namespace misstep::cli {
namespace {

class Game final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SPEC", specification_, "What the system may do");
    options.argument("IMPL", implementation_, "What the system is suspected to do");
    options.choice("--system KIND", system_, {"adversarial", "random"},
                   "How the system makes its choices (default random)");
    options.choice("--tester KIND", tester_, {"preset", "adaptive"},
                   "Whether inputs may depend on outputs (default adaptive)");
    options.add("--with-reset", rules_.reset, "The tester may reset the system");
    options.add("--horizon H", rules_.horizon, "The best probability of winning within H steps");
    options.add("--max-work N", rules_.max_work,
                "Steps that the search for better odds may take (default 5000000)");
    options.add("-o,--output FILE", output_,
                "Write the result here; .svg, .png, .pdf or .dot draws the strategy");
    options.add("--max-steps N", max_steps_, "How long to play on a box (default 10000)");
    box_.declare(options);
  }

  Status run(const Context& context) override {
    const BoxOptions box = box_.options(context);
    if (box.no_reset && rules_.reset) throw UsageError("--with-reset and --no-reset contradict each other");
    if (box.reset_word && !box.given())
      throw UsageError("--reset says how to reset a box; for the game with a reset, use --with-reset");
    rules_.system = system_ == "random" ? SystemPlayer::kRandom : SystemPlayer::kAdversarial;
    rules_.tester = tester_ == "adaptive" ? Tester::kAdaptive : Tester::kPreset;

    const GameResult result =
        solve_game(load_model(specification_), load_model(implementation_), rules_, context.budget);
    std::optional<Play> play;
    if (box.given() && result.strategy.nodes.empty()) {
      note("there is no strategy, so the box was not started");
    } else if (box.given()) {
      play = play_game(result, *open_box(box, result.specification.inputs, context.budget), max_steps_,
                       context.budget);
    }
    front().offer_text([&] { return game_text(result, play); });
    write_result(
        output_, (context.json ? game_json : game_text)(result, play),
        [&] { return strategy_drawing(result); }, context.budget);
    return play && play->end == Play::End::kOutOfTime ? Status::kNoVerdict : Status::kClean;
  }

 private:
  std::string specification_;
  std::string implementation_;
  std::string system_ = "random";
  std::string tester_ = "adaptive";
  GameRules rules_;
  std::string output_;
  std::uint64_t max_steps_ = 10'000;
  BoxArguments box_;
};

const Registered<Game> kGame(
    {.name = "game",
     .summary = "Decide whether a tester can expose a nondeterministic system, and how",
     .example = "misstep game spec.dot suspect.dot --system adversarial --tester adaptive\n"
                "misstep game spec.dot suspect.dot --horizon 10 -o strategy.svg\n"
                "misstep game spec.dot suspect.dot -- ./program",
     .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
