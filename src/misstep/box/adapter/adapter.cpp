#include "misstep/box/adapter/adapter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/adapter/message_reader.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {
namespace {

using Role = MessageReader::Role;

constexpr int kFormatVersion = 1;
constexpr int kMostReplyBytes = 1 << 30;
constexpr int kLargestNumber = 2'000'000'000;

/// By `Transport`: the key that chooses it, and then the keys that only some transports have.
constexpr std::array<std::string_view, 7> kTransportKeys{
    "command terminal merge_errors connections newline reply greeting reconnect",
    "tcp tls connections newline reply greeting reconnect",
    "unix tls connections newline reply greeting reconnect",
    "serial baud newline reply greeting reconnect",
    "udp connections newline reply reconnect",
    "websocket tls headers connections newline reply greeting reconnect",
    "http tls headers connections"};
constexpr std::string_view kCommonKeys =
    " server inputs outputs capture variables counters probe reset files environment reply_timeout "
    "start_timeout max_reply version";

std::vector<Template> read_command(const Setting& setting, MessageReader& reader) {
  if (setting.kind != Setting::Kind::kList || setting.items.empty()) {
    setting.fail(R"(`command` must be a list of words, such as ["python3", "app.py"]; no shell is involved)");
  }
  std::vector<Template> words;
  words.reserve(setting.items.size());
  for (const Setting& word : setting.items) words.push_back(reader.text(word));
  return words;
}

/// What messages refer to by name.
void read_names(const Setting& root, Adapter& adapter) {
  if (const Setting* given = root.find("variables")) {
    for (const Setting& entry : given->entries()) adapter.variables[entry.key] = entry.text();
  }
  if (const Setting* given = root.find("counters")) {
    for (const Setting& entry : given->entries()) {
      const Setting full = table_of(entry, "from");
      full.allow_only("from keep");
      Counter& counter = adapter.counters[entry.key];
      if (const Setting* from = full.find("from")) counter.from = from->integer(0, kLargestNumber);
      if (const Setting* keep = full.find("keep")) counter.survives_reset = keep->flag();
      if (is_built_in(entry.key) ||
          !adapter.variables.emplace(entry.key, std::to_string(counter.from)).second)
        entry.fail(fmt::format("${{{}}} has a value already; count under another name", entry.key));
    }
  }
  if (const Setting* given = root.find("connections")) {
    adapter.connections.clear();
    for (const Setting& item : given->as_list()) {
      if (item.text().empty() || std::ranges::count(adapter.connections, item.text()) > 0)
        item.fail("each connection needs a name of its own");
      adapter.connections.push_back(item.text());
    }
    if (adapter.connections.empty()) given->fail(R"(name at least one connection, as in ["a", "b"])");
  }
}

void read_tls(const Setting& setting, MessageReader& reader, Adapter& adapter) {
  setting.allow_only(is_stream(adapter.transport) ? "ca cert key name at_start" : "ca cert key");
  adapter.tls.emplace();
  for (const Setting& entry : setting.entries()) {
    if (entry.key == "at_start") {
      adapter.tls->at_start = entry.flag();
    } else {
      adapter.tls->settings[entry.key] = reader.text(entry);
    }
  }
  if (adapter.transport == Transport::kUnix && !adapter.tls->settings.contains("name"))
    setting.fail("a Unix socket has no host, so [tls] needs the name that the certificate must have");
}

void read_addresses(const Setting& link, MessageReader& reader, Adapter& adapter) {
  for (const Setting& item : link.as_list()) adapter.addresses.push_back(reader.text(item));
  if (adapter.addresses.empty()) link.fail("the list of addresses is empty");
  if (adapter.addresses.size() > 1 && !adapter.server.empty())
    link.fail("[server] starts a server for each copy, so write one address, with ${port}");
  for (const Template& address : adapter.addresses) {
    if (!adapter.server.empty() || std::ranges::count(address.holes(), "port") == 0) continue;
    link.fail(
        "${port} is a free port, for a server that [server] starts; write the port of one that runs already");
  }
}

void read_system(const Setting& root, const Setting& link, MessageReader& reader, Adapter& adapter) {
  if (const Setting* server = root.find("server")) {
    server->allow_only("command ready");
    adapter.server = read_command(server->at("command"), reader);
    if (const Setting* ready = server->find("ready")) adapter.ready = read_pattern(*ready);
  }
  if (adapter.transport == Transport::kProgram) {
    adapter.command = read_command(link, reader);
  } else {
    read_addresses(link, reader, adapter);
  }
  if (const Setting* tls = root.find("tls")) read_tls(*tls, reader, adapter);
  if (const Setting* environment = root.find("environment")) adapter.environment = reader.table(*environment);
  if (const Setting* files = root.find("files")) adapter.files = reader.table(*files);
  for (const auto& [name, contents] : adapter.files) {
    if (name.empty() || name.starts_with('/') || ("/" + name + "/").find("/../") != std::string::npos) {
      throw InputError(contents.where,
                       fmt::format("{} is not a name inside the scratch folder", excerpt(name)));
    }
  }
}

void read_manners(const Setting& root, Adapter& adapter) {
  if (const Setting* given = root.find("terminal")) adapter.terminal = given->flag();
  if (const Setting* given = root.find("merge_errors")) adapter.merge_errors = given->flag();
  if (const Setting* given = root.find("reconnect")) adapter.reconnect = given->flag();
  if (const Setting* given = root.find("greeting"))
    adapter.greeting = {.framing = adapter.common.reply.framing, .until = read_pattern(*given)};
  if (const Setting* given = root.find("reply_timeout")) adapter.limits.reply_seconds = given->seconds();
  if (const Setting* given = root.find("start_timeout")) adapter.limits.start_seconds = given->seconds();
  if (const Setting* given = root.find("max_reply"))
    adapter.limits.reply_bytes = given->integer(1, kMostReplyBytes);
  if (const Setting* given = root.find("baud")) {
    adapter.baud = given->integer(1, kLargestNumber);
    if (!is_baud_rate(adapter.baud)) given->fail("`baud` must be a standard speed, such as 9600 or 115200");
  }
}

void read_inputs(const Setting& root, MessageReader& reader, Adapter& adapter) {
  if (adapter.transport != Transport::kHttp && root.find("inputs") == nullptr) {
    const Setting own_name{.kind = Setting::Kind::kText, .where = root.where, .spelling = "${input}"};
    adapter.any_input = reader.message(own_name, Role::kInput);
    return;
  }
  for (const Setting& entry : root.at("inputs").entries()) {
    if (entry.key == Adapter::kAnyInput) {
      adapter.any_input = reader.message(entry, Role::kInput);
    } else {
      adapter.inputs.add(entry.key);
      adapter.messages.push_back(reader.message(entry, Role::kInput));
    }
  }
}

void read_reset(const Setting& reset, MessageReader& reader, Adapter& adapter) {
  reset.allow_only("by send command");
  if (const Setting* command = reset.find("command")) adapter.reset_command = read_command(*command, reader);
  if (const Setting* send = reset.find("send")) {
    for (const Setting& item : send->as_list())
      adapter.reset_messages.push_back(reader.message(item, Role::kReset));
  }
  const Setting* const by = reset.find("by");
  if (by == nullptr) return;
  adapter.reset = static_cast<Adapter::Reset>(by->one_of({"reconnect", "restart", "send"}));
  if (adapter.reset == Adapter::Reset::kRestart && adapter.command.empty() && adapter.server.empty()) {
    by->fail("only a server that [server] starts can be restarted");
  }
  if (adapter.reset == Adapter::Reset::kSend && adapter.reset_messages.empty()) {
    by->fail("a reset by \"send\" needs `send`, the messages that reset the system");
  }
}

}  // namespace

