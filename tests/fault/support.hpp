#pragma once

#include <string>
#include <utility>
#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/machine/machine.hpp"

namespace misstep {

/// The machine of a model's text, in the format that `file` ends in.
Machine machine_of(const std::string& text, const std::string& file, const MachineOptions& options = {});

/// The answer of `system` to an event, and its next state. It ignores or refuses one that it lacks.
std::pair<std::string, State> move_by_name(const Machine& system, State state, const std::string& event);
/// Its answers to inputs of `model`.
std::vector<std::string> answers_of(const Machine& system, const Machine& model, WordView inputs);

/// Whether some word that `model` defines is answered differently by two systems. A plain search.
bool can_tell_apart(const Machine& model, const Machine& first, const Machine& second);

/// A PlantUML chart with a parent, deep and shallow history, a counter and entry and exit actions, as lines.
std::vector<std::string> random_chart(Random& random);

/// The charts that differ from `lines` by one fault that a claim speaks of, made by editing the text.
std::vector<std::vector<std::string>> edited_charts(const std::vector<std::string>& lines);

}  // namespace misstep
