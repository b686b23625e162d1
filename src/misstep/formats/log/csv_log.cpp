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

  Sample(const std::vector<std::string>& lines, char cut) : separator(cut) {
    CsvRows reader(separator);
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
  wanted.insert(wanted.end(), {options.label, options.time});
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
      if (lines_.size() == kSampleLines || sampled > kSampleBytes) start();
    });
    if (!rows_) start();
    if (rows_->unfinished()) log_.fail(rows_->line(), "a quote in this row is never closed");
    log_.skipped(skipped_, "a case");
  }

 private:
  void start() {
    std::vector<Sample> samples;
    for (const char separator : {',', ';', '\t', '|'}) samples.emplace_back(lines_, separator);
    std::ranges::stable_sort(samples, std::greater{}, &Sample::width);
    rows_.emplace(samples[0].separator);
    if (!samples[0].rows.empty() && !find_named_header(samples)) use_first_row(samples[0]);
    for (std::size_t at = first_line_; at <= lines_.size(); ++at) feed(lines_[at - 1], at);
  }

  /// A title may hold the word "Action" too, but hardly the other fields.
  [[nodiscard]] std::pair<int, bool> fitness(const Row& row) const {
    const auto is_field = [&](const std::string& cell) {
      return is_usual_field(cell) || std::ranges::count(options_.cases, cell) > 0;
    };
    return {std::min(2, static_cast<int>(std::ranges::count_if(row.cells, is_field))), row.filled() > 1};
  }

  /// Looks for a row that names the fields, and of several for the first of the fittest.
  bool find_named_header(const std::vector<Sample>& samples) {
    const std::optional<std::string> name = named_field(options_);
    if (!name || options_.header == false) return false;
    const Row* best = nullptr;
    for (const Sample& sample : samples) {
      for (const Row& row : std::span(sample.rows).first(std::min(sample.rows.size(), kMaxTitleRows))) {
        if (!(name->empty() ? find_event_field(row.cells, options_) : find_field(row.cells, *name))) continue;
        if (best != nullptr && fitness(*best) >= fitness(row)) continue;
        best = &row;
        rows_.emplace(sample.separator);
      }
    }
    if (best != nullptr) use_header(*best);
    return best != nullptr;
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
    fields_ = choose_fields(numbers, "column", log_, first.line);
    first_line_ = first.line;
    if (!options_.header.value_or(looks_like_header(sample, first))) return;
    if (!options_.header)
      log_.note(first.line, "taking this row for a header; if it is not, give --header no");
    if (one_column) return skip_header(first);
    use_header(first);
  }

  /// A header has a usual name in it; or else its event is unknown and, like its case, never comes again.
  [[nodiscard]] bool looks_like_header(const Sample& sample, const Row& first) const {
    if (options_.expected.find(first.cell(fields_.event)) != kNone) return false;
    if (std::ranges::any_of(first.cells, is_usual_field)) return true;
    const auto unique = [&](std::size_t column) {
      return std::ranges::count(sample.rows, first.cell(column),
                                [&](const Row& row) { return row.cell(column); }) == 1;
    };
    const auto has_digit = [&](std::size_t column) {
      return std::ranges::any_of(first.cell(column), is_digit);
    };
    return !fields_.keys.empty() && unique(fields_.event) && std::ranges::all_of(fields_.keys, unique) &&
           std::ranges::none_of(fields_.keys, has_digit);
  }

  void use_header(const Row& row) {
    fields_ = choose_fields(row.cells, "column", log_, row.line);
    if (fields_.keys.empty() && options_.cases.empty() && row.filled() > 1) {
      log_.note(row.line, "the whole table is one case; --case names the column of the cases");
    }
    skip_header(row);
  }

  void skip_header(const Row& row) {
    header_ = row.cells;
    first_line_ = row.line;
  }

  void feed(std::string_view line, std::size_t number) {
    if (!rows_->feed(line, number)) {
      if (!rows_->unfinished() || rows_->bytes() <= LineReader::kMaxLine) return;
      log_.fail(rows_->line(),
                fmt::format("a quote in this row is not closed within {} MiB", LineReader::kMaxLine >> 20));
    }
    const auto cell = [&](std::size_t column) { return (*rows_)[column]; };
    fill_record(fields_, cell, record_);
    const bool may_be_header = !header_.empty() && record_.event == header_[fields_.event];
    if (may_be_header && (rows_->line() == first_line_ || (header_.size() > 1 && rows_->cells() == header_)))
      return;
    if (record_.event.empty()) {
      log_.fail(rows_->line(), fmt::format("this row has no event in column {}", fields_.event + 1));
    }
    if (has_case(record_, log_, rows_->line())) {
      log_.add(record_, rows_->line());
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
  Fields fields_;
  LogBuilder::Record record_;
};

}  // namespace

void read_csv_log(LogBuilder& log) { CsvReader(log).read(); }

}  // namespace misstep
