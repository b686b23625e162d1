#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/log/builder.hpp"

namespace misstep {

/// Finds the objects of JSON text that is not one object a line: they may be indented over many lines, follow
/// one another, or stand in a list. It only counts braces; the parser checks the rest.
class JsonObjects {
 public:
  /// Gets an object's text, and the line of each opening brace in it.
  using Visit = std::function<void(std::string_view, std::span<const std::size_t>)>;

  JsonObjects(const LogBuilder& log, Visit visit) : log_(log), visit_(std::move(visit)) {}

  void feed(std::string_view line, std::size_t number);
  /// Throws if an object or a list is still open.
  void finish() const;

 private:
  const LogBuilder& log_;
  Visit visit_;
  std::string text_;
  std::vector<std::size_t> lines_;
  std::size_t depth_ = 0;
  std::size_t list_line_ = 0;  // where the open list began
};

}  // namespace misstep
