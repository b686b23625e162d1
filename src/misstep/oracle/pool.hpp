#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/box/box.hpp"

namespace misstep {

/// Inputs to give after a reset. The run ends at the first output that differs from `expected`, which may be
/// shorter than `inputs`.
struct Query {
  Word inputs;
  Word expected;
};

/// Copies of one system, as algorithms use them: outputs become numbers, and what the copies really receive
/// is counted. Steps check the budget. Only one thread may call it.
class Pool {
 public:
  /// Takes the number of a query and its outputs.
  using AnswerSink = std::function<void(std::size_t, const Word&)>;

  /// Outputs keep their numbers in `outputs`, usually a model's; others are numbered after them.
  Pool(std::span<Box* const> copies, Names outputs, const Budget& budget = Budget());
  Pool(Box& box, Names outputs, const Budget& budget = Budget());

  /// Drives the first copy step by step. A reset waits for the next input, so one that no input follows costs
  /// nothing.
  void reset() { copies_[0].needs_reset = true; }
  Output step(Input input);

  /// The outputs of a query, valid until the next call. A run with a late reply is made again.
  const Word& run(WordView inputs, WordView expected = {});
  /// The same, but without a reset if `inputs` extend the first copy's last run.
  const Word& resume(WordView inputs, WordView expected);

  /// Runs queries on all copies at once, and gives their outputs to `sink` in order. With `until_surprise`,
  /// the first whose outputs are not as expected is the last that `sink` gets. If a run throws, `sink` gets
  /// those before it first. What `sink` sees does not depend on the number of copies.
  void run_all(std::span<const Query> queries, bool until_surprise, const AnswerSink& sink);

  /// `Box::diagnostics` of the first copy. It ends that copy's run.
  [[nodiscard]] std::string diagnostics();

  [[nodiscard]] std::size_t size() const { return copies_.size(); }
  [[nodiscard]] const Names& outputs() const { return outputs_; }
  /// The number of an output's name, which is added if it is new.
  Output output_named(std::string_view name) { return outputs_.add(name); }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  void set_budget(const Budget& budget) { budget_ = budget; }

  [[nodiscard]] std::uint64_t tests() const { return total(&Copy::tests); }
  [[nodiscard]] std::uint64_t inputs() const { return total(&Copy::inputs); }
  /// The runs that were made again because a reply was late.
  [[nodiscard]] std::uint64_t late_replies() const { return total(&Copy::late_replies); }
  /// The time of a reset over the time of an input, if there were enough of both to say.
  [[nodiscard]] std::optional<double> measured_reset_cost() const;

 private:
  /// Outputs beyond `outputs_` stand for `unknown`, since only the calling thread may number them.
  struct Answer {
    Word outputs;
    std::vector<std::string> unknown;
  };

  struct alignas(64) Copy {
    Box* box = nullptr;
    bool needs_reset = true;
    bool resumable = false;  // whether `sent` and `answer` are all that it did since its reset
    Word sent;
    Answer answer;
    std::uint64_t tests = 0;
    std::uint64_t inputs = 0;
    std::uint64_t late_replies = 0;
    double seconds_running = 0;
    double seconds_starting = 0;   // on resets and the first input after each, which waits for a start
    double seconds_launching = 0;  // the same for the first reset, which may start a program that then stays
  };

  std::string_view give(Copy& copy, Input input) const;
  void go_on(Copy& copy, WordView inputs, WordView expected) const;
  void run_on(Copy& copy, WordView inputs, WordView expected) const;
  const Word& numbered(Answer& answer, Id known);
  [[nodiscard]] std::uint64_t total(std::uint64_t Copy::* count) const;

  std::vector<Copy> copies_;
  Names outputs_;
  Budget budget_;
  Word result_;
};

/// The length of the longest common prefix.
[[nodiscard]] std::size_t agreement(WordView a, WordView b);

/// Whether `outputs` differ from `expected` in a place that both have.
[[nodiscard]] inline bool surprises(WordView outputs, WordView expected) {
  return agreement(outputs, expected) < std::min(outputs.size(), expected.size());
}

}  // namespace misstep
