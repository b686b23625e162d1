#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "misstep/box/adapter/framing.hpp"
#include "misstep/box/link/link.hpp"

namespace misstep::adapter {

/// A link, and what has come over it.
struct Connection {
  std::unique_ptr<Link> link;  ///< null while it is closed
  Inbox inbox;
  std::size_t received = 0;  ///< the bytes since the last message
  std::string_view ending;   ///< empty, `Box::kClosed` or `Box::kCrash`
  bool is_dropped = false;   ///< `ending` is only that of the last request
  bool ending_is_told = false;
  bool is_new = true;  ///< it has been sent nothing
  bool is_secure = false;

  [[nodiscard]] bool is_live() const { return link && ending.empty(); }
  /// Takes the first frame from the inbox, if it is all there.
  [[nodiscard]] std::optional<Frame> take_frame(const Framing& framing);
};

/// Waits for data on several connections at once.
class Listener {
 public:
  Listener(std::size_t most_bytes, const Budget& budget) : most_bytes_(most_bytes), budget_(budget) {}

  /// Whether one of `among` received something or ended by `deadline`, a time by `now`. Returns false at once
  /// if none is live. Throws `NoVerdict` if one has received more than `most_bytes`, and `OutOfBudget`.
  bool receive(std::span<Connection> among, double deadline);

 private:
  bool read_each(std::span<Connection> among) const;
  bool wait_awake(std::span<Connection> among, double start);

  std::size_t most_bytes_;
  Budget budget_;
  bool is_quick_ = false;
  double crowded_until_ = 0;
};

}  // namespace misstep::adapter
