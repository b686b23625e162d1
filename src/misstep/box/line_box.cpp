#include "misstep/box/line_box.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/line_session.hpp"
#include "misstep/box/output_tail.hpp"

namespace misstep {
namespace {

using Through = Channel::Through;
using Heard = LineSession::Heard;

/// How long to listen for a line too many: when there is a doubt, and before a failure is reported.
constexpr double kBriefSeconds = 0.02;
constexpr double kThoroughSeconds = 0.2;
/// How many runs of each kind of doubt are looked into. Each look takes time.
constexpr int kLooks = 4;
/// What a terminal costs an input, over a pipe, and the fewest inputs for which that is worth a restart.
constexpr double kTerminalSeconds = 7e-6;
constexpr std::uint64_t kManyInputs = 2000;

std::string line_for(const std::string& name) {
  if (name.find_first_of("\r\n") == std::string::npos) return name + "\n";
  throw UsageError(
      fmt::format("{} holds a line break, so it cannot be sent as one line; an adapter file can "
                  "say what to send for it",
                  excerpt(name)));
}

class LineBox final : public Box {
 public:
  LineBox(LineSystem system, const Names& inputs, const Budget& budget)
      : system_(std::move(system)), budget_(budget) {
    for (const std::string& name : inputs.all()) lines_.push_back(line_for(name));
    if (system_.reset_word) reset_line_ = line_for(*system_.reset_word);
  }

  void reset() override {
    if (session_) end_run(++runs_ == 1 && !system_.reset_word ? kBriefSeconds : 0);
    run_.clear();
    if (pipe_would_pay()) try_pipe();
    if (!session_ || !system_.reset_word || !reset_by_word()) restart();
  }

  std::string_view step(Input input) override {
    if (!session_) return kClosed;
    ++inputs_;
    if (through_ == Through::kPipe) run_.push_back(input);
    Heard heard = ask(lines_[input]);
    if (heard == Heard::kNothing && through_ == Through::kPipe) heard = repeat_run_on_terminal();
    if (heard == Heard::kLine) return session_->reply();
    return heard == Heard::kEnd ? session_->channel().ending() : kSilence;
  }

  std::string diagnostics() override {
    std::string text;
    if (session_ && session_->channel().exit()) {
      text = fmt::format("The program ended with {}.\n", session_->channel().exit()->text());
    } else if (session_ && session_->was_silent()) {
      text = fmt::format("No reply came within {} s (--reply-timeout).\n", system_.limits.reply_seconds);
    }
    text += errors();
    silences_seen_ = 0;
    if (session_) end_run(kThoroughSeconds);
    if (!ever_replied_ && silences_seen_ > 0) give_up(never_replied());
    return std::string(trim(text));
  }

 private:
  std::unique_ptr<LineSession> open(Through through) {
    const ReplyLimits& limits = system_.limits;
    return std::make_unique<LineSession>(
        system_.server ? Channel(connect_to(*system_.server, limits.reply_seconds, budget_), limits, budget_)
                       : Channel(system_.program, through, errors_.descriptor(), limits, budget_),
        system_.banner_lines, limits);
  }

  void restart() {
    session_.reset();
    errors_.clear();
    session_ = open(through_);
    if (!system_.reset_word) return;
    const Heard heard = ask(reset_line_);
    if (heard == Heard::kNothing) {
      end_run(0);
      give_up(fmt::format("the system did not answer the reset word {} with a line",
                          excerpt(*system_.reset_word)));
    }
    if (heard == Heard::kEnd) give_up(ended("before it answered the reset word"));
    reset_reply_ = session_->reply();
  }

  bool reset_by_word() {
    if (session_->ask(reset_line_, system_.limits.reply_seconds) != Heard::kLine) return false;
    // A new reply to the reset may be a line that was left over from the run.
    if (session_->reply() != reset_reply_ && odd_resets_ < kLooks) {
      ++odd_resets_;
      session_->expect_no_more(kBriefSeconds);
    }
    return true;
  }

