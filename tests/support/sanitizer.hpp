#pragma once

namespace misstep {

/// Whether this is the `asan` preset, which is the one that clang builds.
#ifdef __clang__
inline constexpr bool kSanitized = __has_feature(address_sanitizer);
#else
inline constexpr bool kSanitized = false;
#endif

/// How many seeds a slow test tries. Sanitizers make it ten times slower, and need few to find their faults.
template <class Count>
constexpr Count seed_count(Count usual) {
  return kSanitized ? (usual + 5) / 6 : usual;
}

/// How many of those seeds must give a case of some kind, lest the test be empty.
template <class Count>
constexpr Count case_count(Count usual) {
  return kSanitized ? usual / 24 : usual;
}

}  // namespace misstep
