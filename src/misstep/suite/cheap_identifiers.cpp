#include "misstep/suite/cheap_identifiers.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/base/rough_log.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostChoices = 5;
constexpr std::size_t kLongestWord = 64;

// The `most` items of least cost. Of equals, the earlier ones.
template <class Item>
class Cheapest {
 public:
  explicit Cheapest(std::size_t most) : most_(most) {}

  [[nodiscard]] bool admits(double cost) const {
    return items_.size() < most_ || cost < items_.rbegin()->first;
  }
  void add(double cost, Item item) {
    items_.emplace(cost, std::move(item));
    if (items_.size() > most_) items_.erase(std::prev(items_.end()));
  }
  [[nodiscard]] const std::multimap<double, Item>& items() const { return items_; }

 private:
  std::size_t most_;
  std::multimap<double, Item> items_;
};

class Search {
 public:
  Search(const Mealy& machine, const Separators& separators, const Detours& detours, double lead_in,
         Beam beam)
      : machine_(machine),
        separators_(separators),
        detours_(detours),
        lead_in_(lead_in),
        width_(beam.width),
        work_left_(beam.most_work),
        lengths_(std::size_t{machine.state_count()} * machine.state_count()) {
    for (State p = 0; p < machine.state_count(); ++p) {
      for (State q = 0; q < p; ++q)
        length(p, q) = length(q, p) = static_cast<Id>(separators.word(p, q).size());
    }
  }

  std::vector<std::vector<Word>> choices(State state, const std::vector<Word>& harmonised) {
    if (work_left_ < 0) return {harmonised};
    state_ = state;
    word_cost_ = lead_in_ + 1 + detours_.by_reset(state) / 2;
    std::vector<std::vector<Word>> found{harmonised, trimmed(harmonised)};
    const std::vector<State> all = other_states(machine_, state);
    for (const Word& first : best_words(all, kMostChoices)) {
      std::vector<Word> words{first};
      for (std::vector<State> left = all;
           drop_separated(machine_, state, words.back(), left), !left.empty();) {
        if (work_left_ < 0) return {harmonised};
        words.push_back(best_words(left, 1).front());
      }
      found.push_back(trimmed(std::move(words)));
    }
    std::stable_sort(found.begin(), found.end(),
                     [&](const auto& a, const auto& b) { return cost(a) < cost(b); });
    std::vector<std::vector<Word>> kept;
    for (std::vector<Word>& words : found) {
      const bool wanted = kept.size() < kMostChoices || words == harmonised;
      if (wanted && std::find(kept.begin(), kept.end(), words) == kept.end())
        kept.push_back(std::move(words));
    }
    return kept;
  }

 private:
  struct Rival {
    State start;
    State at;
  };
  // Rivals that are left for other words, and the longest that one of them needs.
  struct Leftover {
    Id count = 0;
    Id length = 0;
  };
  // A word, and what it has done to the rivals.
  struct Attempt {
    Word word;
    State at = kNone;
    std::vector<Rival> open;  // those that a longer word may yet separate
    Leftover lost;
  };

  Id& length(State p, State q) { return lengths_[std::size_t{p} * machine_.state_count() + q]; }

  [[nodiscard]] double cost(const std::vector<Word>& words) const {
    double sum = 0;
    for (const Word& word : words) {
      sum += lead_in_ + static_cast<double>(word.size()) +
             detours_.between(machine_.after(state_, word), state_);
    }
    return sum;
  }

  [[nodiscard]] double guess(Leftover left) const {
    return left.count == 0 ? 0 : word_cost_ * (1 + rough_log2(left.count) / 4) + left.length;
  }

  void leave(Leftover& left, const Rival& rival) {
    ++left.count;
    left.length = std::max(left.length, length(state_, rival.start));
  }

  // Cuts each word to what the others leave for it to do.
  [[nodiscard]] std::vector<Word> trimmed(std::vector<Word> words) {
    for (Word& word : words) {
      std::vector<State> left = other_states(machine_, state_);
      for (const Word& other : words) {
        work_left_ -= static_cast<double>(left.size() * other.size());
        if (&other != &word) drop_separated(machine_, state_, other, left);
      }
      word.resize(drop_separated(machine_, state_, word, left));
    }
    std::erase(words, Word());
    return words;
  }

