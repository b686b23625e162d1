#include "misstep/box/adapter/message_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/http_body.hpp"
#include "misstep/box/box.hpp"

namespace misstep::adapter {
namespace {

using Kind = Setting::Kind;

constexpr int kMaxOffset = 1 << 16;

bool is_built_in(std::string_view name) {
  return name == "port" || name == "scratch" || name == "token" || name == "run_token" || name == "input";
}

bool is_http_token(const std::string& text) {
  static const Pattern kToken("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$", {});
  return kToken.matches(text);
}

LengthPrefix read_length(const Setting& setting) {
  const bool plain = setting.kind == Kind::kText;
  const Setting& type = plain ? setting : setting.at("type");
  const std::optional<LengthField> field = LengthField::named(lower(type.text()));
  if (!field)
    type.fail(fmt::format("{} is no length; write one of: {}", excerpt(type.text()), LengthField::kNames));
  LengthPrefix prefix{*field};
  if (plain) return prefix;
  setting.allow_only("type at add");
  if (const Setting* at = setting.find("at")) prefix.at = at->integer(0, kMaxOffset);
  if (const Setting* add = setting.find("add")) prefix.add = add->integer(-kMaxOffset, kMaxOffset);
  return prefix;
}

Framing read_framing(const Setting& setting) {
  if (setting.key == "length") return read_length(setting);
  if (setting.key == "format") {
    if (setting.one_of({"resp", "lines"}) == 0) return Resp{};
    return Pattern("\n", setting.where);
  }
  Pattern end = read_pattern(setting);
  if (end.matches("")) setting.fail("`ends` matches no bytes at all, so every reply would be empty");
  return end;
}

/// A table with one entry: what a message or a selector that is written as a plain string means.
Setting table_of(const Setting& setting, std::string key) {
  if (setting.kind == Kind::kTable) return setting;
  Setting table{.key = setting.key, .where = setting.where, .items = {setting}};
  table.items[0].spelling = setting.text();
  table.items[0].key = std::move(key);
  return table;
}

}  // namespace

Pattern read_pattern(const Setting& setting) { return {setting.text(), setting.where}; }

MessageReader::MessageReader(const Setting& root, Adapter::Link link) : http_(link == Adapter::Link::kHttp) {
  if (const Setting* newline = root.find("newline")) newline_ = newline->text();
  common_.reply = {.framing = Pattern("\n", {}), .empty = std::string(Box::kSilence)};
  read_shared_keys(root, common_);
}

Message MessageReader::message(const Setting& setting, Role role) {
  const Setting full = table_of(setting, http_ ? "path" : "text");
  full.allow_only(fmt::format("{} timeout outputs capture{}",
                              http_ ? "method path headers body json form" : "text hex reply",
                              role == Role::kReset ? " expect" : ""));
  Message message = common_;
  message.where = setting.where;
  if (role == Role::kProbe) {  // its reply is a state's name, which the rules for inputs would hide
    message.outputs.clear();
    if (http_) message.outputs.push_back({{.status = "2xx"}, Template::from_text("${value}", {})});
  }
  read_shared_keys(full, message);
  if (http_) {
    read_request(full, message);
  } else {
    message.body = stream_payload(full);
  }
  if (const Setting* timeout = full.find("timeout")) message.timeout = timeout->seconds();
  if (const Setting* expect = full.find("expect")) message.expect = read_pattern(*expect);
  return message;
}

void MessageReader::read_shared_keys(const Setting& setting, Message& message) {
  if (const Setting* reply = setting.find("reply")) read_shape(*reply, message.reply);
  if (const Setting* outputs = setting.find("outputs")) {
    std::vector<OutputRule> rules;
    for (const Setting& item : outputs->as_list()) rules.push_back(rule(item));
    message.outputs.insert(message.outputs.begin(), rules.begin(), rules.end());
  }
  if (const Setting* captures = setting.find("capture")) {
    for (const Setting& entry : captures->entries()) {
      if (is_built_in(entry.key))
        entry.fail(fmt::format("${{{}}} is built in; capture under another name", entry.key));
      message.captures.push_back({entry.key, selector(table_of(entry, "match"), "")});
      captured_.insert(entry.key);
    }
  }
  if (const Setting* headers = setting.find("headers")) {
    for (const Setting& entry : headers->entries()) {
      if (!is_http_token(entry.key) || entry.text().find_first_of("\r\n") != std::string::npos) {
        entry.fail(fmt::format("{} is not a header: its name is one word, and its value one line",
                               excerpt(entry.key)));
      }
      message.headers[lower(entry.key)] = text(entry);
    }
  }
}

Payload MessageReader::stream_payload(const Setting& setting) {
  const Setting* const given = setting.at_most_one("text hex");
  if (given == nullptr) setting.fail(fmt::format("{} needs `text` or `hex`", excerpt(setting.key)));
  if (given->key == "hex") return {noted(Template::from_hex(given->text(), given->where))};
  Payload payload{text(*given), Context::kLine};
  if (!given->text().ends_with('\n')) payload.bytes.parts.push_back({.text = newline_});
  return payload;
}

void MessageReader::read_shape(const Setting& setting, ReplyShape& shape) {
  setting.allow_only("ends length format marker until silence sort empty");
  if (const Setting* end = setting.at_most_one("until silence")) {
    shape.marker = std::nullopt;
    shape.until = end->key == "until" ? std::optional(read_pattern(*end)) : std::nullopt;
    shape.silence = end->key == "silence" ? std::optional(end->seconds()) : std::nullopt;
  }
  if (const Setting* framing = setting.at_most_one("ends length format"))
    shape.framing = read_framing(*framing);
  if (const Setting* marker = setting.find("marker")) {
    if (!shape.until) marker->fail("`marker` needs `until`, the pattern of its answer");
    const Setting full = table_of(*marker, "text");
    full.allow_only("text hex");
    shape.marker = stream_payload(full);
  }
  if (const Setting* sort = setting.find("sort")) shape.sorted = sort->flag();
  if (const Setting* empty = setting.find("empty")) shape.empty = empty->text();
}

void MessageReader::read_request(const Setting& setting, Message& message) {
  read_body(setting, message);
  Setting path = setting.at("path");
  message.method = message.body ? "POST" : "GET";
  if (const Setting* method = setting.find("method")) {
    message.method = method->text();
  } else if (const std::size_t space = path.text().find(' '); space < path.text().find('/')) {
    message.method = path.spelling.substr(0, space);
    path.spelling = std::string(trim(path.spelling.substr(space)));
  }
  if (!is_http_token(message.method))
    setting.fail(fmt::format("{} is not a method", excerpt(message.method)));
  for (char& c : message.method) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  if (!path.text().starts_with('/'))
    path.fail(fmt::format("the path {} must start with /", excerpt(path.text())));
  message.path = text(path);
  for (Template::Part& part : message.path.parts) {
    if (!part.is_hole) part.text = percent_encoded(part.text, "%/:?@[]!$&'()*+,;=");
  }
}

void MessageReader::read_body(const Setting& setting, Message& message) {
  const Setting* const given = setting.at_most_one("body json form");
  if (given == nullptr) return;
  const HttpBody body = read_http_body(*given);
  const Template& type =
      message.headers.emplace("content-type", Template::from_text(body.type, {})).first->second;
  message.body = {noted(body.bytes), context_of(given->key == "body" ? type.parts[0].text : body.type)};
}

Selector MessageReader::selector(const Setting& setting, std::string_view other_keys) const {
  setting.allow_only(fmt::format("match json{}{}", http_ ? " status header" : "", other_keys));
  Selector selector;
  if (const Setting* match = setting.find("match")) selector.match = read_pattern(*match);
  if (const Setting* header = setting.find("header")) selector.header = lower(header->text());
  if (const Setting* json = setting.find("json")) {
    selector.json = json->text();
    if (!is_json_pointer(*selector.json)) json->fail("`json` must be a JSON pointer, such as \"/order/id\"");
  }
  if (const Setting* status = setting.find("status")) {
    selector.status = lower(status->text());
    if (selector.status.size() != 3 ||
        selector.status.find_first_not_of("0123456789x") != std::string::npos) {
      status->fail("`status` must be such as 404 or \"4xx\"");
    }
  }
  return selector;
}

OutputRule MessageReader::rule(const Setting& setting) const {
  const Setting full = table_of(setting, "match");
  const Setting* const name = full.find("name");
  OutputRule rule{selector(full, " name"),
                  Template::from_text(name != nullptr ? name->text() : "${value}", full.where)};
  std::vector<std::string> known =
      rule.selector.match ? rule.selector.match->group_names() : std::vector<std::string>{};
  known.emplace_back("value");
  if (http_) known.emplace_back("status");
  for (const std::string& hole : rule.name.holes()) {
    if (std::find(known.begin(), known.end(), hole) != known.end()) continue;
    full.fail(fmt::format("this rule gives no ${{{}}}; it gives: {}", printable(hole), join(known, ", ")));
  }
  return rule;
}

Template MessageReader::noted(Template read) { return templates_.emplace_back(std::move(read)); }

Template MessageReader::text(const Setting& setting) {
  return noted(Template::from_text(setting.text(), setting.where));
}

Templates MessageReader::table(const Setting& setting) {
  Templates table;
  for (const Setting& entry : setting.entries()) table[entry.key] = text(entry);
  return table;
}

void MessageReader::bind_holes(Bindings& variables) const {
  constexpr std::string_view kEnvironment = "env.";
  for (const std::string& name : captured_) variables.emplace(name, "");
  for (const Template& used : templates_) {
    for (const std::string& name : used.holes()) {
      if (is_built_in(name) || variables.contains(name)) continue;
      if (!name.starts_with(kEnvironment)) {
        throw InputError(used.where,
                         fmt::format("nothing sets ${{{}}}: it is not captured, not in [variables], and not "
                                     "one of port, scratch, token, run_token, input and env.NAME",
                                     printable(name)));
      }
      const char* const value = std::getenv(name.c_str() + kEnvironment.size());
      if (value == nullptr) throw InputError(used.where, fmt::format("${{{}}} is not set", printable(name)));
      variables[name] = value;
    }
  }
}

}  // namespace misstep::adapter
