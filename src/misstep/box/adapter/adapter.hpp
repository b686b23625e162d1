#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/names.hpp"
#include "misstep/box/adapter/framing.hpp"
#include "misstep/box/adapter/reply.hpp"
#include "misstep/box/box.hpp"
#include "misstep/box/patience.hpp"

// An adapter as plain values. docs/adapters.md describes every key.

namespace misstep::adapter {

using Templates = std::map<std::string, Template>;

enum class Transport { kProgram, kTcp, kUnix, kSerial, kUdp, kWebSocket, kHttp };

/// Whether its bytes must be cut into frames.
[[nodiscard]] constexpr bool is_stream(Transport transport) { return transport <= Transport::kSerial; }

/// What is sent, and how values are put into it.
struct Payload {
  Template bytes;
  Context context = Context::kRaw;
  bool is_text = false;

  [[nodiscard]] std::string fill(const Bindings& values) const { return bytes.fill(values, context); }
};

/// Throws `NoVerdict` for a value that would break out of its header.
[[nodiscard]] Bindings filled_headers(const Templates& headers, const Bindings& values);

/// How a reply ends: at a frame that matches `until`, after a `silence`, or else with so many `frames`.
struct ReplyShape {
  Framing framing;
  std::optional<Payload> marker;  ///< sent after the message; its answer matches `until`, and is dropped
  std::optional<Pattern> until;
  std::optional<double> silence;
  std::size_t frames = 1;
  std::optional<double> linger;  ///< how long the other connections must then be quiet
  bool sorted = false;
  std::string empty{Box::kSilence};  ///< the output for a reply of no frames
};

/// One exchange with the system: an input, a step of the reset, or the probe.
struct Message {
  std::optional<Payload> body;
  std::string method;  ///< HTTP only, like the next two
  Template path;
  Templates headers;  ///< by name in lower case

  std::size_t on = 0;                 ///< the connection
  bool closes = false;                ///< the connection, after the body
  std::optional<double> wait;         ///< in place of sending
  std::optional<Pattern> starttls;    ///< TLS starts after a reply whose last frame matches
  std::vector<std::string> counters;  ///< those that it uses

  ReplyShape reply;
  std::optional<double> timeout;
  std::vector<OutputRule> outputs;  ///< the first that fits a frame names it
  std::vector<Capture> captures;
  std::optional<Pattern> expect;  ///< in a reset: what the output must match
  Location where;
};

/// A value that goes up by one after each message that uses it.
struct Counter {
  std::int64_t from = 0;
  bool survives_reset = false;
};

struct Tls {
  Templates settings;  ///< of "ca", "cert", "key" and "name", those that are given
  bool at_start = true;
};

struct Adapter {
  enum class Reset { kReconnect, kRestart, kSend };
  /// The input that stands for all that are not named.
  static constexpr std::string_view kAnyInput = "*";

  std::string file;    ///< empty for a built-in adapter
  std::string text;    ///< of the file
  std::string folder;  ///< where its commands run and its paths start

  Transport transport = Transport::kProgram;
  std::vector<Template> command;    ///< of a program
  std::vector<Template> addresses;  ///< of any other system; if there are several, each is a copy
  std::optional<Tls> tls;
  int baud = 0;
  bool terminal = true;
  bool merge_errors = false;
  std::vector<std::string> connections{""};
  ReplyLimits limits;

  std::vector<Template> server;  ///< its command, if one is started
  std::optional<Pattern> ready;
  Templates environment;
  Templates files;

  Bindings variables;  ///< the first values of captured names, and those from the environment
  std::map<std::string, Counter> counters;
  Names holes;  ///< every name that a template uses

  Message common;  ///< what the top level says for all messages. It sends nothing
  std::optional<ReplyShape> greeting;
  bool reconnect = false;

  Names inputs;
  std::vector<Message> messages;  ///< by input
  std::optional<Message> any_input;
  std::optional<Message> probe;

  Reset reset = Reset::kRestart;
  std::vector<Template> reset_command;
  std::vector<Message> reset_messages;

  [[nodiscard]] bool is_built_in() const { return file.empty(); }
  [[nodiscard]] bool uses(std::string_view name) const { return holes.find(name) != kNone; }
  /// The words of its three commands, with the values that are the same in every run.
  [[nodiscard]] std::vector<std::vector<std::string>> commands() const;
  /// Those values. The others stand for themselves.
  [[nodiscard]] Bindings fixed_values() const;
};

/// Throws `InputError` at the first mistake, such as a key that means nothing.
[[nodiscard]] Adapter parse_adapter(std::string_view text, const std::string& file);
[[nodiscard]] Adapter read_adapter(const std::string& path);

}  // namespace misstep::adapter
