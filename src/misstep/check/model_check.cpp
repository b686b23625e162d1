#include "misstep/check/model_check.hpp"

#include <algorithm>
#include <array>

#include "misstep/base/word_table.hpp"

namespace misstep {
namespace {

/// A product is given up beyond this many arcs.
constexpr std::size_t kMostArcs = 20'000'000;
/// A monitor that takes more memory is likely to be infinite.
constexpr std::size_t kMostMonitorBytes = std::size_t{32} << 20;

/// The product of a machine with one monitor.
class Product {
 public:
  Product(const Subject& subject, Monitor& monitor, const Budget& budget)
      : subject_(subject), machine_(subject.machine), monitor_(monitor), budget_(budget) {
    WordTable steps;
    for (State state = 0; state < machine_.state_count(); ++state) {
      for (Input input = 0; input < machine_.input_count(); ++input) {
        const Output output = machine_.move(state, input).output;
        step_of_.push_back(steps.add(std::array{input, output}));
        if (step_of_.back() < events_.size()) continue;
        events_.push_back(output == kNone ? Word{} : monitor.events(input, subject.outputs[output]));
      }
    }
  }

  [[nodiscard]] bool settled() const { return settled_; }

  /// A shortest word that nothing mends, if there is one of at most `longest` inputs.
  std::optional<Word> bad_prefix(std::size_t longest) {
    struct Link {
      Id parent;
      Input input;
      Id depth;
    };
    std::vector<Link> links{{kNone, kNone, 0}};
    WordTable pairs;
    pairs.add(std::array{machine_.initial(), follow(monitor_, subject_.history, subject_.outputs)});
    for (Id pair = 0; pair < pairs.size() && links[pair].depth < longest &&
                      within_limits(std::size_t{pair} * machine_.input_count());
         ++pair) {
      const State state = pairs[pair][0];
      const State watching = pairs[pair][1];
      for (Input input = 0; input < machine_.input_count(); ++input) {
        if (!machine_.move(state, input).defined()) continue;
        const State next = monitor_.after(watching, events(state, input));
        if (next == kNone) {
          Word word{input};
          for (Id at = pair; at != 0; at = links[at].parent) word.push_back(links[at].input);
          return Word(word.rbegin(), word.rend());
        }
        if (pairs.add(std::array{machine_.move(state, input).to, next}) == links.size()) {
          links.push_back({pair, input, links[pair].depth + 1});
        }
      }
    }
    return std::nullopt;
  }

  std::optional<Lasso> bad_loop(const Buchi& breaches) {
    WordTable pairs;
    for (const State state : after_history(breaches)) pairs.add(std::array{machine_.initial(), state});
    const Id starts = pairs.size();
    std::vector<FairArc> arcs;
    for (Id pair = 0; pair < pairs.size() && within_limits(arcs.size()); ++pair) {
      const State state = pairs[pair][0];
      const State owed = pairs[pair][1];
      for (Input input = 0; input < machine_.input_count(); ++input) {
        const State to = machine_.move(state, input).to;
        if (to == kNone) continue;
        for (const FairArc& arc : breaches.arcs(owed, events(state, input)[0])) {
          arcs.push_back({pair, pairs.add(std::array{to, arc.to}), input, arc.put_off});
        }
      }
    }
    return fair_lasso(pairs.size(), starts, arcs);
  }

 private:
  [[nodiscard]] const Word& events(State state, Input input) const {
    return events_[step_of_[std::size_t{state} * machine_.input_count() + input]];
  }

  bool within_limits(std::size_t arcs) {
    budget_.check();
    if (arcs <= kMostArcs && monitor_.bytes() <= kMostMonitorBytes) return true;
    settled_ = false;
    // The start of the product is still searched, where the monitor has no more to learn.
    return arcs <= kMostArcs / 200;
  }

  [[nodiscard]] Word after_history(const Buchi& breaches) const {
    const Run& history = subject_.history;
    Word states{0};
    for (std::size_t at = 0; at < history.inputs.size(); ++at) {
      const Id letter = monitor_.events(history.inputs[at], subject_.outputs[history.outputs[at]])[0];
      Word next;
      for (const State state : states) {
        for (const FairArc& arc : breaches.arcs(state, letter)) next.push_back(arc.to);
      }
      std::sort(next.begin(), next.end());
      states.assign(next.begin(), std::unique(next.begin(), next.end()));
    }
    return states;
  }

  const Subject& subject_;
  const Mealy& machine_;
  Monitor& monitor_;
  const Budget& budget_;
  std::vector<Id> step_of_;   // by transition
  std::vector<Word> events_;  // by step
  bool settled_ = true;
};

/// The same infinite run, with the shortest loop and stem.
Lasso tightened(Lasso lasso, const Mealy& machine) {
  Word whole = lasso.stem;
  whole.insert(whole.end(), lasso.loop.begin(), lasso.loop.end());
  const Word outputs = machine.run(whole);
  const auto same = [&](std::size_t a, std::size_t b) {
    return whole[a] == whole[b] && outputs[a] == outputs[b];
  };
  const auto has_period = [&](std::size_t period) {
    for (std::size_t at = lasso.stem.size(); at + period < whole.size(); ++at) {
      if (!same(at, at + period)) return false;
    }
    return true;
  };
  std::size_t period = 1;
  while (lasso.loop.size() % period != 0 || !has_period(period)) ++period;
  std::size_t start = lasso.stem.size();
  while (start > 0 && same(start - 1, start - 1 + period)) --start;
  return {{whole.begin(), whole.begin() + start}, {whole.begin() + start, whole.begin() + start + period}};
}

std::size_t length(const Lasso& lasso) { return lasso.stem.size() + lasso.loop.size(); }

}  // namespace

State follow(Monitor& monitor, const Run& run, const Names& outputs) {
  State state = monitor.start();
  for (std::size_t at = 0; at < run.inputs.size(); ++at) {
    state = monitor.after(state, monitor.events(run.inputs[at], outputs[run.outputs[at]]));
  }
  return state;
}

ModelCheck model_check(const Subject& subject, const Property& property, const Budget& budget) {
  ModelCheck result;
  std::optional<Breach> loop;
  for (const auto& monitor : property.monitors) {
    Product product(subject, *monitor, budget);
    if (auto word = product.bad_prefix(result.breach ? result.breach->inputs.stem.size() - 1 : kNone)) {
      result.breach = {monitor.get(), {std::move(*word), {}}};
    }
    if (!result.breach && monitor->breaches() != nullptr) {
      if (auto lasso = product.bad_loop(*monitor->breaches())) {
        *lasso = tightened(std::move(*lasso), subject.machine);
        if (!loop || length(*lasso) < length(loop->inputs)) loop = {monitor.get(), std::move(*lasso)};
      }
    }
    result.settled = result.settled && product.settled();
  }
  if (!result.breach) result.breach = std::move(loop);
  return result;
}

}  // namespace misstep