Bindings filled_headers(const Templates& headers, const Bindings& values) {
  Bindings filled;
  for (const auto& [name, text] : headers)
    filled[name] = text.fill(values, name == "cookie" ? Context::kCookie : Context::kLine);
  return filled;
}

Bindings Adapter::fixed_values() const {
  Bindings values = variables;
  for (const char* name : kBuiltInValues) values[name] = fmt::format("${{{}}}", name);
  return values;
}

std::vector<std::vector<std::string>> Adapter::commands() const {
  const Bindings values = fixed_values();
  std::vector<std::vector<std::string>> all;
  for (const auto* templates : {&command, &server, &reset_command}) {
    std::vector<std::string>& words = all.emplace_back();
    for (const Template& word : *templates) words.push_back(word.fill(values));
  }
  return all;
}

Adapter parse_adapter(std::string_view text, const std::string& file) {
  const Setting root = parse_toml(text, file);
  if (const Setting* version = root.find("version");
      version != nullptr && parse_integer(version->text()) != kFormatVersion) {
    version->fail(fmt::format("this program reads version {} of adapter files", kFormatVersion));
  }
  const Setting* const link = root.at_most_one("command tcp unix serial udp websocket http");
  if (link == nullptr) {
    root.fail(
        "an adapter starts with command, tcp, unix, serial, udp, websocket or http, above the first [table]");
  }
  const auto* const keys = std::ranges::find_if(
      kTransportKeys, [link](std::string_view row) { return row.starts_with(link->key); });
  root.allow_only(std::string(*keys).append(kCommonKeys));

  Adapter adapter{.file = file, .text = std::string(text)};
  adapter.transport = static_cast<Transport>(keys - kTransportKeys.begin());
  read_names(root, adapter);
  MessageReader reader(root, adapter);
  adapter.common = reader.common();
  read_system(root, *link, reader, adapter);
  read_manners(root, adapter);
  read_inputs(root, reader, adapter);
  if (const Setting* probe = root.find("probe")) adapter.probe = reader.message(*probe, Role::kProbe);
  const bool is_lone_program = !adapter.command.empty() && adapter.server.empty();
  adapter.reset = is_lone_program ? Adapter::Reset::kRestart : Adapter::Reset::kReconnect;
  if (const Setting* reset = root.find("reset")) read_reset(*reset, reader, adapter);
  adapter.holes = reader.bind_holes(adapter.variables);
  return adapter;
}

Adapter read_adapter(const std::string& path) {
  Adapter adapter = parse_adapter(read_text(path), path);
  // One that comes through a pipe or standard input has no folder of its own.
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored) && path != "/dev/stdin" &&
      !path.starts_with("/dev/fd/"))
    adapter.folder = std::filesystem::path(path).parent_path();
  return adapter;
}

}  // namespace misstep::adapter
