#include "misstep/identify/splitting_tree.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "misstep/model/predecessors.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {

// A partition of the states in which every block, and every node of the tree, is a range of `order_`.
class SplittingTree::Builder {
 public:
  Builder(const Mealy& machine, SplittingTree& tree)
      : machine_(machine),
        tree_(tree),
        order_(machine.state_count()),
        places_(machine.state_count()),
        alone_(machine.state_count()),
        blocks_{{0, machine.state_count()}} {
    std::iota(order_.begin(), order_.end(), 0);
    for (const State state : order_) places_[state].position = state;
    tree_.nodes_.resize(1);
    tree_.leaf_.assign(1, 0);
  }

  void build(const Budget& budget) {
    for (Input input = 0; input < machine_.input_count() && !finished(); ++input) {
      budget.check();
      split_by_output(input);
    }
    if (!finished()) split_by_successors(budget);
    for (const Place& place : places_) {
      tree_.class_.push_back(place.block);
      tree_.position_.push_back(place.position);
    }
  }

 private:
  struct Place {
    Id block = 0;
    Id position = 0;
  };
  struct Block {
    Id begin = 0;
    Id end = 0;
    Id marked = 0;  // they stand first
  };
  // The smaller child of a node.
  struct Splitter {
    Id begin;
    Id end;
    Id word;
  };

  [[nodiscard]] bool finished() const { return blocks_.size() >= order_.size(); }

  void mark(State state) {
    Place& place = places_[state];
    Block& block = blocks_[place.block];
    if (block.marked == 0) touched_.push_back(place.block);
    const Id front = block.begin + block.marked++;
    const State other = order_[front];
    std::swap(order_[front], order_[place.position]);
    places_[other].position = place.position;
    place.position = front;
  }

  // Parts the marked states of each block from the others, which the word `link` tells apart.
  void split_marked(Link link) {
    Id word = kNone;
    for (const Id old : touched_) {
      const auto [begin, end, marked] = blocks_[old];
      blocks_[old].marked = 0;
      if (marked == end - begin) continue;
      if (word == kNone) {
        word = static_cast<Id>(tree_.words_.size());
        tree_.words_.push_back(link);
      }
      const Id middle = begin + marked;
      const Splitter smaller =
          marked <= end - middle ? Splitter{begin, middle, word} : Splitter{middle, end, word};
      blocks_[old] = smaller.begin == begin ? Block{middle, end} : Block{begin, middle};
      for (Id at = smaller.begin; at < smaller.end; ++at)
        places_[order_[at]].block = static_cast<Id>(blocks_.size());
      blocks_.push_back({smaller.begin, smaller.end});
      splitters_.push_back(smaller);
      if (marked == 1) alone_[order_[begin]] = true;
      if (end - middle == 1) alone_[order_[middle]] = true;

      const Id parent = tree_.leaf_[old];
      tree_.nodes_[parent].word = word;
      tree_.leaf_[old] = static_cast<Id>(tree_.nodes_.size());
      tree_.leaf_.push_back(tree_.leaf_[old] + 1);
      tree_.nodes_.insert(tree_.nodes_.end(), 2, {parent});
    }
    touched_.clear();
  }

  void split_by_output(Input input) {
    std::vector<std::pair<Output, State>> answers;
    for (State state = 0; state < machine_.state_count(); ++state) {
      if (!alone_[state]) answers.emplace_back(machine_.move(state, input).output, state);
    }
    std::sort(answers.begin(), answers.end());
    for (std::size_t at = 0; at < answers.size() && answers[at].first != answers.back().first; ++at) {
      mark(answers[at].second);
      if (answers[at].first != answers[at + 1].first) split_marked({input});
    }
  }

  // When a node's turn comes, its ancestors have had theirs. So if an input takes one state of a block below
  // that node, it takes them all there, and the node's word separates those that reach different children.
  void split_by_successors(const Budget& budget) {
    const Predecessors predecessors(machine_);
    std::vector<std::vector<State>> sources(machine_.input_count());
    std::vector<Input> used;
    for (std::size_t next = 0; next < splitters_.size() && !finished(); ++next) {
      budget.check();
      const Splitter splitter = splitters_[next];
      for (Id at = splitter.begin; at < splitter.end; ++at) {
        for (const auto [from, input] : predecessors.of(order_[at])) {
          if (alone_[from]) continue;
          if (sources[input].empty()) used.push_back(input);
          sources[input].push_back(from);
        }
      }
      for (const Input input : used) {
        for (const State state : sources[input]) mark(state);
        split_marked({input, splitter.word});
        sources[input].clear();
      }
      used.clear();
    }
  }

  const Mealy& machine_;
  SplittingTree& tree_;
  std::vector<State> order_;
  std::vector<Place> places_;  // by state
  std::vector<bool> alone_;    // by state; small enough to stay in the cache
  std::vector<Block> blocks_;
  std::vector<Id> touched_;
  std::vector<Splitter> splitters_;
};

SplittingTree::SplittingTree(const Mealy& machine, const Budget& budget) {
  Builder(machine, *this).build(budget);
}

Word SplittingTree::spell(Id word) const {
  Word inputs;
  for (; word != kNone; word = words_[word].rest) inputs.push_back(words_[word].input);
  return inputs;
}

std::optional<Word> SplittingTree::separate(State p, State q) const {
  Id a = leaf_[class_[p]];
  Id b = leaf_[class_[q]];
  if (a == b) return std::nullopt;
  while (a != b) {
    Id& younger = a > b ? a : b;
    younger = nodes_[younger].parent;
  }
  return spell(nodes_[a].word);
}

std::optional<Word> SplittingTree::separate(std::span<const State> states) const {
  const auto [first, last] = std::minmax_element(
      states.begin(), states.end(), [this](State p, State q) { return position_[p] < position_[q]; });
  return states.empty() ? std::nullopt : separate(*first, *last);
}

std::vector<Word> SplittingTree::characterisation_set(const Budget& budget) const {
  // Equal words get one number, and a word's prefix is its first input and then the prefix of its rest. So
  // prefixes are dropped without spelling any: a ring of n states has n words, but they are all one.
  std::map<std::pair<Input, Id>, Id> numbers;
  std::vector<Link> distinct;
  std::vector<Id> shorter;  // by number: the word without its last input
  std::vector<Id> number_of;
  const auto number = [&](Input input, Id rest) {
    const auto [at, added] = numbers.try_emplace({input, rest}, static_cast<Id>(distinct.size()));
    if (added) distinct.push_back({input, rest});
    return at->second;
  };
  number_of.reserve(words_.size());
  for (const Link& link : words_)
    number_of.push_back(number(link.input, link.rest == kNone ? kNone : number_of[link.rest]));
  std::vector<bool> is_prefix(distinct.size());
  for (const Link& link : distinct) {
    const bool known =
        link.rest != kNone && (distinct[link.rest].rest == kNone || shorter[link.rest] != kNone);
    const auto found = known ? numbers.find({link.input, shorter[link.rest]}) : numbers.end();
    shorter.push_back(found == numbers.end() ? kNone : found->second);
    if (found != numbers.end()) is_prefix[found->second] = true;
  }
  std::vector<Word> words;
  std::size_t bytes = 0;
  for (Id word = 0; word < words_.size(); ++word) {
    if (is_prefix[number_of[word]]) continue;
    is_prefix[number_of[word]] = true;
    words.push_back(spell(word));
    budget.check();
    require_memory(bytes += words.back().size() * sizeof(Input), budget, "the characterisation set");
  }
  return without_prefixes(std::move(words));
}

}  // namespace misstep
