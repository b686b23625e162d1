#pragma once

#include <map>
#include <memory>
#include <vector>

#include "misstep/formats/log/builder.hpp"
#include "misstep/formats/log/calls/strace_calls.hpp"

namespace misstep {

/// Keeps the tables of descriptors of the processes in a trace, and makes a case of each descriptor's life.
class DescriptorCases {
 public:
  /// What an event needs of its call.
  struct Origin {
    std::int64_t pid = 0;
    Id name = kNone;
    Id address = kNone;
    LogBuilder::Place place{};  ///< where it takes effect
    std::size_t line = 0;       ///< the same, within its file
  };
  struct Call : Origin {
    DescriptorEffect effect;
    std::string path;
    std::optional<double> seconds;
  };

  /// Throws if the options name a field that strace lacks.
  explicit DescriptorCases(LogBuilder& log);

  /// Nothing if the call bears on no case.
  [[nodiscard]] std::optional<Call> keep(const SystemCall& call);
  /// Whether `call` could come next: what it uses is open, and the numbers that it gets are free.
  [[nodiscard]] bool uses_open(const Call& call);
  [[nodiscard]] bool opens_free(const Call& call);
  void apply(const Call& call);
  /// Ends the processes that are left.
  void end_processes();
  /// Says what was skipped. Throws if that is everything.
  void finish();

 private:
  /// A descriptor in the table of one process.
  struct Opened {
    Id of = kNone;  ///< its case; an inherited descriptor has none until it is used
    std::string path;
    bool closed = false;
    bool close_on_exec = false;
    bool inherited = false;
    std::vector<Origin> history;  ///< the first call of each kind, with which a child's case begins
  };
  using Table = std::map<std::int64_t, Opened>;

  std::shared_ptr<Table>& table_of(std::int64_t pid);
  void end_process(const Origin& origin);
  void open(Table& table, std::int64_t number, const Call& call);
  void use(Table& table, std::int64_t number, const Call& call);
  void close_several(Table& table, const Call& call);
  void close_unasked(Opened& opened, std::int64_t number, const Origin& origin);
  void end_case(const Opened& opened);
  void record(Opened& opened, std::int64_t number, const Call& call);
  [[nodiscard]] std::string field(const std::string& name, const Origin& origin, std::int64_t number,
                                  const std::string& path) const;
  Id keyed_case(const Origin& origin, std::int64_t number, const std::string& path);
  void add(Id of, const Origin& origin, std::int64_t number, const std::string& path);

  LogBuilder& log_;
  const LogOptions& options_;
  bool by_process_ = false;
  Names texts_;
  std::map<std::int64_t, std::shared_ptr<Table>> tables_;
  Origin last_;
  std::uint64_t unopened_ = 0;
  bool has_calls_ = false;
  bool has_events_ = false;
};

}  // namespace misstep
