#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/spec/variables.hpp"
#include "misstep/statechart/interpreter.hpp"

namespace misstep {

struct PlayOptions {
  std::uint64_t seed = 0;          ///< for the model's choices
  bool observe_states = false;     ///< answer with the active innermost states, and not with outputs
  std::optional<Undrawn> undrawn;  ///< by default, what the model says
};

/// Plays a model step by step, without laying it out. An acceptor answers "1" in an accepting state and "0"
/// elsewhere.
class ModelPlayer {
 public:
  /// Throws `InputError` if the model has a silent edge.
  ModelPlayer(Model model, const PlayOptions& options);
  ModelPlayer(const ModelPlayer&) = delete;
  ModelPlayer& operator=(const ModelPlayer&) = delete;

  [[nodiscard]] const Model& model() const { return model_; }

  /// Whether any step so far could have gone another way.
  [[nodiscard]] bool has_chosen() const { return has_chosen_; }

  void reset();
  /// The answer to one of the model's inputs, valid until the next call. Nothing if the model leaves it open.
  [[nodiscard]] std::optional<std::string_view> step(Input input);
  /// The same for any event, which a chart matches as its format says.
  [[nodiscard]] std::optional<std::string_view> step(std::string_view event);

 private:
  [[nodiscard]] std::size_t choose(std::size_t among) {
    has_chosen_ |= among > 1;
    return among == 1 ? 0 : random_.below(among);
  }
  [[nodiscard]] std::optional<std::string_view> take(std::span<const Id> edges);
  [[nodiscard]] std::optional<std::string_view> take(std::vector<ChartStep> steps);
  [[nodiscard]] std::optional<std::string_view> answer_undrawn();
  [[nodiscard]] std::string_view answer(std::string_view output);

  Model model_;
  PlayOptions options_;
  Random random_;
  Stepper stepper_;
  bool plain_;
  bool ends_anywhere_;
  bool has_chosen_ = false;
  Configuration now_;
  std::optional<Interpreter> interpreter_;
  ChartState chart_start_;
  ChartState chart_now_;
  std::string answer_;
};

}  // namespace misstep
