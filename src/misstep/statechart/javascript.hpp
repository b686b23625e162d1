#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "misstep/base/names.hpp"

namespace misstep {

/// An ECMAScript 5 engine, Duktape, that has no input or output, and bounded time and memory.
class JavaScript {
 public:
  struct Result {
    enum class Kind { kValue, kThrown, kOverLimit };

    Kind kind = Kind::kValue;
    std::string text;  ///< the value or the error as a string, or the limit that was passed
  };

  static constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  static constexpr int kMostSeconds = 2;  ///< of processor time

  /// Scripts can call `is_active` as `In`.
  explicit JavaScript(std::function<bool(std::string_view)> is_active = nullptr);
  JavaScript(const JavaScript&) = delete;
  JavaScript& operator=(const JavaScript&) = delete;
  ~JavaScript();

  /// What is wrong with the syntax of `source`, if anything.
  [[nodiscard]] std::optional<std::string> syntax_error(std::string_view source);
  /// Runs `source` in the global scope. With a `key`, it is compiled only the first time.
  [[nodiscard]] Result run(std::string_view source, Id key = kNone);
  /// Allows `kMostSeconds` from the next script on.
  void restart_clock();

  struct Heap;

 private:
  std::unique_ptr<Heap> heap_;
};

}  // namespace misstep
