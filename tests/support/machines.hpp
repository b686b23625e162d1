#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

struct Shape {
  Id states = 4;
  Id inputs = 2;
  Id outputs = 2;
  double defined = 1;  ///< the share of transitions that are defined
};

/// Every state can be reached. It need not be minimal.
Mealy random_mealy(const Shape& shape, std::uint64_t seed);

/// `machine` with states s0…, inputs i0… and outputs o0…, numbered as in the table.
Model named(const Mealy& machine, Id outputs = 0);

/// Every word of at most `length` letters, shortest first.
std::vector<Word> words_up_to(std::size_t length, Id letters);

/// A shortest word that `model` defines from `p` and on which `other`, from `q`, answers differently or is
/// not defined. A plain search over pairs of states: the oracle for quicker ones.
std::optional<Word> shortest_difference(const Mealy& model, State p, const Mealy& other, State q);
std::optional<Word> shortest_difference(const Mealy& model, const Mealy& other);

/// A complete machine of at most `states` states that passes `tests` and yet differs from `model` on a word
/// that it defines. Searches all machines, so it is the oracle for the completeness of a suite.
std::optional<Mealy> find_impostor(const Mealy& model, const std::vector<Word>& tests, Id states);

}  // namespace misstep
