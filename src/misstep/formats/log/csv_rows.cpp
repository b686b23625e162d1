#include "misstep/formats/log/csv_rows.hpp"

#include "misstep/base/text.hpp"

namespace misstep {

CsvRows::CsvRows(char separator) {
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  csv_set_term_func(&parser_, [](unsigned char c) { return c == '\n' ? 1 : 0; });
  csv_set_blk_size(&parser_, std::size_t{1} << 16);
}

CsvRows::~CsvRows() { csv_free(&parser_); }

bool CsvRows::feed(std::string_view line, std::size_t number) {
  if (ended_) {
    text_.clear();
    ends_.clear();
    line_ = number;
    bytes_ = 0;
    ended_ = false;
  }
  bytes_ += line.size() + 1;
  const auto on_cell = [](void* cell, std::size_t size, void* self) {
    auto& rows = *static_cast<CsvRows*>(self);
    if (rows.ends_.size() == kMaxColumns) return;
    if (size > 0) rows.text_ += trim({static_cast<const char*>(cell), size});
    rows.ends_.push_back(rows.text_.size());
  };
  const auto on_row = [](int /*terminator*/, void* self) { static_cast<CsvRows*>(self)->ended_ = true; };
  csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this);
  csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
  return ended_ && !text_.empty();
}

std::string_view CsvRows::operator[](std::size_t column) const {
  if (column >= ends_.size()) return {};
  const std::size_t first = column == 0 ? 0 : ends_[column - 1];
  return std::string_view(text_).substr(first, ends_[column] - first);
}

std::vector<std::string> CsvRows::cells() const {
  std::vector<std::string> all;
  all.reserve(ends_.size());
  for (std::size_t column = 0; column < ends_.size(); ++column) all.emplace_back((*this)[column]);
  return all;
}

}  // namespace misstep
