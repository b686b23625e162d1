#include "misstep/oracle/oracle.hpp"

#include <algorithm>
#include <utility>

#include "misstep/oracle/answer_cache.hpp"
#include "misstep/oracle/pruning.hpp"
#include "misstep/oracle/vote.hpp"

namespace misstep {
namespace {

/// Wrong replies are rare while there are at most a few, and one more for so many inputs.
constexpr std::uint64_t kFewWrongReplies = 3;
constexpr std::uint64_t kInputsPerWrongReply = 300;
/// One answer in the tree may lose a vote, and one more for so many nodes. More mean that the system changed.
constexpr std::uint64_t kNodesPerOverturn = 500;
/// So many of the oldest runs are tried again after one has lost.
constexpr std::size_t kOldRunsRetried = 16;
constexpr std::uint32_t kDisputeMargin = 4;
constexpr Id kMostNodesFetched = 1'000'000;

/// The outputs that `tree` has for `inputs`, if it has them all, or up to one that differs from `expected`.
std::optional<Word> outputs_in(const RunTree& tree, WordView inputs, WordView expected) {
  Word outputs;
  RunTree::Node node = RunTree::kRoot;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    node = tree.child(node, inputs[at]);
    if (node == kNone) return std::nullopt;
    outputs.push_back(tree.output(node));
    if (at < expected.size() && outputs[at] != expected[at]) break;
  }
  return outputs;
}

}  // namespace

Oracle::Reach Oracle::follow(Node from, WordView suffix, WordView expected, bool keep) {
  std::size_t at = 0;
  for (; at < suffix.size(); ++at) {
    const Node next = tree_.child(from, suffix[at]);
    if (next == kNone) break;
    if (at < expected.size() && tree_.output(next) != expected[at]) return {next, at + 1, true};
    from = next;
  }
  if (at == suffix.size()) return {from, at, false};
  if (tree_.bytes() > budget().memory() / 2) throw OutOfBudget("the observed runs no longer fit in memory");

  inputs_.clear();
  outputs_.clear();
  for (Node node = from; node != RunTree::kRoot; node = tree_.parent(node)) {
    inputs_.push_back(tree_.input(node));
    outputs_.push_back(tree_.output(node));
  }
  std::reverse(inputs_.begin(), inputs_.end());
  std::reverse(outputs_.begin(), outputs_.end());
  const std::size_t known = inputs_.size();
  inputs_.insert(inputs_.end(), suffix.begin() + at, suffix.end());
  if (at < expected.size()) outputs_.insert(outputs_.end(), expected.begin() + at, expected.end());

  const Word& given = answer(inputs_, outputs_, known);
  const bool surprised = surprises(given, outputs_);
  for (std::size_t step = known; step < given.size() && (keep || surprised); ++step)
    from = tree_.extend(from, inputs_[step], given[step]);
  return {from, at + given.size() - known, surprised};
}

Oracle::Node Oracle::ask(Node from, WordView suffix, WordView expected) {
  return follow(from, suffix, expected, true).node;
}

std::optional<std::size_t> Oracle::test(Node from, const Mealy& hypothesis, State state, WordView suffix) {
  predicted_.clear();
  for (const Input input : suffix) {
    const Mealy::Move& move = hypothesis.move(state, input);
    predicted_.push_back(move.output);
    state = move.to;
  }
  const Reach reach = follow(from, suffix, predicted_, from != RunTree::kRoot || !full());
  return reach.surprised ? std::optional(reach.length) : std::nullopt;
}

std::optional<Run> Oracle::differs(const Mealy& machine, WordView word) {
  const std::optional<std::size_t> length = test(RunTree::kRoot, machine, machine.initial(), word);
  return length ? std::optional(tree_.run_to(tree_.find(word.first(*length)))) : std::nullopt;
}

void Oracle::ask_all(std::span<const Query> queries) {
  prefetch(queries);
  for (const Query& query : queries) ask(RunTree::kRoot, query.inputs, query.expected);
}

std::optional<Run> Oracle::first_surprise(std::span<const Query> queries) {
  fetch(queries, true);
  for (const Query& query : queries) {
    const Reach reach = follow(RunTree::kRoot, query.inputs, query.expected, !full());
    if (reach.surprised) return tree_.run_to(reach.node);
  }
  return std::nullopt;
}

