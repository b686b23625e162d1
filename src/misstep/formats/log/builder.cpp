#include "misstep/formats/log/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <utility>

#include "misstep/base/large_vector.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMaxKeptText = std::size_t{16} << 20;
constexpr std::size_t kMaxLogEvents = 500'000'000;
constexpr std::size_t kMaxLogCases = 30'000'000;
/// From the length of that many, the number of all the records in a file is guessed.
constexpr std::size_t kRecordsForGuess = 4096;
constexpr std::size_t kMostGuessed = std::size_t{1} << 26;

template <class List>
void reorder(List& values, const std::vector<Id>& order) {
  List ordered;
  ordered.reserve(order.size());
  for (const Id index : order) ordered.push_back(values[index]);
  values = std::move(ordered);
}

}  // namespace

LogBuilder::LogBuilder(const LogOptions& options, bool several_files, const Budget& budget)
    : options_(options),
      several_files_(several_files),
      budget_(budget),
      times_(options.date_order),
      relay_([this](const LogRecord& record,
                    std::size_t line) { store(keyed_case(record.keys, place(line)), record, line); },
             [this](std::string_view key) { return keyed_cases_.place_of(key); }, options.two_threads) {}

LogBuilder::LogBuilder(const LogOptions& options, GrowingFile& file, LogListener& listener,
                       const Budget& budget)
    : LogBuilder(options, false, budget) {
  growing_ = &file;
  listener_ = &listener;
}

void LogBuilder::read_file(const std::string& path, const std::function<void()>& read) {
  lines_before_ += std::exchange(last_line_, 1);
  log_.files.push_back({path, static_cast<std::uint32_t>(lines_before_)});
  file_case_ = kNone;
  try {
    read();
  } catch (const InputError&) {
    relay_.drain();  // which throws if an earlier line is at fault too
    throw;
  }
  relay_.drain();
}

void LogBuilder::require_events() {
  if (events_in_file() == 0 && !passed_any_) {
    if (other_lifecycles_ == 0) fail(0, "the log holds no events");
    fail(0, fmt::format("no event has the lifecycle {}; there are {}", excerpt(options_.lifecycle),
                        list_some(lifecycles_.all())));
  }
  check();
  events_before_ = log_.events.size();
}

void LogBuilder::check() const {
  if (follows()) return;
  budget_.check();
  const auto bound = [&](std::size_t count, std::size_t most, std::string_view noun) {
    if (count > most) fail(last_line_, fmt::format("the log is over the limit of {}", counted(most, noun)));
  };
  bound(log_.events.size(), kMaxLogEvents, "event");
  bound(log_.cases.size(), kMaxLogCases, "case");
  bound(lines_before_ + last_line_, kNone - 1, "line");
}

Location LogBuilder::where(std::size_t line) const {
  return {path(), line - (follows() ? std::min(line, growing_->lines_of_old_files()) : 0)};
}

void LogBuilder::fail(std::size_t line, std::string_view cause) const {
  throw InputError(where(line), cause);
}

void LogBuilder::note(std::size_t line, std::string_view text) {
  relay_.drain();
  log_.notes.push_back(fmt::format("{}:{}: {}", path(), std::max<std::size_t>(where(line).line, 1), text));
  if (follows()) budget_.note(log_.notes.back());
}

void LogBuilder::skipped(std::uint64_t count, std::string_view lack) {
  if (count > 0) note(0, fmt::format("skipped {} without {}", counted(count, "line"), lack));
  log_.skipped_lines += count;
}

TextReader LogBuilder::open_text() {
  if (follows()) return {path(), options_.encoding, [this] { return growing_->next(); }};
  return TextReader(path(), options_.encoding);
}

void LogBuilder::for_each_line(const std::function<void(std::string_view, std::size_t)>& visit) {
  Log::File& file = log_.files.back();
  file.has_records = true;
  LineReader reader(file.path, open_text());
  std::error_code ignored;
  const bool keep = !follows() && (file.path == "-" || !std::filesystem::is_regular_file(file.path, ignored));
  for (std::string_view line; reader.next(line);) {
    if (reader.number() % 1024 == 0 && !follows()) {
      budget_.check();
      if (reader.number() > kNone - 2048) fail(reader.number(), "the log has too many lines");
    }
    if (keep && file.has_records && file.kept_text.size() < kMaxKeptText)
      file.kept_text.append(line).push_back('\n');
    bytes_read_ += line.size() + 1;
    visit(line, reader.number());
  }
}

