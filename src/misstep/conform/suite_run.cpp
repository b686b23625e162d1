#include "misstep/conform/suite_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <set>
#include <thread>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

// Tells the user, and the caller, how far a run has come.
class Pace {
 public:
  Pace(const Suite& suite, const Portion& portion) : suite_(suite), portion_(portion) {}

  void reached(std::uint64_t passed) {
    if (!next_.spent()) return;
    next_ = Budget(kSecondsBetween);
    if (portion_.on_progress) portion_.on_progress(passed);
    if (passed < portion_.skip + kTestsToJudgeBy) return;
    const bool first = !total_;
    if (first) total_ = suite_.estimate().tests / static_cast<double>(portion_.share.count);
    const auto done = static_cast<double>(passed);
    const double left =
        std::max(0.0, *total_ - done) * (now() - start_) / static_cast<double>(passed - portion_.skip);
    if (first && left > kLong) {
      note(fmt::format(
          "note: about {:.2g} tests will take {} at this pace. Likely faults come first; a smaller "
          "--extra-states, --reset, -j or --shard would shorten it. If `misstep info` finds states that no "
          "input tells apart, define more of their transitions, or use --cover.",
          *total_, duration_text(left)));
    }
    Budget::progress([&] {
      return fmt::format("{} passed, {:.0f}%, about {} left", counted(passed, "test"),
                         100 * done / std::max(*total_, done + 1), duration_text(left));
    });
  }

 private:
  static constexpr double kSecondsBetween = 0.25;
  static constexpr double kLong = 3600;
  static constexpr std::uint64_t kTestsToJudgeBy = 3;

  const Suite& suite_;
  const Portion& portion_;
  double start_ = now();
  Budget next_{3 * kSecondsBetween};
  std::optional<double> total_;
};

// Numbered tests wait in a queue for the first free driver.
class Crew {
 public:
  Crew(const Mealy& machine, std::span<Driver> drivers, SuiteRun& run)
      : machine_(machine), run_(run), size_(drivers.size()), next_(run.passed) {
    for (std::size_t number = 0; number < drivers.size(); ++number) {
      threads_.emplace_back([this, drivers, number] { work(drivers[number], number); });
    }
  }
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { join(); }

  // Returns how many of the first tests have passed, or nothing if no more are wanted.
  std::optional<std::uint64_t> give(WordView test) {
    std::unique_lock lock(mutex_);
    if (queue_.size() >= 8 * size_) room_.wait(lock, [this] { return ended_ || queue_.size() <= 2 * size_; });
    if (ended_) return std::nullopt;
    queue_.emplace_back(next_, Word(test.begin(), test.end()));
    unfinished_.insert(next_++);
    work_.notify_one();
    return *unfinished_.begin();
  }

  void finish() {
    join();
    run_.passed = unfinished_.empty() ? next_ : *unfinished_.begin();
    if (error_ && !run_.failure) std::rethrow_exception(error_);
  }

 private:
  void join() {
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
    }
    work_.notify_all();
    threads_.clear();
  }

  void work(Driver& driver, std::size_t number) {
    std::unique_lock lock(mutex_);
    for (;;) {
      work_.wait(lock, [this] { return ended_ || closed_ || !queue_.empty(); });
      if (ended_ || queue_.empty()) return;
      const auto [index, test] = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      std::optional<Run> failure;
      std::exception_ptr error;
      try {
        failure = run_test(machine_, test, driver);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      if (failure && index < failed_) {
        failed_ = index;
        run_.failure = failure;
        run_.driver = number;
      }
      if (!error_) error_ = error;
      if (failure || error) {
        ended_ = true;
      } else {
        unfinished_.erase(index);
      }
      if (ended_ || queue_.size() <= 2 * size_) room_.notify_one();
    }
  }

  const Mealy& machine_;
  SuiteRun& run_;
  std::size_t size_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable room_;
  std::deque<std::pair<std::uint64_t, Word>> queue_;
  std::set<std::uint64_t> unfinished_;
  std::uint64_t next_;
  std::uint64_t failed_ = UINT64_MAX;
  std::exception_ptr error_;
  bool closed_ = false;  // no more tests will come
  bool ended_ = false;   // no more are wanted
  std::vector<std::jthread> threads_;
};

}  // namespace

std::optional<Run> run_test(const Mealy& machine, WordView test, Driver& driver) {
  driver.reset();
  State state = machine.initial();
  for (std::size_t at = 0; at < test.size(); ++at) {
    const Mealy::Move& move = machine.move(state, test[at]);
    if (const Output output = driver.step(test[at]); output != move.output) {
      const WordView sent = test.first(at + 1);
      Run run{{sent.begin(), sent.end()}, machine.run(sent)};
      run.outputs.back() = output;
      return run;
    }
    state = move.to;
  }
  return std::nullopt;
}

SuiteRun run_suite(const Mealy& machine, const Suite& suite, const Portion& portion,
                   std::span<Driver> drivers) {
  SuiteRun run{.passed = portion.skip};
  Pace pace(suite, portion);
  const auto for_each_due = [&](const auto& sink) {
    std::uint64_t seen = 0;
    suite.for_each(
        [&](WordView test) {
          drivers[0].budget().check();
          return ++seen <= portion.skip || sink(test);
        },
        portion.share);
  };
  try {
    if (drivers.size() == 1) {
      for_each_due([&](WordView test) {
        run.failure = run_test(machine, test, drivers[0]);
        if (!run.failure) pace.reached(++run.passed);
        return !run.failure;
      });
    } else {
      Crew crew(machine, drivers, run);
      for_each_due([&](WordView test) {
        const std::optional<std::uint64_t> passed = crew.give(test);
        if (passed) pace.reached(run.passed = *passed);
        return passed.has_value();
      });
      crew.finish();
    }
  } catch (const NoVerdict& error) {
    if (!run.failure) run.stopped = error.what();
  }
  if (portion.on_progress) portion.on_progress(run.passed);
  return run;
}

}  // namespace misstep
