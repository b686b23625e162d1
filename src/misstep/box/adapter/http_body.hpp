#pragma once

#include <string>
#include <string_view>

#include "misstep/box/adapter/setting.hpp"
#include "misstep/box/adapter/template.hpp"

namespace misstep::adapter {

struct HttpBody {
  Template bytes;
  std::string type;  ///< the media type to send unless a header gives one
};

/// The body that a `body`, `json` or `form` key describes.
[[nodiscard]] HttpBody read_http_body(const Setting& setting);

/// How values are put into a body of this media type.
[[nodiscard]] Context context_of(std::string_view type);

}  // namespace misstep::adapter
