#include "misstep/learn/state_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "misstep/base/text.hpp"
#include "misstep/base/word_table.hpp"
#include "misstep/formats/plain_model.hpp"

namespace misstep {
namespace {

constexpr std::size_t kLongestName = 60;
constexpr std::size_t kLongestPiece = 28;
/// Steps of the product that are compared at most, nearest first.
constexpr std::size_t kMostStepsCompared = 4'000'000;
/// Likeness looks so many inputs ahead, and each counts this much less than the one before.
constexpr int kLookAhead = 8;
constexpr double kFading = 0.5;

/// The pairs of a new and an old state that some word leads to, nearest first.
class Pairs {
 public:
  Pairs(const Mealy& machine, const Names& inputs, const Names& outputs, const Model& earlier) {
    const Mealy old = to_mealy(plain_model(earlier));
    Word old_input;
    for (const std::string& name : inputs.all()) old_input.push_back(earlier.inputs.find(name));
    pairs_.add(std::array{machine.initial(), old.initial()});
    for (Id pair = 0; pair < pairs_.size() && steps_.size() < kMostStepsCompared; ++pair) {
      const State state = pairs_[pair][0];
      const State twin = pairs_[pair][1];
      for (Input input = 0; input < inputs.size(); ++input) {
        if (old_input[input] == kNone) continue;
        const Mealy::Move is = machine.move(state, input);
        const Mealy::Move was = old.move(twin, old_input[input]);
        if (!is.defined() || !was.defined()) continue;
        const bool same = earlier.has_outputs() && outputs[is.output] == earlier.outputs[was.output];
        steps_.push_back({pair, pairs_.add(std::array{is.to, was.to}), same});
      }
    }
  }

  [[nodiscard]] Id size() const { return pairs_.size(); }
  [[nodiscard]] WordView operator[](Id pair) const { return pairs_[pair]; }

  /// By pair, from 0 to 1: the share of inputs that both answer alike, with the likeness of where they lead.
  [[nodiscard]] std::vector<double> likeness() const {
    std::vector<double> count(size());
    for (const Step& step : steps_) ++count[step.from];
    std::vector<double> like(size(), 1);
    for (int depth = 0; depth < kLookAhead; ++depth) {
      std::vector<double> sum(size());
      for (const Step& step : steps_)
        sum[step.from] += (step.same ? 1 - kFading : 0) + kFading * like[step.to];
      for (Id pair = 0; pair < size(); ++pair)
        like[pair] = count[pair] == 0 ? kFading : sum[pair] / count[pair];
    }
    return like;
  }

 private:
  struct Step {
    Id from;
    Id to;
    bool same;
  };

  WordTable pairs_;
  std::vector<Step> steps_;
};

/// By state, its match or `kNone`. The initial states match, and then greedily the pairs most alike.
std::vector<State> matches(const Mealy& machine, const Names& inputs, const Names& outputs,
                           const Model& earlier) {
  const Pairs pairs(machine, inputs, outputs, earlier);
  const std::vector<double> like = pairs.likeness();
  std::vector<Id> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin() + 1, order.end(), [&](Id a, Id b) { return like[a] > like[b]; });
  std::vector<State> match(machine.state_count(), kNone);
  std::vector<bool> taken(earlier.states.size());
  for (const Id pair : order) {
    const State state = pairs[pair][0];
    const State twin = pairs[pair][1];
    if (match[state] != kNone || taken[twin] || (pair != 0 && like[pair] < kFading)) continue;
    match[state] = twin;
    taken[twin] = true;
  }
  return match;
}

/// "ACK(V,V,0)" gives "ACK_V_V_0".
std::string piece_for(const Names& inputs, Input input) {
  std::string piece;
  for (const char c : inputs[input].substr(0, 4 * kLongestPiece)) {
    if (is_word(c) && (c & 0x80) == 0) {
      piece += c;
    } else if (!piece.empty() && piece.back() != '_') {
      piece += '_';
    }
  }
  piece.resize(std::min(piece.size(), kLongestPiece));
  if (piece.ends_with('_')) piece.pop_back();
  if (piece.empty()) return fmt::format("input{}", input + 1);
  // Readers of DOT take "__start" for the arrow into the initial state.
  return piece.starts_with('_') ? "input" + piece : piece;
}

/// Of a way that is too long, the name has the number of inputs that it leaves out, and the last ones.
std::string name_for(WordView way, const Names& inputs) {
  if (way.empty()) return "initial";
  std::string name;
  while (!way.empty()) {
    const auto other =
        std::find_if(way.rbegin(), way.rend(), [&](Input input) { return input != way.back(); });
    const auto times = static_cast<std::size_t>(other - way.rbegin());
    std::string piece = piece_for(inputs, way.back());
    if (times > 1) piece += fmt::format("_x{}", times);
    if (name.size() + piece.size() > kLongestName) return fmt::format("after{}.{}", way.size(), name);
    name = name.empty() ? piece : fmt::format("{}.{}", piece, name);
    way = way.first(way.size() - times);
  }
  return name;
}

}  // namespace

Names name_states(const Mealy& machine, const Names& inputs, const Names& outputs, const Model* earlier) {
  std::vector<std::string> chosen(machine.state_count());
  std::vector<State> match(machine.state_count(), kNone);
  // A new state never gets the name of an old one that is gone.
  Names taken;
  if (earlier != nullptr) {
    match = matches(machine, inputs, outputs, *earlier);
    taken = earlier->states;
  }
  const AccessTree access(machine);
  for (const State state : access.order()) {
    if (earlier != nullptr && match[state] != kNone) {
      chosen[state] = earlier->states[match[state]];
      continue;
    }
    const std::string plain = name_for(access.word(state), inputs);
    chosen[state] = plain;
    for (Id number = 2; taken.find(chosen[state]) != kNone; ++number)
      chosen[state] = fmt::format("{}_{}", plain, number);
    taken.add(chosen[state]);
  }
  Names names;
  for (const std::string& name : chosen) names.add(name);
  return names;
}

}  // namespace misstep
