#include "misstep/box/adapter/message_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/http_body.hpp"

namespace misstep::adapter {
namespace {

using Kind = Setting::Kind;

constexpr int kMaxOffset = 1 << 16;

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
    return Lines{};
  }
  Pattern end = read_pattern(setting);
  if (end.matches("")) setting.fail("`ends` matches no bytes at all, so every reply would be empty");
  return end;
}

}  // namespace

Pattern read_pattern(const Setting& setting) { return {setting.text(), setting.where}; }

bool is_built_in(std::string_view name) { return std::ranges::count(kBuiltInValues, name) > 0; }

MessageReader::MessageReader(const Setting& root, const Adapter& adapter)
    : adapter_(adapter),
      http_(adapter.transport == Transport::kHttp),
      newline_(is_stream(adapter.transport) ? "\n" : "") {
  if (const Setting* newline = root.find("newline")) newline_ = newline->text();
  read_shared_keys(root, common_);
}

Message MessageReader::message(const Setting& setting, Role role) {
  const Setting full = table_of(setting, http_ ? "path" : "text");
  full.allow_only(fmt::format("{} on close wait timeout outputs capture{}",
                              http_ ? "method path headers body json form" : "text hex reply starttls",
                              role == Role::kReset ? " expect" : ""));
  const std::size_t earlier_templates = templates_.size();
  Message message = common_;
  message.where = setting.where;
  if (role == Role::kProbe) {  // its reply is a state's name, which the rules for inputs would hide
    message.outputs.clear();
    if (http_) message.outputs.push_back({{.status = "2xx"}, Template::from_text("${value}", {})});
  }
  read_shared_keys(full, message);
  read_action(full, message);
  if (const Setting* timeout = full.find("timeout")) message.timeout = timeout->seconds();
  if (const Setting* expect = full.find("expect")) message.expect = read_pattern(*expect);

  std::vector<Template> used(templates_.begin() + static_cast<std::ptrdiff_t>(earlier_templates),
                             templates_.end());
  for (const auto& [name, value] : common_.headers) used.push_back(value);
  if (message.reply.marker) used.push_back(message.reply.marker->bytes);
  for (const auto& counter : adapter_.counters) {
    const auto has_it = [&counter](const Template& each) {
      return std::ranges::count(each.holes(), counter.first) > 0;
    };
    if (std::ranges::any_of(used, has_it)) message.counters.push_back(counter.first);
  }
  return message;
}

void MessageReader::read_action(const Setting& setting, Message& message) {
  if (const Setting* on = setting.find("on")) {
    const std::vector<std::string>& names = adapter_.connections;
    message.on = std::ranges::find(names, on->text()) - names.begin();
    if (message.on == names.size())
      on->fail(fmt::format("{} is not among the `connections` of the top level", excerpt(on->text())));
  }
  if (const Setting* close = setting.find("close")) message.closes = close->flag();
  if (const Setting* starttls = setting.find("starttls")) {
    if (!adapter_.tls || adapter_.tls->at_start)
      starttls->fail("`starttls` needs [tls] with at_start = false");
    if (starttls->kind != Kind::kBoolean) {
      message.starttls = read_pattern(*starttls);
    } else if (starttls->flag()) {
      message.starttls = Pattern("", starttls->where);
    }
  }
  std::ignore = setting.at_most_one("wait close");
  const Setting* const given = setting.at_most_one(http_ ? "path wait close" : "text hex wait");
  if (given == nullptr && !message.closes)
    setting.fail(fmt::format("{} needs {}", excerpt(setting.key), http_ ? "`path`" : "`text` or `hex`"));
  if (given == nullptr || (given->key == "close" && message.closes)) return;
  if (given->key == "wait") {
    message.wait = given->seconds();
  } else if (http_) {
    read_request(setting, message);
  } else {
    message.body = payload(*given);
  }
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

Payload MessageReader::payload(const Setting& given) {
  if (given.key == "hex") return {noted(Template::from_hex(given.text(), given.where))};
  Payload read{text(given),
               is_stream(adapter_.transport) || !newline_.empty() ? Context::kLine : Context::kRaw, true};
  if (!given.text().ends_with('\n')) read.bytes.parts.push_back({.text = newline_});
  return read;
}

void MessageReader::read_shape(const Setting& setting, ReplyShape& shape) {
  const bool is_flag = setting.kind == Kind::kBoolean;
  const Setting* const end = is_flag ? nullptr : setting.at_most_one("until silence frames");
  const Setting* const framing = is_flag ? nullptr : setting.at_most_one("ends length format");
  // What names its own end or its own frames does not inherit how the replies of the top level end.
  if (is_flag || end != nullptr || (framing != nullptr && setting.find("marker") == nullptr) ||
      setting.items.empty()) {
    shape.marker = std::nullopt;
    shape.until = std::nullopt;
    shape.silence = std::nullopt;
    shape.frames = is_flag && !setting.flag() ? 0 : 1;
  }
  if (is_flag) return;
  setting.allow_only(fmt::format("{}marker until silence frames linger sort empty",
                                 is_stream(adapter_.transport) ? "ends length format " : ""));
  if (framing != nullptr) shape.framing = read_framing(*framing);
  if (const Setting* until = setting.find("until")) shape.until = read_pattern(*until);
  if (const Setting* silence = setting.find("silence")) shape.silence = silence->seconds();
  if (const Setting* frames = setting.find("frames")) shape.frames = frames->integer(0, kMaxOffset);
  if (const Setting* linger = setting.find("linger")) shape.linger = linger->seconds();
  if (const Setting* marker = setting.find("marker")) {
    if (!shape.until) marker->fail("`marker` needs `until`, the pattern of its answer");
    const Setting full = table_of(*marker, "text");
    full.allow_only("text hex");
    const Setting* const given = full.at_most_one("text hex");
    shape.marker = payload(given != nullptr ? *given : full.at("text"));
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
    if (!is_json_pointer(*selector.json))
      json->fail("\"json\" must be a JSON pointer, such as \"/order/id\"");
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

Names MessageReader::bind_holes(Bindings& variables) const {
  constexpr std::string_view kEnvironment = "env.";
  Names holes;
  for (const std::string& name : captured_) variables.emplace(name, "");
  for (const Template& used : templates_) {
    for (const std::string& name : used.holes()) {
      holes.add(name);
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
  return holes;
}

}  // namespace misstep::adapter
