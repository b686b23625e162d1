#include "misstep/box/adapter/http_body.hpp"

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep::adapter {
namespace {

using Kind = Setting::Kind;

constexpr const char* kJsonType = "application/json";
constexpr const char* kFormType = "application/x-www-form-urlencoded";

std::string setting_json(const Setting& setting) {
  if (setting.kind == Kind::kText) return json_text(setting.spelling);
  if (setting.kind != Kind::kList && setting.kind != Kind::kTable) return setting.spelling;
  const bool list = setting.kind == Kind::kList;
  std::vector<std::string> items;
  items.reserve(setting.items.size());
  for (const Setting& item : setting.items) {
    items.push_back((list ? "" : json_text(item.key) + ":") + setting_json(item));
  }
  return (list ? "[" : "{") + join(items, ",") + (list ? "]" : "}");
}

Template form_template(const Setting& setting) {
  Template form{.where = setting.where};
  for (const Setting& field : setting.entries()) {
    form.parts.push_back({.text = (form.parts.empty() ? "" : "&") + percent_encoded(field.key) + "="});
    for (Template::Part& part : Template::from_text(field.text(), field.where).parts) {
      if (!part.is_hole) part.text = percent_encoded(part.text);
      form.parts.push_back(std::move(part));
    }
  }
  return form;
}

const char* likely_type(std::string_view body) {
  if (body.starts_with('{') || body.starts_with('[')) return kJsonType;
  if (body.starts_with('<')) return "application/xml";
  return body.find('=') < body.find_first_of(" \n") ? kFormType : "text/plain";
}

}  // namespace

HttpBody read_http_body(const Setting& setting) {
  if (setting.key == "form") return {form_template(setting), kFormType};
  const std::string text =
      setting.key == "body" || setting.kind == Kind::kText ? setting.text() : setting_json(setting);
  return {Template::from_text(text, setting.where),
          setting.key == "json" ? kJsonType : likely_type(trim(text))};
}

Context context_of(std::string_view type) {
  const auto names = [lowered = lower(type)](std::string_view word) {
    return lowered.find(word) != std::string::npos;
  };
  if (names("json")) return Context::kJson;
  if (names("urlencoded")) return Context::kUrl;
  if (names("multipart")) return Context::kLine;
  return names("xml") || names("html") ? Context::kMarkup : Context::kRaw;
}

}  // namespace misstep::adapter
