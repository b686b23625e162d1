#include "misstep/reduce/interestingness.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <future>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlaceholder = "{}";
constexpr double kTimeoutFactor = 10;
constexpr double kTimeoutSlack = 1;
constexpr auto kLongFirstRun = std::chrono::seconds(10);
/// A test that takes longer than this is repeated once on the original, and a quicker one more often.
constexpr double kSlowTest = 1;
constexpr int kRepeats = 3;

bool has_placeholder(const std::string& word) { return word.find(kPlaceholder) != std::string::npos; }

/// The candidate is never packed, so its name does not say so.
std::string candidate_name(const std::string& path) {
  const fs::path name = fs::path(path == "-" ? "input" : path).filename();
  const std::string extension = lower(name.extension().string());
  const bool packed = extension == ".gz" || extension == ".xz" || extension == ".bz2" || extension == ".zst";
  return packed ? name.stem() : name;
}

/// Commands run elsewhere, so a word that names a file here becomes absolute, and the input stands for the
/// candidate.
std::string anchored(const std::string& word, const std::string& input) {
  std::error_code ignored;
  if (fs::equivalent(word, input, ignored)) return std::string(kPlaceholder);
  const bool is_path =
      word.find('/') != std::string::npos ? fs::exists(word, ignored) : fs::is_regular_file(word, ignored);
  return is_path ? fs::absolute(word).string() : word;
}

std::vector<std::string> anchored_words(const Criteria& criteria, const std::string& input) {
  if (!criteria.script.empty()) return {anchored(criteria.script, ""), std::string(kPlaceholder)};
  std::vector<std::string> words = criteria.command;
  const bool on_path = words[0].find('/') == std::string::npos;
  for (std::size_t index = on_path ? 1 : 0; index < words.size(); ++index)
    words[index] = anchored(words[index], input);
  return words;
}

std::string anchored_line(const std::string& line, const std::string& input) {
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) {
    const std::string moved = anchored(std::string(word), input);
    words.push_back(moved == word || moved == kPlaceholder ? moved : shell_quote(moved));
  }
  return join(words, " ");
}

void check_fit(const Criteria& criteria) {
  if (criteria.script.empty() == criteria.command.empty()) {
    throw UsageError("say what is interesting with one of `--test SCRIPT` and `-- COMMAND {}`");
  }
  if (!criteria.differs_from.empty() && (!criteria.script.empty() || criteria.slower_than)) {
    throw UsageError(
        "--differs-from compares with `-- COMMAND {}`; it goes with neither --test nor --slower-than");
  }
  if (criteria.slower_than && criteria.timeout)
    throw UsageError("--slower-than ends each run itself; leave out --timeout");
}

/// A folder that holds one candidate while it is tested.
class Workplace {
 public:
  Workplace(std::string folder, const std::string& name, std::string_view content)
      : folder_(std::move(folder)), file_(folder_ + "/" + name) {
    fs::create_directory(folder_);
    const Descriptor file(open(file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!file || !write_all(file.get(), content)) {
      throw NoVerdict(fmt::format("cannot write {}: {}", file_, system_message(errno)));
    }
  }
  Workplace(const Workplace&) = delete;
  Workplace& operator=(const Workplace&) = delete;
  ~Workplace() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  /// The output says nothing of this folder, so that runs can be compared.
  [[nodiscard]] Finished run(std::vector<std::string> words, const std::string& path,
                             std::string_view content, const RunLimits& limits, const Budget& budget) const {
    const bool named = std::any_of(words.begin(), words.end(), has_placeholder);
    for (std::string& word : words) word = replace_all(word, kPlaceholder, path);
    Finished finished = run_program({std::move(words), folder_, {"TMPDIR=" + folder_, "PWD=" + folder_}},
                                    named ? "" : content, limits, budget);
    for (std::string* text : {&finished.out, &finished.err}) *text = replace_all(*text, folder_ + "/", "");
    return finished;
  }

  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  std::string folder_;
  std::string file_;
};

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
    : criteria_(std::move(criteria)), path_(path), file_name_(candidate_name(path)), budget_(budget) {
  check_fit(criteria_);
  words_ = anchored_words(criteria_, path);
  rival_ = anchored_line(criteria_.differs_from, path);
  limit_ = criteria_.slower_than.value_or(criteria_.timeout.value_or(Budget::kForever));
  if (!criteria_.grep) return;
  pattern_ = std::make_unique<const RE2>("(?m)" + *criteria_.grep, RE2::Quiet);
  if (!pattern_->ok()) {
    throw UsageError(fmt::format("--grep {} is no pattern: {}", excerpt(*criteria_.grep),
                                 replace_all(pattern_->error(), "(?m)", "")));
  }
}

Interestingness::~Interestingness() = default;

bool Interestingness::compares_behaviour() const {
  return !rival_.empty() || (criteria_.script.empty() && !pattern_ && !criteria_.slower_than);
}

Interestingness::Runs Interestingness::run(std::string_view content, const std::atomic<bool>& cancel) {
  const std::string folder = fmt::format("{}/{}", scratch_.path(), ++runs_);
  const RunLimits limits{.seconds = limit_, .cancel = &cancel};
  Runs runs;
  {
    const Workplace place(folder, file_name_, content);
    runs.push_back(place.run(words_, place.file(), content, limits, budget_));
  }
  if (!rival_.empty() && runs[0].exit && objection(runs).empty()) {
    const Workplace place(folder, file_name_, content);
    runs.push_back(place.run({"/bin/sh", "-c", rival_}, shell_quote(place.file()), content, limits, budget_));
  }
  for (const Finished& finished : runs) seconds_ += finished.seconds;
  return runs;
}

std::string Interestingness::objection(const Runs& runs) const {
  const Finished& first = runs[0];
  if (criteria_.slower_than) {
    if (first.seconds <= limit_)
      return fmt::format("the run ended after {:.3f} s{}", first.seconds, last_words(first));
  } else if (!runs.back().exit) {
    return fmt::format("the run was cut off after {:.3g} s; if that is the failure, use --slower-than",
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
    note("Still waiting for the test on the original. If a hang is the failure, use --slower-than SECONDS.");
  }
  Runs runs = running.get();
  budget_.check();
  return runs;
}

void Interestingness::calibrate(std::string_view original) {
  const Runs first = run_original(original);
  const std::string refusal = objection(first);
  constexpr int kShellFoundNothing = 127;
  if (first.size() == 2 && first[1].exit == Exit{.status = kShellFoundNothing}) {
    throw UsageError(fmt::format("cannot start {}{}", excerpt(criteria_.differs_from), last_words(first[1])));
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
    note(fmt::format("{} {}.", index == 0 ? "Keeping" : "The other command must keep",
                     expected_[index].text()));
  }
  if (!original.empty() && (*this)("") == Interest::kYes) {
    note(
        "The test accepts an empty file, so the result will say little. Does it read the candidate, and look "
        "for "
        "the right failure?");
  }
}

}  // namespace misstep
