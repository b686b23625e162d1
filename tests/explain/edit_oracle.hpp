#pragma once

#include <optional>

#include "misstep/base/random.hpp"
#include "misstep/explain/edit_search.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep::oracle {

/// Nondeterministic, with silent edges and states that lead nowhere. Its events are a, b and c.
Model random_acceptor(Id states, Random& random);
/// Some of the edits at prices from 1 to 4, in any order of preference, and now and then `prefix`.
EditRules random_rules(Random& random);
Word random_word(std::size_t length, Id letters, Random& random);

/// The edit distance to the language of a finite space, by Dijkstra over all pairs of a place and a state.
std::optional<std::uint64_t> distance(StateSpace& space, WordView trace, const EditRules& rules);
/// The edit distance between two words, by the textbook's table.
std::optional<std::uint64_t> distance(WordView from, WordView to, const EditRules& rules);
bool accepts(StateSpace& space, WordView word, bool prefix = false);

/// Expects `found` to be proved, at the least distance, with edits that cost that much and do mend `trace`.
void expect_cheapest(const Explained& found, StateSpace& space, WordView trace, const EditRules& rules);

}  // namespace misstep::oracle