void Oracle::prefetch(std::span<const Query> queries) { fetch(queries, false); }

std::optional<Word> Oracle::peek(const Query& query) const {
  std::optional<Word> outputs = outputs_in(tree_, query.inputs, query.expected);
  if (!outputs && options_.cache != nullptr)
    outputs = outputs_in(options_.cache->old(), query.inputs, query.expected);
  return outputs ? outputs : outputs_in(fetched_, query.inputs, query.expected);
}

void Oracle::fetch(std::span<const Query> queries, bool until_surprise) {
  if (pool_.size() == 1 || options_.repeat > 1) return;
  if (fetched_.size() > kMostNodesFetched) fetched_ = RunTree(tree_.input_count());
  std::vector<Query> due;
  for (const Query& query : queries) {
    const std::optional<Word> known = peek(query);
    if (!known) due.push_back(query);
    if (known && until_surprise && surprises(*known, query.expected)) break;
  }
  if (due.size() < 2) return;
  std::optional<Disagreement> clash;
  pool_.run_all(due, until_surprise, [&](std::size_t at, const Word& outputs) {
    const WordView inputs = WordView(due[at].inputs).first(outputs.size());
    const std::optional<Run> earlier = fetched_.add(inputs, outputs);
    if (earlier && !clash) clash = disagreement(inputs, earlier->outputs, outputs);
  });
  if (!clash) return;
  if (!options_.outvote) throw Contradiction(*clash);
  fetched_ = RunTree(tree_.input_count());
  (void)vote(pool_, clash->first.inputs, {}, {kDisputeMargin, kDisputeMargin, kDisputeMargin},
             {clash->first.outputs, clash->second.outputs}, outvoted_);
  if (too_noisy()) throw Contradiction(*clash);
}

void Oracle::record(WordView inputs, WordView outputs) {
  if (const std::optional<Run> earlier = tree_.add(inputs, outputs))
    throw Contradiction(inputs, earlier->outputs, outputs);
}

void Oracle::retry(const Run& run) {
  last_.inputs.clear();
  pool_.reset();
  const Word given = ask_system(run.inputs, run.outputs);
  if (given != run.outputs) dispute(run.inputs, run.outputs, given);
  ++retried_;
}

void Oracle::retry_all(std::span<const Query> runs) {
  last_.inputs.clear();
  std::vector<std::pair<std::size_t, Word>> odd;
  pool_.run_all(runs, false, [&](std::size_t at, const Word& outputs) {
    if (outputs != runs[at].expected) odd.emplace_back(at, outputs);
  });
  for (const auto& [at, outputs] : odd) dispute(runs[at].inputs, runs[at].expected, outputs);
  retried_ += runs.size();
}

void Oracle::retry_sample(std::uint64_t seed) {
  if (options_.cache == nullptr) return;
  const std::size_t count = std::max<std::size_t>(32, options_.cache->old_runs() / 50);
  std::vector<Query> runs;
  for (Run& run : options_.cache->sample(count, seed))
    runs.push_back({std::move(run.inputs), std::move(run.outputs)});
  retry_all(runs);
}

Run Oracle::confirm(WordView word) {
  Run run = tree_.run_to(tree_.find(word));
  retry(run);
  return run;
}

std::optional<Word> Oracle::conflict(const Mealy& hypothesis) const {
  std::vector<State> state{hypothesis.initial()};
  state.reserve(tree_.size());
  for (Node node = 1; node < tree_.size(); ++node) {
    const State from = state[tree_.parent(node)];
    const Mealy::Move move = from == kNone ? Mealy::Move() : hypothesis.move(from, tree_.input(node));
    if (move.defined() && move.output != tree_.output(node)) return tree_.run_to(node).inputs;
    state.push_back(move.to);
  }
  return std::nullopt;
}

