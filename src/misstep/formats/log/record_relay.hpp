#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <span>
#include <string_view>
#include <vector>

namespace misstep {

/// What one row of a table says. An empty `keys` puts it in the file's one case.
struct LogRecord {
  std::string_view event;
  std::vector<std::string_view> keys;
  std::string_view label;
  std::vector<std::string_view> times;  ///< by `TimeSource`
  std::string_view lifecycle;
};

/// Hands copies of records, in batches and in order, to a second thread. So one core cuts a large file into
/// fields while another numbers its names and reads its times. A small file starts no thread.
class RecordRelay {
 public:
  using Take = std::function<void(const LogRecord&, std::size_t line)>;

  /// The memory that `Take` will need for a record with this first key. It is fetched a few records ahead.
  using Locate = std::function<const void*(std::string_view key)>;

  RecordRelay(Take take, Locate locate, bool two_threads)
      : take_(std::move(take)), locate_(std::move(locate)), two_threads_(two_threads) {}

  /// Leaves out the lifecycle. Both throw what `take` threw for an earlier record.
  void push(const LogRecord& record, std::size_t line);
  /// Returns when every record has been taken.
  void drain();

 private:
  /// Aligned so that the two threads write to different cache lines.
  struct alignas(64) Batch {
    std::vector<char> bytes;
    std::size_t used = 0;
  };

  void take_all(Batch& batch) const;

  Take take_;
  Locate locate_;
  bool two_threads_;
  Batch filling_;
  Batch taken_;
  std::future<void> taking_;  // last, so that it is waited for before the rest is gone
};

}  // namespace misstep
