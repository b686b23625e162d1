#include "misstep/formats/log/json_objects.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"

namespace misstep {

void JsonObjects::feed(std::string_view line, std::size_t number) {
  std::size_t first = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '{') {
      if (depth_++ == 0) first = at;
      lines_.push_back(number);
    } else if (depth_ == 0) {
      if (c == (list_line_ == 0 ? '[' : ']')) {
        list_line_ = c == '[' ? number : 0;
      } else if (!is_space(c) && c != ',') {
        log_.fail(number, "expected a JSON object, found " + excerpt(line.substr(at)));
      }
    } else if (c == '"') {
      for (++at; at < line.size() && line[at] != '"';) at += line[at] == '\\' ? 2 : 1;
    } else if (c == '}' && --depth_ == 0) {
      visit_(text_.append(line.substr(first, at + 1 - first)), lines_);
      text_.clear();
      lines_.clear();
    }
  }
  if (depth_ == 0) return;
  text_.append(line.substr(first)).push_back('\n');
  if (text_.size() > LineReader::kMaxLine)
    log_.fail(lines_[0], fmt::format("this object is not closed within {} MiB", LineReader::kMaxLine >> 20));
}

void JsonObjects::finish() const {
  if (depth_ > 0) log_.fail(lines_[0], "this object is never closed; is the file cut off?");
  if (list_line_ > 0) log_.fail(list_line_, "this list is never closed; is the file cut off?");
}

}  // namespace misstep
