#include "misstep/identify/identifiers.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "misstep/identify/adaptive.hpp"
#include "misstep/identify/pairs.hpp"
#include "misstep/identify/splitting_tree.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

struct Block {
  std::vector<State> states;
  std::vector<Word> words;  // on which they all answer alike
};

// Splits each block by the whole answer to its shortest separating word, and each part in turn.
Identifiers from_splitting_tree(const Mealy& machine, std::vector<Block> blocks, const Budget& budget) {
  const SplittingTree tree(machine, budget);
  Identifiers identifiers(machine.state_count());
  std::vector<State> after(machine.state_count());  // where the last of its block's words takes a state
  for (const Block& block : blocks) {
    for (const State state : block.states)
      after[state] = block.words.empty() ? state : machine.after(state, block.words.back());
  }
  for (std::size_t bytes = 0; !blocks.empty();) {
    budget.check();
    Block block = std::move(blocks.back());
    blocks.pop_back();
    const std::optional<Word> word = tree.separate(block.states);
    if (!word) {
      for (const Word& kept : block.words)
        bytes += block.states.size() * (sizeof(Word) + kept.size() * sizeof(Input));
      require_memory(bytes * 4, budget, "the words that identify the states");
      for (const State state : block.states) identifiers[state] = without_prefixes(block.words);
      continue;
    }
    const std::size_t known =
        !block.words.empty() && is_prefix(block.words.back(), *word) ? block.words.back().size() : 0;
    if (known > 0) block.words.pop_back();
    block.words.push_back(*word);
    const WordView rest = WordView(*word).subspan(known);
    std::map<Word, std::vector<State>> parts;
    for (const State state : block.states) {
      const State from = known > 0 ? after[state] : state;
      parts[machine.run(from, rest)].push_back(state);
      after[state] = machine.after(from, rest);
    }
    for (auto& [answer, states] : parts) blocks.push_back({std::move(states), block.words});
  }
  return identifiers;
}

bool holds(const std::vector<Word>& words, WordView prefix) {
  return std::any_of(words.begin(), words.end(), [&](const Word& word) { return is_prefix(prefix, word); });
}

void include(std::vector<Word>& words, const Word& word) {
  if (holds(words, word)) return;
  std::erase_if(words, [&](const Word& shorter) { return is_prefix(shorter, word); });
  words.push_back(word);
}

}  // namespace

std::size_t separating_length(const Mealy& machine, State p, State q, WordView word) {
  for (std::size_t at = 0; at < word.size(); ++at) {
    const Mealy::Move& a = machine.move(p, word[at]);
    const Mealy::Move& b = machine.move(q, word[at]);
    if (!a.defined() || !b.defined()) break;
    if (a.output != b.output) return at + 1;
    p = a.to;
    q = b.to;
  }
  return 0;
}

std::size_t drop_separated(const Mealy& machine, State state, WordView word, std::vector<State>& rivals) {
  std::size_t needed = 0;
  std::erase_if(rivals, [&](State rival) {
    const std::size_t length = separating_length(machine, state, rival, word);
    needed = std::max(needed, length);
    return length > 0;
  });
  return needed;
}

std::vector<State> other_states(const Mealy& machine, State state) {
  std::vector<State> others(machine.state_count() - 1);
  std::iota(others.begin(), others.begin() + state, 0);
  std::iota(others.begin() + state, others.end(), state + 1);
  return others;
}

Identifiers completed_in_pairs(const Mealy& machine, Identifiers identifiers, const Budget& budget) {
  const PairTable pairs(machine, budget);
  for (State p = 0; p < machine.state_count(); ++p) {
    for (State q = 0; q < p; ++q) {
      const auto serves = [&](const Word& word) {
        const std::size_t length = separating_length(machine, p, q, word);
        return length > 0 && holds(identifiers[q], WordView(word).first(length));
      };
      budget.check();
      if (!pairs.separable(p, q) || std::any_of(identifiers[p].begin(), identifiers[p].end(), serves))
        continue;
      const Word word = *pairs.separate(p, q);
      include(identifiers[p], word);
      include(identifiers[q], word);
    }
  }
  return identifiers;
}

