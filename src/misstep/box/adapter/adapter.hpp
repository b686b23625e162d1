#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/names.hpp"
#include "misstep/box/adapter/framing.hpp"
#include "misstep/box/adapter/reply.hpp"
#include "misstep/box/limits.hpp"

// An adapter file as plain values. docs/adapters.md describes every key.

namespace misstep::adapter {

using Templates = std::map<std::string, Template>;

/// What is sent, and how values are put into it.
struct Payload {
  Template bytes;
  Context context = Context::kRaw;

  [[nodiscard]] std::string fill(const Bindings& values) const { return bytes.fill(values, context); }
};

/// How a reply on a stream ends. Without `until` and `silence` it is one frame.
struct ReplyShape {
  Framing framing;
  std::optional<Payload> marker;  ///< sent after the message; its answer matches `until`, and is dropped
  std::optional<Pattern> until;
  std::optional<double> silence;
  bool sorted = false;
  std::string empty;  ///< the output for a reply of no frames
};

/// One exchange with the system: an input, a step of the reset, or the probe.
struct Message {
  std::optional<Payload> body;
  ReplyShape reply;  ///< on a stream
  std::string method;
  Template path;
  Templates headers;  ///< by name in lower case

  std::optional<double> timeout;
  std::vector<OutputRule> outputs;  ///< the first that fits a frame names it
  std::vector<Capture> captures;
  std::optional<Pattern> expect;  ///< in a reset: what the output must match
  Location where;
};

struct Adapter {
  enum class Link { kProgram, kTcp, kHttp };
  enum class Reset { kReconnect, kRestart, kSend };
  /// The input that stands for all that are not named.
  static constexpr std::string_view kAnyInput = "*";

  std::string file;
  Link link = Link::kProgram;
  std::vector<Template> command;  ///< of the program, or of the server if one is started
  Template address;               ///< HOST:PORT, or the base of URLs
  std::optional<Pattern> ready;
  Templates environment;
  Templates files;
  bool terminal = true;
  bool merge_errors = false;
  ReplyLimits limits;

  Bindings variables;             ///< the first values of captured names and of those from the environment
  Framing framing;                ///< of the greeting
  std::vector<Capture> captures;  ///< from the greeting
  std::optional<Pattern> greeting;
  bool reconnect = false;

  Names inputs;
  std::vector<Message> messages;  ///< by input
  std::optional<Message> any_input;
  std::optional<Message> probe;

  Reset reset = Reset::kRestart;
  std::vector<Template> reset_command;
  std::vector<Message> reset_messages;

  [[nodiscard]] bool starts_server() const { return link != Link::kProgram && !command.empty(); }
  /// The words of `command` and of `reset_command`, with the values that are the same in every run.
  [[nodiscard]] std::vector<std::vector<std::string>> commands() const;
};

/// Throws `InputError` at the first mistake, such as a key that means nothing.
[[nodiscard]] Adapter parse_adapter(std::string_view text, const std::string& file);
[[nodiscard]] Adapter read_adapter(const std::string& path);

}  // namespace misstep::adapter
