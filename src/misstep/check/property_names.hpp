#pragma once

#include "misstep/check/monitor.hpp"

namespace misstep {

/// Throws `UsageError` if `specification` says of a name that it is an input, and `inputs` lack it.
void require_known_inputs(const Specification& specification, const Names& inputs);

/// Throws `UsageError` if a name that is neither among `inputs` nor among the known outputs `said` must have
/// been meant as an input: it is nearly the name of one, or has a slash, or sets off a rule. The property
/// would then hold only because that never happens. A rule that just forbids a name, as in `G !error`, is
/// left alone.
void reject_mistaken_inputs(const Specification& specification, const Names& inputs, const Names& said,
                            const Property& property);

}  // namespace misstep
