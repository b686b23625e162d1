#include "misstep/identify/greedy_identifiers.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/base/rough_log.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

// States that a word has led to one state, with the same answers.
struct Group {
  State at = kNone;
  double count = 0;
  double weight = 0;
};

// The states in doubt after `word`, which has told none of them apart.
struct Probe {
  std::vector<Group> groups;
  Word word;
};

// Finds the word that best splits a set of states.
class Splitter {
 public:
  Splitter(const Mealy& machine, const Separators& separators, double word_cost)
      : machine_(machine),
        separators_(separators),
        word_cost_(word_cost),
        by_output_(machine.output_count()) {
    std::unordered_map<std::uint64_t, Id> numbers;
    for (State state = 0; state < machine.state_count(); ++state) {
      for (Input input = 0; input < machine.input_count(); ++input) {
        const auto [output, to] = machine.move(state, input);
        move_number_.push_back(
            numbers.try_emplace(std::uint64_t{output} << 32 | to, numbers.size()).first->second);
      }
    }
    slot_.assign(numbers.size(), kNone);
  }

  // The word is defined in all the states and splits them by its last output. Empty if none was found.
  Word best_word(const std::vector<Group>& groups) {
    best_.clear();
    best_value_ = 0;
    weight_ = 0;
    for (const Group& group : groups) weight_ += group.weight;
    merged_at_start_ = merged(groups);
    search(groups);
    for (std::size_t pair = 0; pair < std::min(kPairs, groups.size() - 1); ++pair) {
      const Group& other = groups[1 + random_.below(groups.size() - 1)];
      follow({groups, {}}, separators_.word(groups.front().at, other.at));
    }
    return best_;
  }

  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  static constexpr std::size_t kPairs = 3;
  static constexpr std::size_t kSearchSteps = 20'000;
  static constexpr std::size_t kFewestProbes = 3;
  static constexpr std::size_t kMostProbes = 60;

  // The further words that these groups will need, by weight.
  static double merged(const std::vector<Group>& groups) {
    double words = 0;
    for (const Group& group : groups) {
      if (group.count > 1) words += group.weight * (0.8 + 0.2 * rough_log2(group.count));
    }
    return words;
  }

  [[nodiscard]] double cost(const std::vector<Group>& groups, std::size_t length) const {
    return weight_ * static_cast<double>(length) + word_cost_ * (merged(groups) - merged_at_start_);
  }

  // Takes the cheapest probes first, and tries every input on each.
  void search(const std::vector<Group>& groups) {
    std::multimap<double, Probe> open{{0, {groups, {}}}};
    std::unordered_set<std::uint64_t> seen;
    const std::size_t probes =
        std::clamp(kSearchSteps / (groups.size() * machine_.input_count()), kFewestProbes, kMostProbes);
    const double most_gain = weight_ * rough_log2(static_cast<double>(groups.size()));
    for (std::size_t done = 0; done < probes && !open.empty(); ++done) {
      if (best_value_ * (open.begin()->first + weight_) >= most_gain) break;
      const Probe probe = std::move(open.extract(open.begin()).mapped());
      for (Input input = 0; input < machine_.input_count(); ++input) {
        if (!goes_on(probe, input)) continue;
        std::uint64_t hash = 0;
        for (const Group& group : next_) hash += mix(group.at + 1);
        if (!seen.insert(hash).second) continue;
        const auto added = open.emplace(cost(next_, probe.word.size() + 1), Probe{next_, probe.word});
        added->second.word.push_back(input);
      }
    }
  }

  void follow(Probe probe, WordView word) {
    for (const Input input : word) {
      if (!goes_on(probe, input)) return;
      probe.groups.swap(next_);
      probe.word.push_back(input);
    }
  }

  // Notes the word if `input` splits the probe. If it does not, and leaves something to split, returns true
  // with the groups in `next_`.
  bool goes_on(const Probe& probe, Input input) {
    if (!step(probe.groups, input)) return false;
    if (outputs_.size() == 1) {
      by_output_[outputs_.front()] = 0;
      return next_.size() > 1;
    }
    double gain = 0;
    for (const Output output : outputs_) {
      const double part = std::exchange(by_output_[output], 0);
      gain += part * rough_log2(weight_ / part);
    }
    const double value = gain / cost(next_, probe.word.size() + 1);
    if (best_.empty() || value > best_value_) {
      best_value_ = value;
      best_ = probe.word;
      best_.push_back(input);
    }
    return false;
  }

