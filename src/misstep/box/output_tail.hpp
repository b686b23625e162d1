#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "misstep/base/descriptor.hpp"
#include "misstep/box/adapter/secrets.hpp"

namespace misstep::adapter {

/// A pipe for children's messages that keeps only their end. A thread empties it, so a child never blocks.
class OutputTail {
 public:
  /// `watch` is shown what was just written, after the end of what came before. Any thread may call it.
  explicit OutputTail(std::function<void(std::string_view)> watch = {});
  OutputTail(const OutputTail&) = delete;
  OutputTail& operator=(const OutputTail&) = delete;
  ~OutputTail();

  /// What a child is given to write to.
  [[nodiscard]] int descriptor() const { return pipe_.write.get(); }
  void clear();
  /// The last few lines, masked, printable and indented under `heading`; empty if nothing was written.
  [[nodiscard]] std::string text(const std::string& heading, const Secrets& secrets);

 private:
  void drain();

  std::function<void(std::string_view)> watch_;
  Pipe pipe_;
  Pipe stop_;
  std::mutex mutex_;
  std::string kept_;
  std::thread reader_;
};

}  // namespace misstep::adapter
