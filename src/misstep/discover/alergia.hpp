#pragma once

#include "misstep/base/budget.hpp"
#include "misstep/discover/prefix_tree.hpp"
#include "misstep/discover/sample.hpp"

// An acceptor is held as a partial table. Its last input stands for the end of a case, and is a loop.

namespace misstep::discovery {

/// The tree of the traces, each followed by the symbol `sample.alphabet`.
[[nodiscard]] PrefixTree tree_of_cases(const Sample& sample);

/// Merges the nodes of `tree` whose futures have alike frequencies: Carrasco and Oncina, "Learning stochastic
/// regular grammars by means of a state merging method" (1994). Two nodes are alike unless keeping them apart
/// shortens the code of the log, which takes the place of Hoeffding's bound and its parameter. Of the red
/// nodes that are alike, the one with the most evidence is taken, and not the first.
[[nodiscard]] Mealy alergia(PrefixTree tree, Id symbols, const Budget& budget);

/// The acceptor whose state is the last event: the directly-follows graph.
[[nodiscard]] Mealy directly_follows(Id symbols);

}  // namespace misstep::discovery
