#pragma once

#include <atomic>
#include <string>
#include <utility>

#include "misstep/reduce/reduce.hpp"
#include "misstep/reduce/shrinker.hpp"

namespace misstep {

/// What the schedules of all formats share in one reduction: the runner, the best content, and the progress
/// line.
class Reducer {
 public:
  /// How much of each unit a value holds.
  using Counts = std::vector<std::pair<std::string, std::size_t>>;

  Reducer(std::string content, std::string name, const CandidateTest& test, ReduceOptions options,
          const Budget& budget);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] bool ddmin() const { return options_.ddmin; }
  [[nodiscard]] Reduction& result() { return result_; }
  /// The best content, without a byte-order mark.
  [[nodiscard]] std::string_view text() const;

  /// Keeps `content`, the same thing printed anew, if it is interesting. It may be longer.
  bool adopt(std::string content);

  /// Tells the user that `adopt` failed, and what is done about it.
  void note_lost_failure(std::string_view remedy) const;

  /// A search from `start`, whose content is the best one.
  template <class Value>
  Shrinker<Value> shrinker(Value start, std::string (*content)(const Value&), Weight (*weight)(const Value&),
                           Counts (*counts)(const Value&)) {
    record(counts(start));
    const auto kept = [this, content, counts](const Value& value) {
      keep(content(value));
      record(counts(value));
    };
    return {
        std::move(start), {content, weight, kept, [this](std::string_view pass) { show(pass); }}, runner_};
  }

 private:
  void keep(std::string content);
  void record(const Counts& counts);
  void show(std::string_view pass) const;

  std::string name_;
  ReduceOptions options_;
  Budget budget_;
  std::atomic<std::size_t> runs_{0};
  CandidateRunner runner_;
  Reduction result_;
};

// The schedules: which passes run, in what order. They throw `InputError` if the content is not of their
// format. Those that print it anew return false if that loses the failure, and it is still to be reduced as
// text.

bool reduce_dimacs(Reducer& reducer);
bool reduce_smv(Reducer& reducer);
void reduce_json_lines(Reducer& reducer);
void reduce_events(Reducer& reducer);
void reduce_text(Reducer& reducer);

}  // namespace misstep
