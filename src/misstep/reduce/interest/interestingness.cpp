#include "misstep/reduce/interest/interestingness.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr double kTimeoutFactor = 10;
constexpr double kTimeoutSlack = 1;
constexpr auto kLongFirstRun = std::chrono::seconds(10);
/// A test that takes longer than this is repeated once on the original, and a quicker one more often.
constexpr double kSlowTest = 1;
constexpr int kRepeats = 6;
constexpr Exit kShellFoundNothing{.status = 127};

void check_fit(const Criteria& criteria) {
  if (criteria.script.empty() == criteria.command.empty()) {
    throw UsageError("say what is interesting with either `test SCRIPT` or a command");
  }
  if (!criteria.differs_from.empty() && (!criteria.script.empty() || criteria.slower_than)) {
    throw UsageError(
        "`differs_from` compares with the command; it goes with neither `test` nor `slower_than`");
  }
  if (criteria.slower_than && criteria.timeout)
    throw UsageError("`slower_than` ends each run itself; leave out `timeout`");
}

std::vector<CandidateCommand> commands_of(const Criteria& criteria, const std::string& path) {
  check_fit(criteria);
  std::vector commands{criteria.script.empty() ? CandidateCommand::of_words(criteria.command, path)
                                               : CandidateCommand::of_script(criteria.script, path)};
  if (!criteria.differs_from.empty())
    commands.push_back(CandidateCommand::of_line(criteria.differs_from, path));
  return commands;
}

/// Two solvers spell one answer in many ways. Other programs are compared by all that they print.
bool disagree(const Finished& first, const Finished& second) {
  const std::optional<bool> one = behaviour_of(first).answer();
  const std::optional<bool> other = behaviour_of(second).answer();
  if (first.exit->signal != second.exit->signal) return true;
  if (one || other) return one != other;
  return first.exit != second.exit || first.out != second.out;
}

std::string last_words(const Finished& run) {
  const std::string_view err = trim(run.err);
  return err.empty() ? "" : fmt::format(", saying \"{}\"", printable(err.substr(err.rfind('\n') + 1, 300)));
}

}  // namespace

Interestingness::Interestingness(Criteria criteria, const std::string& path, const Budget& budget)
    : criteria_(std::move(criteria)), path_(path), budget_(budget), commands_(commands_of(criteria_, path)) {
  limit_ = criteria_.slower_than.value_or(criteria_.timeout.value_or(Budget::kForever));
  if (!criteria_.grep) return;
  pattern_ = std::make_unique<const RE2>("(?m)" + *criteria_.grep, RE2::Quiet);
  if (!pattern_->ok()) {
    throw UsageError(fmt::format("`grep` {} is no pattern: {}", excerpt(*criteria_.grep),
                                 replace_all(pattern_->error(), "(?m)", "")));
  }
}

Interestingness::~Interestingness() = default;

bool Interestingness::compares_behaviour() const {
  return commands_.size() == 2 || (criteria_.script.empty() && !pattern_ && !criteria_.slower_than);
}

Interestingness::Runs Interestingness::run(std::string_view content, const std::atomic<bool>& cancel) {
  const std::size_t number = ++runs_;
  Runs runs;
  for (const CandidateCommand& command : commands_) {
    if (!runs.empty() && !objection(runs).empty()) break;
    const std::string folder = fmt::format("{}/{}-{}", scratch_.path(), number, runs.size());
    runs.push_back(command.run(folder, content, {.seconds = limit_, .cancel = &cancel}, budget_));
    seconds_ += runs.back().seconds;
    discard(folder);
  }
  return runs;
}

void Interestingness::discard(const std::string& folder) {
  // After the swap this is the removal before, which is awaited outside the lock.
  std::future<void> removal = std::async(std::launch::async, [folder] {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  });
  const std::scoped_lock lock(removal_mutex_);
  std::swap(removal, removal_);
}

std::string Interestingness::objection(const Runs& runs) const {
  const Finished& first = runs[0];
  if (criteria_.slower_than) {
    if (first.seconds <= limit_)
      return fmt::format("the run ended after {:.3f} s{}", first.seconds, last_words(first));
  } else if (!runs.back().exit) {
    return fmt::format("the run was cut off after {:.3g} s; if that is the failure, use `slower_than`",
                       limit_);
  } else if (!criteria_.script.empty() && !first.ok()) {
    return fmt::format("the script ended with {}{}", first.exit->text(), last_words(first));
  }
  if (pattern_ && !RE2::PartialMatch(first.out, *pattern_) && !RE2::PartialMatch(first.err, *pattern_)) {
    return fmt::format("the output does not match {}", excerpt(*criteria_.grep));
  }
  for (std::size_t index = 0; index < std::min(runs.size(), expected_.size()); ++index) {
    const Behaviour seen = behaviour_of(runs[index]);
    if (seen != expected_[index]) return fmt::format("{}, not {}", seen.text(), expected_[index].text());
  }
  if (runs.size() == 2 && !disagree(first, runs[1])) {
    return fmt::format("the commands agree: {}; {}", behaviour_of(first).text(),
                       behaviour_of(runs[1]).text());
  }
  return "";
}

Interest Interestingness::judge(const Runs& runs) const {
  if (objection(runs).empty()) return Interest::kYes;
  return runs.back().exit ? Interest::kNo : Interest::kUnknown;
}

Interest Interestingness::operator()(std::string_view content, const std::atomic<bool>& cancel) {
  return judge(run(content, cancel));
}

Interestingness::Runs Interestingness::run_original(std::string_view original) {
  std::future<Runs> running =
      std::async(std::launch::async, [&] { return run(original, std::atomic<bool>{false}); });
  if (limit_ == Budget::kForever && running.wait_for(kLongFirstRun) == std::future_status::timeout) {
    budget_.note(
        "Still waiting for the test on the original. If a hang is the failure, use `slower_than SECONDS`.");
  }
  Runs runs = running.get();
  budget_.check();
  return runs;
}

void Interestingness::calibrate(std::string_view original) {
  const Runs first = run_original(original);
  const std::string refusal = objection(first);
  if (compares_behaviour() && first.back().exit == kShellFoundNothing) {
    throw UsageError(fmt::format("a command was not found: the shell ended with exit status 127{}",
                                 last_words(first.back())));
  }
  const double slowest = std::max(first.front().seconds, first.back().seconds);
  if (limit_ == Budget::kForever) limit_ = kTimeoutFactor * slowest + kTimeoutSlack;
  if (refusal.empty() && compares_behaviour()) {
    for (const Finished& finished : first) expected_.push_back(behaviour_of(finished));
  }

  for (int repeats = slowest > kSlowTest ? 1 : kRepeats; repeats > 0; --repeats) {
    const std::string again = objection(run_original(original));
    if (again.empty() == refusal.empty()) continue;
    throw NoVerdict(fmt::format("the test is flaky: on {} it said yes in one run and no in another ({}{})",
                                printable(path_), refusal, again));
  }
  if (!refusal.empty()) throw UsageError(fmt::format("{} is not interesting: {}", printable(path_), refusal));

  for (std::size_t index = 0; index < expected_.size(); ++index) {
    budget_.note(fmt::format("{} {}.", index == 0 ? "Keeping" : "The other command must keep",
                             expected_[index].text()));
  }
  if (!original.empty() && (*this)("") == Interest::kYes) {
    budget_.note(
        "The test accepts an empty file, so the result will say little. Does it read the candidate, and look "
        "for "
        "the right failure?");
  }
}

}  // namespace misstep
