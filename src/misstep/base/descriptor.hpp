#pragma once

#include <string_view>
#include <utility>

namespace misstep {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  void close();

 private:
  int number_ = -1;
};

/// Both ends are closed in a child, unless it is given one.
struct Pipe {
  Pipe();
  Descriptor read;
  Descriptor write;
};

void set_nonblocking(int descriptor);
/// Writes all of `bytes` to a blocking descriptor. On failure returns false and leaves `errno` set.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

}  // namespace misstep
