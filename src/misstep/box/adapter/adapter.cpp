#include "misstep/box/adapter/adapter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/adapter/message_reader.hpp"

namespace misstep::adapter {
namespace {

using Link = Adapter::Link;
using Role = MessageReader::Role;

constexpr int kFormatVersion = 1;
constexpr int kMostReplyBytes = 1 << 30;

std::string keys_of(Link link) {
  const std::string common =
      " inputs outputs capture variables probe reset files environment reply_timeout start_timeout max_reply "
      "version";
  const std::string stream = " newline reply greeting reconnect";
  if (link == Link::kProgram) return "command terminal merge_errors" + stream + common;
  return link == Link::kTcp ? "tcp server" + stream + common : "http server headers" + common;
}

std::vector<Template> read_command(const Setting& setting, MessageReader& reader) {
  if (setting.kind != Setting::Kind::kList || setting.items.empty()) {
    setting.fail(R"(`command` must be a list of words, such as ["python3", "app.py"]; no shell is involved)");
  }
  std::vector<Template> words;
  words.reserve(setting.items.size());
  for (const Setting& word : setting.items) words.push_back(reader.text(word));
  return words;
}

void read_system(const Setting& root, const Setting& link, MessageReader& reader, Adapter& adapter) {
  if (adapter.link == Link::kProgram) {
    adapter.command = read_command(link, reader);
  } else {
    adapter.address = reader.text(link);
  }
  if (const Setting* server = root.find("server")) {
    server->allow_only("command ready");
    adapter.command = read_command(server->at("command"), reader);
    if (const Setting* ready = server->find("ready")) adapter.ready = read_pattern(*ready);
  }
  const std::vector<std::string> holes = adapter.address.holes();
  if (adapter.command.empty() && std::find(holes.begin(), holes.end(), "port") != holes.end()) {
    link.fail(
        "${port} is a free port, for a server that [server] starts; write the port of one that runs already");
  }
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
  if (const Setting* given = root.find("greeting")) adapter.greeting = read_pattern(*given);
  if (const Setting* given = root.find("reply_timeout")) adapter.limits.reply_seconds = given->seconds();
  if (const Setting* given = root.find("start_timeout")) adapter.limits.start_seconds = given->seconds();
  if (const Setting* given = root.find("max_reply"))
    adapter.limits.reply_bytes = given->integer(1, kMostReplyBytes);
  if (const Setting* given = root.find("variables")) {
    for (const Setting& entry : given->entries()) adapter.variables[entry.key] = entry.text();
  }
}

void read_inputs(const Setting& root, MessageReader& reader, Adapter& adapter) {
  if (adapter.link != Link::kHttp && root.find("inputs") == nullptr) {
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
  if (adapter.reset == Adapter::Reset::kRestart && adapter.command.empty()) {
    by->fail("only a server that [server] starts can be restarted");
  }
  if (adapter.reset == Adapter::Reset::kSend && adapter.reset_messages.empty()) {
    by->fail("a reset by \"send\" needs `send`, the messages that reset the system");
  }
}

}  // namespace

std::vector<std::vector<std::string>> Adapter::commands() const {
  Bindings values = variables;
  for (const char* name : {"port", "scratch", "token", "run_token", "input"})
    values[name] = fmt::format("${{{}}}", name);
  std::vector<std::vector<std::string>> all;
  for (const auto* templates : {&command, &reset_command}) {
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
  const Setting* const link = root.at_most_one("command tcp http");
  if (link == nullptr)
    root.fail("an adapter starts with `command`, `tcp` or `http`, above the first [table]");

  Adapter adapter{.file = file};
  adapter.link = link->key == "command" ? Link::kProgram : link->key == "tcp" ? Link::kTcp : Link::kHttp;
  adapter.reset = adapter.link == Link::kProgram ? Adapter::Reset::kRestart : Adapter::Reset::kReconnect;
  root.allow_only(keys_of(adapter.link));

  MessageReader reader(root, adapter.link);
  adapter.framing = reader.common().reply.framing;
  adapter.captures = reader.common().captures;
  read_system(root, *link, reader, adapter);
  read_manners(root, adapter);
  read_inputs(root, reader, adapter);
  if (const Setting* probe = root.find("probe")) adapter.probe = reader.message(*probe, Role::kProbe);
  if (const Setting* reset = root.find("reset")) read_reset(*reset, reader, adapter);
  reader.bind_holes(adapter.variables);
  return adapter;
}

Adapter read_adapter(const std::string& path) { return parse_adapter(read_text(path), path); }

}  // namespace misstep::adapter
