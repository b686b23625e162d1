#pragma once

#include "misstep/conform/test.hpp"
#include "misstep/cover/cover.hpp"

// Running the tests of a `Cover` on a box.

namespace misstep {

/// The model that a box is held against.
struct CoverSubject {
  Model model;
  /// If so it is for `test_with`, which can diagnose a failure. Otherwise it is for `follow_cover`.
  bool plain = false;
};

/// `hierarchy` flattened and expanded as far as that is cheap and leaves it deterministic. With `probe`, its
/// outputs are the names of its states. Throws `InputError` if the tests could observe nothing, or if it has
/// choices and is too large to flatten.
[[nodiscard]] CoverSubject subject_of(const Hierarchy& hierarchy, const Cover& cover, bool probe,
                                      const Budget& budget = Budget());

/// The tests of `cover` over the inputs of `model`, with the claim that they prove coverage only.
[[nodiscard]] TestPlan covering_plan(const Cover& cover, const Model& model);

/// Runs just the tests of `cover` on `box`, which takes the inputs of `model`. A failure is confirmed and
/// shrunk, and its last transition named.
///
/// Any answer that the model allows is right. If the box makes another choice than a test, the test goes on
/// from its nearest step that starts there, or begins again. It is a pass only if every step was made as
/// planned; one is given up after `repeats_for` misses.
[[nodiscard]] TestResult follow_cover(const Model& model, const Cover& cover, bool probe, Box& box,
                                      const TestOptions& options = {}, const Budget& budget = Budget());

}  // namespace misstep