// The first `known` outputs of `expected` are the tree's.
const Word& Oracle::answer(WordView inputs, WordView expected, std::size_t known) {
  const bool extends = !last_.inputs.empty() && agreement(inputs, last_.inputs) == last_.inputs.size();
  const std::size_t paid = extends ? last_.inputs.size() + 1 : 0;
  AnswerCache* const cache = options_.cache;
  std::optional<Word> outputs = cache == nullptr ? std::nullopt : outputs_in(cache->old(), inputs, expected);
  const bool old = outputs.has_value();
  budget().check();
  if (!old) {
    const Word cached = cache == nullptr ? Word() : cache->recall(inputs);
    const WordView held = cached.size() > known ? WordView(cached) : expected.first(known);
    while (surprises(outputs.emplace(reply(inputs, expected)), held)) dispute(inputs, held, *outputs);
    if (cache != nullptr) cache->record(inputs.first(outputs->size()), *outputs);
  }
  last_.outputs = std::move(*outputs);
  last_.inputs.assign(inputs.begin(), inputs.begin() + last_.outputs.size());
  const std::size_t cost = std::max(last_.inputs.size() + 1, paid) - paid;
  work_ += cost;
  if (old) recalled_ += cost;
  return last_.outputs;
}

// A plain majority of three is wrong once in 140 answers if one in 20 is noise, and a learner needs
// thousands. So an answer must lead by `repeat` votes, and once there has been noise, a new answer by twice
// as many.
Word Oracle::ask_system(WordView inputs, WordView expected) {
  const std::uint32_t repeat = options_.repeat;
  if (repeat > 1) return vote(pool_, inputs, expected, {repeat, repeat, 2 * repeat}, {}, outvoted_);
  return pool_.resume(inputs, expected);
}

// Once a reply has been wrong, every output that nobody expected takes a second run.
Word Oracle::reply(WordView inputs, WordView expected) {
  std::optional<Word> fetched = outputs_in(fetched_, inputs, expected);
  Word outputs = fetched ? std::move(*fetched) : ask_system(inputs, expected);
  if (options_.repeat > 1 || outvoted_.empty() || agreement(outputs, expected) == inputs.size())
    return outputs;
  outputs = vote(pool_, inputs, expected, {1, 2, 2}, {std::move(outputs)}, outvoted_);
  if (too_noisy()) throw Contradiction(outvoted_.front());
  return outputs;
}

bool Oracle::too_noisy() const {
  return options_.repeat == 1 && outvoted_.size() > kFewWrongReplies + pool_.inputs() / kInputsPerWrongReply;
}

// Returns if `held` wins.
void Oracle::dispute(WordView inputs, WordView held, WordView given) {
  const Disagreement runs = disagreement(inputs, held, given);
  if (!options_.outvote) give_up(runs);
  fetched_ = RunTree(tree_.input_count());
  const std::uint32_t margin = std::max(kDisputeMargin, 2 * options_.repeat);
  const Word winner = vote(pool_, runs.first.inputs, runs.first.outputs, {margin, margin, margin},
                           {runs.second.outputs}, outvoted_);
  if (winner != runs.first.outputs) overturn(disagreement(inputs, held, winner));
  if (too_noisy()) throw Contradiction(runs);
}

// An answer that was given twice, or one of several that no longer hold, was no slip: the system has changed.
void Oracle::overturn(const Disagreement& runs) {
  const Word& inputs = runs.first.inputs;
  if (options_.cache != nullptr) options_.cache->expect_same(inputs, runs.second.outputs);
  const Node wrong = tree_.find(inputs);
  if (wrong == kNone || seen_twice(tree_, wrong) || ++overturned_ > 1 + tree_.size() / kNodesPerOverturn)
    throw Contradiction(runs);
  outvoted_.push_back({runs.second, runs.first});
  if (options_.cache != nullptr) options_.cache->forget(inputs);
  tree_ = pruned(tree_, [&](Node node) { return node == wrong; });
  last_.inputs.clear();

  std::vector<Query> oldest;
  for (Node node = 1; node < tree_.size() && oldest.size() < kOldRunsRetried; ++node) {
    if (!tree_.is_leaf(node)) continue;
    Run run = tree_.run_to(node);
    oldest.push_back({std::move(run.inputs), std::move(run.outputs)});
  }
  retry_all(oldest);
  throw TreeCorrected();
}

void Oracle::give_up(const Disagreement& runs) const {
  if (options_.cache != nullptr) options_.cache->expect_same(runs.second.inputs, runs.second.outputs);
  throw Contradiction(runs);
}

}  // namespace misstep
