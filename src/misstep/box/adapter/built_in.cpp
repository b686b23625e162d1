#include "misstep/box/adapter/built_in.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/box/network.hpp"

namespace misstep::adapter {

Adapter line_adapter(const BoxOptions& options) {
  const auto literal = [](const std::string& text) { return Template{.parts = {{.text = text}}}; };
  Adapter adapter;
  for (const std::string& word : options.command) adapter.command.push_back(literal(word));
  if (!options.tcp.empty()) {
    if (!Address::parse(options.tcp)) {
      throw UsageError(
          fmt::format("{} is not an address; write HOST:PORT, such as 127.0.0.1:6379", excerpt(options.tcp)));
    }
    adapter.transport = Transport::kTcp;
    adapter.addresses = {literal(options.tcp)};
    adapter.reset = Adapter::Reset::kReconnect;
  }
  if (options.banner_lines > 0) adapter.greeting = {.frames = options.banner_lines};
  adapter.any_input = {.body = Payload{Template::from_text("${input}\n", {})}};
  if (options.reset_word) {
    require_one_line(*options.reset_word);
    adapter.reset = Adapter::Reset::kSend;
    adapter.reset_messages = {{.body = Payload{literal(*options.reset_word + "\n")}}};
  }
  return adapter;
}

void require_one_line(const std::string& name) {
  if (name.find_first_of("\r\n") == std::string::npos) return;
  throw UsageError(fmt::format(
      "{} holds a line break, so it cannot be sent as one line; an adapter file can say what to send for it",
      excerpt(name)));
}

}  // namespace misstep::adapter
