#include "misstep/reduce/interest/behaviour.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <csignal>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr int kSatisfiable = 10;
constexpr int kUnsatisfiable = 20;

/// Programs print any bytes.
struct Pattern : RE2 {
  explicit Pattern(const char* pattern) : RE2(pattern, RE2::Latin1) {}

  /// The first group of the first match, or "".
  [[nodiscard]] std::string in(const std::string& text) const {
    std::string found;
    return PartialMatch(text, *this, &found) ? std::string(trim(found)) : "";
  }
};

std::string verdict_in(const std::string& text) {
  static const Pattern kFalse(R"((?m)\b(is false)\s*$)");
  static const Pattern kTrue(R"((?m)\b(is true)\s*$)");
  static const Pattern kSolver(
      R"((?mi)^(s cnf -?[01]\b|s (?:true|false|unknown)\b|(?:s )?(?:(?:un)?sat(?:isfiable)?|unknown|indeterminate)[ \t\r]*$))");
  for (const Pattern* pattern : {&kSolver, &kFalse, &kTrue}) {
    if (std::string found = pattern->in(text); !found.empty()) return found;
  }
  return "";
}

/// The first frame of the first stack that is not in the sanitizer's or the C library's own code.
std::string top_frame(const std::string& report) {
  static const Pattern kFrame(R"((?m)^\s*#\d+ 0x[0-9a-f]+ +(?:in )?(.*)$)");
  static const Pattern kRuntime(
      R"((libsanitizer|compiler-rt|lib[almt]san|__interceptor|__[almt]san|libc\.so|sysdeps/|nptl/|stdlib/))");
  re2::StringPiece rest(report);
  for (std::string frame; RE2::FindAndConsume(&rest, kFrame, &frame);) {
    if (kRuntime.in(frame).empty()) return frame;
  }
  return "";
}

std::string masked(std::string text) {
  static const Pattern kNumber(R"(0x[0-9a-fA-F]+|-?\b\d+)");
  RE2::GlobalReplace(&text, kNumber, "#");
  return text;
}

/// What names a place in the program's source.
std::string crash_in(const std::string& err) {
  static const Pattern kSanitizer(R"((?:ERROR|WARNING): (\w+Sanitizer: [\w-]+))");
  static const Pattern kUndefined(R"((?m)^(.*:\d+: runtime error):)");
  static const Pattern kAssertion(R"((?m)^(.*Assertion [`'].*' failed))");
  static const Pattern kPanic(R"(panicked at (?:'.*', )?(\S+:\d+))");
  if (const std::string finding = kSanitizer.in(err); !finding.empty())
    return finding + " in " + top_frame(err);
  for (const Pattern* pattern : {&kUndefined, &kAssertion, &kPanic}) {
    if (std::string found = pattern->in(err); !found.empty()) return found;
  }
  return "";
}

/// For a run that gave no answer, or died.
std::string complaint_in(const Finished& run) {
  static const Pattern kThrown(R"((?m)^\s*(what\(\): .*|\w*(?:Error|Exception)(?::.*)?)$)");
  static const Pattern kComplaint(R"((?mi)^(.*(?:\berror\b|\bfatal\b|\bpanic\b|\bassert|exception\b).*)$)");
  static const Pattern kComment(R"((?m)^c .*$)");
  std::string out = run.out;
  RE2::GlobalReplace(&out, kComment, "");
  for (const std::string& found : {kThrown.in(run.err), kComplaint.in(run.err), kComplaint.in(out)}) {
    if (!found.empty()) return found;
  }
  // A program that chose to stop has said why last. One that was killed was in the middle of anything.
  const bool chose = run.exit->signal == SIGABRT || run.exit->status != 0;
  const std::string_view err = trim(run.err);
  return chose ? std::string(err.substr(err.rfind('\n') + 1)) : "";
}

}  // namespace

std::optional<bool> Behaviour::answer() const {
  static const Pattern kYes(R"((?i)(true|\bsat|cnf 1))");
  static const Pattern kNo(R"((?i)(false|unsat|cnf 0))");
  if (!kYes.in(verdict).empty()) return true;
  if (!kNo.in(verdict).empty()) return false;
  if (exit.status == kSatisfiable || exit.status == kUnsatisfiable) return exit.status == kSatisfiable;
  return std::nullopt;
}

std::string Behaviour::text() const {
  std::string text = exit.text();
  for (const std::string& line : {verdict, fault}) {
    if (!line.empty()) text += fmt::format(" and \"{}\"", printable(line));
  }
  return text;
}

Behaviour behaviour_of(const Finished& run) {
  Behaviour behaviour{*run.exit, verdict_in(run.out), crash_in(run.err)};
  if (behaviour.verdict.empty()) behaviour.verdict = verdict_in(run.err);
  const int status = run.exit->status;
  const bool usual_end = run.exit->ok() || status == kSatisfiable || status == kUnsatisfiable;
  if (behaviour.fault.empty() && !(usual_end && behaviour.answer()))
    behaviour.fault = masked(complaint_in(run));
  return behaviour;
}

}  // namespace misstep
