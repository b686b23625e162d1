#include "misstep/suite/w_wp_hsi.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/suite/state_counting.hpp"
#include "misstep/suite/suffix_tries.hpp"

// The tests are the leaves of a tree that is never built, so none repeats or is a prefix of another. Its
// upper part, the "middle", is the state cover and the words beyond it; from each middle node hangs a trie
// of suffixes. A walk carries the trie nodes that its path has reached, and goes on while any does.
//
// The level of a test is the fewest extra states for which a suite needs it, and the walk makes one pass per
// level. A test of a low level is a prefix of many leaves. The leftmost stands in for it, and runs in its
// pass.

namespace misstep {
namespace {

class StreamedSuite final : public Suite {
 public:
  StreamedSuite(const Mealy& machine, const Minimized& minimized, const Suffixes& suffixes, Id extra_states,
                std::string method, const Budget& budget)
      : machine_(machine),
        access_(machine),
        minimal_state_(minimized.state_of),
        minimal_states_(minimized.machine.state_count()),
        sets_(separable_sets(minimized.machine, budget)),
        extra_states_(extra_states),
        method_(std::move(method)),
        inner_(tries_.add(suffixes.inner)),
        last_(suffixes.last.empty() ? inner_ : tries_.add(suffixes.last)) {
    if (!sets_.single()) method_ += " with state counting";
    for (const State state : access_.order()) {
      for (Input input = 0; input < machine_.input_count(); ++input) {
        if (machine_.move(state, input).defined() && !in_cover(state, input))
          exits_.emplace_back(state, input);
      }
    }
  }

  bool for_each(const TestSink& sink, Share share) const override {
    Walk walk(*this, sink, share);
    for (Id level = 0; level <= extra_states_; ++level) {
      if (!walk.pass(level)) return false;
    }
    return true;
  }

  // Knuth's estimate of the size of a tree, from random paths that leave the cover.
  [[nodiscard]] SuiteSize estimate() const override {
    constexpr int kPaths = 1000;
    if (exits_.empty()) return count(*this);
    SuiteSize size{.exact = false};
    Random random(1);
    for (int path = 0; path < kPaths && size.tests < SuiteSize::kMostEstimated; ++path) {
      auto [state, input] = exits_[random.below(exits_.size())];
      double weight = static_cast<double>(exits_.size()) / kPaths;
      double length = access_.depth(state);
      std::vector<Id> seen = sets_.sizes;
      for (Id score = 0; weight < SuiteSize::kMostEstimated;) {
        state = machine_.move(state, input).to;
        ++length;
        score = visit(seen, state, score);
        Word choices;
        for (Input next = 0; next < machine_.input_count(); ++next) {
          if (machine_.move(state, next).defined()) choices.push_back(next);
        }
        if (choices.empty() || level_after(score) > extra_states_) break;
        weight *= static_cast<double>(choices.size());
        input = choices[random.below(choices.size())];
      }
      const SuffixTries::Root& suffixes = root(last_, state);
      size.tests += weight * std::max(1.0, suffixes.words);
      size.inputs += weight * (length * std::max(1.0, suffixes.words) + suffixes.inputs);
    }
    return size;
  }

  [[nodiscard]] std::string method() const override { return method_; }

 private:
  class Walk {
   public:
    Walk(const StreamedSuite& suite, const TestSink& sink, Share share)
        : suite_(suite),
          sink_(sink),
          share_(share),
          unit_depth_(suite.unit_depth(share.count)),
          seen_(suite.sets_.sizes) {}

    bool pass(Id level) {
      level_ = level;
      const State initial = suite_.machine_.initial();
      path_.push_back({.state = initial, .level = 0});
      reached_.push_back({suite_.root(suite_.inner_, initial).node, 0});
      while (!path_.empty()) {
        const Input input = next_input(path_.back());
        if (input != kNone) {
          descend(input);
          continue;
        }
        if (path_.back().childless && is_due(path_.back()) && !sink_(word_)) return false;
        ascend();
      }
      return true;
    }

   private:
    struct Frame {
      State state = kNone;
      Id depth = 0;      // inputs since the cover was left
      Id score = 0;      // the most different states that the path has shown; see `visit`
      Id level = kNone;  // of this word, if it is in the middle
      Id chain = 0;      // the pass of its leftmost leaf, as far as the tests that end above it say
      Id first_reached = 0;
      Input next = 0;
      bool childless = true;
    };
    struct Reached {
      Id node;
      Id level;
    };

    [[nodiscard]] bool is_open(const Frame& frame) const {
      return frame.level != kNone && suite_.level_after(frame.score) <= suite_.extra_states_;
    }

    [[nodiscard]] Input next_input(Frame& frame) const {
      const Id inputs = suite_.machine_.input_count();
      for (Input input = frame.next; input < inputs; ++input) {
        if (!is_open(frame)) {
          Input least = kNone;
          for (Id at = frame.first_reached; at < reached_.size(); ++at) {
            least = std::min(least, suite_.tries_.input_from(reached_[at].node, input));
          }
          if (least == kNone) break;
          input = least;
        }
        if (!suite_.machine_.move(frame.state, input).defined()) continue;
        frame.next = input + 1;
        return input;
      }
      return kNone;
    }

    // Shares are dealt the subtrees at `unit_depth_`, and the leaves above it, round by round.
    bool takes_next_unit() {
      const std::uint64_t unit = units_++;
      return (unit + mix(unit / share_.count) % share_.count) % share_.count == share_.index;
    }

