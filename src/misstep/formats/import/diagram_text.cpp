#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/diagram_syntax.hpp"

namespace misstep::import {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_among(std::string_view word, std::string_view words) {
  return !word.empty() && fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != kNowhere;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, is_space);
  return text;
}

/// Takes the first line off `text`. It ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

bool has_start_mark(std::string_view text) {
  constexpr std::string_view kMark = "@startuml";
  for (std::size_t at = text.find('@'); at != kNowhere; at = text.find('@', at + 1)) {
    if (lower(text.substr(at, kMark.size())) == kMark) return true;
  }
  return false;
}

/// Nothing if `line` says something about the machine. Otherwise what ends the block that it opens, in lower
/// case and without spaces, or "" if it stands alone.
std::optional<std::string> decoration(std::string_view line, Dialect dialect) {
  const std::string text = lower(line);
  const std::string word(text.begin(), std::find_if_not(text.begin(), text.end(), is_word));
  const std::string_view rest = trim(std::string_view(text).substr(word.size()));
  const bool opens_brace = text.ends_with('{');
  if (word == "acctitle" || word == "accdescr")
    return rest.starts_with('{') && !rest.ends_with('}') ? "}" : "";
  // A state may be called "note" or "title".
  if (rest.starts_with("--") || rest.starts_with("->") || rest.starts_with(':')) return std::nullopt;
  if (word == "note") return text.find_first_of(":\"") == kNowhere ? "endnote" : "";
  if (!rest.empty() && is_among(word, "direction classdef class style click hide show scale title"))
    return "";
  if (dialect == Dialect::kMermaid) return std::nullopt;
  if (text.starts_with("<style>")) return text.ends_with("</style>") ? "" : "</style>";
  if (word == "skinparam") return opens_brace ? "}" : "";
  if (word == "legend" || (rest.empty() && is_among(word, "title header footer"))) return "end" + word;
  if (is_among(word, "left right center") && is_among(rest, "header footer"))
    return "end" + std::string(rest);
  if (is_among(word, "header footer caption left right center top set mainframe skin url") ||
      text.starts_with("!theme") || text.starts_with("!pragma")) {
    return "";
  }
  return std::nullopt;
}

class TextReader {
 public:
  TextReader(Dialect dialect, const std::string& file) : dialect_(dialect), file_(file) {}

  DiagramText read(std::string_view text) {
    const bool mermaid = dialect_ == Dialect::kMermaid;
    bool inside = !mermaid && !has_start_mark(text);
    bool found = inside;
    while (!text.empty()) {
      ++number_;
      const std::string_view raw = take_line(text);
      if (raw.empty()) continue;
      const std::string spaced = replace_all(raw, kNoBreakSpace, " ");
      const std::string_view line = trim(spaced);
      const std::string start = lower(line.substr(0, line.find_first_of(" \t;(%")));
      if (mermaid ? start == "statediagram" || start == "statediagram-v2" : start == "@startuml") {
        if (found)
          throw InputError({file_, number_}, "a second diagram starts here; keep each in a file of its own");
        found = inside = true;
      } else if (start == "@enduml" || line.starts_with("```") || line.starts_with("~~~")) {
        inside = false;
      } else if (inside || line.starts_with("%%")) {
        read_line(line);
      }
    }
    if (!found)
      throw InputError(
          {file_},
          "no line starts with \"stateDiagram\"; of Mermaid's diagrams, only those of states are models");
    if (!block_end_.empty() || in_comment_)
      throw InputError({file_, block_line_}, "this note, comment or block is never closed");
    return std::move(result_);
  }

 private:
  void read_line(std::string_view raw) {
    if (!block_end_.empty()) {
      const std::string end = without_spaces(lower(raw));
      if (end == block_end_ || (block_end_ == "}" && end.ends_with('}'))) block_end_.clear();
      return;
    }
    const std::string line(trim(dialect_ == Dialect::kMermaid ? strip_mermaid(raw) : strip_plantuml(raw)));
    if (line.empty()) return;
    if (const std::optional<std::string> end = decoration(line, dialect_)) {
      block_end_ = *end;
      block_line_ = number_;
    } else {
      result_.statements.push_back({line, number_});
    }
  }

  void read_comment(std::string_view comment) {
    constexpr std::string_view kKey = "vars:";
    comment = trim(comment);
    if (!comment.starts_with(kKey)) return;
    result_.variables.text += std::string(comment.substr(kKey.size())) + ";";
    if (result_.variables.number == 0) result_.variables.number = number_;
  }

  std::string strip_mermaid(std::string_view line) {
    const std::size_t mark = line.find("%%");
    if (mark != kNowhere) read_comment(line.substr(mark + 2));
    line = trim(line.substr(0, mark));
    const std::size_t last_code = line.rfind('#');
    const bool ends_in_code =
        last_code != kNowhere && last_code + entity_length(line.substr(last_code)) == line.size();
    if (line.ends_with(';') && !ends_in_code) line.remove_suffix(1);
    return std::string(line);
  }

  std::string strip_plantuml(std::string_view line) {
    if (!in_comment_ && line.starts_with('\'')) {
      read_comment(line.substr(1));
      return "";
    }
    std::string kept;
    for (;; in_comment_ = !in_comment_, block_line_ = number_) {
      const std::size_t mark = line.find(in_comment_ ? "'/" : "/'");
      if (!in_comment_) kept += line.substr(0, mark);
      if (mark == kNowhere) return kept;
      line.remove_prefix(mark + 2);
    }
  }

  Dialect dialect_;
  const std::string& file_;
  DiagramText result_;
  std::size_t number_ = 0;
  std::string block_end_;
  std::size_t block_line_ = 0;
  bool in_comment_ = false;
};

/// The character that an entity's name or ASCII number stands for, or nothing.
std::string entity_value(std::string_view code) {
  static const std::map<std::string_view, std::string_view> kNamed{
      {"quot", "\""}, {"amp", "&"},           {"lt", "<"}, {"gt", ">"}, {"colon", ":"},
      {"semi", ";"},  {"nbsp", kNoBreakSpace}};
  if (const auto named = kNamed.find(code); named != kNamed.end()) return std::string(named->second);
  const std::int64_t number = parse_integer(code).value_or(0);
  return number > 0 && number < 0x80 ? std::string(1, static_cast<char>(number)) : "";
}

}  // namespace

DiagramText diagram_text(std::string_view text, Dialect dialect, const std::string& file) {
  return TextReader(dialect, file).read(text);
}

std::size_t entity_length(std::string_view text) {
  constexpr std::size_t kLongest = 8;
  const std::size_t end = text.starts_with('#') ? text.substr(0, kLongest).find(';') : kNowhere;
  return end != kNowhere && !entity_value(text.substr(1, end - 1)).empty() ? end + 1 : 0;
}

std::string decode_entities(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::size_t length = entity_length(text);
    plain += length > 0 ? entity_value(text.substr(1, length - 2)) : std::string(1, text[0]);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return plain;
}

}  // namespace misstep::import
