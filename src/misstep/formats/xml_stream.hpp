#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace misstep {

/// A start tag. Valid only during the call that gets it.
struct XmlTag {
  struct Attribute {
    std::string_view name;
    std::string_view value;
  };

  std::string_view name;                  ///< without a prefix
  std::string_view space;                 ///< the namespace's URI
  std::span<const Attribute> attributes;  ///< those without a prefix
  std::string_view text_before;           ///< since the tag before it
  std::size_t line = 0;

  /// The value of an attribute; empty if there is none.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
};

class XmlVisitor {
 public:
  XmlVisitor() = default;
  XmlVisitor(const XmlVisitor&) = delete;
  XmlVisitor& operator=(const XmlVisitor&) = delete;
  virtual ~XmlVisitor() = default;

  virtual void open(const XmlTag& tag) = 0;
  /// `text` is what stands between the end tag and the tag before it.
  virtual void close(std::string_view name, std::string_view text) = 0;
};

/// Streams an XML file, in the encoding that it declares, through `visitor`. It opens no other file, and
/// knows only the predefined entities. Throws `InputError` if the file is not well formed.
void stream_xml(const std::string& path, XmlVisitor& visitor);
/// The same, for a file whose `bytes` have been read already.
void stream_xml(std::string_view bytes, const std::string& path, XmlVisitor& visitor);

}  // namespace misstep
