#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {
namespace {

std::string base64(std::span<const unsigned char> bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                  static_cast<int>(bytes.size()));
  return text;
}

/// RFC 6455, section 4.1: what shows that a server has understood the handshake with `key`.
std::string accept_value(const std::string& key) {
  const std::string text = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return base64(digest);
}

/// Why `head`, a response without its body, does not accept the handshake with `key`; or nothing.
std::string handshake_fault(std::string_view head, const std::string& key) {
  const std::vector<std::string_view> lines = split(head, '\n');
  const std::vector<std::string_view> status = split_words(lines[0]);
  if (status.size() < 2 || !status[0].starts_with("HTTP/")) return "the answer is not HTTP";
  if (status[1] != "101") return fmt::format("the server answered with status {}", printable(status[1]));
  Bindings headers;
  for (const std::string_view line : lines) {
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos)
      headers[lower(line.substr(0, colon))] += trim(line.substr(colon + 1));
  }
  if (lower(headers["upgrade"]) != "websocket" ||
      lower(headers["connection"]).find("upgrade") == std::string::npos)
    return "the server did not upgrade the connection";
  if (headers["sec-websocket-accept"] != accept_value(key)) return "Sec-WebSocket-Accept is wrong";
  return headers["sec-websocket-extensions"].empty() ? "" : "the server chose an extension";
}

/// wslay masks frames, joins fragments, and answers pings and closing frames.
class WebSocketLink final : public Link {
 public:
  WebSocketLink(std::unique_ptr<Link> stream, std::size_t most_bytes)
      : stream_(std::move(stream)), context_(nullptr, wslay_event_context_free), most_bytes_(most_bytes) {
    const wslay_event_callbacks callbacks{.recv_callback = on_receive,
                                          .send_callback = on_send,
                                          .genmask_callback = on_mask,
                                          .on_msg_recv_callback = on_message};
    wslay_event_context_ptr context = nullptr;
    if (wslay_event_context_client_init(&context, &callbacks, this) != 0) throw std::bad_alloc();
    context_.reset(context);
    wslay_event_config_set_max_recv_msg_length(context, most_bytes);
  }

  /// Returns why it failed, or nothing.
  std::string shake_hands(const Url& url, Bindings headers, double seconds, const Budget& budget) {
    std::array<unsigned char, 16> nonce{};
    RAND_bytes(nonce.data(), nonce.size());
    const std::string key = headers["sec-websocket-key"] = base64(nonce);
    headers.insert({{"host", url.address.text()},
                    {"upgrade", "websocket"},
                    {"connection", "Upgrade"},
                    {"sec-websocket-version", "13"}});
    std::string request = fmt::format("GET {} HTTP/1.1\r\n", url.target);
    for (const auto& [name, value] : headers) request += fmt::format("{}: {}\r\n", name, value);
    stream_->send({request + "\r\n"});

    std::size_t end = 0;
    for (const double deadline = now() + seconds; (end = raw_.bytes.find("\r\n\r\n")) == std::string::npos;) {
      if (raw_.bytes.size() > most_bytes_ || receive(*stream_, raw_, deadline, budget) != Got::kData)
        return "no whole answer came";
    }
    const std::string head = raw_.bytes.substr(0, end + 4);
    raw_.bytes.erase(0, head.size());
    return handshake_fault(head, key);
  }

  void send(const Request& request) override {
    const std::string bytes = request.bytes.value_or("");
    const wslay_event_msg message{
        static_cast<std::uint8_t>(request.is_text ? WSLAY_TEXT_FRAME : WSLAY_BINARY_FRAME),
        reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    wslay_event_queue_msg(context_.get(), &message);
    flush();
  }

  Got read(Inbox& inbox) override {
    inbox_ = &inbox;
    for (const std::size_t before = inbox.frames.size();;) {
      const bool failed = wslay_event_want_read(context_.get()) != 0 && wslay_event_recv(context_.get()) != 0;
      flush();
      if (inbox.frames.size() > before) return Got::kData;
      if (wslay_event_get_status_code_sent(context_.get()) == WSLAY_CODE_MESSAGE_TOO_BIG &&
          wslay_event_get_close_received(context_.get()) == 0) {
        throw NoVerdict(too_long(most_bytes_));
      }
      if (failed || wslay_event_want_read(context_.get()) == 0) return Got::kEnd;
      if (const Got got = stream_->read(raw_); got != Got::kData) return got;
    }
  }

  bool stop_sending() override {
    wslay_event_queue_close(context_.get(), WSLAY_CODE_NORMAL_CLOSURE, nullptr, 0);
    flush();
    return true;
  }

  [[nodiscard]] pollfd watched() const override { return stream_->watched(); }

 private:
  static WebSocketLink& self(void* link) { return *static_cast<WebSocketLink*>(link); }

  void flush() {
    wslay_event_send(context_.get());
    if (!outgoing_.empty()) stream_->send({std::exchange(outgoing_, {})});
  }

  static ssize_t on_receive(wslay_event_context_ptr context, std::uint8_t* buffer, std::size_t room,
                            int /*flags*/, void* link) {
    std::string& bytes = self(link).raw_.bytes;
    const std::size_t size = bytes.copy(reinterpret_cast<char*>(buffer), room);
    bytes.erase(0, size);
    if (size > 0) return static_cast<ssize_t>(size);
    wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
    return -1;
  }

  static ssize_t on_send(wslay_event_context_ptr /*context*/, const std::uint8_t* data, std::size_t size,
                         int /*flags*/, void* link) {
    self(link).outgoing_.append(reinterpret_cast<const char*>(data), size);
    return static_cast<ssize_t>(size);
  }

  static int on_mask(wslay_event_context_ptr /*context*/, std::uint8_t* mask, std::size_t size,
                     void* /*link*/) {
    return RAND_bytes(mask, static_cast<int>(size)) == 1 ? 0 : -1;
  }

  static void on_message(wslay_event_context_ptr /*context*/, const wslay_event_on_msg_recv_arg* message,
                         void* link) {
    if (wslay_is_ctrl_frame(message->opcode)) return;
    self(link).inbox_->frames.push_back({std::string(message->msg, message->msg + message->msg_length)});
  }

  std::unique_ptr<Link> stream_;
  std::unique_ptr<wslay_event_context, void (*)(wslay_event_context_ptr)> context_;
  std::size_t most_bytes_;
  Inbox raw_;
  std::string outgoing_;
  Inbox* inbox_ = nullptr;  // during `read`
};

}  // namespace

std::unique_ptr<Link> open_websocket(std::unique_ptr<Link> stream, const Url& url, const Bindings& headers,
                                     const ReplyLimits& limits, const Budget& budget) {
  auto link = std::make_unique<WebSocketLink>(std::move(stream), limits.reply_bytes);
  const std::string fault = link->shake_hands(url, headers, limits.start_seconds, budget);
  if (!fault.empty()) throw NoVerdict("the WebSocket handshake failed: " + fault);
  return link;
}

}  // namespace misstep::adapter
