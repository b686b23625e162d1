#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace misstep {

/// Has `watcher` called, from now on, with each path that a reader on this thread opens. It may throw.
void watch_reading(std::function<void(const std::string&)> watcher);

/// Tells the watcher of a file that is used without being opened here, such as a program.
void announce_reading(const std::string& path);

/// The bytes of a file, or of standard input for "-", unpacked if it is gzip, xz, bzip2 or zstd.
class ByteReader {
 public:
  explicit ByteReader(const std::string& path);
  ByteReader(const ByteReader&) = delete;
  ByteReader& operator=(const ByteReader&) = delete;
  ~ByteReader();

  /// The next bytes, valid until the next call. Empty at the end. Throws if the file is cut off.
  std::string_view next();

 private:
  struct Source;
  std::unique_ptr<Source> source_;
};

/// The text of a file as UTF-8 without a byte-order mark, in pieces. The file is UTF-8 unless its mark or
/// `encoding` says otherwise. A byte that does not fit is an error: replacing it could merge two names.
class TextReader {
 public:
  explicit TextReader(const std::string& path, const std::string& encoding = "");
  /// Of the bytes that `next_bytes` gives, as `ByteReader::next` does. `path` is for messages.
  TextReader(const std::string& path, const std::string& encoding,
             std::function<std::string_view()> next_bytes);
  TextReader(TextReader&& other) noexcept;
  TextReader(const TextReader&) = delete;
  TextReader& operator=(const TextReader&) = delete;
  ~TextReader();

  /// The next piece, valid until the next call. It may end anywhere in a line. Empty at the end.
  std::string_view next();

 private:
  struct Decoder;
  std::unique_ptr<Decoder> decoder_;
};

/// The lines of a `TextReader`, without their LF or CRLF.
class LineReader {
 public:
  static constexpr std::size_t kMaxLine = std::size_t{256} << 20;

  explicit LineReader(const std::string& path, const std::string& encoding = "");
  LineReader(std::string path, TextReader text);

  /// Sets `line`, valid until the next call, or returns false at the end.
  bool next(std::string_view& line);
  /// The number of the line last read, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  std::string path_;
  TextReader text_;
  std::string_view piece_;
  std::string joined_;
  std::size_t number_ = 0;
};

/// The most that `read_bytes` and `read_text` load.
inline constexpr std::size_t kMaxWholeFile = std::size_t{1} << 30;

[[nodiscard]] std::string read_bytes(const std::string& path);
[[nodiscard]] std::string read_text(const std::string& path, const std::string& encoding = "");

/// In lower case, and looking through packing: ".dot" for "A.DOT.gz".
[[nodiscard]] std::string extension_of(std::string_view path);
/// The file that `name` means when the file `path` mentions it.
[[nodiscard]] std::string path_beside(const std::string& path, const std::string& name);

}  // namespace misstep
