#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "cli/front.hpp"

namespace misstep::cli {

/// Prints the first part of a report early, if the rest keeps the user waiting.
class DelayedPrint {
 public:
  using Print = std::function<void(const std::string&)>;

  void start(std::string text, Print print) {
    text_ = std::move(text);
    timer_ = std::jthread([this, &own = front(), print = std::move(print)](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_for(lock, stop, kDelay, [] { return false; });
      if (stop.stop_requested()) return;
      const Front::Scope scope(own);
      try {
        print(text_);
        printed_ = true;
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the whole report will meet it again
      }
    });
  }

  /// Ends the wait, and says whether the text was printed.
  bool finish() {
    timer_ = {};
    return printed_;
  }

 private:
  static constexpr std::chrono::milliseconds kDelay{1000};

  std::string text_;
  bool printed_ = false;
  std::jthread timer_;
};

}  // namespace misstep::cli
