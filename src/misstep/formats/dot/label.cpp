#include "misstep/formats/dot/label.hpp"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <memory>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/syntax.hpp"

namespace misstep {
namespace {

using Lines = std::vector<std::string>;

Lines plain_lines(std::string_view label) {
  Lines lines;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < label.size(); ++at) {
    const bool escape = label[at] == '\\' && at + 1 < label.size();
    const std::size_t end = at;
    if (escape) ++at;
    if (escape ? std::string_view("nlr").find(label[at]) == std::string_view::npos : label[at] != '\n')
      continue;
    lines.push_back(dot_unescape(label.substr(begin, end - begin)));
    begin = at + 1;
  }
  lines.push_back(dot_unescape(label.substr(begin)));
  return lines;
}

// Lines end at <br> and </tr>; the cells of a row stand apart by a space.
Lines html_lines(std::string_view label) {
  Lines lines(1);
  htmlSAXHandler handler{};
  handler.characters = [](void* data, const xmlChar* text, int size) {
    static_cast<Lines*>(data)->back().append(reinterpret_cast<const char*>(text),
                                             static_cast<std::size_t>(size));
  };
  handler.ignorableWhitespace = handler.characters;
  handler.endElement = [](void* data, const xmlChar* name) {
    const std::string_view tag = reinterpret_cast<const char*>(name);
    if (tag == "br" || tag == "tr") static_cast<Lines*>(data)->emplace_back();
    if (tag == "td") static_cast<Lines*>(data)->back() += ' ';
  };
  const std::unique_ptr<htmlParserCtxt, void (*)(htmlParserCtxtPtr)> parser(
      htmlCreatePushParserCtxt(&handler, &lines, nullptr, 0, nullptr, XML_CHAR_ENCODING_UTF8),
      htmlFreeParserCtxt);
  htmlCtxtUseOptions(parser.get(),
                     HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC);
  const std::string page = "<p>" + std::string(label) + "</p>";
  htmlParseChunk(parser.get(), page.data(), static_cast<int>(page.size()), 1);
  return lines;
}

void add_inputs(std::vector<LabelPart>& parts, std::string_view inputs,
                const std::optional<std::string>& output) {
  for (std::size_t bar = 0; (bar = inputs.find(" | ")) != std::string_view::npos;
       inputs.remove_prefix(bar + 3)) {
    parts.push_back({std::string(trim(inputs.substr(0, bar))), output});
  }
  parts.push_back({std::string(trim(inputs)), output});
}

// Names may hold slashes, so one between spaces goes first.
std::size_t find_slash(std::string_view line) {
  const std::size_t spaced = line.find(" / ");
  if (spaced != std::string_view::npos) return spaced + 1;
  return line.ends_with(" /") ? line.size() - 1 : line.find('/');
}

void add_line(std::vector<LabelPart>& parts, std::string_view line, bool slashes) {
  const std::size_t slash = slashes ? find_slash(line) : std::string_view::npos;
  if (slash == std::string_view::npos) {
    add_inputs(parts, line, std::nullopt);
  } else {
    add_inputs(parts, line.substr(0, slash), std::string(trim(line.substr(slash + 1))));
  }
}

}  // namespace

std::vector<LabelPart> split_edge_label(std::string_view label, bool html, bool slashes) {
  Lines lines = html ? html_lines(label) : plain_lines(label);
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  const auto with_slash =
      static_cast<std::size_t>(std::count_if(lines.begin(), lines.end(), [](const std::string& line) {
        return line.find('/') != std::string::npos;
      }));
  std::vector<LabelPart> parts;
  if (lines.empty()) {
    parts.emplace_back();
  } else if (slashes && html && lines.size() == 2 && lines[0].find('/') == std::string::npos) {
    add_inputs(parts, lines[0], std::string(trim(lines[1])));
  } else if (slashes && with_slash > 0 && with_slash < lines.size()) {
    add_line(parts, join(lines, " "), slashes);  // one transition, wrapped
  } else {
    for (const std::string& line : lines) add_line(parts, line, slashes);
  }
  return parts;
}

std::optional<std::string> output_in_state_label(std::string_view label) {
  label = trim(label);
  if (label.starts_with('{') && label.ends_with('}')) label = label.substr(1, label.size() - 2);
  const std::size_t bar = label.find('|');
  const std::size_t mark = bar != std::string_view::npos ? bar : find_slash(label);
  if (mark == std::string_view::npos) return std::nullopt;
  return dot_unescape(trim(label.substr(mark + 1)));
}

bool is_silent_label(std::string_view input) { return input.empty() || input == "ε" || input == "τ"; }

}  // namespace misstep
