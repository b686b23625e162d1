#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "misstep/discover/code_length.hpp"
#include "misstep/discover/prefix_tree.hpp"

namespace misstep::discovery {

/// An acceptor that takes every word of a tree, with the number of cases on each arrow and the length of the
/// code for both. An arrow is numbered `state * symbols + symbol`, and exists while its count is not 0.
class CountedAcceptor {
 public:
  /// Symbols, each with a count above 0.
  using Counts = std::vector<std::pair<Id, Id>>;

  /// `machine` must take every word of `tree`, which must outlive this.
  CountedAcceptor(const PrefixTree& tree, const Mealy& machine);

  [[nodiscard]] const PrefixTree& tree() const { return tree_; }
  [[nodiscard]] Id symbols() const { return symbols_; }
  /// Some may be empty.
  [[nodiscard]] Id state_count() const { return static_cast<Id>(totals_.size()); }
  [[nodiscard]] std::uint64_t total(State state) const { return totals_[state]; }
  [[nodiscard]] Id count(Id arrow) const { return arrows_[arrow].count; }
  [[nodiscard]] State target(Id arrow) const { return arrows_[arrow].to; }
  /// The nats for one more arrow with `symbol` to `state`, but for a term that is the same for all states.
  [[nodiscard]] double entry_length(State state, Id symbol) const {
    const Id entries = entries_[state * symbols_ + symbol];
    return target_code_.of_count(entries + 1) - target_code_.of_count(entries);
  }
  [[nodiscard]] const DirichletCode& code() const { return event_code_; }
  /// In nats, without the price of states.
  [[nodiscard]] double length() const { return length_; }
  /// How many nodes have been visited so far.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// Without the empty states.
  [[nodiscard]] Mealy table() const;

  /// A state that no case reaches, or `kNone` if there are too many.
  State empty_state();
  /// How often each symbol comes right after one of `arrows`.
  [[nodiscard]] Counts following(std::span<const Id> arrows);
  /// Leads `arrows` to `state`, if that lowers `length()` plus `price` for each state. An arrow that is then
  /// needed and does not exist leads where its cases went before. Linear in the number of nodes that
  /// change their state, and gives up early if the first of them lose much.
  bool redirect(std::span<const Id> arrows, State state, double price);

 private:
  struct Arrow {
    State to = kNone;
    Id count = 0;
  };

  /// The nodes that an arrow enters, and the symbols after them.
  struct Entered {
    std::vector<Id> nodes;
    Counts next;
    bool stale = true;  // then `nodes` may be out of order, and hold others too
  };

  [[nodiscard]] Id arrow_into(Id node) const {
    return states_[tree_[node].from] * symbols_ + tree_[node].symbol;
  }
  const Entered& entered_by(Id arrow);
  Arrow& draft(Id arrow);
  /// Swaps the drafts with the arrows, and returns by how much that lengthens the code.
  double exchange_drafts(double price);
  bool is_hopeless(double price);
  /// Drafts the counts for the nodes below `root` that change their state. Returns false if it gives up.
  bool rerun_from(Id root, double price);
  void set(Id arrow, Arrow value);
  void add_entry(Id symbol, State to, int change);

  const PrefixTree& tree_;
  Id symbols_;
  DirichletCode event_code_;
  DirichletCode target_code_ = target_code();
  std::vector<Arrow> arrows_;
  std::vector<std::uint64_t> totals_;  // by state
  std::vector<Id> entries_;            // by state and symbol, the arrows that lead there
  std::vector<Id> arrows_with_;        // by symbol
  std::vector<State> states_;          // by node
  std::vector<Entered> entered_;       // by arrow
  double length_ = 0;
  int states_in_use_ = 0;
  std::uint64_t work_ = 0;

  // The change that is being tried.
  std::vector<std::pair<Id, Arrow>> drafts_;
  std::vector<Id> draft_of_;  // by arrow
  std::vector<std::pair<Id, State>> moved_;
  std::vector<Id> seen_in_;  // by node, the number of the last try that visited it
  Id tries_ = 0;
};

}  // namespace misstep::discovery
