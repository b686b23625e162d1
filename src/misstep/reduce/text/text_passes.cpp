#include "misstep/reduce/text/text_passes.hpp"

#include <algorithm>
#include <vector>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

/// The bytes of the first item that starts at or after `from`; an empty chunk at the end of the text if none
/// does.
using Finder = Chunk (*)(std::string_view text, std::size_t from);

template <class Predicate>
std::size_t skip(std::string_view text, std::size_t at, Predicate skipped) {
  while (at < text.size() && skipped(text[at])) ++at;
  return at;
}

constexpr std::string_view kOpening = "([{";
constexpr std::string_view kClosing = ")]}";

bool is_one_of(char c, std::string_view characters) { return characters.find(c) != std::string_view::npos; }
bool is_blank(char c) { return c == ' ' || c == '\t'; }

Chunk next_line(std::string_view text, std::size_t from) {
  return {from, std::min(text.find('\n', from), text.size() - 1) + 1};
}

Chunk next_word(std::string_view text, std::size_t from) {
  const std::size_t begin = skip(text, from, is_space);
  return {begin, skip(text, skip(text, begin, [](char c) { return !is_space(c); }), is_blank)};
}

Chunk next_token(std::string_view text, std::size_t from) {
  const std::size_t begin = skip(text, from, is_space);
  const std::size_t end =
      std::clamp(skip(text, begin, is_word), std::min(begin + 1, text.size()), text.size());
  return {begin, skip(text, end, is_blank)};
}

std::size_t count_items(std::string_view text, Finder next) {
  std::size_t count = 0;
  for (Chunk item = next(text, 0); item.begin < text.size(); item = next(text, item.end)) ++count;
  return count;
}

std::string without_items(const std::string& text, Chunk items, Finder next) {
  Chunk bytes;
  for (std::size_t index = 0; index < items.end; ++index) {
    const Chunk item = next(text, bytes.end);
    bytes = {index <= items.begin ? item.begin : bytes.begin, item.end};
  }
  if (items.begin == items.end) return text;
  const bool ends_line = bytes.end == text.size() || is_one_of(text[bytes.end], "\r\n");
  while (ends_line && bytes.begin > 0 && is_blank(text[bytes.begin - 1])) --bytes.begin;
  return without(text, bytes);
}

Pass<std::string> drop_items(std::string_view name, Finder next) {
  return {name, [next](const std::string& text) { return count_items(text, next); },
          [next](const std::string& text, Chunk items) { return without_items(text, items, next); }};
}

/// Each from its opening bracket to its closing one, by their start.
std::vector<Chunk> bracket_pairs(std::string_view text) {
  std::vector<Chunk> pairs;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_one_of(text[at], kOpening)) {
      open.push_back(pairs.size());
      pairs.push_back({at, at});
    } else if (!open.empty() && text[at] == kClosing[kOpening.find(text[pairs[open.back()].begin])]) {
      pairs[open.back()].end = at + 1;
      open.pop_back();
    }
  }
  std::erase_if(pairs, [](Chunk pair) { return pair.begin == pair.end; });
  return pairs;
}

/// A pair that lies deepest, and those around it, outermost first.
std::vector<Chunk> deepest_nest(std::string_view text) {
  std::vector<Chunk> pairs = bracket_pairs(text);
  std::vector<std::size_t> ends;
  std::size_t depth = 0;
  std::size_t innermost = 0;
  for (const Chunk pair : pairs) {
    while (!ends.empty() && ends.back() <= pair.begin) ends.pop_back();
    ends.push_back(pair.end);
    if (ends.size() > depth) innermost = pair.begin;
    depth = std::max(depth, ends.size());
  }
  std::erase_if(pairs, [innermost](Chunk pair) { return !pair.holds(innermost); });
  return pairs;
}

/// Each with the separator after it.
std::vector<Chunk> elements_at(std::string_view text, std::size_t wanted) {
  std::vector<Chunk> elements;
  std::size_t begin = 0;
  const auto end_at = [&](std::size_t end) {
    if (!trim(text.substr(begin, end - begin)).empty()) elements.push_back({begin, end});
    begin = end;
  };
  for (std::size_t at = 0, depth = 0; at < text.size(); ++at) {
    if (is_one_of(text[at], kOpening)) {
      if (++depth == wanted) begin = at + 1;
    } else if (is_one_of(text[at], kClosing) && depth > 0) {
      if (depth-- == wanted) end_at(at);
      const std::size_t next = skip(text, at + 1, is_blank);
      if (depth == wanted && (next == text.size() || is_one_of(text[next], "(\r\n"))) end_at(at + 1);
    } else if (depth == wanted && is_one_of(text[at], ",;")) {
      end_at(at + 1);
    }
  }
  return elements;
}

std::string without_elements(const std::string& text, std::span<const Chunk> elements) {
  std::string rest;
  std::size_t from = 0;
  for (const Chunk element : elements) {
    rest.append(text, from, element.begin - from);
    from = element.end;
    const bool was_last = from < text.size() && is_one_of(text[from], kClosing);
    if (was_last && rest.ends_with(',')) rest.pop_back();
  }
  return rest.append(text, from);
}

}  // namespace

std::size_t count_lines(std::string_view text) { return count_items(text, next_line); }

Pass<std::string> drop_lines() { return drop_items("lines", next_line); }

Pass<std::string> drop_words() { return drop_items("words", next_word); }

Pass<std::string> drop_tokens() { return drop_items("tokens", next_token); }

Pass<std::string> drop_token_runs(std::size_t length) {
  return {"runs of tokens",
          [length](const std::string& text) {
            return std::max(count_items(text, next_token) + 1, length) - length;
          },
          [length](const std::string& text, Chunk at) {
            return without_items(text, {at.begin, at.begin + length}, next_token);
          }};
}

Pass<std::string> drop_elements(std::size_t depth) {
  return {"elements", [depth](const std::string& text) { return elements_at(text, depth).size(); },
          [depth](const std::string& text, Chunk chunk) {
            const std::vector<Chunk> all = elements_at(text, depth);
            return without_elements(text, std::span(all).subspan(chunk.begin, chunk.end - chunk.begin));
          }};
}

Pass<std::string> drop_levels() {
  return {"nesting",
          [](const std::string& text) { return std::max<std::size_t>(deepest_nest(text).size(), 1) - 1; },
          [](const std::string& text, Chunk levels) {
            const std::vector<Chunk> nest = deepest_nest(text);
            const Chunk outer = nest[levels.begin];
            const Chunk inner = nest[levels.end];
            return without(without(text, {inner.end, outer.end}), {outer.begin, inner.begin});
          }};
}

Pass<std::string> drop_brackets() {
  enum Way { kWhole, kContents, kBrackets, kWays };
  return {"brackets", [](const std::string& text) { return bracket_pairs(text).size() * kWays; },
          [](const std::string& text, Chunk at) {
            const Chunk pair = bracket_pairs(text)[at.begin / kWays];
            if (at.begin % kWays == kWhole) return without(text, pair);
            if (at.begin % kWays == kContents) return without(text, {pair.begin + 1, pair.end - 1});
            return without(without(text, {pair.end - 1, pair.end}), {pair.begin, pair.begin + 1});
          },
          true};
}

}  // namespace misstep