void LogBuilder::hide_lines() {
  log_.files.back().has_records = false;
  log_.files.back().kept_text.clear();
}

Id LogBuilder::new_case(std::string_view name, Place place) {
  if (follows()) {
    cases_opened_ = (cases_opened_ + 1) % kNone;
    open_names_[cases_opened_] = name;
    return cases_opened_;
  }
  const auto line = static_cast<std::uint32_t>(place);
  const std::string file = several_files_ ? log_.file_of(line).path + (name.empty() ? "" : ":") : "";
  log_.cases.push_back({.name = file + std::string(name), .line = line});
  return static_cast<Id>(log_.cases.size() - 1);
}

void LogBuilder::end_case(Id of) {
  if (follows()) listener_->end(open_names_.extract(of).mapped());
}

std::string_view LogBuilder::joined_key(std::span<const std::string_view> keys) {
  if (keys.size() <= 1) return keys.empty() ? std::string_view{} : keys[0];
  key_.clear();
  for (const std::string_view key : keys) key_.append(key).push_back('\0');
  key_.pop_back();
  return key_;
}

Id LogBuilder::keyed_case(std::span<const std::string_view> keys, Place place) {
  if (keys.empty()) return file_case_ = file_case_ == kNone ? new_case("", place) : file_case_;
  const std::string_view key = joined_key(keys);
  if (follows()) {
    const Id of =
        keyed_cases_.number(key, cases_opened_ + 1, [&](Id known) -> auto& { return open_names_[known]; });
    return of > cases_opened_ ? new_case(key, place) : of;
  }
  const auto line = static_cast<std::uint32_t>(place);
  const auto fresh = static_cast<Id>(log_.cases.size());
  const Id of = keyed_cases_.number(key, fresh, [&](Id known) -> auto& { return log_.cases[known].name; });
  if (of == fresh) log_.cases.push_back({.name = std::string(key), .line = line});
  if (several_files_ && !spans_files_ && log_.cases[of].line <= log_.file_of(line).lines_before)
    note_case_of_two_files(of, line);
  return of;
}

void LogBuilder::note_case_of_two_files(Id of, std::uint32_t line) {
  spans_files_ = true;
  const Location here = log_.where(line);
  log_.notes.push_back(fmt::format(
      "{}:{}: case {} goes on from {}; to keep files apart, give one at a time", here.file, here.line,
      excerpt(replace_all(log_.cases[of].name, {"\0", 1}, ",")), log_.where(log_.cases[of].line).file));
}

Id LogBuilder::event_named(std::string_view name) {
  const Id fresh = log_.names.size();
  const Id event = event_numbers_.number(name, fresh, [&](Id known) -> auto& { return log_.names[known]; });
  return event == fresh ? log_.names.add(name) : event;
}

void LogBuilder::expect_events(std::size_t count) {
  if (several_files_ || follows()) return;
  reserve_large(log_.events, log_.events.size() + std::min(count, kMostGuessed));
  log_.lines.reserve(log_.events.capacity());
  if (log_.cases.size() > 1 && !log_.events.empty())
    reserve_large(log_.cases, log_.events.capacity() / log_.events.size() * log_.cases.size());
  if (!case_of_.empty()) reserve_large(case_of_, log_.events.capacity());
}

Id LogBuilder::event_of_step(std::string_view input, std::string_view output) {
  const Id event = event_named(paired_event(input, output));
  if (event >= log_.steps.size()) {
    log_.steps.resize(event);
    log_.steps.push_back({std::string(input), std::string(output)});
  }
  return event;
}

void LogBuilder::switch_to(Id of) {
  if (case_of_.empty()) {
    if (current_case_ != kNone) {
      Log::Case& left = log_.cases[current_case_];
      left.size = static_cast<Id>(log_.events.size() - left.first);
      for (Id earlier = 0; of < current_case_ && earlier <= current_case_; ++earlier) {
        case_of_.insert(case_of_.end(), log_.cases[earlier].size, earlier);
      }
    }
    log_.cases[of].first = static_cast<Id>(log_.events.size());
  }
  current_case_ = of;
}

void LogBuilder::set_label(std::string_view label) {
  if (label.empty() || follows()) return;
  log_.event_labels.resize(log_.events.size(), kNone);
  log_.event_labels.back() = log_.labels.add(label);
}

