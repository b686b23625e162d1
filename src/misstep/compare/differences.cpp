#include "misstep/compare/differences.hpp"

#include <algorithm>
#include <utility>

#include "misstep/base/word_table.hpp"
#include "misstep/model/trail.hpp"

namespace misstep {
namespace {

/// Unrelated machines can agree by chance through the square of their states. This many tuples take some
/// seconds, and a few hundred MiB.
constexpr std::size_t kMostTuples = 5'000'000;
/// The inputs of all witnesses together, which can also grow as the square of the states.
constexpr std::size_t kMostWitnessInputs = 2'000'000;

/// Whether the first output is given and another is not, or two that are given differ.
bool departs(WordView outputs) {
  if (outputs[0] != kNone) return std::ranges::count(outputs, outputs[0]) != std::ssize(outputs);
  const Output least = std::ranges::min(outputs);
  return std::ranges::any_of(outputs, [&](Output output) { return output != kNone && output != least; });
}

class DifferenceSearch {
 public:
  DifferenceSearch(std::span<const Mealy> tables, const Names& inputs, const Names& outputs)
      : tables_(tables), inputs_(inputs), outputs_(outputs) {
    for (const Mealy& table : tables) targets_.push_back(table.initial());
    tuples_.add(targets_);
    trail_.add(kNone, kNone);
  }

  Differences run(const Budget& budget) {
    for (Id tuple = 0; tuple < tuples_.size(); ++tuple) {
      if (budget.spent() || tuples_.size() > kMostTuples || 2 * tuples_.bytes() > budget.memory() ||
          witness_inputs_ > kMostWitnessInputs) {
        result_.searched_length = trail_.word(tuple).size();
        break;
      }
      for (Input input = 0; input < inputs_.size(); ++input) step(tuple, input);
    }
    return std::move(result_);
  }

 private:
  void step(Id tuple, Input input) {
    answers_.clear();
    targets_.clear();
    for (std::size_t at = 0; at < tables_.size(); ++at) {
      const Mealy::Move& move = tables_[at].move(tuples_[tuple][at], input);
      if (move == kUnknownMove) return;
      answers_.push_back(move.defined() ? move.output : kNone);
      targets_.push_back(move.to);
    }
    if (departs(answers_)) {
      answers_.push_back(input);
      if (seen_.add(answers_) == result_.found.size()) record(tuple, input);
    } else if (answers_[0] != kNone && tuples_.add(targets_) == trail_.size()) {
      trail_.add(tuple, input);
    }
  }

  void record(Id tuple, Input input) {
    Difference& difference = result_.found.emplace_back();
    difference.input = inputs_[input];
    for (const Output output : WordView(answers_).first(tables_.size()))
      difference.outputs.push_back(output == kNone ? std::nullopt : std::optional(outputs_[output]));
    difference.witness = inputs_.spell(trail_.word(tuple, input));
    difference.agreed = outputs_.spell(tables_[0].run(trail_.word(tuple)));
    witness_inputs_ += difference.witness.size();
  }

  std::span<const Mealy> tables_;
  const Names& inputs_;
  const Names& outputs_;
  WordTable tuples_;
  Trail trail_;
  WordTable seen_;  // the outputs of each difference, and then its input
  Word answers_;
  Word targets_;
  std::size_t witness_inputs_ = 0;
  Differences result_;
};

}  // namespace

Differences list_differences(std::span<const Mealy> tables, const Names& inputs, const Names& outputs,
                             const Budget& budget) {
  return DifferenceSearch(tables, inputs, outputs).run(budget);
}

}  // namespace misstep