Identifiers harmonised_identifiers(const Mealy& machine, const Budget& budget) {
  if (!machine.complete()) return completed_in_pairs(machine, Identifiers(machine.state_count()), budget);
  std::vector<State> all(machine.state_count());
  std::iota(all.begin(), all.end(), 0);
  return from_splitting_tree(machine, {{std::move(all), {}}}, budget);
}

Identifiers hybrid_identifiers(const Mealy& machine, const Budget& budget) {
  const AdaptiveSequence adaptive = adaptive_sequence(machine, budget);
  std::map<Id, Block> leaves;
  for (State state = 0; state < machine.state_count(); ++state)
    leaves[adaptive.leaf[state]].states.push_back(state);
  std::vector<Block> blocks;
  std::size_t bytes = 0;
  for (auto& [leaf, block] : leaves) {
    budget.check();
    if (Word word = adaptive.word(block.states.front()); !word.empty()) {
      require_memory(bytes += word.size() * sizeof(Input) * 4, budget, "the words that identify the states");
      block.words.push_back(std::move(word));
    }
    blocks.push_back(std::move(block));
  }
  if (machine.complete()) return from_splitting_tree(machine, std::move(blocks), budget);
  Identifiers identifiers(machine.state_count());
  for (const Block& block : blocks) {
    for (const State state : block.states) identifiers[state] = block.words;
  }
  return completed_in_pairs(machine, std::move(identifiers), budget);
}

std::vector<Word> characterisation_set(const Mealy& machine, const Budget& budget) {
  if (machine.complete()) return SplittingTree(machine, budget).characterisation_set(budget);
  std::vector<Word> all;
  for (const std::vector<Word>& words : harmonised_identifiers(machine, budget))
    all.insert(all.end(), words.begin(), words.end());
  return without_prefixes(std::move(all));
}

Identifiers identifiers_within(const Mealy& machine, const std::vector<Word>& words, const Budget& budget) {
  require_memory(words.size() * machine.state_count() * 3 * sizeof(Id), budget, "the table of answers");
  // By word: each state's answer as a number.
  std::vector<std::vector<Id>> answers(words.size());
  for (std::size_t word = 0; word < words.size(); ++word) {
    budget.check();
    std::map<Word, Id> numbers;
    for (State state = 0; state < machine.state_count(); ++state) {
      answers[word].push_back(
          numbers.try_emplace(machine.run(state, words[word]), numbers.size()).first->second);
    }
  }
  // States that have chosen the same words and answered alike have the same rivals, so they choose together.
  struct Group {
    std::vector<State> members;
    std::vector<State> rivals;  // with the members
  };
  std::vector<State> all(machine.state_count());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Group> groups{{all, all}};
  std::vector<Id> giving(all.size());  // by answer
  Identifiers identifiers(all.size());
  while (!groups.empty()) {
    budget.check();
    const Group group = std::move(groups.back());
    groups.pop_back();
    // By member: the fewest rivals that a word leaves, and the first such word.
    std::vector<std::pair<std::size_t, std::size_t>> best(group.members.size(),
                                                          {group.rivals.size(), words.size()});
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (const State rival : group.rivals) ++giving[answers[word][rival]];
      for (std::size_t at = 0; at < best.size(); ++at) {
        const std::size_t stay = giving[answers[word][group.members[at]]];
        if (stay < best[at].first) best[at] = {stay, word};
      }
      for (const State rival : group.rivals) giving[answers[word][rival]] = 0;
    }
    std::map<std::size_t, std::map<Id, Group>> parts;  // by word and answer
    for (std::size_t at = 0; at < best.size(); ++at) {
      const auto [stay, word] = best[at];
      if (word == words.size()) continue;
      const State member = group.members[at];
      identifiers[member].push_back(words[word]);
      if (stay > 1) parts[word][answers[word][member]].members.push_back(member);
    }
    for (auto& [word, by_answer] : parts) {
      for (const State rival : group.rivals) {
        const auto part = by_answer.find(answers[word][rival]);
        if (part != by_answer.end()) part->second.rivals.push_back(rival);
      }
      for (auto& [answer, part] : by_answer) groups.push_back(std::move(part));
    }
  }
  return identifiers;
}

}  // namespace misstep
