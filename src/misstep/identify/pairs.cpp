#include "misstep/identify/pairs.hpp"

#include <cstdint>
#include <unordered_set>
#include <utility>

#include "misstep/model/predecessors.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

bool differ(const Mealy::Move& a, const Mealy::Move& b) {
  return a.defined() && b.defined() && a.output != b.output;
}

}  // namespace

PairTable::PairTable(const Mealy& machine, const Budget& budget) : machine_(machine) {
  const std::size_t pairs = index(machine.state_count(), 0);
  require_memory(pairs * 3 * sizeof(Id), budget, "the table of a partial model's pairs of states");
  first_.assign(pairs, kNone);
  std::vector<std::pair<State, State>> queue;
  queue.reserve(pairs);
  const auto reach = [&](State p, State q, Input input) {
    if (first_[index(p, q)] != kNone) return;
    first_[index(p, q)] = input;
    queue.emplace_back(p, q);
  };
  for (State p = 0; p < machine.state_count(); ++p) {
    budget.check();
    for (State q = 0; q < p; ++q) {
      Input input = 0;
      while (input < machine.input_count() && !differ(machine.move(p, input), machine.move(q, input)))
        ++input;
      if (input < machine.input_count()) reach(p, q, input);
    }
  }
  const Predecessors predecessors(machine);
  for (std::size_t next = 0; next < queue.size() && queue.size() < pairs; ++next) {
    budget.check();
    const std::span<const Predecessors::Arc> others = predecessors.of(queue[next].second);
    auto start = others.begin();
    for (const auto [from, input] : predecessors.of(queue[next].first)) {
      while (start != others.end() && start->input < input) ++start;
      for (auto other = start; other != others.end() && other->input == input; ++other)
        reach(from, other->from, input);
    }
  }
  all_separable_ = queue.size() == pairs;
}

std::optional<Word> PairTable::separate(State p, State q) const {
  if (!separable(p, q)) return std::nullopt;
  for (Word word;;) {
    word.push_back(first_[index(p, q)]);
    const Mealy::Move& a = machine_.move(p, word.back());
    const Mealy::Move& b = machine_.move(q, word.back());
    if (a.output != b.output) return word;
    p = a.to;
    q = b.to;
  }
}

std::optional<Word> shortest_separating(const Mealy& a, State p, const Mealy& b, State q,
                                        const Budget& budget) {
  struct Visit {
    State p;
    State q;
    Id parent;
    Input input;
  };
  constexpr std::size_t kBytesPerVisit = 80;
  std::vector<Visit> queue{{p, q, kNone, kNone}};
  std::unordered_set<std::uint64_t> seen{std::uint64_t{p} << 32 | q};
  for (Id next = 0; next < queue.size(); ++next) {
    budget.check();
    require_memory(queue.size() * kBytesPerVisit, budget, "the search for a separating word");
    for (Input input = 0; input < a.input_count(); ++input) {
      const Mealy::Move& left = a.move(queue[next].p, input);
      const Mealy::Move& right = b.move(queue[next].q, input);
      if (differ(left, right)) {
        Word word{input};
        for (Id at = next; at != 0; at = queue[at].parent) word.push_back(queue[at].input);
        return Word(word.rbegin(), word.rend());
      }
      if (left.defined() && right.defined() && seen.insert(std::uint64_t{left.to} << 32 | right.to).second) {
        queue.push_back({left.to, right.to, next, input});
      }
    }
  }
  return std::nullopt;
}

}  // namespace misstep
