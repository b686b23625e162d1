#pragma once

#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/open_box.hpp"

namespace misstep::adapter {

/// The adapter for the `command` or `tcp` of `options`: each input is sent as a line, and answered by one.
[[nodiscard]] Adapter line_adapter(const BoxOptions& options);

/// Throws `UsageError` if `name` cannot be sent as one line.
void require_one_line(const std::string& name);

}  // namespace misstep::adapter
