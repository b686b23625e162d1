#include "misstep/base/input_file.hpp"

#include <archive.h>
#include <fmt/core.h>
#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::size_t kBlock = 1 << 16;

/// In runs of a fixed length, which the compiler turns into vector code.
std::size_t count_lines(std::string_view text) {
  constexpr std::size_t kRun = 128;
  std::size_t lines = 0;
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    std::uint8_t in_run = 0;
    for (std::size_t at = 0; at < kRun; ++at) in_run += text[at] == '\n' ? 1 : 0;
    lines += in_run;
  }
  return lines + static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

/// `text` without the start of a UTF-8 character that it ends in.
std::string_view whole_characters(std::string_view text) {
  auto length = static_cast<std::int32_t>(text.size());
  U8_TRUNCATE_IF_INCOMPLETE(text.data(), 0, length);
  return text.substr(0, static_cast<std::size_t>(length));
}

template <class Reader>
std::string read_whole(Reader& reader, const std::string& path) {
  std::string whole;
  for (std::string_view piece = reader.next(); !piece.empty(); piece = reader.next()) {
    if (whole.size() + piece.size() > kMaxWholeFile) {
      throw InputError({path}, fmt::format("the file is over the limit of {} MiB", kMaxWholeFile >> 20));
    }
    whole += piece;
  }
  return whole;
}

std::function<void(const std::string&)>& reading_watcher() {
  thread_local std::function<void(const std::string&)> watcher;
  return watcher;
}

}  // namespace

void watch_reading(std::function<void(const std::string&)> watcher) {
  reading_watcher() = std::move(watcher);
}

void announce_reading(const std::string& path) {
  if (reading_watcher()) reading_watcher()(path);
}

struct ByteReader::Source {
  std::string path;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle{archive_read_new(), archive_read_free};
  bool ended = false;

  [[noreturn]] void fail() const {
    const int code = archive_errno(handle.get());
    const char* const said = archive_error_string(handle.get());
    const bool packed = archive_filter_count(handle.get()) > 1;
    const std::string cause = code > 0 && !packed ? system_message(code) : said != nullptr ? said : "cut off";
    throw InputError({path}, fmt::format("cannot {} the file: {}", packed ? "unpack" : "read", cause));
  }
};

ByteReader::ByteReader(const std::string& path) : source_(std::make_unique<Source>(Source{path})) {
  archive* const handle = source_->handle.get();
  archive_read_support_filter_gzip(handle);
  archive_read_support_filter_xz(handle);
  archive_read_support_filter_bzip2(handle);
  archive_read_support_filter_zstd(handle);
  archive_read_support_format_raw(handle);
  archive_read_support_format_empty(handle);
  if (path.empty()) throw UsageError("a file name is empty");
  announce_reading(path);
  if (archive_read_open_filename(handle, path == "-" ? nullptr : path.c_str(), kBlock) != ARCHIVE_OK) {
    source_->fail();
  }
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(handle, &entry);
  source_->ended = status == ARCHIVE_EOF;
  if (status < ARCHIVE_OK) source_->fail();
}

ByteReader::~ByteReader() = default;

std::string_view ByteReader::next() {
  Budget().check();
  while (!source_->ended) {
    const void* data = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    const int status = archive_read_data_block(source_->handle.get(), &data, &size, &offset);
    if (status < ARCHIVE_OK) source_->fail();
    source_->ended = status == ARCHIVE_EOF;
    if (size > 0 && !source_->ended) return {static_cast<const char*>(data), size};
  }
  return {};
}

struct TextReader::Decoder {
  Decoder(std::string file, const std::string& encoding, std::function<std::string_view()> source)
      : path(std::move(file)), next_bytes(std::move(source)), input(next_bytes()) {
    UErrorCode status = U_ZERO_ERROR;
    std::int32_t mark = 0;
    const char* const marked = ucnv_detectUnicodeSignature(
        input.empty() ? "" : input.data(), static_cast<std::int32_t>(input.size()), &mark, &status);
    input.remove_prefix(static_cast<std::size_t>(mark));
    name = marked != nullptr ? marked : encoding.empty() ? "UTF-8" : encoding;
    from.adoptInstead(ucnv_open(name.c_str(), &status));
    to.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status) != 0) throw UsageError(fmt::format("{} is not a known encoding", excerpt(name)));
    unchanged = name == "UTF-8";
    advice = encoding.empty() ? "" : ", or name its `encoding`";
  }

  std::string_view next();
  void fetch();

  std::string path;
  std::function<std::string_view()> next_bytes;
  std::string_view input;
  std::string name;
  icu::LocalUConverterPointer from;
  icu::LocalUConverterPointer to;
  std::array<UChar, 1024> pivot{};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  std::vector<char> output = std::vector<char>(2 * kBlock);
  std::size_t line = 1;
  const char* advice = "";
  bool unchanged = false;  // every piece so far was whole UTF-8, and was handed on without a copy
  std::string joined;      // a character that was cut in two, and the bytes after it
  std::optional<bool> ends_lines_by_cr;
  std::string with_line_feeds;
};

