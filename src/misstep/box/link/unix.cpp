#include "misstep/base/text.hpp"
#include "misstep/box/link/stream.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {

std::unique_ptr<Link> open_unix(const std::string& path, double seconds, const Budget& budget) {
  const auto attempt = [&] { return try_connect_unix(path); };
  return std::make_unique<StreamLink>(StreamLink::Kind::kSocket,
                                      keep_trying(attempt, printable(path), seconds, budget));
}

}  // namespace misstep::adapter
