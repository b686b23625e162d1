#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace misstep::import {

struct XmlElement {
  std::string name;   ///< without a prefix
  std::string space;  ///< the namespace's URI
  std::size_t line = 0;
  std::map<std::string, std::string, std::less<>> attributes;
  std::string text;  ///< directly inside it
  std::vector<XmlElement> children;

  /// Empty if there is none.
  [[nodiscard]] std::string_view attribute(std::string_view key) const;
};

/// The root of a document in any encoding. Reads no other file, and refuses entities other than XML's own.
[[nodiscard]] XmlElement parse_xml(std::string_view bytes, const std::string& file);

}  // namespace misstep::import
