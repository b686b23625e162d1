#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"
#include "misstep/oracle/contradiction.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

class AnswerCache;

struct OracleOptions {
  std::uint32_t repeat = 1;      ///< an answer must lead by this many votes
  AnswerCache* cache = nullptr;  ///< its outputs are numbered as the pool's
  /// Tests that pass are kept, as evidence against later guesses, until the tree has this many nodes.
  Id room_for_tests = 200'000;
  /// Put a contradiction to the vote, as long as they are rare. Any question may then throw `TreeCorrected`.
  bool outvote = false;
};

/// An answer in the oracle's tree was outvoted, and is gone with all that followed it. Nodes have new
/// numbers, and whatever was concluded from the tree has to be concluded again.
class TreeCorrected : public std::exception {};

/// The membership oracle: all that a deterministic system has been seen to do, as a tree, and the way to ask
/// it more. What is in the tree is never asked again, except on the way to something new; an answer that
/// changes then throws `Contradiction`. New answers come from the cache if it has them, and otherwise from
/// the pool. A question that extends the last one costs no reset.
///
/// Questions are answered one by one. Further copies of the system only fetch answers ahead, so neither the
/// tree nor `work()` depends on how many there are.
class Oracle {
 public:
  using Node = RunTree::Node;

  Oracle(Pool& pool, Id input_count, const OracleOptions& options = {})
      : pool_(pool), options_(options), tree_(input_count), fetched_(input_count) {}

  [[nodiscard]] const RunTree& tree() const { return tree_; }
  /// Whether tests that pass are no longer kept.
  [[nodiscard]] bool full() const { return tree_.size() >= options_.room_for_tests; }
  [[nodiscard]] Pool& pool() const { return pool_; }
  [[nodiscard]] const Names& outputs() const { return pool_.outputs(); }
  [[nodiscard]] const Budget& budget() const { return pool_.budget(); }

  /// Makes the tree hold `suffix` after `from`, up to the first output that differs from `expected`, which
  /// may be empty. Returns the node where it ends.
  Node ask(Node from, WordView suffix, WordView expected = {});
  /// The system's run on all of `word`.
  Run ask(WordView word) { return tree_.run_to(ask(RunTree::kRoot, word)); }
  /// `ask` for each query, on all copies at once.
  void ask_all(std::span<const Query> queries);

  /// Gives `suffix` after `from`, which `hypothesis` takes to be `state`. Returns the length of the shortest
  /// prefix of `suffix` on which they differ, or nothing.
  std::optional<std::size_t> test(Node from, const Mealy& hypothesis, State state, WordView suffix);
  /// The system's run on `word`, which `machine` defines, up to their first difference; or nothing.
  std::optional<Run> differs(const Mealy& machine, WordView word);
  /// The first of `queries` whose outputs are not as expected, up to that output. They run on all copies at
  /// once.
  std::optional<Run> first_surprise(std::span<const Query> queries);

  /// Has all copies answer `queries`, which are likely to be asked soon. Does nothing with one copy.
  void prefetch(std::span<const Query> queries);
  /// The outputs for `query`, if asking it would not take the system.
  [[nodiscard]] std::optional<Word> peek(const Query& query) const;

  /// Adds a run that the system has made.
  void record(WordView inputs, WordView outputs);
  /// Has the system itself make `run` once more. That is not `work()`. If it answers differently, throws
  /// `InputError` where the answer is the cache's, and else `Contradiction`.
  void retry(const Run& run);
  /// `retry` for each query and the outputs that it expects, on all copies at once.
  void retry_all(std::span<const Query> runs);
  /// Retries a random fiftieth of the cache's runs, and at least 32.
  void retry_sample(std::uint64_t seed);
  /// The observed run of `word`, after a `retry`.
  Run confirm(WordView word);

  /// An observed word whose last output `hypothesis` gets wrong. Runs count as far as it defines them. One
  /// pass over the tree.
  [[nodiscard]] std::optional<Word> conflict(const Mealy& hypothesis) const;

  /// The resets and inputs that the questions so far take without a cache and without repetition. Decisions
  /// rest on this and not on what the system received, so that a resumed run asks the same questions.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// The part of `work()` that the cache answered.
  [[nodiscard]] std::uint64_t recalled() const { return recalled_; }
  [[nodiscard]] std::uint64_t retried() const { return retried_; }
  /// For each run that has lost a vote, the answer that won and its own.
  [[nodiscard]] const std::vector<Disagreement>& outvoted() const { return outvoted_; }

 private:
  struct Reach {
    Node node;
    std::size_t length;
    bool surprised;
  };

  Reach follow(Node from, WordView suffix, WordView expected, bool keep);
  void fetch(std::span<const Query> queries, bool until_surprise);
  const Word& answer(WordView inputs, WordView expected, std::size_t known);
  Word ask_system(WordView inputs, WordView expected);
  Word reply(WordView inputs, WordView expected);
  void dispute(WordView inputs, WordView held, WordView given);
  [[noreturn]] void overturn(const Disagreement& runs);
  [[noreturn]] void give_up(const Disagreement& runs) const;
  [[nodiscard]] bool too_noisy() const;

  Pool& pool_;
  OracleOptions options_;
  RunTree tree_;
  RunTree fetched_;  // answers that no question has asked for yet
  Run last_;         // the last question, as far as it was answered
  std::vector<Disagreement> outvoted_;
  std::uint64_t overturned_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t recalled_ = 0;
  std::uint64_t retried_ = 0;
  Word inputs_;  // buffers
  Word outputs_;
  Word predicted_;
};

}  // namespace misstep
