#include "misstep/suite/chaining/separate_nodes.hpp"

#include <limits>
#include <utility>

#include "misstep/identify/identifiers.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostStems = 64;

void visit_words(const Mealy& machine, State at, Id length, Word& word,
                 const std::function<void(WordView)>& visit) {
  for (Input input = 0; length > 0 && input < machine.input_count(); ++input) {
    if (!machine.move(at, input).defined()) continue;
    word.push_back(input);
    visit_words(machine, machine.move(at, input).to, length - 1, word, visit);
    word.pop_back();
  }
  visit(word);
}

}  // namespace

Place Place::then(WordView word) const { return {from, joined(path, word)}; }

void for_each_word(const Mealy& machine, State from, Id length, const std::function<void(WordView)>& visit) {
  Word word;
  visit_words(machine, from, length, word, visit);
}

std::vector<Stem> stems(const ConvergenceGraph& graph, ConvergenceGraph::Node node) {
  std::vector<Stem> found{{{}, node}};
  for (std::size_t at = 0; at < found.size() && found.size() < kMostStems; ++at) {
    graph.for_each_child(found[at].node, [&](Input input, ConvergenceGraph::Node child) {
      found.push_back({joined(found[at].word, WordView(&input, 1)), child});
    });
  }
  return found;
}

Word separating_after(const Mealy& machine, const Separators& separators, State p, State q, WordView stem) {
  if (const std::size_t length = separating_length(machine, p, q, stem); length > 0)
    return joined(stem.first(length), {});
  p = machine.after(p, stem);
  q = machine.after(q, stem);
  return p == q || p == kNone || q == kNone ? Word() : joined(stem, separators.word(p, q));
}

void separate_nodes(PartialSuite& suite, const Separators& separators, const Place& a, const Place& b) {
  const ConvergenceGraph& graph = suite.graph();
  const ConvergenceGraph::Node first = graph.find(a.from, a.path);
  const ConvergenceGraph::Node second = graph.find(b.from, b.path);
  if (graph.state(first) == graph.state(second) || graph.apart(first, second)) return;
  Word best;
  double least = std::numeric_limits<double>::infinity();
  for (const ConvergenceGraph::Node node : {first, second}) {
    for (const Stem& stem : stems(graph, node)) {
      Word word =
          separating_after(graph.machine(), separators, graph.state(first), graph.state(second), stem.word);
      if (word.empty()) continue;
      const double price = suite.price(a.from, a.then(word).path) + suite.price(b.from, b.then(word).path);
      if (best.empty() || price < least) {
        least = price;
        best = std::move(word);
      }
    }
  }
  suite.add(a.from, a.then(best).path);
  suite.add(b.from, b.then(best).path);
}

}  // namespace misstep
