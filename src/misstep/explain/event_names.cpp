#include "misstep/explain/event_names.hpp"

#include <fmt/core.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <array>
#include <map>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

/// What is left of a name without its letter case, punctuation and Unicode form.
std::string folded(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  std::string letters;
  icu::StringByteSink<std::string> sink(&letters);
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(0, name, sink, nullptr, status);
  std::erase_if(letters, [](char c) { return !is_word(c) || c == '_'; });
  return letters;
}

/// Whether one letter is added, changed, or swapped with the next. Short names, and those that differ in a
/// digit, are as likely to be two events.
bool is_typo(std::string_view longer, std::string_view shorter) {
  constexpr std::size_t kShortest = 5;
  if (longer.size() < shorter.size()) std::swap(longer, shorter);
  if (longer.size() < kShortest || longer.size() > shorter.size() + 1 || longer == shorter) return false;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(longer, shorter).in1 - longer.begin());
  if (is_digit(longer[at])) return false;
  if (longer.size() > shorter.size()) return longer.substr(at + 1) == shorter.substr(at);
  if (at + 1 == longer.size()) return false;  // as in "phase a" and "phase b"
  return longer.substr(at + 1) == shorter.substr(at + 1) ||
         (longer[at] == shorter[at + 1] && longer[at + 1] == shorter[at] &&
          longer.substr(at + 2) == shorter.substr(at + 2));
}

}  // namespace

Id find_event(const Names& known, std::string_view name, std::optional<Match> match) {
  Id found = known.find(name);
  for (std::size_t at = 0; found == kNone && match == Match::kBoth && at < name.size(); ++at) {
    if (name[at] == '/')
      found = known.find(paired_event(trim(name.substr(0, at)), trim(name.substr(at + 1))));
  }
  return found;
}

Match choose_match(const Model& model, const Names& found, const std::string& log_file,
                   std::vector<std::string>& notes) {
  constexpr std::array kMatches{Match::kInputs, Match::kOutputs, Match::kBoth};
  constexpr std::array kMatchNames{"inputs", "outputs", "both"};
  std::array<std::ptrdiff_t, 3> shared{};
  for (std::size_t way = 0; way < kMatches.size(); ++way) {
    const Names known = edge_events(model, kMatches[way]).names;
    shared[way] = std::ranges::count_if(found.all(), [&](const std::string& name) {
      return find_event(known, name, kMatches[way]) != kNone;
    });
  }
  const auto best = static_cast<std::size_t>(std::ranges::max_element(shared) - shared.begin());
  if (shared[best] > 0 && std::ranges::count(shared, shared[best]) > 1) {
    throw InputError(
        {log_file},
        "the events could be the machine's inputs or its outputs; give `match inputs`, outputs or both");
  }
  notes.push_back(fmt::format("{}:1: assuming `match {}`", log_file, kMatchNames[best]));
  return kMatches[best];
}

std::vector<std::string> near_misses(std::span<const std::string> named, std::span<const std::string> strange,
                                     bool typos) {
  if (named.empty() || strange.empty()) return {};
  std::map<std::string, const std::string*> spellings;
  for (const std::string& name : named) spellings.emplace(folded(name), &name);
  spellings.erase("");
  std::vector<std::string> misses;
  for (const std::string& name : strange) {
    const std::string letters = folded(name);
    auto meant = spellings.find(letters);
    if (meant == spellings.end() && typos)
      meant = std::ranges::find_if(spellings, [&](const auto& each) { return is_typo(each.first, letters); });
    if (meant != spellings.end()) misses.push_back(excerpt(name) + " for " + excerpt(*meant->second));
  }
  return misses;
}

void refuse_near_misses(std::span<const std::string> misses, const std::string& log_file) {
  if (misses.empty()) return;
  throw InputError(
      {log_file},
      fmt::format("the log has {}, which it never has, so a pass would mean nothing; mend the name, "
                  "or give `allow_absent` if they are different events",
                  list_some(misses)));
}

}  // namespace misstep
