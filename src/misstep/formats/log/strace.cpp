#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/readers.hpp"
#include "misstep/formats/log/strace_calls.hpp"

namespace misstep {
namespace {

using Kind = DescriptorEffect::Kind;

struct Call {
  DescriptorEffect effect;
  std::int64_t pid = 0;
  Id name = kNone;
  Id path = kNone;
  Id address = kNone;
  std::uint32_t line = 0;  ///< where it takes effect
};

/// A descriptor in the table of one process.
struct Opened {
  Id of = kNone;  ///< its case; an inherited descriptor has none until it is used
  Id path = kNone;
  bool closed = false;
  bool close_on_exec = false;
  std::vector<const Call*> history;  ///< the first call of each kind, with which a child's case begins
};
using Table = std::map<std::int64_t, Opened>;

class StraceReader {
 public:
  explicit StraceReader(LogBuilder& log) : log_(log), options_(log.options()) {
    for (const std::string& field : options_.cases) check_field(field);
    if (!options_.label.empty()) check_field(options_.label);
    by_process_ = !options_.cases.empty() && std::ranges::all_of(options_.cases, [](const std::string& key) {
      return key == "pid" || key == "none";
    });
  }

  void read() {
    StraceLines lines;
    log_.for_each_line([&](std::string_view line, std::size_t number) {
      if (const auto call = lines.read(line, number)) keep(*call);
    });
    while (const auto call = lines.take_unfinished()) keep(*call);
    if (!has_calls_ && lines.foreign_lines() > 0)
      log_.fail(0, "no line is a system call as strace prints it");
    std::ranges::stable_sort(calls_, {}, &Call::line);
    for (const Call& call : calls_) apply(call);
    if (has_calls_ && !has_events_)
      log_.fail(0, "no descriptor is opened here; --case pid makes each process a case");
    log_.skipped(lines.foreign_lines(), "a system call");
    if (unopened_ > 0) {
      log_.note(0, fmt::format("skipped {} on descriptors whose opening is not in the trace",
                               counted(unopened_, "call")));
    }
  }

 private:
  void check_field(const std::string& field) const {
    if (field == "pid" || field == "fd" || field == "path" || field == "address" || field == "none") return;
    log_.fail(0, fmt::format("there is no field {}; strace's fields are pid, fd, path and address",
                             excerpt(field)));
  }

  /// A call that other lines interrupt opens a descriptor when it ends, and does all else when it begins.
  void keep(const SystemCall& call) {
    has_calls_ = true;
    const DescriptorEffect effect = descriptor_effect(call);
    if (by_process_ ? !call.error.empty() : effect.kind == Kind::kNothing) return;
    const bool opens = effect.kind == Kind::kOpen;
    calls_.push_back({effect, call.pid, texts_.add(call.name), texts_.add(opens ? first_string(call) : ""),
                      texts_.add(call.address),
                      static_cast<std::uint32_t>(opens ? call.last_line : call.first_line)});
  }

  /// Lines without an id are the first process's, which is then the one whose creation was not seen.
  std::shared_ptr<Table>& table_of(std::int64_t pid) {
    std::shared_ptr<Table>& table = tables_[pid];
    if (!table) table = pid != 0 && tables_.contains(0) ? tables_[0] : std::make_shared<Table>();
    return table;
  }

  void apply(const Call& call) {
    if (by_process_) return add(keyed_case(call, -1, call.path), call, call.name, -1, call.path);
    const auto [first, second] = call.effect.descriptors;
    const std::shared_ptr<Table> table = table_of(call.pid);
    switch (call.effect.kind) {
      case Kind::kOpen:
        for (const std::int64_t number : {first, second}) {
          if (number >= 0) open(*table, number, call);
        }
        break;
      case Kind::kThread:
        tables_[first] = table;
        break;
      case Kind::kFork:
        tables_[first] = inherited(*table);
        break;
      case Kind::kExecute:
      case Kind::kCloseRange:
        close_several(*table, call);
        break;
      default:
        use(*table, first, call);
    }
  }

