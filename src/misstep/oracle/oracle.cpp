#include "misstep/oracle/oracle.hpp"

#include <algorithm>
#include <map>

#include "misstep/oracle/answer_cache.hpp"

namespace misstep {
namespace {

/// After this many runs for each one asked for, a vote is given up.
constexpr std::size_t kMostRunsPerRepeat = 20;

Word prefix(WordView word, std::size_t length) { return {word.begin(), word.begin() + length}; }

struct Tally {
  Output leader = kNone;
  std::size_t lead = 0;  // over all other answers together; 0 without a majority
};

Tally tally(const std::vector<Word>& runs, std::size_t at) {
  std::map<Output, std::size_t> votes;
  for (const Word& run : runs) ++votes[run[at]];
  for (const auto& [output, count] : votes) {
    if (2 * count > runs.size()) return {output, 2 * count - runs.size()};
  }
  return {};
}

}  // namespace

Contradiction::Contradiction(WordView inputs, WordView first, WordView second)
    : NoVerdict("the system gave two answers to the same inputs") {
  const std::size_t length = agreement(first, second) + 1;
  runs = {{prefix(inputs, length), prefix(first, length)}, {prefix(inputs, length), prefix(second, length)}};
}

Oracle::Reach Oracle::look_up(Node from, WordView suffix, WordView expected) const {
  std::size_t at = 0;
  for (; at < suffix.size(); ++at) {
    const Node next = tree_.child(from, suffix[at]);
    if (next == kNone) break;
    if (at < expected.size() && tree_.output(next) != expected[at]) return {next, at + 1, true};
    from = next;
  }
  return {from, at, false};
}

Oracle::Reach Oracle::follow(Node from, WordView suffix, WordView expected, bool keep) {
  const Reach seen = look_up(from, suffix, expected);
  if (seen.surprised || seen.length == suffix.size()) return seen;
  if (tree_.bytes() > budget().memory() / 2) throw OutOfBudget("the observed runs no longer fit in memory");

  inputs_.clear();
  outputs_.clear();
  for (Node node = seen.node; node != RunTree::kRoot; node = tree_.parent(node)) {
    inputs_.push_back(tree_.input(node));
    outputs_.push_back(tree_.output(node));
  }
  std::reverse(inputs_.begin(), inputs_.end());
  std::reverse(outputs_.begin(), outputs_.end());
  const std::size_t known = inputs_.size();
  inputs_.insert(inputs_.end(), suffix.begin() + seen.length, suffix.end());
  if (seen.length < expected.size())
    outputs_.insert(outputs_.end(), expected.begin() + seen.length, expected.end());

  const Word& given = answer(inputs_, outputs_);
  const std::size_t same = agreement(given, outputs_);
  if (same < known) throw Contradiction(inputs_, outputs_, given);
  const bool surprised = same < outputs_.size();
  Node node = seen.node;
  for (std::size_t step = known; step < given.size() && (keep || surprised); ++step)
    node = tree_.extend(node, inputs_[step], given[step]);
  return {node, seen.length + given.size() - known, surprised};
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

void Oracle::ask_all(std::span<const Query> queries) { run_batch(queries, false); }

std::optional<Run> Oracle::first_surprise(std::span<const Query> queries) { return run_batch(queries, true); }

std::optional<Run> Oracle::run_batch(std::span<const Query> queries, bool are_tests) {
  // The copies answer a stretch of queries that neither the tree nor the cache settles.
  std::vector<Query> due;
  std::optional<Run> surprise;
  const auto run_due = [&] {
    pool_.run_all(due, are_tests, [&](std::size_t at, const Word& outputs) {
      const WordView inputs = WordView(due[at].inputs).first(outputs.size());
      const bool surprised = surprises(outputs, due[at].expected);
      work_ += inputs.size() + 1;
      last_.inputs.clear();
      if (options_.cache != nullptr) options_.cache->record(inputs, outputs);
      const std::size_t known = look_up(RunTree::kRoot, inputs, outputs).length;
      const std::size_t kept = are_tests && full() && !surprised ? known : inputs.size();
      record(inputs.first(kept), WordView(outputs).first(kept));
      if (are_tests && surprised) surprise = {prefix(inputs, inputs.size()), outputs};
    });
    due.clear();
  };
  for (const Query& query : queries) {
    const Reach seen = look_up(RunTree::kRoot, query.inputs, query.expected);
    const bool settled = seen.surprised || seen.length == query.inputs.size();
    if (settled && !(are_tests && seen.surprised)) continue;
    if (!settled && pool_.size() > 1 && options_.repeat == 1 && !recall(query.inputs, query.expected)) {
      due.push_back(query);
      continue;
    }
    run_due();
    if (surprise) return surprise;
    const Reach reach = follow(RunTree::kRoot, query.inputs, query.expected, !are_tests || !full());
    if (are_tests && reach.surprised) return tree_.run_to(reach.node);
  }
  run_due();
  return surprise;
}

void Oracle::record(WordView inputs, WordView outputs) {
  if (const std::optional<Run> earlier = tree_.add(inputs, outputs))
    throw Contradiction(inputs, earlier->outputs, outputs);
}

void Oracle::retry(const Run& run) {
  pool_.reset();
  last_.inputs.clear();
  ask_system(run.inputs, run.outputs);
  if (options_.cache != nullptr) options_.cache->expect_same(run.inputs, last_.outputs);
  if (last_.outputs != run.outputs) throw Contradiction(run.inputs, run.outputs, last_.outputs);
  ++retried_;
}

void Oracle::retry_sample(std::uint64_t seed) {
  if (options_.cache == nullptr) return;
  const std::size_t count = std::max<std::size_t>(32, options_.cache->old_runs() / 50);
  for (const Run& run : options_.cache->sample(count, seed)) retry(run);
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

// Sets the outputs of `last_` to the cache's, and says whether they settle the question.
bool Oracle::recall(WordView inputs, WordView expected) {
  if (options_.cache == nullptr) return false;
  last_.outputs = options_.cache->recall(inputs);
  if (!surprises(last_.outputs, expected)) return last_.outputs.size() == inputs.size();
  last_.outputs.resize(agreement(last_.outputs, expected) + 1);
  return true;
}

const Word& Oracle::answer(WordView inputs, WordView expected) {
  const bool extends = !last_.inputs.empty() && agreement(inputs, last_.inputs) == last_.inputs.size();
  const std::size_t paid = extends ? last_.inputs.size() + 1 : 0;
  const bool old = recall(inputs, expected);
  if (old) {
    budget().check();
  } else {
    ask_system(inputs, expected);
    if (options_.cache != nullptr) options_.cache->record(inputs.first(last_.outputs.size()), last_.outputs);
  }
  last_.inputs.assign(inputs.begin(), inputs.begin() + last_.outputs.size());
  const std::size_t cost = std::max(last_.inputs.size() + 1, paid) - paid;
  work_ += cost;
  if (old) recalled_ += cost;
  return last_.outputs;
}

void Oracle::ask_system(WordView inputs, WordView expected) {
  if (options_.repeat > 1) return vote(inputs, expected);
  last_.outputs = pool_.resume(inputs, expected);
}

// A plain majority of three is wrong once in 140 answers if one in 20 is noise, and a learner needs
// thousands. So an answer must lead by `repeat` votes, and once there has been noise, a new answer by twice
// as many.
void Oracle::vote(WordView inputs, WordView expected) {
  const std::uint32_t repeat = options_.repeat;
  std::vector<Word> runs;
  Word& settled = last_.outputs;
  settled.clear();
  while (settled.size() < inputs.size()) {
    const std::size_t at = settled.size();
    const Output foreseen = at < expected.size() ? expected[at] : kNone;
    const Tally votes = tally(runs, at);
    seen_noise_ = seen_noise_ || votes.lead < runs.size();
    if (votes.lead >= (seen_noise_ && votes.leader != foreseen ? 2 * repeat : repeat)) {
      settled.push_back(votes.leader);
      if (foreseen != kNone && votes.leader != foreseen) return;
    } else if (runs.size() < kMostRunsPerRepeat * repeat) {
      runs.push_back(pool_.run(inputs));
    } else {
      const auto other =
          std::find_if(runs.begin(), runs.end(), [&](const Word& run) { return run[at] != runs[0][at]; });
      throw Contradiction(inputs, runs[0], *other);
    }
  }
}

}  // namespace misstep
