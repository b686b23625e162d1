#include "misstep/formats/diagram/entities.hpp"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>

#include <array>
#include <charconv>

namespace misstep {

std::string html_entity(std::string_view code) {
  unsigned value = 0;
  if (code.starts_with('#')) {
    const bool hexadecimal = code.size() > 1 && (code[1] | 0x20) == 'x';
    const char* const last = code.data() + code.size();
    if (std::from_chars(code.data() + (hexadecimal ? 2 : 1), last, value, hexadecimal ? 16 : 10).ptr != last)
      return "";
  } else if (const htmlEntityDesc* const known =
                 htmlEntityLookup(reinterpret_cast<const xmlChar*>(std::string(code).c_str()))) {
    value = known->value;
  }
  if (value == 0 || value > 0x10ffff || (value >= 0xd800 && value < 0xe000)) return "";
  std::array<xmlChar, 4> bytes{};
  const int size = xmlCopyCharMultiByte(bytes.data(), static_cast<int>(value));
  return {bytes.begin(), bytes.begin() + size};
}

}  // namespace misstep