  Heard ask(const std::string& line) {
    if (!session_->is_new()) return session_->ask(line, system_.limits.reply_seconds);
    const ReplyLimits& limits = system_.limits;
    const double start = now();
    const Heard heard = session_->ask(line, start_.seconds(limits));
    start_.saw(heard == Heard::kLine ? now() - start : 0);
    ever_replied_ = ever_replied_ || heard == Heard::kLine;
    if (heard == Heard::kLine || !session_->input_is_unread()) return heard;
    give_up(heard == Heard::kEnd ? ended("before it read any input")
                                 : fmt::format("the program read no input within {} s (--start-timeout)",
                                               limits.start_seconds));
  }

  /// Makes sure that no reply of this run is still on its way.
  void end_run(double seconds) {
    ever_replied_ = ever_replied_ || session_->has_replied();
    if (!session_->was_silent()) return session_->expect_no_more(seconds);
    const std::unique_ptr<LineSession> silent = std::move(session_);
    if (++silences_seen_ > kLooks) return;
    const std::string late =
        silent->last_words(silences_seen_ == 1 ? system_.limits.reply_seconds : kThoroughSeconds);
    if (late.empty()) return;
    // What it prints at the end of its input may be a mere farewell.
    if (!farewell_) farewell_ = open(through_)->last_words(system_.limits.start_seconds);
    const auto lines = [](const std::string& text) { return std::count(text.begin(), text.end(), '\n'); };
    if (lines(late) <= lines(*farewell_)) return;
    give_up(fmt::format(
        "the reply {} came only after the wait for it was over. Either the system holds its output "
        "in a buffer (flush after each reply), or it needs more than {} s (--reply-timeout)",
        excerpt(trim(late)), system_.limits.reply_seconds));
  }

  [[nodiscard]] bool pipe_would_pay() const {
    return !tried_pipe_ && inputs_ >= kManyInputs && system_.reset_word && !system_.server &&
           static_cast<double>(inputs_) * kTerminalSeconds > start_.slowest();
  }

  /// Moves to a pipe if the program answers through one.
  void try_pipe() {
    tried_pipe_ = true;
    session_.reset();
    std::unique_ptr<LineSession> trial = open(Through::kPipe);
    if (trial->ask(reset_line_, kThoroughSeconds + 2 * start_.slowest()) != Heard::kLine) return;
    through_ = Through::kPipe;
    session_ = std::move(trial);
  }

  /// Silence on a pipe proves nothing: the program may flush after some replies only.
  Heard repeat_run_on_terminal() {
    through_ = Through::kTerminal;
    restart();
    Heard heard = Heard::kNothing;
    for (const Input input : run_) heard = ask(lines_[input]);
    return heard;
  }

  [[nodiscard]] std::string ended(std::string_view when) const {
    const std::optional<Exit>& exit = session_->channel().exit();
    return exit ? fmt::format("the program ended with {} {}", exit->text(), when)
                : fmt::format("the system closed the connection {}", when);
  }

  [[nodiscard]] static std::string never_replied() {
    return "the system has not answered any input. It must write one line for each line that it reads, and "
           "not "
           "hold it in a buffer (flush after each reply)";
  }

  std::string errors() { return errors_.text("Its standard error ended with:"); }

  [[noreturn]] void give_up(const std::string& cause) {
    throw NoVerdict(std::string(trim(cause + "\n" + errors())));
  }

  LineSystem system_;
  Budget budget_;
  std::vector<std::string> lines_;
  std::string reset_line_;
  OutputTail errors_;
  std::unique_ptr<LineSession> session_;

  Through through_ = Through::kTerminal;
  bool tried_pipe_ = false;
  Word run_;  // kept only on a pipe
  std::uint64_t runs_ = 0;
  std::uint64_t inputs_ = 0;

  StartPatience start_;
  std::string reset_reply_;
  std::optional<std::string> farewell_;
  bool ever_replied_ = false;
  int odd_resets_ = 0;
  int silences_seen_ = 0;
};

}  // namespace

std::unique_ptr<Box> line_box(LineSystem system, const Names& inputs, const Budget& budget) {
  return std::make_unique<LineBox>(std::move(system), inputs, budget);
}

}  // namespace misstep
