#include "misstep/formats/dot/text.hpp"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <memory>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/entities.hpp"

namespace misstep {
namespace {

using Lines = std::vector<std::string>;

std::string without_entities(std::string_view label) {
  std::string text;
  for (std::size_t at = 0; at < label.size(); ++at) {
    const std::size_t size =
        label[at] == '&' ? label.substr(at + 1, kMaxEntityCode).find(';') : std::string_view::npos;
    const std::string value = size == std::string_view::npos ? "" : html_entity(label.substr(at + 1, size));
    if (value.empty()) {
      text += label[at];
    } else {
      text += value;
      at += size + 1;
    }
  }
  return text;
}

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
  std::string page = "<p>" + std::string(label) + "</p>";
  std::ranges::replace_if(page, is_space, ' ');
  htmlParseChunk(parser.get(), page.data(), static_cast<int>(page.size()), 1);
  return lines;
}

}  // namespace

std::vector<std::string> shown_lines(std::string_view label, bool html) {
  Lines lines = html ? html_lines(label) : plain_lines(without_entities(label));
  for (std::string& line : lines) line = std::string(trim(replace_all(line, "\u00a0", " ")));
  std::erase(lines, "");
  return lines;
}

std::vector<std::string> shown_lines(const DotGraph& graph, Id list, DotGraph::Key key) {
  const DotGraph::Attribute* const label = graph.find(list, key);
  return label == nullptr ? Lines{} : shown_lines(graph.values[label->value], label->html);
}

bool is_rule(std::string_view line) {
  return line.size() >= 3 &&
         replace_all(replace_all(line, "─", ""), "—", "").find_first_not_of("-_=") == std::string::npos;
}

}  // namespace misstep
