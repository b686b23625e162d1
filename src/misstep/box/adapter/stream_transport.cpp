#include <fmt/core.h>

#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/transport.hpp"
#include "misstep/box/box.hpp"
#include "misstep/box/channel.hpp"

namespace misstep::adapter {
namespace {

using Got = Channel::Got;

class StreamTransport final : public Transport {
 public:
  StreamTransport(const Adapter& adapter, Channel channel) : adapter_(adapter), channel_(std::move(channel)) {
    if (adapter.greeting) read_greeting();
  }

  Reply exchange(const Message& message, const Bindings& values, double seconds) override {
    const ReplyShape& shape = message.reply;
    const std::string bytes = message.body->fill(values) + (shape.marker ? shape.marker->fill(values) : "");
    channel_.send(bytes);
    if (std::exchange(is_new_, false)) wait_for_start(bytes.size());
    Reply reply = read_reply(shape, seconds);
    was_silent_ = was_silent_ || reply.ending == Box::kSilence;
    refuse_extra();
    return reply;
  }

  [[nodiscard]] Reply greeting() const override { return greeting_; }

  void expect_no_more(double seconds) override {
    if (!channel_.ended()) channel_.receive(now() + seconds);
    refuse_extra();
  }

  [[nodiscard]] bool ended() const override { return channel_.ended(); }
  [[nodiscard]] std::optional<Exit> exit() const override { return channel_.exit(); }

 private:
  void read_greeting() {
    greeting_ =
        read_reply({.framing = adapter_.framing, .until = adapter_.greeting}, adapter_.limits.start_seconds);
    if (greeting_.ending.empty()) return refuse_extra();
    const std::string said = greeting_.frames.empty() ? "nothing" : excerpt(greeting_.frames.back().body);
    throw NoVerdict(fmt::format("no greeting matched {}: the system said {}, and then came {}",
                                excerpt(adapter_.greeting->text()), said, greeting_.ending));
  }

  void wait_for_start(std::size_t sent) {
    channel_.wait_until_read(sent, adapter_.limits.start_seconds);
    if (sent == 0 || channel_.unread() < sent || adapter_.greeting) return;
    if (!channel_.pending().empty()) channel_.receive(now() + adapter_.limits.reply_seconds);
    if (channel_.exit() && channel_.unread() >= sent) {
      throw NoVerdict(
          fmt::format("the program ended with {} before it read any input{}", channel_.exit()->text(),
                      channel_.pending().empty() ? "" : "; it said " + excerpt(channel_.pending())));
    }
    refuse_extra();
    throw NoVerdict(
        fmt::format("the program read no input within {} s (start_timeout)", adapter_.limits.start_seconds));
  }

  Reply read_reply(const ReplyShape& shape, double seconds) {
    const double deadline = now() + seconds;
    Reply reply;
    std::size_t received = 0;
    for (Got got = Got::kBytes; got == Got::kBytes;) {
      while (const std::size_t size = frame_size(shape.framing, channel_.pending())) {
        received += size;
        take_frame(size, reply);
        if (shape.silence || (shape.until && !shape.until->matches(reply.frames.back().body))) continue;
        if (shape.marker) reply.frames.pop_back();
        return reply;
      }
      const bool trailing = shape.silence && received + channel_.pending().size() > 0;
      if (received > adapter_.limits.reply_bytes ||
          (received > 0 && now() > deadline + shape.silence.value_or(0))) {
        throw NoVerdict(fmt::format(
            "a reply does not end within {} bytes (max_reply) and {} s (reply_timeout); it starts {}",
            grouped(adapter_.limits.reply_bytes), seconds, excerpt(reply.frames[0].body)));
      }
      got = channel_.receive(trailing ? now() + *shape.silence : deadline);
    }
    return cut_short(std::move(reply), shape);
  }

  Reply cut_short(Reply reply, const ReplyShape& shape) {
    const std::string_view rest = channel_.pending();
    if (!rest.empty() && !channel_.ended() && !shape.silence) {
      throw NoVerdict(
          fmt::format("the reply {} does not end as [reply] in {} says", excerpt(rest), adapter_.file));
    }
    if (!rest.empty()) take_frame(rest.size(), reply);
    if (channel_.ended()) {
      reply.ending = channel_.ending();
    } else if (!shape.silence) {
      reply.ending = Box::kSilence;
    }
    return reply;
  }

  void take_frame(std::size_t size, Reply& reply) {
    reply.frames.push_back({std::string(channel_.pending().substr(0, size))});
    channel_.consume(size);
  }

  void refuse_extra() const {
    if (channel_.pending().empty()) return;
    const std::string cause =
        was_silent_ ? "It needs more time (reply_timeout), or holds its output in a buffer"
                    : "Say in " + adapter_.file + " how a reply ends ([reply]), or name its `greeting`";
    throw NoVerdict(
        fmt::format("the system said {} outside any reply, so replies cannot be paired with inputs. {}",
                    excerpt(channel_.pending()), cause));
  }

  const Adapter& adapter_;
  Channel channel_;
  Reply greeting_;
  bool is_new_ = true;
  bool was_silent_ = false;
};

}  // namespace

Address tcp_address(const Adapter& adapter, const Bindings& values) {
  try {
    return Address::parse(adapter.address.fill(values));
  } catch (const UsageError& error) {
    throw InputError(adapter.address.where, error.what());
  }
}

std::unique_ptr<Transport> open_stream(const Adapter& adapter, const Bindings& values, Launcher& launcher,
                                       const Budget& budget) {
  if (adapter.link == Adapter::Link::kTcp) {
    Descriptor socket = connect_to(tcp_address(adapter, values), adapter.limits.reply_seconds, budget);
    return std::make_unique<StreamTransport>(adapter, Channel(std::move(socket), adapter.limits, budget));
  }
  const auto through = adapter.terminal ? Channel::Through::kTerminal : Channel::Through::kPipe;
  const int errors = adapter.merge_errors ? Channel::kMerged : launcher.log_descriptor();
  return std::make_unique<StreamTransport>(
      adapter, Channel(launcher.program(adapter.command, values), through, errors, adapter.limits, budget));
}

}  // namespace misstep::adapter