/// Whether an event with that `lifecycle:transition` is wanted.
bool LogBuilder::keeps(std::string_view lifecycle) {
  if (!last_lifecycle_ || !same_text(*last_lifecycle_, lifecycle)) {
    last_lifecycle_ = lifecycle;
    const std::string stage = lifecycle.empty() ? "complete" : lower(lifecycle);
    lifecycles_.add(stage);
    keeps_last_ =
        options_.lifecycle.empty() || options_.lifecycle == "all" || stage == lower(options_.lifecycle);
  }
  if (!keeps_last_) ++other_lifecycles_;
  return keeps_last_;
}

void LogBuilder::use_times(const std::vector<TimeSource>& sources) {
  relay_.drain();
  times_.use(sources);
}

/// A record without an event only says that its case is there.
void LogBuilder::store(Id of, const LogRecord& record, std::size_t line) {
  if (record.event.empty()) return;
  const bool same_case = of == current_case_;
  add(of, event_named(record.event), line);
  if (!record.label.empty()) set_label(record.label);
  times_.add(record.times, log_, same_case);
  if (log_.events.size() % 1024 == 0) check();
}

void LogBuilder::add(Id of, const LogRecord& record, std::size_t line) {
  if (keeps(record.lifecycle)) store(of, record, line);
}

void LogBuilder::add(const LogRecord& record, std::size_t line) {
  const bool kept = keeps(record.lifecycle);
  if (follows()) {
    if (!kept) return;
    const auto seconds = record.times.empty() ? std::nullopt : times_.seconds(record.times, where(line));
    return pass_on(joined_key(record.keys), record.event, line, seconds);
  }
  if (++records_ == kRecordsForGuess) {
    relay_.drain();
    std::error_code failed;
    const std::uintmax_t size = std::filesystem::file_size(path(), failed);
    if (!failed && bytes_read_ > 0) expect_events(size * records_ / bytes_read_ / 8 * 9);
  }
  if (kept) return relay_.push(record, line);
  relay_.push({.keys = record.keys}, line);
}

void LogBuilder::pass_on(std::string_view key, std::string_view event, std::size_t line,
                         std::optional<double> seconds) {
  passed_any_ = true;
  listener_->event({key, event, line - std::min(line, growing_->lines_of_old_files()), seconds});
}

void LogBuilder::count_cases() {
  if (case_of_.empty()) {
    Log::Case& last = log_.cases[current_case_];
    last.size = static_cast<Id>(log_.events.size() - last.first);
    return;
  }
  for (Log::Case& each : log_.cases) each.size = 0;
  for (const Id of : case_of_) ++log_.cases[of].size;
  Id first = 0;
  for (Log::Case& each : log_.cases) each.first = std::exchange(first, first + each.size);
}

std::vector<Id> LogBuilder::order_of_events() {
  std::vector<Id> order;
  reserve_large(order, log_.events.size());
  order.resize(log_.events.size());
  if (case_of_.empty()) std::iota(order.begin(), order.end(), 0);
  std::vector<Id> next;
  next.reserve(log_.cases.size());
  for (const Log::Case& each : log_.cases) next.push_back(each.first);
  for (Id event = 0; event < case_of_.size(); ++event) order[next[case_of_[event]]++] = event;
  const bool interleaved = !std::exchange(case_of_, {}).empty();
  if (!times_.empty()) std::exchange(times_, TimeOrder("")).sort(log_, order, interleaved);
  return order;
}

Log LogBuilder::finish() {
  if (log_.files.empty()) throw UsageError("give a log");
  if (other_lifecycles_ > 0)
    note(0, fmt::format("skipped {} of other lifecycles", counted(other_lifecycles_, "event")));
  if (options_.lifecycle.empty() && lifecycles_.size() > 1) {
    note(0, fmt::format("events of the lifecycles {} all count; `lifecycle` picks one",
                        list_some(lifecycles_.all())));
  }
  if (!log_.event_labels.empty()) log_.event_labels.resize(log_.events.size(), kNone);
  if (!log_.steps.empty()) log_.steps.resize(log_.names.size());
  keyed_cases_ = {};
  if (options_.cases.size() > 1) {
    for (Log::Case& each : log_.cases) std::ranges::replace(each.name, '\0', ',');
  }
  count_cases();
  if (case_of_.empty() && times_.empty()) return std::move(log_);
  if (const std::vector<Id> order = order_of_events(); !std::ranges::is_sorted(order)) {
    reorder(log_.events, order);
    reorder(log_.lines, order);
    if (!log_.event_labels.empty()) reorder(log_.event_labels, order);
  }
  return std::move(log_);
}

}  // namespace misstep
