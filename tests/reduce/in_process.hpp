#pragma once

#include <functional>
#include <string>

#include "misstep/reduce/reduce.hpp"

namespace misstep {

/// Reduces with a test that starts no program.
inline Reduction reduce_while(const std::string& name, const std::string& content,
                              const std::function<bool(const std::string&)>& interesting,
                              const ReduceOptions& options = {}) {
  const auto test = [&interesting](std::string_view candidate, const std::atomic<bool>& /*cancel*/) {
    return interesting(std::string(candidate)) ? Interest::kYes : Interest::kNo;
  };
  return misstep::reduce(content, name, test, options);
}

inline bool holds(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace misstep
