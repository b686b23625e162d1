#include <map>

#include "misstep/learn/learner.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

using Node = RunTree::Node;

/// The table is not stored: its cells are in the observation tree. The rows of states are all different, so
/// it is always consistent, and only has to be closed.
class LStar final : public Learner {
 public:
  explicit LStar(Oracle& oracle) : oracle_(oracle) {
    const Id inputs = oracle.tree().input_count();
    hypothesis_ = {Mealy(1, inputs), {RunTree::kRoot}};
    for (Input input = 0; input < inputs; ++input) columns_.push_back({input});
  }

  bool advance() override {
    Mealy& machine = hypothesis_.machine;
    if (state_of_row_.size() < machine.state_count()) {
      const auto state = static_cast<State>(state_of_row_.size());
      state_of_row_.emplace(row(hypothesis_.access[state]), state);
      return true;
    }
    if (closed_ == std::size_t{machine.state_count()} * machine.input_count()) return false;
    const auto from = static_cast<State>(closed_ / machine.input_count());
    const auto input = static_cast<Input>(closed_ % machine.input_count());
    const Node node = oracle_.ask(hypothesis_.access[from], {&input, 1});
    const auto [found, is_new] = state_of_row_.emplace(row(node), machine.state_count());
    if (is_new) {
      machine.add_state();
      hypothesis_.access.push_back(node);
    }
    machine.set(from, input, {oracle_.tree().output(node), found->second});
    ++closed_;
    return true;
  }

  void refine(const WrongTransition& wrong) override {
    columns_.push_back(wrong.suffix);
    state_of_row_.clear();
    closed_ = 0;
  }

  [[nodiscard]] const Hypothesis& hypothesis() const override { return hypothesis_; }

 private:
  /// For each column, the last output.
  Word row(Node node) {
    if (oracle_.pool().size() > 1) {
      std::vector<Query> queries;
      for (const Word& column : columns_)
        queries.push_back({joined(oracle_.tree().run_to(node).inputs, column)});
      oracle_.prefetch(queries);
    }
    Word cells;
    cells.reserve(columns_.size());
    for (const Word& column : columns_) cells.push_back(oracle_.tree().output(oracle_.ask(node, column)));
    return cells;
  }

  Oracle& oracle_;
  Hypothesis hypothesis_;
  std::vector<Word> columns_;
  std::map<Word, State> state_of_row_;
  std::size_t closed_ = 0;  // transitions whose row is a state's, under the present columns
};

}  // namespace

std::unique_ptr<Learner> lstar_learner(Oracle& oracle) { return std::make_unique<LStar>(oracle); }

}  // namespace misstep
