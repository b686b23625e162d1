#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/spec/model_space.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

/// A pushdown machine, built on demand. A control is all that it remembers apart from its stack; controls
/// are numbered as they are met.
class PushdownSpace {
 public:
  struct Move {
    Id event = kNone;  ///< `kNone` on a silent move
    Id to = kNone;
    Id pop = kNone;  ///< a move pops or pushes, not both
    Id push = kNone;
    Input input = kNone;  ///< if the machine has outputs
  };

  explicit PushdownSpace(bool end_empty) : end_empty_(end_empty) {}
  PushdownSpace(const PushdownSpace&) = delete;
  PushdownSpace& operator=(const PushdownSpace&) = delete;
  virtual ~PushdownSpace() = default;

  [[nodiscard]] virtual Id start() = 0;
  /// Ordered by event, silent ones last. Valid for as long as the space lives.
  [[nodiscard]] std::span<const Move> moves(Id control);
  [[nodiscard]] std::span<const Move> moves(Id control, Id event);
  /// The control once the word has ended, or `kNone` if it must not end here.
  [[nodiscard]] virtual Id ended(Id control) { return control; }
  [[nodiscard]] virtual bool accepting(Id control) = 0;
  [[nodiscard]] bool end_empty() const { return end_empty_; }

  /// Roughly the memory that the controls met so far take.
  [[nodiscard]] virtual std::size_t bytes() const { return bytes_; }
  /// And the nanoseconds that it took to make them, by estimate.
  [[nodiscard]] virtual std::uint64_t effort() const = 0;

 private:
  [[nodiscard]] virtual std::vector<Move> build_moves(Id control) = 0;

  bool end_empty_;
  std::deque<std::vector<Move>> moves_;  // by control
  std::vector<bool> built_;
  std::size_t bytes_ = 0;
};

/// A model as a pushdown machine. Its controls are states with the values of the variables.
class ModelPushdown final : public PushdownSpace {
 public:
  /// Without `with_variables`, guards and updates are ignored, and a state is its own control.
  /// `stepper` and `events` must outlive this.
  ModelPushdown(const Stepper& stepper, const EdgeEvents& events, bool with_variables);

  [[nodiscard]] Id start() override { return start_; }
  [[nodiscard]] bool accepting(Id control) override;
  [[nodiscard]] std::size_t bytes() const override { return PushdownSpace::bytes() + controls_.bytes(); }
  [[nodiscard]] std::uint64_t effort() const override { return effort_; }
  [[nodiscard]] Id control_count() const { return controls_.size(); }

 private:
  [[nodiscard]] std::vector<Move> build_moves(Id control) override;

  const Stepper& stepper_;
  const EdgeEvents& events_;
  bool with_variables_;
  ControlTable controls_;  // states beyond the model's are the middle of an edge that pops and pushes
  Id start_ = 0;
  std::uint64_t effort_ = 0;
};

/// A pushdown machine without some of its words. A control also remembers its place in the tree of those
/// words, so one search covers all the parts into which Lawler's method (1972) divides the words that are
/// left.
class AvoidingPushdown final : public PushdownSpace {
 public:
  /// `words` are of inputs if `by_input`, and otherwise of events. `whole` must outlive this.
  AvoidingPushdown(PushdownSpace& whole, std::span<const Word> words, bool by_input);

  [[nodiscard]] Id start() override { return control_of(whole_.start(), kTreeRoot); }
  [[nodiscard]] Id ended(Id control) override;
  [[nodiscard]] bool accepting(Id control) override { return whole_.accepting(controls_[control][0]); }
  [[nodiscard]] std::size_t bytes() const override {
    return PushdownSpace::bytes() + controls_.bytes() + whole_.bytes();
  }
  [[nodiscard]] std::uint64_t effort() const override { return PushdownSpace::bytes() * 5 + whole_.effort(); }

 private:
  static constexpr Id kTreeRoot = 0;

  [[nodiscard]] std::vector<Move> build_moves(Id control) override;
  [[nodiscard]] Id control_of(Id inner, Id place);

  struct Place {
    std::vector<std::pair<Id, Id>> next;  // letters and places
    bool is_end = false;

    [[nodiscard]] Id after(Id letter) const;
  };

  PushdownSpace& whole_;
  bool by_input_;
  std::vector<Place> tree_{1};
  WordTable controls_;  // a control of `whole_`, and a place or `kNone`
};

}  // namespace misstep
