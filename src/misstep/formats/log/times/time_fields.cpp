#include "misstep/formats/log/times/time_fields.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::string_view kWordsForTime =
    "time timestamp ts datetime date stamp epoch zeit zeitstempel zeitpunkt uhrzeit datum fecha hora heure "
    "horodatage tijd";
/// These go with a time, and leave it the time of the event.
constexpr std::string_view kWordsForMoment =
    "at on when t day start started begin end ended complete completed finish finished created occurred "
    "logged";
constexpr std::string_view kWordsForUnit = "s sec secs seconds ms millis us micros ns nano nanos";
constexpr std::string_view kNeutralWords = "event activity log utc local unix of and";
/// These make it another time, or a length of time.
constexpr std::string_view kWordsForOtherTimes =
    "id case due deadline birth birthday birthdate born dob planned scheduled expected estimated promised "
    "expires "
    "expiry expiration valid duration elapsed latency timeout uptime runtime wait waiting delay spent cpu "
    "zone "
    "timezone dauer version";
/// A number of seconds since 1970 has at least that many.
constexpr std::size_t kDigitsOfEpoch = 10;

/// The words of "startTime" or "Start Date (UTC)", in lower case.
class FieldName {
 public:
  explicit FieldName(std::string_view name) {
    const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::string spaced;
    for (const char c : name) {
      if (is_upper(c) && !spaced.empty() && !is_upper(spaced.back())) spaced += ' ';
      spaced += is_word(c) && c != '_' ? c : ' ';
    }
    for (const std::string_view word : split_words(spaced)) words_.push_back(lower(word));
  }

  [[nodiscard]] bool has(std::string_view list) const { return without({list}).size() < words_.size(); }
  [[nodiscard]] bool has_part(std::string_view part) const {
    return join(words_, " ").find(part) != std::string::npos;
  }
  [[nodiscard]] std::vector<std::string> without(std::initializer_list<std::string_view> lists) const {
    std::vector<std::string> left = words_;
    for (const std::string_view list : lists) {
      for (const std::string_view word : split_words(list)) std::erase(left, word);
    }
    return left;
  }

 private:
  std::vector<std::string> words_;
};

std::optional<TimeSource::Trust> trust_in(const FieldName& name, const std::string& value, TimeKind kind) {
  using enum TimeSource::Trust;
  if (name.has(kWordsForOtherTimes)) return std::nullopt;
  const bool says_only_time =
      name.has(kWordsForTime) &&
      name.without({kWordsForTime, kWordsForMoment, kWordsForUnit, kNeutralWords}).empty();
  const bool hints =
      name.has(kWordsForTime) || name.has(kWordsForMoment) || name.has_part("time") || name.has_part("date");
  if (kind == TimeKind::kNumber) {
    const bool is_epoch = std::min(value.find('.'), value.size()) >= kDigitsOfEpoch;
    const bool says_time = name.has(kWordsForTime) || name.has("at") || name.has_part("time") ||
                           (hints && name.without({kWordsForMoment}).empty());
    if (is_epoch && says_time) return kLikely;
    // A small number under "time_ms" is as often a duration.
    if (says_only_time) return name.has(kWordsForUnit) ? kPossible : kLikely;
    return std::nullopt;
  }
  if (kind == TimeKind::kNoTime) {
    if (says_only_time && !name.has(kWordsForUnit)) return kLikely;
    return hints && value.empty() ? std::optional(kPossible) : std::nullopt;
  }
  return hints ? kLikely : kPossible;
}

struct TimeCandidate {
  TimeField found;
  TimeKind kind;
  std::vector<std::string> subject;  ///< "start" for "Start Date"
};

/// A time of day under a name that says nothing of it cannot be part of a time that is trusted.
bool may_pair(const TimeCandidate& date, const TimeCandidate& clock) {
  using enum TimeSource::Trust;
  return date.kind == TimeKind::kDate && clock.kind == TimeKind::kTimeOfDay &&
         (clock.found.source.trust != kPossible || date.found.source.trust == kPossible);
}

/// Gives each date the time of day that goes with it: the one of the same subject, or the only one.
void pair_dates(std::vector<TimeCandidate>& all) {
  const bool one_pair = std::ranges::count(all, TimeKind::kDate, &TimeCandidate::kind) == 1 &&
                        std::ranges::count(all, TimeKind::kTimeOfDay, &TimeCandidate::kind) == 1;
  for (TimeCandidate& date : all) {
    for (TimeCandidate& clock : all) {
      if (!may_pair(date, clock) || (!one_pair && date.subject != clock.subject)) continue;
      date.kind = TimeKind::kDateAndTime;
      date.found.second = clock.found.field;
      date.found.source.name += ", " + clock.found.source.name;
      date.found.source.trust = std::min(date.found.source.trust, clock.found.source.trust);
    }
  }
  // One date may serve several times of day, as in "Date", "Start" and "End".
  if (const auto date = std::ranges::find(all, TimeKind::kDate, &TimeCandidate::kind); date != all.end()) {
    for (TimeCandidate& clock : all) {
      if (!may_pair(*date, clock) || std::ranges::any_of(all, [&](const TimeCandidate& other) {
            return other.found.second == clock.found.field;
          }))
        continue;
      clock.kind = TimeKind::kDateAndTime;
      clock.found.second = std::exchange(clock.found.field, date->found.field);
      clock.found.source.name = date->found.source.name + ", " + clock.found.source.name;
    }
  }
}

}  // namespace

std::vector<TimeField> find_time_fields(std::span<const std::string> names,
                                        std::span<const std::string> values,
                                        std::optional<std::size_t> standard) {
  // Each costs memory for every event, and a log with more has no single order anyway.
  constexpr std::size_t kMostCandidates = 8;
  std::vector<TimeCandidate> all;
  for (std::size_t field = 0; field < names.size(); ++field) {
    if (names[field].empty() || (all.size() >= kMostCandidates && field != standard)) continue;
    const FieldName name(names[field]);
    const TimeKind kind = kind_of_time(values[field]);
    const auto trust = field == standard ? TimeSource::Trust::kGiven : trust_in(name, values[field], kind);
    if (trust) all.push_back({{{names[field], *trust}, field}, kind, name.without({kWordsForTime})});
  }
  pair_dates(all);
  const auto trust_of = [](const TimeCandidate& each) { return each.found.source.trust; };
  if (all.empty()) return {};
  const TimeSource::Trust best = trust_of(std::ranges::min(all, {}, trust_of));
  std::erase_if(all, [&](const TimeCandidate& each) { return trust_of(each) != best; });
  // A time of day alone adds nothing to a whole time.
  const bool has_whole = std::ranges::count(all, TimeKind::kDateAndTime, &TimeCandidate::kind) > 0;
  std::vector<TimeField> fields;
  for (const TimeCandidate& each : all) {
    if (!has_whole || each.kind != TimeKind::kTimeOfDay) fields.push_back(each.found);
  }
  return fields;
}

}  // namespace misstep
