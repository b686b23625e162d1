#pragma once

#include <string>

#include "misstep/box/link/link.hpp"

namespace misstep::adapter {

/// Bytes over non-blocking descriptors: what programs, stream sockets and serial lines share.
class StreamLink : public Link {
 public:
  enum class Kind { kSocket, kOther };

  /// Without `to`, it sends through `from`.
  StreamLink(Kind kind, Descriptor from, Descriptor to = {});

  void send(const Request& request) override;
  Got read(Inbox& inbox) override;
  bool stop_sending() override;
  [[nodiscard]] pollfd watched() const override;

 protected:
  [[nodiscard]] int target() const { return is_duplex_ ? from_.get() : to_.get(); }
  /// The bytes that the descriptor has not taken.
  [[nodiscard]] std::size_t unsent() const { return backlog_.size() + refused_; }

 private:
  void flush();

  Kind kind_;
  Descriptor from_;
  Descriptor to_;
  bool is_duplex_;
  std::string backlog_;
  std::size_t refused_ = 0;
  bool stopping_ = false;
};

}  // namespace misstep::adapter
