#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

namespace misstep {

InputError::InputError(const Location& where, std::string_view cause)
    : UsageError(
          fmt::format("{}:{}: {}", printable(where.file), std::max<std::size_t>(where.line, 1), cause)) {}

std::string system_message(int code) { return std::generic_category().message(code); }

}  // namespace misstep
