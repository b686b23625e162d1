#include "misstep/formats/log/calls/descriptor_cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Effect = DescriptorEffect::Kind;
constexpr std::int64_t kStandardStreams = 3;

void check_strace_field(const std::string& field) {
  if (field == "pid" || field == "fd" || field == "path" || field == "address" || field == "none") return;
  throw UsageError(
      fmt::format("there is no field {}; strace's fields are pid, fd, path and address", excerpt(field)));
}

}  // namespace

DescriptorCases::DescriptorCases(LogBuilder& log) : log_(log), options_(log.options()) {
  for (const std::string& key : options_.cases) check_strace_field(key);
  if (!options_.label.empty()) check_strace_field(options_.label);
  by_process_ = !options_.cases.empty() && std::ranges::all_of(options_.cases, [](const std::string& key) {
    return key == "pid" || key == "none";
  });
}

// A call that other lines interrupt opens a descriptor when it ends, and does all else when it begins.
std::optional<DescriptorCases::Call> DescriptorCases::keep(const SystemCall& call) {
  has_calls_ = true;
  DescriptorEffect effect = descriptor_effect(call);
  if (by_process_ ? !call.error.empty() || effect.kind == Effect::kExit : effect.kind == Effect::kNothing)
    return std::nullopt;
  const bool opens = !effect.opened.empty();
  const std::size_t line = opens ? call.last_line : call.first_line;
  return Call{{call.pid, texts_.add(call.name), texts_.add(call.address), log_.place(line), line},
              std::move(effect),
              std::string(opens ? first_string(call) : ""),
              call.seconds};
}

/// Lines without an id are the first process's, which is then the one whose creation was not seen.
std::shared_ptr<DescriptorCases::Table>& DescriptorCases::table_of(std::int64_t pid) {
  std::shared_ptr<Table>& table = tables_[pid];
  if (!table) table = pid != 0 && tables_.contains(0) ? tables_[0] : std::make_shared<Table>();
  return table;
}

bool DescriptorCases::uses_open(const Call& call) {
  if (call.effect.kind == Effect::kCloseRange) return true;
  const Table& table = *table_of(call.pid);
  const auto is_open = [&](std::int64_t number) {
    return table.contains(number) ? !table.at(number).closed : number < kStandardStreams;
  };
  return call.effect.kind == Effect::kMisuse || std::ranges::all_of(call.effect.used, is_open);
}

bool DescriptorCases::opens_free(const Call& call) {
  const Table& table = *table_of(call.pid);
  return texts_[call.name] == "dup2" || texts_[call.name] == "dup3" ||
         std::ranges::all_of(call.effect.opened, [&](std::int64_t number) {
           return !table.contains(number) || table.at(number).closed;
         });
}

void DescriptorCases::apply(const Call& call) {
  last_ = call;
  if (by_process_) return add(keyed_case(call, -1, call.path), call, -1, call.path);
  if (call.effect.kind == Effect::kExit) return end_process(call);
  const std::shared_ptr<Table> table = table_of(call.pid);
  if (call.effect.kind == Effect::kThread) tables_[call.effect.child] = table;
  if (call.effect.kind == Effect::kFork) {
    Table& copy = *(tables_[call.effect.child] = std::make_shared<Table>());
    for (const auto& [number, opened] : *table) {
      if (!opened.closed)
        copy[number] = {kNone, opened.path, false, opened.close_on_exec, true, opened.history};
    }
  }
  if (call.effect.kind != Effect::kCloseRange) {
    for (const std::int64_t number : call.effect.used) use(*table, number, call);
  }
  for (const std::int64_t number : call.effect.opened) open(*table, number, call);
  if (call.effect.kind == Effect::kExecute || call.effect.kind == Effect::kCloseRange)
    close_several(*table, call);
}

// No program is expected to close its standard streams, or what it was merely handed.
void DescriptorCases::end_process(const Origin& origin) {
  const auto entry = tables_.extract(origin.pid);
  if (entry.empty() || entry.mapped().use_count() > 1) return;
  for (auto& [number, opened] : *entry.mapped()) {
    if (opened.inherited || number < kStandardStreams) close_unasked(opened, number, origin);
    end_case(opened);
  }
}

