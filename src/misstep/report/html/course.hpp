#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/machine/machine.hpp"
#include "misstep/machine/outline.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

/// How one model, or the system, goes through a run. Nodes and arrows are those of the model's `Outline`.
struct Course {
  struct Place {
    std::string name;  ///< with variables and stack
    Word nodes;
  };

  std::vector<std::optional<std::string>> outputs;  ///< by step; nothing where there is no transition
  std::vector<Place> places;                        ///< at the start and after each step, as far as known
  std::vector<Word> arrows;                         ///< by step, as far as known
};

/// The course of a system, of which only the answers are known.
[[nodiscard]] Course seen_course(std::span<const std::string> outputs);

/// A model's outline, and the way of any run through it.
class CourseFinder {
 public:
  /// Lays `model` out only if a chart or `options` need that, so it may have a stack. A chart that is too
  /// large for that is shown by its innermost states.
  explicit CourseFinder(Model model, const MachineOptions& options = {.observe = Observe::kAsDrawn});
  /// `machine` must outlive this.
  explicit CourseFinder(const Machine& machine);
  CourseFinder(const CourseFinder&) = delete;
  CourseFinder& operator=(const CourseFinder&) = delete;

  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// Whether the outline's arrows are the edges of the model as it was given.
  [[nodiscard]] bool by_edges() const { return machine_ == nullptr; }

  /// Where the model has a choice, it gives `outputs` for as long as it can. They may be fewer than `inputs`.
  [[nodiscard]] Course follow(std::span<const std::string> inputs,
                              std::span<const std::string> outputs) const;
  /// The course along these edges of the model, or of the machine's flat one.
  [[nodiscard]] Course along(WordView edges) const;

 private:
  [[nodiscard]] Course::Place place(const Configuration& now) const;

  Model model_;
  std::optional<Machine> own_machine_;
  const Machine* machine_;
  Outline outline_;
  Stepper stepper_;
};

}  // namespace misstep
