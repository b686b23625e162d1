#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "misstep/formats/log/calls/descriptor_cases.hpp"
#include "misstep/formats/log/readers.hpp"

namespace misstep {
namespace {

using Call = DescriptorCases::Call;
using Calls = std::deque<Call>;

/// Puts the calls of the files of `strace -ff` in one order. A child waits for the call that makes it. Beyond
/// that the times decide, if there are any, but a thread waits while its next call does not fit the
/// descriptors: a time is that of a call's start, and most traces have none.
class ThreadMerger {
 public:
  ThreadMerger(std::map<std::int64_t, Calls> threads, DescriptorCases& cases, const LogBuilder& log)
      : waiting_(std::move(threads)), cases_(cases), log_(log) {}

  /// Returns whether the order of threads that share descriptors had to be found without times.
  bool run() {
    std::set<std::int64_t> children;
    for (const auto& [pid, calls] : waiting_) {
      for (const Call& call : calls) children.insert(call.effect.child);
    }
    while (!waiting_.empty()) {
      const auto root =
          std::ranges::find_if(waiting_, [&](const auto& each) { return !children.contains(each.first); });
      start((root != waiting_.end() ? root : waiting_.begin())->first);
      while (!running_.empty()) step();
    }
    return guessed_;
  }

 private:
  void start(std::int64_t pid) {
    if (auto entry = waiting_.extract(pid); !entry.empty() && !entry.mapped().empty())
      running_.push_back(std::move(entry.mapped()));
  }

  /// The least goes first. Without times a `close` comes last, since another thread may still need the file.
  [[nodiscard]] std::tuple<bool, bool, double> urgency(const Call& call) const {
    const bool closes = call.effect.kind == DescriptorEffect::Kind::kClose;
    return {!cases_.opens_free(call), !cases_.uses_open(call), call.seconds.value_or(closes ? 1 : 0)};
  }

  void step() {
    log_.check();
    auto next = running_.end() - 1;
    if (urgency(next->front()) != std::tuple(false, false, 0.0))
      next =
          std::ranges::min_element(running_, {}, [&](const Calls& calls) { return urgency(calls.front()); });
    std::swap(*next, running_.back());
    const Call call = std::move(running_.back().front());
    running_.back().pop_front();
    if (running_.back().empty()) running_.pop_back();
    cases_.apply(call);
    guessed_ |= call.effect.kind == DescriptorEffect::Kind::kThread && !call.seconds;
    if (call.effect.child != 0) start(call.effect.child);
  }

  std::map<std::int64_t, Calls> waiting_;
  std::vector<Calls> running_;
  DescriptorCases& cases_;
  const LogBuilder& log_;
  bool guessed_ = false;
};

void apply_all(Calls& calls, DescriptorCases& cases) {
  std::ranges::stable_sort(calls, {}, &Call::line);
  for (const Call& call : calls) cases.apply(call);
  calls.clear();
}

/// The calls of the builder's file, whose lines are those of the process `pid` unless they say otherwise. If
/// the log is followed, they are applied as soon as their order is known.
Calls read_calls(std::int64_t pid, DescriptorCases& cases, LogBuilder& log) {
  StraceLines lines;
  Calls calls;
  bool has_calls = false;
  const auto keep = [&](SystemCall call) {
    has_calls = true;
    if (call.pid == 0) call.pid = pid;
    if (auto kept = cases.keep(call)) calls.push_back(std::move(*kept));
  };
  log.for_each_line([&](std::string_view line, std::size_t number) {
    if (const auto call = lines.read(line, number)) keep(*call);
    if (log.follows() && !lines.awaits(acts_at_once)) apply_all(calls, cases);
  });
  while (const auto call = lines.take_unfinished()) keep(*call);
  if (!has_calls && lines.foreign_lines() > 0) log.fail(0, "no line is a system call as strace prints it");
  log.skipped(lines.foreign_lines(), "a system call");
  return calls;
}

}  // namespace

void read_strace(std::span<const std::string> paths, LogBuilder& log) {
  std::map<std::string, std::vector<std::string>> runs;
  for (const std::string& path : paths) runs[numbered_file(path).stem].push_back(path);
  DescriptorCases cases(log);
  for (const auto& [stem, files] : runs) {
    std::map<std::int64_t, Calls> threads;
    for (const std::string& path : files) {
      const std::int64_t pid = files.size() > 1 ? numbered_file(path).number : 0;
      log.read_file(path, [&] { threads[pid] = read_calls(pid, cases, log); });
      // Lines with other ids are those of `strace -f`, and a whole run in one file.
      if (pid == 0 || std::ranges::count(threads[pid], pid, &Call::pid) < std::ssize(threads[pid])) {
        apply_all(threads[pid], cases);
        cases.end_processes();
      }
    }
    if (ThreadMerger(std::move(threads), cases, log).run())
      log.note(0, "the order of the threads' calls is found from their descriptors; strace -ttt records it");
    cases.end_processes();
  }
  cases.finish();
  log.require_events();
}

}  // namespace misstep
