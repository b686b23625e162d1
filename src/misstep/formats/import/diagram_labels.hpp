#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "misstep/formats/diagram/syntax.hpp"
#include "misstep/formats/import/label.hpp"

namespace misstep::import {

/// All that a diagram's labels and descriptions say, taken apart but not yet understood.
struct DiagramLabels {
  struct Activity {
    Id node = kNone;
    bool on_entry = false;
    std::string action;
    std::size_t line = 0;
  };

  std::vector<Label> of_arrows;
  std::vector<Activity> activities;
};

/// Adds an arrow to the chart for each description that is a transition, and for each further event of a
/// label.
[[nodiscard]] DiagramLabels split_labels(Diagram& diagram, std::vector<std::string>& notes);

}  // namespace misstep::import