void DescriptorCases::end_processes() {
  while (!tables_.empty()) {
    last_.pid = tables_.begin()->first;
    end_process(last_);
  }
}

void DescriptorCases::finish() {
  if (has_calls_ && !has_events_)
    log_.fail(0, "no descriptor is opened here; `case pid` makes each process a case");
  if (unopened_ > 0) {
    log_.note(0, fmt::format("skipped {} on descriptors whose opening is not in the trace",
                             counted(unopened_, "call")));
  }
}

void DescriptorCases::open(Table& table, std::int64_t number, const Call& call) {
  Opened& opened = table[number];
  if (texts_[call.name] == "dup2" || texts_[call.name] == "dup3") close_unasked(opened, number, call);
  end_case(opened);
  opened = {.path = call.path, .close_on_exec = call.effect.close_on_exec};
  record(opened, number, call);
}

void DescriptorCases::use(Table& table, std::int64_t number, const Call& call) {
  const auto found = table.find(number);
  const bool misuse = call.effect.kind == Effect::kMisuse;
  // A closed number that works again was opened by a call that the trace leaves out.
  if (found == table.end() || found->second.closed != misuse) {
    if (!misuse) ++unopened_;
    if (!misuse && found != table.end()) end_case(table.extract(found).mapped());
    return;
  }
  Opened& opened = found->second;
  if (opened.of != kNone || !misuse) record(opened, number, call);
  if (call.effect.kind == Effect::kClose) opened.closed = true;
  if (call.effect.kind == Effect::kSetFlags) opened.close_on_exec = call.effect.close_on_exec;
}

void DescriptorCases::close_several(Table& table, const Call& call) {
  const bool executes = call.effect.kind == Effect::kExecute;
  for (auto& [number, opened] : table) {
    if (executes ? !opened.close_on_exec : number < call.effect.used[0] || number > call.effect.used[1])
      continue;
    opened.close_on_exec = true;
    if (executes || !call.effect.close_on_exec) close_unasked(opened, number, call);
  }
}

/// What closes a descriptor on the side counts as a `close`.
void DescriptorCases::close_unasked(Opened& opened, std::int64_t number, const Origin& origin) {
  Origin closing = origin;
  closing.name = texts_.add("close");
  if (!opened.closed && opened.of != kNone) add(opened.of, closing, number, opened.path);
  opened.closed = true;
}

void DescriptorCases::end_case(const Opened& opened) {
  if (opened.of != kNone && options_.cases.empty()) log_.end_case(opened.of);
}

void DescriptorCases::record(Opened& opened, std::int64_t number, const Call& call) {
  if (opened.of == kNone) {
    const std::string name =
        fmt::format("{}fd {} from line {}{}", call.pid == 0 ? "" : fmt::format("pid {} ", call.pid), number,
                    call.line, opened.path.empty() ? "" : " (" + opened.path + ")");
    opened.of =
        options_.cases.empty() ? log_.new_case(name, call.place) : keyed_case(call, number, opened.path);
    for (const Origin& earlier : opened.history) add(opened.of, earlier, number, opened.path);
  }
  add(opened.of, call, number, opened.path);
  if (std::ranges::count(opened.history, call.name, &Origin::name) == 0) opened.history.push_back(call);
}

std::string DescriptorCases::field(const std::string& name, const Origin& origin, std::int64_t number,
                                   const std::string& path) const {
  if (name == "pid" || name == "fd") return std::to_string(name == "pid" ? origin.pid : number);
  return name == "none" ? "" : name == "path" ? path : texts_[origin.address];
}

Id DescriptorCases::keyed_case(const Origin& origin, std::int64_t number, const std::string& path) {
  std::vector<std::string> keys;
  for (const std::string& key : options_.cases) keys.push_back(field(key, origin, number, path));
  return log_.keyed_case(std::vector<std::string_view>(keys.begin(), keys.end()), origin.place);
}

void DescriptorCases::add(Id of, const Origin& origin, std::int64_t number, const std::string& path) {
  has_events_ = true;
  log_.add(of, log_.event_named(texts_[origin.name]), origin.place);
  log_.set_label(field(options_.label, origin, number, path));
}

}  // namespace misstep
