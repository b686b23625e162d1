#include "misstep/box/adapter/setting.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep::adapter {
namespace {

using Kind = Setting::Kind;

Setting convert(const toml::node& node, std::string_view key, const std::string& file) {
  Setting setting{.key = std::string(key), .where = {file, node.source().begin.line}};
  const auto scalar = [&](Kind kind, std::string spelling) {
    setting.kind = kind;
    setting.spelling = std::move(spelling);
    return setting;
  };
  if (const auto* text = node.as_string()) return scalar(Kind::kText, text->get());
  if (const auto* whole = node.as_integer()) return scalar(Kind::kNumber, std::to_string(whole->get()));
  if (const auto* real = node.as_floating_point())
    return scalar(Kind::kNumber, fmt::format("{}", real->get()));
  if (const auto* flag = node.as_boolean()) return scalar(Kind::kBoolean, flag->get() ? "true" : "false");
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& item : *list) setting.items.push_back(convert(item, key, file));
    setting.kind = Kind::kList;
    return setting;
  }
  if (!node.is_table()) setting.fail(fmt::format("{} is a date or time; put it in quotes", excerpt(key)));
  std::vector<const toml::key*> keys;
  for (const auto& [name, value] : *node.as_table()) keys.push_back(&name);
  std::sort(keys.begin(), keys.end(),
            [](const toml::key* a, const toml::key* b) { return a->source().begin < b->source().begin; });
  for (const toml::key* name : keys) {
    setting.items.push_back(convert(*node.as_table()->get(name->str()), name->str(), file));
  }
  return setting;
}

/// toml++ bounds the nesting of values, but recurses freely over the parts of a dotted key.
void refuse_deep_keys(std::string_view text, const std::string& file) {
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (std::count(line.begin(), line.end(), '.') > Scanner::kMaxDepth * 5) {
      throw InputError({file, number},
                       fmt::format("a line may hold at most {} dots", Scanner::kMaxDepth * 5));
    }
  }
}

}  // namespace

Setting parse_toml(std::string_view text, const std::string& file) {
  refuse_deep_keys(text, file);
  try {
    return convert(toml::parse(text), "top level", file);
  } catch (const toml::parse_error& error) {
    const std::string cause = printable(error.description());
    const bool escape = cause.find("escape sequence") != std::string::npos;
    throw InputError({file, error.source().begin.line},
                     cause + (escape ? "; put a pattern in 'single quotes', and bytes in `hex`" : ""));
  }
}

Setting table_of(const Setting& setting, std::string key) {
  if (setting.kind == Kind::kTable) return setting;
  Setting table{.key = setting.key, .where = setting.where, .items = {setting}};
  table.items[0].spelling = setting.text();
  table.items[0].key = std::move(key);
  return table;
}

const std::string& Setting::text() const {
  if (kind != Kind::kText && kind != Kind::kNumber)
    fail(fmt::format("{} must be text in quotes", excerpt(key)));
  return spelling;
}

bool Setting::flag() const {
  if (kind != Kind::kBoolean) fail(fmt::format("{} must be true or false", excerpt(key)));
  return spelling == "true";
}

double Setting::seconds() const {
  const double value = kind == Kind::kNumber ? std::strtod(spelling.c_str(), nullptr) : 0;
  if (!(value > 0)) fail(fmt::format("{} must be a number of seconds, more than 0", excerpt(key)));
  return value;
}

int Setting::integer(int least, int most) const {
  const std::optional<std::int64_t> value = parse_integer(spelling);
  if (!value || *value < least || *value > most) {
    fail(fmt::format("{} must be a whole number from {} to {}", excerpt(key), least, most));
  }
  return static_cast<int>(*value);
}

std::size_t Setting::one_of(std::initializer_list<std::string_view> choices) const {
  const auto* const found = std::find(choices.begin(), choices.end(), lower(text()));
  if (found != choices.end()) return found - choices.begin();
  const std::vector<std::string> names(choices.begin(), choices.end());
  fail(fmt::format("{} is {}; write one of: {}", excerpt(key), excerpt(spelling), join(names, ", ")));
}

std::vector<Setting> Setting::as_list() const { return kind == Kind::kList ? items : std::vector{*this}; }

const std::vector<Setting>& Setting::entries() const {
  if (kind != Kind::kTable) fail(fmt::format("{} must be a table of keys and values", excerpt(key)));
  return items;
}

const Setting* Setting::find(std::string_view name) const {
  for (const Setting& entry : entries()) {
    if (entry.key == name) return &entry;
  }
  return nullptr;
}

const Setting& Setting::at(std::string_view name) const {
  const Setting* const entry = find(name);
  if (entry == nullptr) fail(fmt::format("{} needs the key `{}`", excerpt(key), name));
  return *entry;
}

void Setting::allow_only(std::string_view keys) const {
  const std::vector<std::string_view> known = split_words(keys);
  for (const Setting& entry : entries()) {
    if (std::find(known.begin(), known.end(), entry.key) != known.end()) continue;
    entry.fail(fmt::format("{} has no key {} here; its keys are: {}", excerpt(key), excerpt(entry.key),
                           replace_all(keys, " ", ", ")));
  }
}

const Setting* Setting::at_most_one(std::string_view keys) const {
  const Setting* found = nullptr;
  for (const std::string_view name : split_words(keys)) {
    const Setting* const entry = find(name);
    if (entry == nullptr) continue;
    if (found != nullptr)
      entry->fail(fmt::format(R"(write either "{}" or "{}", not both)", found->key, name));
    found = entry;
  }
  return found;
}

}  // namespace misstep::adapter