  // Makes `next` the attempt after `input`, except for its word. Returns whether that separates a rival.
  bool step(const Attempt& attempt, Input input, Attempt& next) {
    const Mealy::Move& own = machine_.move(attempt.at, input);
    work_left_ -= static_cast<double>(attempt.open.size() + attempt.word.size());
    next.at = own.to;
    next.open.clear();
    next.lost = attempt.lost;
    bool separates = false;
    for (const Rival& rival : attempt.open) {
      const Mealy::Move& other = machine_.move(rival.at, input);
      if (other.defined() && other.output != own.output) {
        separates = true;
      } else if (!other.defined() || other.to == own.to) {
        leave(next.lost, rival);
      } else {
        next.open.push_back({rival.start, other.to});
      }
    }
    return separates;
  }

  // What the whole identifier may cost if the word stops here.
  double cost_of_stopping(const Attempt& attempt) {
    Leftover left = attempt.lost;
    for (const Rival& rival : attempt.open) leave(left, rival);
    return static_cast<double>(attempt.word.size()) + detours_.between(attempt.at, state_) + guess(left);
  }

  // The same if it goes on.
  double cost_of_going_on(const Attempt& attempt) {
    Id longest = 0;
    for (const Rival& rival : attempt.open) longest = std::max(longest, length(attempt.at, rival.at));
    return static_cast<double>(attempt.word.size() + longest) + guess(attempt.lost) +
           rough_log2(static_cast<double>(attempt.open.size())) / 2 +
           detours_.between(attempt.at, state_) / 2;
  }

  static std::uint64_t hash(const Attempt& attempt) {
    std::uint64_t sum = mix(std::uint64_t{attempt.lost.count} << 32 | attempt.at);
    for (const Rival& rival : attempt.open) sum += mix(~std::uint64_t{rival.at});
    return sum;
  }

  // At least one word. Each separates some of `rivals`.
  std::vector<Word> best_words(const std::vector<State>& rivals, std::size_t most) {
    Attempt next{.at = state_};
    for (const State rival : rivals) next.open.push_back({rival, rival});
    Cheapest<Word> finished(most);
    Cheapest<Attempt> beam(width_);
    beam.add(0, next);
    std::unordered_set<std::uint64_t> seen{hash(next)};
    for (std::size_t level = 0; level < kLongestWord && !beam.items().empty(); ++level) {
      const Cheapest<Attempt> attempts = std::exchange(beam, Cheapest<Attempt>(width_));
      for (const auto& [score, attempt] : attempts.items()) {
        next.word = attempt.word;
        next.word.push_back(0);
        for (Input input = 0; input < machine_.input_count(); ++input) {
          if (!machine_.move(attempt.at, input).defined()) continue;
          next.word.back() = input;
          if (step(attempt, input, next)) {
            if (const double cost = cost_of_stopping(next); finished.admits(cost))
              finished.add(cost, next.word);
          }
          if (next.open.empty() || !finished.admits(static_cast<double>(level + 2) + guess(next.lost)))
            continue;
          const double cost = cost_of_going_on(next);
          if (beam.admits(cost) && seen.insert(hash(next)).second) beam.add(cost, next);
        }
      }
    }
    std::vector<Word> words;
    for (const auto& [cost, word] : finished.items()) words.push_back(word);
    if (words.empty()) words.push_back(separators_.word(state_, rivals.front()));
    return words;
  }

  const Mealy& machine_;
  const Separators& separators_;
  const Detours& detours_;
  double lead_in_;
  std::size_t width_;
  double work_left_;
  std::vector<Id> lengths_;  // by pair: of its shortest separating word
  State state_ = 0;
  double word_cost_ = 0;
};

}  // namespace

IdentifierChoices cheap_identifiers(const Mealy& machine, const Separators& separators,
                                    const Identifiers& harmonised, const Detours& detours, double lead_in,
                                    Beam beam, const Budget& budget) {
  if (machine.state_count() == 1) return IdentifierChoices(1, harmonised);
  Search search(machine, separators, detours, lead_in, beam);
  IdentifierChoices choices;
  for (State state = 0; state < machine.state_count(); ++state) {
    budget.check();
    choices.push_back(search.choices(state, harmonised[state]));
  }
  return choices;
}

}  // namespace misstep
