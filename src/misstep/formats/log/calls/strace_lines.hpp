#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace misstep {

/// One system call, as strace prints it. The views are valid until the next line is read.
struct SystemCall {
  /// The name under which the end of a process or thread comes.
  static constexpr std::string_view kExit = "+++";

  std::int64_t pid = 0;  ///< 0 if the line does not say
  std::string_view name;
  std::string_view arguments;          ///< without what `-y` adds
  std::optional<std::int64_t> result;  ///< nothing if the call never returned, or gave an address
  std::string_view error;              ///< such as "EBADF"
  std::string_view address;            ///< of the instruction, under `strace -i`
  std::optional<double> seconds;       ///< when it began, under `strace -t`, `-tt` or `-ttt`
  std::size_t first_line = 0;
  std::size_t last_line = 0;
};

/// The length, with both quotes, of the string that `text` begins with.
[[nodiscard]] std::size_t string_length(std::string_view text);

/// Reads strace's lines, with or without `-f`, `-o`, `-t`, `-r`, `-i`, `-n`, `-T`, `-y` and `-k`, and joins
/// the halves of a call that was `<unfinished ...>`.
class StraceLines {
 public:
  /// The call that `line` finishes, if any.
  [[nodiscard]] std::optional<SystemCall> read(std::string_view line, std::size_t number);
  /// At the end of the file: one of the calls that were never resumed, until there is none.
  [[nodiscard]] std::optional<SystemCall> take_unfinished();
  /// Whether a call is unfinished whose name `matters`.
  [[nodiscard]] bool awaits(bool (*matters)(std::string_view)) const;
  /// The lines that were not strace's, such as the program's own output.
  [[nodiscard]] std::uint64_t foreign_lines() const { return foreign_lines_; }

 private:
  struct Half {
    std::string text;
    std::string address;
    std::optional<double> seconds;
    std::size_t line = 0;
  };

  std::optional<SystemCall> resume(std::int64_t pid, std::string_view rest, std::size_t number);
  [[nodiscard]] SystemCall parse_whole(std::int64_t pid, std::size_t number) const;

  std::map<std::int64_t, Half> unfinished_;
  Half whole_;
  std::string cut_;  // the start of a line that a message of strace's own broke into
  std::uint64_t foreign_lines_ = 0;
};

}  // namespace misstep
