#include "misstep/formats/log/times/time_zones.hpp"

#include <unicode/timezone.h>
#include <unicode/tzfmt.h>

#include <memory>

namespace misstep {
namespace {

constexpr int kMilliseconds = 1000;
constexpr std::size_t kMostZoneNames = 2000;

/// The zone's offset at a local time, with or without its summer time.
int zone_offset(const icu::TimeZone& zone, std::int64_t local, bool with_summer) {
  std::int32_t standard = 0;
  std::int32_t summer = 0;
  UErrorCode status = U_ZERO_ERROR;
  zone.getOffset(static_cast<UDate>(local) * kMilliseconds, 1, standard, summer, status);
  return (standard + (with_summer ? summer : 0)) / kMilliseconds;
}

std::function<int(std::int64_t)> zone_rule(std::string_view name) {
  // ICU takes BST for Bering time, which ended in 1983.
  const auto text = icu::UnicodeString::fromUTF8(name == "BST" ? "WEST" : name);
  if (name.find('/') != std::string_view::npos) {
    const std::shared_ptr<icu::TimeZone> zone(icu::TimeZone::createTimeZone(text));
    if (*zone == icu::TimeZone::getUnknown()) return nullptr;
    return [zone](std::int64_t local) { return zone_offset(*zone, local, true); };
  }
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::TimeZoneFormat> format(icu::TimeZoneFormat::createInstance("en", status));
  if (U_FAILURE(status) != 0) return nullptr;
  icu::ParsePosition position;
  UTimeZoneFormatTimeType type = UTZFMT_TIME_TYPE_UNKNOWN;
  const std::shared_ptr<icu::TimeZone> zone(format->parse(
      UTZFMT_STYLE_SPECIFIC_SHORT, text, position, UTZFMT_PARSE_OPTION_TZ_DATABASE_ABBREVIATIONS, &type));
  if (!zone || position.getIndex() != text.length()) return nullptr;
  // An abbreviation says itself whether it is summer time, which tells apart the hour that comes twice.
  const int summer = type == UTZFMT_TIME_TYPE_DAYLIGHT ? 3600 : 0;
  return [zone, summer](std::int64_t local) { return zone_offset(*zone, local, false) + summer; };
}

}  // namespace

std::optional<int> TimeZones::offset(std::string_view name, std::int64_t local) {
  auto known = rules_.find(name);
  if (known == rules_.end()) {
    if (rules_.size() == kMostZoneNames) return std::nullopt;
    known = rules_.emplace(name, zone_rule(name)).first;
  }
  return known->second ? std::optional(known->second(local)) : std::nullopt;
}

}  // namespace misstep
