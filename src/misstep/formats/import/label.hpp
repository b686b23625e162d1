#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace misstep::import {

/// `event [guard] / action`, each part as written, entity codes included.
struct Label {
  std::string event;
  std::string guard;
  std::string action;
  /// Whether the slash may be a mere part of a name, as in "pause/resume".
  bool slash_in_doubt = false;
};

/// The slashes of a path after an HTTP method, as in "POST /orders", belong to the event.
[[nodiscard]] Label split_label(std::string_view text);

/// The events of "cancel | expire".
[[nodiscard]] std::vector<std::string> split_events(std::string_view event);

/// The parts of an action between semicolons and commas outside brackets.
[[nodiscard]] std::vector<std::string> split_action(std::string_view action);

}  // namespace misstep::import
