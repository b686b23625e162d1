#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace misstep {

/// A place in a user's file. Line 0 stands for the file as a whole, and prints as line 1.
struct Location {
  std::string file;
  std::size_t line = 0;
};

/// The caller asked for something that cannot be done. The program exits with 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file is not what it should be. The message reads `FILE:LINE: cause`.
class InputError : public UsageError {
 public:
  InputError(const Location& where, std::string_view cause);
};

/// No verdict can be given: a limit was reached, or the system under test is unusable. Exits with 3.
class NoVerdict : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Time or memory ran out, or the user interrupted.
class OutOfBudget : public NoVerdict {
 public:
  using NoVerdict::NoVerdict;
};

/// What the C library says of `code`, an `errno`.
[[nodiscard]] std::string system_message(int code);

}  // namespace misstep