  static std::shared_ptr<Table> inherited(const Table& table) {
    auto copy = std::make_shared<Table>();
    for (const auto& [number, opened] : table) {
      if (!opened.closed) ((*copy)[number] = opened).of = kNone;
    }
    return copy;
  }

  void open(Table& table, std::int64_t number, const Call& call) {
    const bool replaces = texts_[call.name] == "dup2" || texts_[call.name] == "dup3";
    if (replaces && table.contains(number)) close_unasked(table[number], number, call);
    table[number] = {.path = call.path, .close_on_exec = call.effect.close_on_exec};
    record(table[number], number, call);
  }

  void use(Table& table, std::int64_t number, const Call& call) {
    const auto found = table.find(number);
    const bool misuse = call.effect.kind == Kind::kMisuse;
    // A closed number that works again was opened by a call that the trace leaves out.
    if (found == table.end() || found->second.closed != misuse) {
      if (!misuse) ++unopened_;
      if (!misuse && found != table.end()) table.erase(found);
      return;
    }
    Opened& opened = found->second;
    if (opened.of != kNone || !misuse) record(opened, number, call);
    if (call.effect.kind == Kind::kClose) opened.closed = true;
    if (call.effect.kind == Kind::kSetFlags) opened.close_on_exec = call.effect.close_on_exec;
  }

  void close_several(Table& table, const Call& call) {
    const auto [first, last] = call.effect.descriptors;
    for (auto& [number, opened] : table) {
      if (call.effect.kind == Kind::kExecute ? !opened.close_on_exec : number < first || number > last)
        continue;
      opened.close_on_exec = true;
      if (!call.effect.close_on_exec) close_unasked(opened, number, call);
    }
  }

  /// What closes a descriptor on the side counts as a `close`.
  void close_unasked(Opened& opened, std::int64_t number, const Call& call) {
    if (!opened.closed && opened.of != kNone) add(opened.of, call, texts_.add("close"), number, opened.path);
    opened.closed = true;
  }

  void record(Opened& opened, std::int64_t number, const Call& call) {
    if (opened.of == kNone) {
      opened.of = options_.cases.empty() ? log_.new_case(case_name(call, number, opened.path), call.line)
                                         : keyed_case(call, number, opened.path);
      for (const Call* earlier : opened.history) add(opened.of, *earlier, earlier->name, number, opened.path);
    }
    add(opened.of, call, call.name, number, opened.path);
    if (std::ranges::count(opened.history, call.name, &Call::name) == 0) opened.history.push_back(&call);
  }

  [[nodiscard]] std::string case_name(const Call& call, std::int64_t number, Id path) const {
    return fmt::format("{}fd {} from line {}{}", call.pid == 0 ? "" : fmt::format("pid {} ", call.pid),
                       number, call.line, texts_[path].empty() ? "" : " (" + texts_[path] + ")");
  }

  [[nodiscard]] std::string field(const std::string& name, const Call& call, std::int64_t number,
                                  Id path) const {
    if (name == "pid" || name == "fd") return std::to_string(name == "pid" ? call.pid : number);
    return name == "none" ? "" : texts_[name == "path" ? path : call.address];
  }

  Id keyed_case(const Call& call, std::int64_t number, Id path) {
    std::vector<std::string> keys;
    for (const std::string& key : options_.cases) keys.push_back(field(key, call, number, path));
    return log_.keyed_case(std::vector<std::string_view>(keys.begin(), keys.end()), call.line);
  }

  void add(Id of, const Call& call, Id name, std::int64_t number, Id path) {
    has_events_ = true;
    log_.add(of, log_.event_named(texts_[name]), call.line);
    log_.set_label(field(options_.label, call, number, path));
  }

  LogBuilder& log_;
  const LogOptions& options_;
  bool by_process_ = false;
  Names texts_;
  std::vector<Call> calls_;
  std::map<std::int64_t, std::shared_ptr<Table>> tables_;
  std::uint64_t unopened_ = 0;
  bool has_calls_ = false;
  bool has_events_ = false;
};

}  // namespace

void read_strace(LogBuilder& log) { StraceReader(log).read(); }

}  // namespace misstep