    bool is_due(const Frame& leaf) {
      return leaf.chain == level_ && !word_.empty() && (leaf.depth >= unit_depth_ || takes_next_unit());
    }

    void descend(Input input) {
      const Frame parent = path_.back();
      path_.back().childless = false;
      Frame child{.state = suite_.machine_.move(parent.state, input).to,
                  .chain = parent.childless ? parent.chain : suite_.extra_states_,
                  .first_reached = static_cast<Id>(reached_.size())};
      child.depth = parent.depth == 0 && suite_.in_cover(parent.state, input) ? 0 : parent.depth + 1;
      Id lowest = kNone;  // among the tests that end here or below
      for (Id at = parent.first_reached; at < child.first_reached; ++at) {
        const Reached next{suite_.tries_.child(reached_[at].node, input), reached_[at].level};
        if (next.node == kNone) continue;
        lowest = std::min(lowest, next.level);
        if (suite_.tries_.is_leaf(next.node)) {
          child.chain = std::min(child.chain, next.level);
        } else {
          reached_.push_back(next);
        }
      }
      if (is_open(parent)) {
        child.level = suite_.level_after(parent.score);
        child.chain = std::min(child.chain, child.level);
        if (child.depth > 0) child.score = suite_.visit(seen_, child.state, parent.score);
        reached_.push_back(
            {suite_.root(is_open(child) ? suite_.inner_ : suite_.last_, child.state).node, child.level});
      }
      path_.push_back(child);
      word_.push_back(input);
      const bool wanted = std::min(lowest, child.level) <= level_ || child.chain == level_;
      if (!wanted || (child.depth == unit_depth_ && !takes_next_unit())) ascend();
    }

    void ascend() {
      const Frame& frame = path_.back();
      if (frame.level != kNone && frame.depth > 0) {
        for (const Id set : suite_.sets_of(frame.state)) --seen_[set];
      }
      reached_.resize(frame.first_reached);
      path_.pop_back();
      if (!path_.empty()) word_.pop_back();
    }

    const StreamedSuite& suite_;
    const TestSink& sink_;
    Share share_;
    Id unit_depth_;
    std::uint64_t units_ = 0;
    Id level_ = 0;
    std::vector<Id> seen_;
    std::vector<Frame> path_;
    std::vector<Reached> reached_;
    Word word_;
  };

  [[nodiscard]] bool in_cover(State state, Input input) const {
    const State to = machine_.move(state, input).to;
    return access_.parent(to) == state && access_.input(to) == input;
  }

  [[nodiscard]] const SuffixTries::Root& root(const std::vector<SuffixTries::Root>& roots,
                                              State state) const {
    return roots[roots.size() == 1 ? 0 : minimal_state_[state]];
  }

  [[nodiscard]] const std::vector<Id>& sets_of(State state) const {
    return sets_.sets_of[minimal_state_[state]];
  }

  // Counts a visit to `state`. Each separable set has shown its own states, by the cover, and one more for
  // each visit. Returns the most that any has shown.
  Id visit(std::vector<Id>& seen, State state, Id score) const {
    for (const Id set : sets_of(state)) score = std::max(score, ++seen[set]);
    return score;
  }

  // The extra states that a system needs for a path with this score to be worth another input.
  [[nodiscard]] Id level_after(Id score) const { return std::max(score, minimal_states_) - minimal_states_; }

  // The least depth that has subtrees enough to be dealt evenly to `shares`. `kNone` deals single tests.
  [[nodiscard]] Id unit_depth(std::uint64_t shares) const {
    constexpr double kUnitsPerShare = 1000;
    constexpr Id kDeepest = 64;
    if (shares == 1) return kNone;
    std::vector<double> paths(machine_.state_count());
    for (const auto& [state, input] : exits_) ++paths[machine_.move(state, input).to];
    const Id largest = *std::max_element(sets_.sizes.begin(), sets_.sizes.end());
    for (Id depth = 1; depth <= std::min(kDeepest, minimal_states_ + extra_states_ + 1 - largest); ++depth) {
      if (std::accumulate(paths.begin(), paths.end(), 0.0) >= kUnitsPerShare * static_cast<double>(shares))
        return depth;
      std::vector<double> longer(paths.size());
      for (const State state : access_.order()) {
        for (Input input = 0; input < machine_.input_count(); ++input) {
          if (machine_.move(state, input).defined()) longer[machine_.move(state, input).to] += paths[state];
        }
      }
      paths = std::move(longer);
    }
    return kNone;
  }

  Mealy machine_;
  AccessTree access_;
  std::vector<State> minimal_state_;
  Id minimal_states_;
  SeparableSets sets_;
  Id extra_states_;
  std::string method_;
  SuffixTries tries_;
  std::vector<SuffixTries::Root> inner_;
  std::vector<SuffixTries::Root> last_;
  std::vector<std::pair<State, Input>> exits_;  // the transitions that are not in the cover
};

}  // namespace

std::unique_ptr<Suite> streamed_suite(const Mealy& machine, const Minimized& minimized,
                                      const Suffixes& suffixes, Id extra_states, std::string method,
                                      const Budget& budget) {
  return std::make_unique<StreamedSuite>(machine, minimized, suffixes, extra_states, std::move(method),
                                         budget);
}

}  // namespace misstep
