#include "misstep/suite/weaving/open_checks.hpp"

namespace misstep {

OpenChecks::OpenChecks(const Mealy& machine, const AccessTree& cover, Id length, const std::vector<Id>& debts)
    : machine_(machine), owed_{std::vector<Id>(machine.state_count())} {
  while (owed_.size() <= length) owed_.emplace_back(owed_.back().size() * machine.input_count());
  debts_.resize(owed_.back().size());
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State to = machine.move(state, input).to;
      if (to == kNone || (cover.parent(to) == state && cover.input(to) == input)) continue;
      owed_[0][state] += open(then({state, 0}, input), to, debts);
    }
    total_ += owed_[0][state];
  }
}

void OpenChecks::pay(Id check, Id debt) {
  debts_[check] &= ~(std::uint32_t{1} << debt);
  --total_;
  for (auto level = owed_.rbegin(); level != owed_.rend(); ++level, check /= machine_.input_count())
    --(*level)[check];
}

Id OpenChecks::open(Path path, State end, const std::vector<Id>& debts) {
  Id& owed = owed_[path.length][path.number];
  if (path.length + 1 == owed_.size()) {
    debts_[path.number] = static_cast<std::uint32_t>((std::uint64_t{1} << debts[end]) - 1);
    return owed = debts[end];
  }
  for (Input input = 0; input < machine_.input_count(); ++input) {
    if (const State to = machine_.move(end, input).to; to != kNone)
      owed += open(then(path, input), to, debts);
  }
  return owed;
}

}  // namespace misstep
