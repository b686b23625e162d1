#include "misstep/reduce/reducer.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/reduce/text/text_passes.hpp"

namespace misstep {
namespace {

Reducer::Counts text_counts(std::string_view text) {
  return {{"byte", text.size()}, {"line", count_lines(text)}};
}

}  // namespace

Reducer::Reducer(std::string content, std::string name, const CandidateTest& test, ReduceOptions options,
                 const Budget& budget)
    : name_(std::move(name)),
      options_(std::move(options)),
      budget_(budget),
      runner_(
          [this, test](std::string_view candidate, const std::atomic<bool>& cancel) {
            ++runs_;
            return test(candidate, cancel);
          },
          budget, options_.jobs) {
  record(text_counts(content));
  result_.content = std::move(content);
}

std::string_view Reducer::text() const {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return std::string_view(result_.content).substr(result_.content.starts_with(kMark) ? kMark.size() : 0);
}

bool Reducer::adopt(std::string content) {
  if (content == result_.content) return true;
  if (!runner_.interesting(content)) return false;
  keep(std::move(content));
  return true;
}

void Reducer::note_lost_failure(std::string_view remedy) const {
  budget_.note(
      fmt::format("{}: printing it anew loses the failure, so the cause may be its layout or comments; {}",
                  printable(name_), remedy));
}

void Reducer::keep(std::string content) {
  result_.content = std::move(content);
  record(text_counts(result_.content));
  options_.keep(result_.content);
}

void Reducer::record(const Counts& counts) {
  for (const auto& [unit, count] : counts) {
    const auto known =
        std::find_if(result_.sizes.begin(), result_.sizes.end(),
                     [&wanted = unit](const Reduction::Size& size) { return size.unit == wanted; });
    if (known == result_.sizes.end()) {
      result_.sizes.push_back({unit, count, count});
    } else {
      known->after = count;
    }
  }
}

void Reducer::show(std::string_view pass) const {
  budget_.progress([&] {
    std::string line;
    for (const Reduction::Size& size : result_.sizes) line += counted(size.after, size.unit) + ", ";
    return fmt::format("{}pass: {}, {}", line, pass, counted(runs_, "run"));
  });
}

}  // namespace misstep
