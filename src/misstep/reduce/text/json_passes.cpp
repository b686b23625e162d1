#include <algorithm>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/reduce/text/text_passes.hpp"

// The lines are known to be JSON. They are cut, not printed anew, so that spelling and layout stay.

namespace misstep {
namespace {

using Elements = std::vector<std::string_view>;

/// The members of the object, or the elements of the array, that `value` starts with.
Elements elements_of(std::string_view value) {
  Elements elements;
  std::size_t depth = 0;
  for (std::size_t at = 0, start = 1; at == 0 || depth > 0; ++at) {
    const char c = value[at];
    if (c == '"') {
      for (++at; value[at] != '"'; ++at) at += value[at] == '\\' ? 1 : 0;
    }
    const bool closes = c == ']' || c == '}';
    if (depth == 1 && (c == ',' || closes)) {
      const std::string_view element = trim(value.substr(start, at - start));
      if (!element.empty()) elements.push_back(element);
      start = at + 1;
    }
    if (c == '[' || c == '{') ++depth;
    if (closes) --depth;
  }
  return elements;
}

Elements members_of(std::string_view line) {
  return trim(line).starts_with('{') ? elements_of(trim(line)) : Elements{};
}

Elements array_named(std::string_view quoted_key, const Elements& members) {
  for (const std::string_view member : members) {
    if (!member.starts_with(quoted_key)) continue;
    const std::string_view value = trim(member.substr(member.find(':') + 1));
    if (value.starts_with('[')) return elements_of(value);
  }
  return {};
}

constexpr std::string_view kInputs = "\"inputs\"";
constexpr std::string_view kOutputs = "\"outputs\"";

/// Lists that lose the same positions. The first is the longest.
using Columns = std::vector<Elements> (*)(std::string_view line);

std::vector<Elements> steps_of(std::string_view line) {
  const Elements members = members_of(line);
  std::vector<Elements> columns{array_named(kInputs, members), array_named(kOutputs, members)};
  if (columns[1].size() != columns[0].size()) columns.pop_back();
  return columns;
}

/// The bytes of `text` that hold a chunk of `elements`, with the comma after it or else the one before.
Chunk bytes_of(std::string_view text, const Elements& elements, Chunk chunk) {
  const auto begin = [&](std::size_t index) {
    return static_cast<std::size_t>(elements[index].data() - text.data());
  };
  const auto end = [&](std::size_t index) { return begin(index) + elements[index].size(); };
  if (chunk.end < elements.size()) return {begin(chunk.begin), begin(chunk.end)};
  return {chunk.begin > 0 ? end(chunk.begin - 1) : begin(0), end(chunk.end - 1)};
}

std::string without_elements(std::string_view text, Chunk chunk, Columns columns_of) {
  std::vector<Chunk> cuts;
  std::size_t first = 0;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<Elements> columns = columns_of(line);
    const std::size_t last = first + columns[0].size();
    const Chunk own{std::clamp(chunk.begin, first, last) - first, std::clamp(chunk.end, first, last) - first};
    for (const Elements& column : columns) {
      if (own.begin < own.end) cuts.push_back(bytes_of(text, column, own));
    }
    first = last;
  }
  std::sort(cuts.begin(), cuts.end(), [](Chunk left, Chunk right) { return left.begin < right.begin; });
  std::string rest;
  std::size_t from = 0;
  for (const Chunk cut : cuts) {
    rest += text.substr(from, cut.begin - from);
    from = cut.end;
  }
  return rest += text.substr(from);
}

std::size_t count_elements(std::string_view text, Columns columns_of) {
  std::size_t count = 0;
  for (const std::string_view line : split(text, '\n')) count += columns_of(line)[0].size();
  return count;
}

std::size_t count_runs(std::string_view text) {
  const Elements lines = split(text, '\n');
  return std::count_if(lines.begin(), lines.end(), [](std::string_view line) {
    const Elements members = members_of(line);
    return std::any_of(members.begin(), members.end(),
                       [](std::string_view member) { return member.starts_with(kInputs); });
  });
}

}  // namespace

Pass<std::string> drop_steps() {
  return {"steps", [](const std::string& text) { return count_elements(text, steps_of); },
          [](const std::string& text, Chunk chunk) { return without_elements(text, chunk, steps_of); }};
}

Pass<std::string> drop_members() {
  const Columns members = [](std::string_view line) { return std::vector<Elements>{members_of(line)}; };
  return {"members", [members](const std::string& text) { return count_elements(text, members); },
          [members](const std::string& text, Chunk chunk) -> std::optional<std::string> {
            std::string rest = without_elements(text, chunk, members);
            if (count_runs(rest) < count_runs(text)) return std::nullopt;
            return rest;
          }};
}

}  // namespace misstep
