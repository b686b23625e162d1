#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/csv_rows.hpp"
#include "misstep/formats/log/fields.hpp"
#include "misstep/formats/log/readers.hpp"

namespace misstep {
namespace {

/// The lines from which the separator and the header are found.
constexpr std::size_t kSampleLines = 200;
constexpr std::size_t kSampleBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxTitleRows = 20;

struct Row {
  std::vector<std::string> cells;
  std::size_t line = 0;

  [[nodiscard]] std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
  [[nodiscard]] std::string cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : "";
  }
};

/// The first rows of a file under one separator.
struct Sample {
  char separator = ',';
  std::vector<Row> rows;
  std::size_t width = 1;  ///< the cells that three rows in four have at least

  Sample(const std::vector<std::string>& lines, char cut, bool quotes) : separator(cut) {
    CsvRows reader(separator, quotes);
    std::vector<std::size_t> widths;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (!reader.feed(lines[at], at + 1)) continue;
      rows.push_back({reader.cells(), reader.line()});
      widths.push_back(rows.back().cells.size());
    }
    std::ranges::sort(widths);
    if (!widths.empty()) width = widths[(widths.size() + 2) / 4];
  }

  /// The first row that is no title.
  [[nodiscard]] const Row& first_row() const {
    const auto found =
        std::ranges::find_if(rows, [&](const Row& row) { return width == 1 || row.filled() > 1; });
    return found == rows.end() ? rows.front() : *found;
  }
};

/// The field that is asked for by name, if any; the event's by preference.
std::optional<std::string> named_field(const LogOptions& options) {
  std::vector<std::string> wanted = options.cases;
  wanted.push_back(options.label);
  for (const std::string& time : options.times) wanted.emplace_back(split(time, ',')[0]);
  if (!parse_integer(options.event)) return options.event;
  const auto found = std::ranges::find_if(wanted, [](const std::string& name) {
    return !name.empty() && name != "none" && !parse_integer(name);
  });
  return found == wanted.end() ? std::nullopt : std::optional(*found);
}

class CsvReader {
 public:
  explicit CsvReader(LogBuilder& log) : log_(log), options_(log.options()) {}

  void read() {
    std::size_t sampled = 0;
    log_.for_each_line([&](std::string_view line, std::size_t number) {
      if (rows_) return feed(line, number);
      lines_.emplace_back(line);
      sampled += line.size();
      if (lines_.size() == kSampleLines || sampled > kSampleBytes || (log_.follows() && has_seen_enough()))
        start();
    });
    if (!rows_) start();
    if (rows_->unfinished()) refuse_quote("is never closed");
    log_.skipped(skipped_, "a case");
  }

 private:
  /// The likeliest separator first.
  [[nodiscard]] std::vector<Sample> samples() const {
    std::vector<Sample> all;
    for (const char separator : {',', ';', '\t', '|'})
      all.emplace_back(lines_, separator, options_.quotes != false);
    std::ranges::stable_sort(all, std::greater{}, &Sample::width);
    return all;
  }

  /// A log that is followed cannot wait for a whole sample: a header and one row must do.
  [[nodiscard]] bool has_seen_enough() const {
    const std::vector<Sample> all = samples();
    const std::size_t rows = all[0].rows.size();
    if (!named_field(options_) || options_.header == false) return rows > 0;
    return rows >= kMaxTitleRows || (rows > 1 && named_header(all).first != nullptr);
  }

  void start() {
    const std::vector<Sample> all = samples();
    const auto [header, separator] = named_header(all);
    rows_.emplace(separator, options_.quotes != false);
    if (header != nullptr) {
      use_header(*header);
    } else if (!all[0].rows.empty()) {
      use_first_row(all[0]);
    }
    for (std::size_t at = first_line_; at <= lines_.size(); ++at) feed(lines_[at - 1], at);
  }

  /// A title may hold the word "Action" too, but hardly the other fields.
  [[nodiscard]] std::pair<int, bool> fitness(const Row& row) const {
    const auto is_field = [&](const std::string& cell) {
      return is_usual_field(cell) || std::ranges::count(options_.cases, cell) > 0;
    };
    return {std::min(2, static_cast<int>(std::ranges::count_if(row.cells, is_field))), row.filled() > 1};
  }

  /// A row that names the fields, and of several the first of the fittest; and the separator.
  [[nodiscard]] std::pair<const Row*, char> named_header(const std::vector<Sample>& samples) const {
    const std::optional<std::string> name = named_field(options_);
    const Row* best = nullptr;
    char separator = samples[0].separator;
    if (!name || options_.header == false) return {best, separator};
    for (const Sample& sample : samples) {
      for (const Row& row : std::span(sample.rows).first(std::min(sample.rows.size(), kMaxTitleRows))) {
        if (!(name->empty() ? find_event_field(row.cells, options_) : find_field(row.cells, *name))) continue;
        if (best != nullptr && fitness(*best) >= fitness(row)) continue;
        best = &row;
        separator = sample.separator;
      }
    }
    return {best, separator};
  }

