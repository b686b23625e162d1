#pragma once

#include <cstddef>

#include "misstep/base/random.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

struct Features {
  bool stack = false;
  bool variables = false;
  bool silent = false;
};

/// A nondeterministic acceptor of up to 3 states over the events a, b and c, which are numbered so.
Model random_extended_acceptor(const Features& features, Random& random);

/// One state that calls and returns from `functions` functions, and must end with an empty stack. The call of
/// function f is input 2 f, and its return the next.
Model calls_and_returns(Id functions);

/// A trace of `calls_and_returns` of about `length` events. While it can, it returns with that chance.
Word random_call_trace(Id functions, std::size_t length, double chance_to_return, Random& random);

/// Runs of a model with outputs on `length` random inputs. One that it has no edge for is left out.
std::vector<Run> random_model_runs(const Model& model, std::size_t count, std::size_t length, Random& random);

}  // namespace misstep
