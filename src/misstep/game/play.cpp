#include "misstep/game/play.hpp"

#include "misstep/game/observer.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {
namespace {

Play::End follow(const GameResult& game, Observer& observer, Pool& pool, std::uint64_t max_steps,
                 Play& play) {
  Id known = Observer::kStart;  // kNone once the specification has left an input open
  for (Id at = game.strategy.nodes.empty() ? kNone : 0; at != kNone; --max_steps) {
    if (max_steps == 0) return Play::End::kOutOfSteps;
    const Strategy::Node& node = game.strategy.nodes[at];
    Output output = kNone;
    if (node.input == Strategy::kReset) {
      pool.reset();
      play.run = {};
      known = Observer::kStart;
    } else if (known == kNone || observer.moves(known, node.input).empty()) {
      if (!game.rules.reset) break;
      known = kNone;
    } else {
      output = pool.step(node.input);
      play.run.inputs.push_back(node.input);
      play.run.outputs.push_back(output);
      const Id next = observer.after(known, node.input, output);
      if (next == kNone) {
        play.allowed = observer.allowed(known, node.input);
        return Play::End::kWon;
      }
      known = next;
    }
    at = node.after(output);
  }
  return Play::End::kStopped;
}

}  // namespace

Play play_game(const GameResult& game, Box& box, std::uint64_t max_steps, const Budget& budget) {
  Alphabets names = game.names;
  const Transducer machine(game.specification, names);
  Observer observer(machine, budget);
  Pool pool(box, names.outputs, budget);
  Play play;
  try {
    play.end = follow(game, observer, pool, max_steps, play);
  } catch (const OutOfBudget&) {
    play.end = Play::End::kOutOfTime;
  }
  play.outputs = pool.outputs();
  play.tests = pool.tests();
  play.inputs = pool.inputs();
  return play;
}

}  // namespace misstep
