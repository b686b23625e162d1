#include "misstep/report/picture/labels.hpp"

#include <algorithm>
#include <map>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

/// The characters that stay on each side of a difference, so that the reader can place it.
constexpr std::size_t kContext = 8;
/// How many times the width a difference itself may take.
constexpr std::size_t kMostWidths = 5;

bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

/// Where the character `count` of `text` begins, or its end.
std::size_t offset_of(std::string_view text, std::size_t count) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!continues_character(text[at]) && count-- == 0) return at;
  }
  return text.size();
}

std::size_t shared_start(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::size_t shared_end(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first -
                                  a.rbegin());
}

/// The characters from `first` to before `last`, with a mark for each end that was cut.
std::string part_of(std::string_view text, std::size_t first, std::size_t last) {
  const std::size_t begin = offset_of(text, first);
  const std::size_t end = offset_of(text, last);
  return (begin > 0 ? "…" : "") + std::string(text.substr(begin, end - begin)) +
         (end < text.size() ? "…" : "");
}

/// Where to end a line that must end by `end`: after a space or punctuation, or before a capital.
std::size_t break_before(std::string_view text, std::size_t end) {
  for (const std::string_view breaks : {" ", ",;&+|_", ".(/-"}) {
    const std::size_t at = text.substr(0, end).find_last_of(breaks);
    if (at != std::string_view::npos && at >= end / 3) return at + 1;
  }
  for (std::size_t at = end; at > end / 3; --at) {
    if (text[at] >= 'A' && text[at] <= 'Z' && text[at - 1] >= 'a' && text[at - 1] <= 'z') return at;
  }
  return end;
}

}  // namespace

std::size_t character_count(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string abbreviated(std::string_view text, std::span<const std::string> rivals, std::size_t width) {
  const std::size_t length = character_count(text);
  if (length <= width) return std::string(text);
  std::size_t begin = text.size();  // of the bytes that differ
  std::size_t end = 0;
  for (const std::string_view rival : rivals) {
    if (rival == text) continue;
    const std::size_t start = shared_start(text, rival);
    begin = std::min(begin, start);
    end = std::max(end, text.size() - shared_end(text.substr(start), rival.substr(start)));
  }
  if (begin > end) return part_of(text, 0, width);
  const std::size_t last = std::clamp(character_count(text.substr(0, end)) + kContext, width, length);
  const std::size_t first =
      std::min(std::max(character_count(text.substr(0, begin)), kContext) - kContext, last - width);
  return part_of(text, first, std::min(last, first + kMostWidths * width));
}

std::vector<std::string> abbreviations(std::span<const std::string> names, std::size_t width) {
  std::vector<std::string> shown;
  std::map<std::string, std::vector<std::size_t>> alike;
  for (std::size_t at = 0; at < names.size(); ++at) {
    shown.push_back(abbreviated(names[at], {}, width));
    if (shown.back() != names[at]) alike[shown.back()].push_back(at);
  }
  for (auto& [cut, members] : alike) {
    // In sorted order, the ends share the least with a name, and its neighbours the most.
    std::ranges::sort(members, {}, [&](std::size_t at) -> const std::string& { return names[at]; });
    for (std::size_t at = 0; at < members.size(); ++at) {
      const std::vector rivals{names[members.front()], names[members.back()],
                               names[members[at - std::min<std::size_t>(at, 1)]],
                               names[members[std::min(at + 1, members.size() - 1)]]};
      shown[members[at]] = abbreviated(names[members[at]], rivals, width);
    }
  }
  // Parts from different places can still read the same.
  std::map<std::string, std::size_t> uses;
  for (const std::string& each : shown) ++uses[each];
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (uses[shown[at]] > 1) shown[at] = part_of(names[at], 0, kMostWidths * width);
  }
  return shown;
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (std::size_t end = offset_of(text, width); end < text.size(); end = offset_of(text, width)) {
    end = break_before(text, end);
    lines.emplace_back(trim(text.substr(0, end)));
    text = trim(text.substr(end));
  }
  if (!text.empty() || lines.empty()) lines.emplace_back(text);
  return lines;
}

}  // namespace misstep
