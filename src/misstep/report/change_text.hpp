#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "misstep/model/edge_change.hpp"

namespace misstep {

/// A change in words, and where the model draws its transition.
struct ChangeText {
  Location where;
  std::string text;  ///< "paid --coin--> should go to paid_twice, but goes to paid"
};

/// The words say what the model asks for, and then what the system does.
[[nodiscard]] ChangeText describe(const Model& model, const EdgeChange& change);

/// "model.dot:7  paid --coin--> should go to …", safe for a terminal.
[[nodiscard]] std::string change_line(const Model& model, const EdgeChange& change);

/// Each change has `state`, `input`, `output`, `to`, `added`, `file`, `line` and `text`. If the model has
/// variables it also has `guard` and `do`, and if it has a stack, `pop` and `push`. An arrow that the system
/// lacks has `removed`.
[[nodiscard]] nlohmann::ordered_json changes_json(const Model& model, std::span<const EdgeChange> changes);

}  // namespace misstep
