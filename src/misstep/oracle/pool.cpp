#include "misstep/oracle/pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>

namespace misstep {
namespace {

/// A run whose reply is late this often in a row is given up.
constexpr int kMostLateTries = 3;

}  // namespace

std::size_t agreement(WordView a, WordView b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

Pool::Pool(std::span<Box* const> copies, Names outputs, const Budget& budget)
    : outputs_(std::move(outputs)), budget_(budget) {
  for (Box* const box : copies) copies_.push_back({.box = box});
}

Pool::Pool(Box& box, Names outputs, const Budget& budget)
    : Pool(std::array{&box}, std::move(outputs), budget) {}

std::string_view Pool::give(Copy& copy, Input input) const {
  budget_.check();
  if (!copy.needs_reset) {
    ++copy.inputs;
    return copy.box->step(input);
  }
  const double start = now();
  copy.box->reset();
  copy.needs_reset = false;
  ++copy.tests;
  const std::string_view output = give(copy, input);
  (copy.tests == 1 ? copy.seconds_launching : copy.seconds_starting) += now() - start;
  return output;
}

Output Pool::step(Input input) {
  copies_[0].resumable = false;
  return outputs_.add(give(copies_[0], input));
}

void Pool::go_on(Copy& copy, WordView inputs, WordView expected) const {
  auto& [outputs, unknown] = copy.answer;
  if (copy.needs_reset) {
    copy.sent.clear();
    outputs.clear();
    unknown.clear();
  }
  copy.resumable = false;
  bool surprised = surprises(outputs, expected);
  bool silent = false;
  bool silence_foreseen = true;
  for (std::size_t at = copy.sent.size(); at < inputs.size() && !surprised; ++at) {
    const std::string_view reply = give(copy, inputs[at]);
    const bool foreseen =
        at < expected.size() && expected[at] < outputs_.size() && outputs_[expected[at]] == reply;
    Output output = foreseen ? expected[at] : outputs_.find(reply);
    if (output == kNone) {
      output = outputs_.size() + static_cast<Id>(unknown.size());
      unknown.emplace_back(reply);
    }
    copy.sent.push_back(inputs[at]);
    outputs.push_back(output);
    surprised = at < expected.size() && !foreseen;
    if (reply == Box::kSilence) {
      silent = true;
      silence_foreseen = silence_foreseen && foreseen;
    }
  }
  if (silent || surprised) copy.box->settle(!surprised && silence_foreseen);
  copy.resumable = true;
}

void Pool::run_on(Copy& copy, WordView inputs, WordView expected) const {
  const double start = now();
  for (int tries = 1;; ++tries) {
    try {
      go_on(copy, inputs, expected);
      break;
    } catch (const LateReply&) {
      copy.needs_reset = true;
      if (tries == kMostLateTries) throw;
      ++copy.late_replies;
    }
  }
  copy.seconds_running += now() - start;
}

const Word& Pool::numbered(Answer& answer, Id known) {
  if (answer.unknown.empty()) return answer.outputs;
  for (Output& output : answer.outputs) {
    if (output >= known) output = outputs_.add(answer.unknown[output - known]);
  }
  answer.unknown.clear();
  return answer.outputs;
}

const Word& Pool::run(WordView inputs, WordView expected) {
  reset();
  return resume(inputs, expected);
}

const Word& Pool::resume(WordView inputs, WordView expected) {
  Copy& copy = copies_[0];
  if (!copy.resumable || agreement(inputs, copy.sent) < copy.sent.size()) reset();
  run_on(copy, inputs, expected);
  const Word& outputs = numbered(copy.answer, outputs_.size());
  if (!surprises(outputs, expected)) return outputs;
  result_.assign(outputs.begin(), outputs.begin() + agreement(outputs, expected) + 1);
  return result_;
}

void Pool::run_all(std::span<const Query> queries, bool until_surprise, const AnswerSink& sink) {
  if (copies_.size() == 1 || queries.size() == 1) {
    for (std::size_t at = 0; at < queries.size(); ++at) {
      const Word& outputs = run(queries[at].inputs, queries[at].expected);
      const bool last = until_surprise && surprises(outputs, queries[at].expected);
      sink(at, outputs);
      if (last) break;
    }
    return;
  }
  std::vector<Answer> answers(queries.size());
  std::vector<std::exception_ptr> errors(queries.size());
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> ended = false;
  // Queries are taken in order, so all before one that ends the batch are answered too.
  const auto work = [&](Copy& copy) {
    for (std::size_t at = 0; !ended && (at = next++) < queries.size();) {
      try {
        copy.needs_reset = true;
        run_on(copy, queries[at].inputs, queries[at].expected);
        answers[at] = copy.answer;
        if (until_surprise && surprises(copy.answer.outputs, queries[at].expected)) ended = true;
      } catch (...) {
        errors[at] = std::current_exception();
        ended = true;
      }
    }
    copy.resumable = false;
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t copy = 1; copy < std::min(copies_.size(), queries.size()); ++copy)
      threads.emplace_back(work, std::ref(copies_[copy]));
    work(copies_[0]);
  }
  const Id known = outputs_.size();
  for (std::size_t at = 0; at < queries.size(); ++at) {
    if (errors[at]) std::rethrow_exception(errors[at]);
    const Word& outputs = numbered(answers[at], known);
    sink(at, outputs);
    if (until_surprise && surprises(outputs, queries[at].expected)) break;
  }
}

std::string Pool::diagnostics() {
  reset();
  return copies_[0].box->diagnostics();
}

std::uint64_t Pool::total(std::uint64_t Copy::* count) const {
  std::uint64_t sum = 0;
  for (const Copy& copy : copies_) sum += copy.*count;
  return sum;
}

std::optional<double> Pool::measured_reset_cost() const {
  constexpr std::uint64_t kFewest = 10;
  const Copy& copy = copies_[0];
  const std::uint64_t later_inputs = copy.inputs - copy.tests;
  const double stepping = copy.seconds_running - copy.seconds_launching - copy.seconds_starting;
  if (copy.tests < kFewest || later_inputs < kFewest || stepping <= 0) return std::nullopt;
  const double per_input = stepping / static_cast<double>(later_inputs);
  return std::max(0.0, copy.seconds_starting / static_cast<double>(copy.tests - 1) / per_input - 1);
}

}  // namespace misstep
