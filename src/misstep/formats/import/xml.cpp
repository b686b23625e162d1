#include "misstep/formats/import/xml.hpp"

#include <libxml/parser.h>

#include <algorithm>
#include <memory>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep::import {
namespace {

std::string text_of(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

/// `start` is where the parsed text begins.
std::string text_within(const xmlNode* first, const Location& start, std::size_t line) {
  std::string text;
  for (const xmlNode* node = first; node != nullptr; node = node->next) {
    if (node->type == XML_ENTITY_REF_NODE) {
      throw InputError({start.file, line},
                       "cannot honour the entity &" + printable(text_of(node->name)) + ";");
    }
    if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) text += text_of(node->content);
  }
  return text;
}

// libxml2 refuses elements nested more than 256 deep.
XmlElement convert(const xmlNode& node, const Location& start) {
  XmlElement element{.name = text_of(node.name),
                     .space = node.ns != nullptr ? text_of(node.ns->href) : "",
                     .line = start.line - 1 + xmlGetLineNo(&node)};
  element.text = text_within(node.children, start, element.line);
  for (const xmlAttr* attribute = node.properties; attribute != nullptr; attribute = attribute->next) {
    if (attribute->ns == nullptr)
      element.attributes[text_of(attribute->name)] = text_within(attribute->children, start, element.line);
  }
  for (const xmlNode* child = node.children; child != nullptr; child = child->next) {
    if (child->type == XML_ELEMENT_NODE) element.children.push_back(convert(*child, start));
  }
  return element;
}

}  // namespace

std::string_view XmlElement::attribute(std::string_view key) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? std::string_view() : found->second;
}

XmlElement parse_xml(std::string_view bytes, const std::string& file) {
  // XML allows nothing before its declaration, but editors leave blank lines there.
  const std::string_view blank = bytes.substr(0, bytes.find_first_not_of(" \t\r\n"));
  const Location start{file, 1 + static_cast<std::size_t>(std::count(blank.begin(), blank.end(), '\n'))};
  bytes.remove_prefix(blank.size());

  Location fault = start;
  std::string cause;
  auto remember_first = [&](const xmlError& error) {
    if (!cause.empty() || error.level != XML_ERR_FATAL) return;
    fault.line += std::max(error.line, 1) - 1;
    cause = printable(trim(error.message));
  };
  xmlSetStructuredErrorFunc(&remember_first, [](void* action, auto* error) {
    (*static_cast<decltype(remember_first)*>(action))(*error);
  });
  // A file saved again as UTF-16 often keeps its old declaration.
  const bool marked =
      bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") || bytes.starts_with("\xef\xbb\xbf");
  const int options = XML_PARSE_NONET | XML_PARSE_BIG_LINES | (marked ? XML_PARSE_IGNORE_ENC : 0);
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document(
      xmlReadMemory(bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr, options), xmlFreeDoc);
  xmlSetStructuredErrorFunc(nullptr, nullptr);
  if (!document) throw InputError(fault, "this is not XML: " + (cause.empty() ? "it is empty" : cause));
  return convert(*xmlDocGetRootElement(document.get()), start);
}

}  // namespace misstep::import