TextReader::TextReader(const std::string& path, const std::string& encoding)
    : TextReader(path, encoding, [bytes = std::make_shared<ByteReader>(path)] { return bytes->next(); }) {}

TextReader::TextReader(const std::string& path, const std::string& encoding,
                       std::function<std::string_view()> next_bytes)
    : decoder_(std::make_unique<Decoder>(path, encoding, std::move(next_bytes))) {}

TextReader::TextReader(TextReader&& other) noexcept = default;

TextReader::~TextReader() = default;

void TextReader::Decoder::fetch() {
  if (input.empty()) input = next_bytes();
  while (unchanged && !input.empty() && whole_characters(input).empty()) {
    std::string cut(input);
    const std::string_view more = next_bytes();
    input = joined = std::move(cut.append(more));
    unchanged = !more.empty();
  }
}

std::string_view TextReader::Decoder::next() {
  for (;;) {
    fetch();
    const std::string_view whole = whole_characters(input);
    unchanged = unchanged && simdjson::validate_utf8(whole.data(), whole.size());
    if (unchanged) {
      line += count_lines(whole);
      input.remove_prefix(whole.size());
      return whole;
    }
    const bool last = input.empty();
    const char* const first = last ? "" : input.data();
    const char* source = first;
    char* target = output.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + output.size(), &source,
                   first + input.size(), pivot.data(), &pivot_source, &pivot_target,
                   pivot.data() + pivot.size(), 0, static_cast<UBool>(last), &status);
    input.remove_prefix(static_cast<std::size_t>(source - first));
    const std::string_view piece(output.data(), target);
    line += count_lines(piece);
    if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR) {
      throw InputError({path, line},
                       fmt::format("this line is not {} text; save the file as UTF-8{}", name, advice));
    }
    if (last || !piece.empty()) return piece;
  }
}

std::string_view TextReader::next() {
  Decoder& d = *decoder_;
  const std::string_view piece = d.next();
  if (!d.ends_lines_by_cr) {
    d.ends_lines_by_cr = piece.find('\n') == std::string_view::npos && piece.find('\r') < piece.size() - 1;
  }
  return *d.ends_lines_by_cr ? d.with_line_feeds = replace_all(piece, "\r", "\n") : piece;
}

LineReader::LineReader(const std::string& path, const std::string& encoding)
    : path_(path), text_(path, encoding) {}

LineReader::LineReader(std::string path, TextReader text) : path_(std::move(path)), text_(std::move(text)) {}

bool LineReader::next(std::string_view& line) {
  joined_.clear();
  std::size_t end = piece_.find('\n');
  while (end == std::string_view::npos) {
    joined_ += piece_;
    if (joined_.size() > kMaxLine) {
      throw InputError({path_, number_ + 1},
                       fmt::format("the line is over the limit of {} MiB", kMaxLine >> 20));
    }
    piece_ = text_.next();
    if (piece_.empty() && joined_.empty()) return false;
    end = piece_.empty() ? 0 : piece_.find('\n');
  }
  line = joined_.empty() ? piece_.substr(0, end) : joined_.append(piece_.substr(0, end));
  piece_.remove_prefix(std::min(end + 1, piece_.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  ++number_;
  return true;
}

std::string read_bytes(const std::string& path) {
  ByteReader reader(path);
  return read_whole(reader, path);
}

std::string read_text(const std::string& path, const std::string& encoding) {
  TextReader reader(path, encoding);
  return read_whole(reader, path);
}

std::string extension_of(std::string_view path) {
  const std::filesystem::path file(lower(path));
  const std::string last = file.extension();
  const bool packed = last == ".gz" || last == ".xz" || last == ".bz2" || last == ".zst";
  return packed ? file.stem().extension().string() : last;
}

std::string path_beside(const std::string& path, const std::string& name) {
  return (std::filesystem::path(path).parent_path() / name).lexically_normal();
}

}  // namespace misstep
