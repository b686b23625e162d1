#include "support/machines.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <string>

#include "misstep/model/run_tree.hpp"

namespace misstep {
namespace {

// Maps the nodes of a tree of runs to states in every way, numbering states by first use.
class ImpostorSearch {
 public:
  ImpostorSearch(const Mealy& model, const std::vector<Word>& tests, Id states)
      : model_(model), tree_(model.input_count()), machine_(states, model.input_count()) {
    for (const Word& test : tests) (void)tree_.add(test, model.run(test));
    order_.push_back(RunTree::kRoot);
    for (std::size_t at = 0; at < order_.size(); ++at) {
      tree_.for_each_child(order_[at], [&](Id child) { order_.push_back(child); });
    }
    state_of_.assign(tree_.size(), 0);
  }

  std::optional<Mealy> find() {
    if (!place(1, 1)) return std::nullopt;
    // A transition that no test uses may do anything, so it gives an output that the model never does.
    for (State state = 0; state < machine_.state_count(); ++state) {
      for (Input input = 0; input < machine_.input_count(); ++input) {
        if (!machine_.move(state, input).defined()) machine_.set(state, input, {model_.output_count(), 0});
      }
    }
    return machine_;
  }

 private:
  bool place(std::size_t at, Id used) {
    for (; at < order_.size(); ++at) {
      const Id node = order_[at];
      const State from = state_of_[tree_.parent(node)];
      const Mealy::Move move = machine_.move(from, tree_.input(node));
      if (move.defined()) {
        if (move.output != tree_.output(node)) return false;
        state_of_[node] = move.to;
        continue;
      }
      for (State to = 0; to < std::min(used + 1, machine_.state_count()); ++to) {
        machine_.set(from, tree_.input(node), {tree_.output(node), to});
        if (agrees(node, from) && place(at, std::max(used, to + 1))) return true;
      }
      machine_.set(from, tree_.input(node), {});
      return false;
    }
    return shortest_difference(model_, machine_).has_value();
  }

  // Whether the transitions chosen so far fit the runs through `node`, whose parent is in `from`.
  [[nodiscard]] bool agrees(Id node, State from) const {
    const Mealy::Move move = machine_.move(from, tree_.input(node));
    if (!move.defined()) return true;
    bool all = move.output == tree_.output(node);
    tree_.for_each_child(node, [&](Id child) { all = all && agrees(child, move.to); });
    return all;
  }

  const Mealy& model_;
  RunTree tree_;
  Mealy machine_;
  std::vector<Id> order_;
  std::vector<State> state_of_;
};

Names numbered(const std::string& prefix, Id count) {
  Names names;
  for (Id number = 0; number < count; ++number) names.add(prefix + std::to_string(number));
  return names;
}

}  // namespace

Mealy random_mealy(const Shape& shape, std::uint64_t seed) {
  Random random(seed);
  Mealy machine(shape.states, shape.inputs);
  std::vector<std::pair<State, Input>> open;
  for (State state = 0; state < shape.states; ++state) {
    if (state > 0) {
      std::swap(open[random.below(open.size())], open.back());
      machine.set(open.back().first, open.back().second, {random.below(shape.outputs), state});
      open.pop_back();
    }
    for (Input input = 0; input < shape.inputs; ++input) open.emplace_back(state, input);
  }
  for (const auto& [state, input] : open) {
    if (random.chance(shape.defined))
      machine.set(state, input, {random.below(shape.outputs), random.below(shape.states)});
  }
  return machine;
}

Model named(const Mealy& machine, Id outputs) {
  return to_model(machine, numbered("i", machine.input_count()),
                  numbered("o", std::max(outputs, machine.output_count())));
}

std::vector<Word> words_up_to(std::size_t length, Id letters) {
  std::vector<Word> words(1);
  for (std::size_t at = 0; at < words.size() && words[at].size() < length; ++at) {
    for (Id letter = 0; letter < letters; ++letter) {
      words.push_back(words[at]);
      words.back().push_back(letter);
    }
  }
  return words;
}

std::optional<Word> shortest_difference(const Mealy& model, State p, const Mealy& other, State q) {
  struct Pair {
    State p;
    State q;
    Word word;
  };
  std::set<std::pair<State, State>> seen{{p, q}};
  for (std::deque<Pair> queue{{p, q, {}}}; !queue.empty(); queue.pop_front()) {
    for (Input input = 0; input < model.input_count(); ++input) {
      const Mealy::Move& a = model.move(queue.front().p, input);
      const Mealy::Move& b = other.move(queue.front().q, input);
      if (!a.defined() || (a.output == b.output && !seen.emplace(a.to, b.to).second)) continue;
      Word word = queue.front().word;
      word.push_back(input);
      if (a.output != b.output) return word;
      queue.push_back({a.to, b.to, word});
    }
  }
  return std::nullopt;
}

std::optional<Word> shortest_difference(const Mealy& model, const Mealy& other) {
  return shortest_difference(model, model.initial(), other, other.initial());
}

std::optional<Mealy> find_impostor(const Mealy& model, const std::vector<Word>& tests, Id states) {
  return ImpostorSearch(model, tests, states).find();
}

}  // namespace misstep