  // Fills `next_`, `outputs_` and `by_output_`, if every group defines `input`.
  bool step(const std::vector<Group>& groups, Input input) {
    work_ += groups.size();
    const auto defines = [&](const Group& group) { return machine_.move(group.at, input).defined(); };
    if (!std::all_of(groups.begin(), groups.end(), defines)) return false;
    next_.clear();
    outputs_.clear();
    for (const Group& group : groups) {
      const Mealy::Move& move = machine_.move(group.at, input);
      if (by_output_[move.output] == 0) outputs_.push_back(move.output);
      by_output_[move.output] += group.weight;
      Id& place = slot(group.at, input);
      if (place == kNone) {
        place = static_cast<Id>(next_.size());
        next_.push_back({.at = move.to});
      }
      next_[place].count += group.count;
      next_[place].weight += group.weight;
    }
    for (const Group& group : groups) slot(group.at, input) = kNone;
    return true;
  }

  Id& slot(State from, Input input) {
    return slot_[move_number_[std::size_t{from} * machine_.input_count() + input]];
  }

  const Mealy& machine_;
  const Separators& separators_;
  double word_cost_;
  Random random_{1};
  std::vector<Id> move_number_;  // by transition; equal for those with one output and one target
  std::vector<Id> slot_;         // by that number: a place in `next_`
  std::vector<double> by_output_;
  std::vector<Output> outputs_;
  std::vector<Group> next_;
  double weight_ = 0;
  double merged_at_start_ = 0;
  Word best_;
  double best_value_ = 0;
  std::uint64_t work_ = 0;
};

// States that answer `word` alike, and all their earlier words.
struct Unsplit {
  std::vector<State> states;
  Word word;
};

std::vector<Group> groups_of(Unsplit& block, const std::vector<State>& at, std::span<const double> weight) {
  std::stable_sort(block.states.begin(), block.states.end(), [&](State p, State q) { return at[p] < at[q]; });
  std::vector<Group> groups;
  for (const State state : block.states) {
    if (groups.empty() || groups.back().at != at[state]) groups.push_back({.at = at[state]});
    groups.back().count += 1;
    groups.back().weight += weight[state];
  }
  return groups;
}

}  // namespace

std::optional<Identifiers> greedy_identifiers(const Mealy& machine, const Separators& separators,
                                              std::span<const double> weight, double word_cost,
                                              std::uint64_t most_work, const Budget& budget) {
  Splitter splitter(machine, separators, word_cost);
  Identifiers identifiers(machine.state_count());
  std::vector<State> at(machine.state_count());  // where its block's word takes a state
  std::iota(at.begin(), at.end(), 0);
  bool stuck = false;
  std::size_t bytes = 0;
  for (std::vector<Unsplit> blocks{{at, {}}}; !blocks.empty();) {
    budget.check();
    if (splitter.work() > most_work) return std::nullopt;
    Unsplit block = std::move(blocks.back());
    blocks.pop_back();
    const std::vector<Group> groups = groups_of(block, at, weight);
    const Word more = groups.size() > 1 ? splitter.best_word(groups) : Word();
    if (!more.empty()) {
      block.word.insert(block.word.end(), more.begin(), more.end());
      std::map<Output, std::vector<State>> parts;
      for (const State state : block.states) {
        const Mealy::Move& last =
            machine.move(machine.after(at[state], WordView(more).first(more.size() - 1)), more.back());
        parts[last.output].push_back(state);
        at[state] = last.to;
      }
      for (auto& [output, states] : parts) blocks.push_back({std::move(states), block.word});
    } else if (!block.word.empty()) {
      bytes += block.states.size() * (sizeof(Word) + block.word.size() * sizeof(Input));
      require_memory(bytes * 4, budget, "the words that identify the states");
      for (const State state : block.states) {
        identifiers[state].push_back(block.word);
        at[state] = state;
      }
      blocks.push_back({std::move(block.states), {}});
    } else {
      stuck = stuck || block.states.size() > 1;  // in a partial machine, no word may suit them all
    }
  }
  if (stuck) return completed_in_pairs(machine, std::move(identifiers), budget);
  for (std::vector<Word>& words : identifiers) words = without_prefixes(std::move(words));
  return identifiers;
}

}  // namespace misstep
