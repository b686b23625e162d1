#pragma once

#include "misstep/base/budget.hpp"
#include "misstep/discover/counted_acceptor.hpp"

namespace misstep::discovery {

/// Shortens the code of `acceptor`, at `price` nats for each state, until no move helps or the work that is
/// allowed for the size of its tree is done. A move leads a group of arrows with one target to another state,
/// or to a new one. The groups are all the arrows into a state, those of them with one event, and each arrow
/// alone. So it merges states, splits them, and takes back merges that were made on little evidence. Returns
/// whether it moved.
bool improve(CountedAcceptor& acceptor, double price, const Budget& budget);

/// The better of two improved acceptors for `tree`. One starts from merged states, which shows differences
/// that lie far ahead but needs many cases. The other starts from the last event, and does with one long
/// case.
[[nodiscard]] CountedAcceptor shortest_code(const PrefixTree& tree, Id symbols, const Budget& budget);

}  // namespace misstep::discovery
