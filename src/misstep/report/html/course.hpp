#pragma once

#include <memory>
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
  explicit CourseFinder(const Model& drawn) : outline_(outline_of(drawn)) {}
  CourseFinder(const CourseFinder&) = delete;
  CourseFinder& operator=(const CourseFinder&) = delete;
  virtual ~CourseFinder() = default;

  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// Where the model has a choice, it gives `outputs` for as long as it can. They may be fewer than `inputs`.
  [[nodiscard]] virtual Course follow(std::span<const std::string> inputs,
                                      std::span<const std::string> outputs) = 0;

 private:
  Outline outline_;
};

/// Follows the flat machine, which must outlive the result.
[[nodiscard]] std::unique_ptr<CourseFinder> course_finder(const Machine& machine);
/// Follows a model without modules as it is drawn. Nothing is laid out, so it may be of any size. Unless
/// `undrawn` is open, an event that is not drawn leaves it where it is.
[[nodiscard]] std::unique_ptr<CourseFinder> course_finder(Model model, Undrawn undrawn = Undrawn::kOpen);

/// The course along these edges of a model without a statechart.
[[nodiscard]] Course course_along(const Stepper& stepper, WordView edges);

}  // namespace misstep
