#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace misstep::adapter {

/// Keys and passwords, which must not show in what is printed or stored. Mask a text before it is cut or
/// split.
class Secrets {
 public:
  /// A shorter value could be any part of a reply, and is not masked.
  static constexpr std::size_t kShortest = 8;
  /// Any piece of this length is masked too, so that a value is known where something else has cut it.
  static constexpr std::size_t kPiece = 12;

  /// From now on `value` reads `label`, as does each of its lines, in every encoding that templates apply.
  void add(std::string_view value, const std::string& label);

  /// The bytes of `text` from `begin` to `end`, with a label for each secret that reaches into them.
  [[nodiscard]] std::string masked(std::string_view text, std::size_t begin = 0,
                                   std::size_t end = std::string_view::npos) const;
  /// `excerpt` of the masked text, with bytes that are not text spelled out.
  [[nodiscard]] std::string quoted(std::string_view text) const;

 private:
  /// Labels by piece, and those by their first `kShortest` bytes.
  std::map<std::string, std::map<std::string, std::string>, std::less<>> pieces_;
};

}  // namespace misstep::adapter