  void use_first_row(const Sample& sample) {
    const Row& first = sample.first_row();
    const bool one_column = sample.width == 1 && first.cells.size() == 1 && options_.event.empty();
    if (named_field(options_) && !one_column && options_.header != false) return use_header(first);

    std::vector<std::string> numbers;
    for (const Row& row : sample.rows) {
      while (numbers.size() < row.cells.size()) numbers.push_back(std::to_string(numbers.size() + 1));
    }
    if (one_column) numbers = {"event"};
    fields_.emplace(numbers, "column", log_, first.line);
    width_ = sample.width;
    first_line_ = first.line;
    if (!options_.header.value_or(looks_like_header(sample, first))) return;
    if (!options_.header)
      log_.note(first.line, "taking this row for a header; if it is not, give `header no`");
    if (one_column) return skip_header(first);
    use_header(first);
  }

  /// A header has a usual name in it; or else its event is unknown and, like its case, never comes again.
  [[nodiscard]] bool looks_like_header(const Sample& sample, const Row& first) const {
    if (options_.expected.find(first.cell(fields_->event())) != kNone) return false;
    if (std::ranges::any_of(first.cells, is_usual_field)) return true;
    const auto unique = [&](std::size_t column) {
      return std::ranges::count(sample.rows, first.cell(column),
                                [&](const Row& row) { return row.cell(column); }) == 1;
    };
    const auto has_digit = [&](std::size_t column) {
      return std::ranges::any_of(first.cell(column), is_digit);
    };
    return !fields_->keys().empty() && unique(fields_->event()) &&
           std::ranges::all_of(fields_->keys(), unique) && std::ranges::none_of(fields_->keys(), has_digit);
  }

  void use_header(const Row& row) {
    fields_.emplace(row.cells, "column", log_, row.line);
    width_ = row.cells.size();
    if (fields_->keys().empty() && options_.cases.empty() && row.filled() > 1) {
      log_.note(row.line, "the whole table is one case; `case` names the column of the cases");
    }
    skip_header(row);
  }

  void skip_header(const Row& row) {
    header_ = row.cells;
    first_line_ = row.line;
  }

  [[noreturn]] void refuse_quote(std::string_view problem) const {
    log_.fail(rows_->line(),
              fmt::format("a quote in this row {}; mend it, or give `quotes no` if quotes are plain text",
                          problem));
  }

  /// Whether `line` would be a row like the others if a quote without a partner were plain text.
  [[nodiscard]] bool looks_like_row(std::string_view line, bool may_be_prose) const {
    CsvRows row(rows_->separator(), std::ranges::count(line, '"') % 2 == 0);
    if (!fields_ || !row.feed(line, 0)) return false;
    const std::string_view event = row[fields_->event()];
    const bool has_key =
        std::ranges::all_of(fields_->keys(), [&](std::size_t key) { return key < row.size(); });
    if (has_key && options_.expected.find(event) != kNone) return true;
    return !may_be_prose && width_ > 1 && row.size() >= width_ && !event.empty();
  }

  [[nodiscard]] bool has_blank_after_separator(std::string_view text) const {
    return text.find(std::string{rows_->separator(), ' '}) != std::string_view::npos;
  }

  /// Whether a row is whole. A cell may run over several lines, but a stray quote must not swallow rows.
  bool take_line(std::string_view line, std::size_t number) {
    if (rows_->unfinished() && may_be_stray_ &&
        looks_like_row(line, !blanks_in_rows_ && has_blank_after_separator(line))) {
      log_.fail(rows_->line(),
                fmt::format(
                    "a quote in this row is still open in line {}, which looks like a row; mend it, or give "
                    "`quotes no` if quotes are plain text, or `quotes yes` if the cell is that long",
                    number));
    }
    if (!rows_->feed(line, number)) {
      if (rows_->unfinished() && rows_->line() == number) {
        may_be_stray_ = !options_.quotes && looks_like_row(line, false);
        blanks_in_rows_ = has_blank_after_separator(line.substr(0, line.find('"')));
      }
      if (rows_->lines().size() > LineReader::kMaxLine)
        refuse_quote(fmt::format("is not closed within {} MiB", LineReader::kMaxLine >> 20));
      return false;
    }
    if (rows_->irregular() && (rows_->line() != number || rows_->size() != width_))
      refuse_quote("is closed in the middle of a cell");
    return true;
  }

  void feed(std::string_view line, std::size_t number) {
    if (!take_line(line, number)) return;
    if (!fields_) log_.fail(rows_->line(), "cannot find the columns: no row ends near the start of the file");
    const std::string_view event = (*rows_)[fields_->event()];
    const bool may_be_header = !header_.empty() && same_text(event, header_[fields_->event()]);
    if (may_be_header && (rows_->line() == first_line_ || (header_.size() > 1 && rows_->cells() == header_)))
      return;
    if (event.empty())
      log_.fail(rows_->line(), fmt::format("this row has no event in column {}", fields_->event() + 1));
    const LogRecord& record = fields_->record([&](std::size_t column) { return (*rows_)[column]; });
    if (has_case(record, log_, rows_->line())) {
      log_.add(record, rows_->line());
    } else {
      ++skipped_;
    }
  }

  LogBuilder& log_;
  const LogOptions& options_;
  std::vector<std::string> lines_;
  std::optional<CsvRows> rows_;
  std::vector<std::string> header_;
  std::size_t first_line_ = 1;
  std::uint64_t skipped_ = 0;
  std::size_t width_ = 0;
  bool may_be_stray_ = false;    // the open quote is in a line that is a whole row without it
  bool blanks_in_rows_ = false;  // after separators, which otherwise tells prose from rows
  std::optional<Fields> fields_;
};

}  // namespace

void read_csv_log(LogBuilder& log) { CsvReader(log).read(); }

}  // namespace misstep
