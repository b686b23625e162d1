#include "misstep/formats/import/xml.hpp"

#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/xml_stream.hpp"

namespace misstep::import {
namespace {

constexpr std::size_t kMaxElements = 5'000'000;

class TreeBuilder final : public XmlVisitor {
 public:
  explicit TreeBuilder(const std::string& file) : file_(file) {}

  void open(const XmlTag& tag) override {
    if (++elements_ > kMaxElements)
      throw InputError({file_, tag.line},
                       "the file is over the limit of " + counted(kMaxElements, "element"));
    open_.back().text += tag.text_before;
    open_.push_back({.name = std::string(tag.name), .space = std::string(tag.space), .line = tag.line});
    for (const auto& [name, value] : tag.attributes) open_.back().attributes.emplace(name, value);
  }

  void close(std::string_view /*name*/, std::string_view text) override {
    XmlElement element = std::move(open_.back());
    open_.pop_back();
    element.text += text;
    open_.back().children.push_back(std::move(element));
  }

  XmlElement root() { return std::move(open_.front().children.at(0)); }

 private:
  const std::string& file_;
  std::size_t elements_ = 0;
  std::vector<XmlElement> open_ = std::vector<XmlElement>(1);  // the document, and the elements yet to end
};

}  // namespace

std::string_view XmlElement::attribute(std::string_view key) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? std::string_view() : found->second;
}

XmlElement parse_xml(std::string_view bytes, const std::string& file) {
  TreeBuilder tree(file);
  stream_xml(bytes, file, tree);
  return tree.root();
}

}  // namespace misstep::import
