#include "misstep/explain/follow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <list>
#include <memory>
#include <unordered_map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/explain/event_names.hpp"
#include "misstep/explain/midway.hpp"
#include "misstep/explain/subsets.hpp"
#include "misstep/machine/make_space.hpp"

namespace misstep {
namespace {

/// With more states, going on from all of them would be slow, so a case gets only its first violation.
constexpr std::size_t kMostStatesToResume = 20'000;
constexpr Id kMostStrangeNames = 10'000;

/// The sets of states that cases are in, and what can still become of each.
class CaseStates {
 public:
  enum class Outlook : std::uint8_t { kUnknown, kDead, kOpen, kFinished };

  CaseStates(Specification specification, bool midway)
      : specification_(std::move(specification)),
        space_(make_space(specification_)),
        subsets_(*space_),
        first_(subsets_.set_of(first_states(*space_, midway))) {}

  [[nodiscard]] const StateSpace& space() const { return *space_; }
  [[nodiscard]] Subsets& subsets() { return subsets_; }
  [[nodiscard]] Id first() const { return first_; }
  [[nodiscard]] Id find(std::string_view event) const {
    return find_event(space_->events(), event, specification_.match);
  }

  /// Throws `OutOfBudget` if that cannot be told.
  [[nodiscard]] Outlook outlook(Id set, const Budget& budget) {
    if (set == kNone) return Outlook::kDead;
    if (set >= outlooks_.size()) outlooks_.resize(set + 1);
    Outlook& known = outlooks_[set];
    if (known != Outlook::kUnknown) return known;
    if (subsets_.may_end(set, false, budget))
      return known = subsets_.expected(set, budget).empty() ? Outlook::kFinished : Outlook::kOpen;
    return known = subsets_.may_end(set, true, budget) ? Outlook::kOpen : Outlook::kDead;
  }

  /// The set of all states, or `kNone` if it is too large.
  [[nodiscard]] Id anywhere() {
    if (!anywhere_) anywhere_ = subsets_.set_of(reachable_in(*space_, kMostStatesToResume).value_or(Word()));
    return *anywhere_;
  }

  /// As `Subsets::keep_only`.
  void keep_only(std::vector<Id*> sets) {
    sets.push_back(&first_);
    if (anywhere_) sets.push_back(&*anywhere_);
    subsets_.keep_only(sets);
    outlooks_.clear();
  }

 private:
  Specification specification_;
  std::unique_ptr<StateSpace> space_;
  Subsets subsets_;
  Id first_;
  std::optional<Id> anywhere_;
  std::vector<Outlook> outlooks_;
};

/// What is kept of any case.
struct CaseHistory {
  double heard = 0;                 ///< when, by the watch's clock
  double time = -Budget::kForever;  ///< of its last event, by the log
  bool deviates = false;
};

/// The latest cases that can have no more events, by a hash of their keys. Memory is bounded.
class FinishedCases {
 public:
  /// Returns how many it has forgotten to make room.
  std::uint64_t add(std::string_view key, const CaseHistory& history) {
    const bool full = count_++ == FollowedCases::kRemembered;
    const std::uint64_t forgotten = full && std::exchange(has_older_, true) ? FollowedCases::kRemembered : 0;
    if (full) {
      tables_[1] = std::exchange(tables_[0], {});
      count_ = 1;
    }
    tables_[0][hash(key)] = history;
    return forgotten;
  }

  [[nodiscard]] const CaseHistory* find(std::string_view key) const {
    const CaseHistory* const recent = tables_[0].find(hash(key));
    return recent != nullptr ? recent : tables_[1].find(hash(key));
  }

 private:
  static std::uint64_t hash(std::string_view key) { return std::hash<std::string_view>{}(key) >> 1; }

  std::array<FlatMap<CaseHistory>, 2> tables_;
  std::uint64_t count_ = 0;
  bool has_older_ = false;
};

class Watch final : public LogListener {
 public:
  Watch(const Specification& specification, const std::string& path, const FollowOptions& options,
        const std::function<void(const LiveViolation&)>& report, const Budget& budget)
      : specification_(specification), path_(path), options_(options), report_(report), budget_(budget) {}

  FollowedCases run() {
    try {
      if (follow_log(path_, options_.reading, *this, budget_)) {
        if (options_.ignore_unknown) refuse_foreign_log();
        while (!open_.empty()) close(open_.begin(), Kind::kUnfinished);
      }
    } catch (const OutOfBudget&) {
      if (!budget_.spent()) throw;
      result_.unread = true;
    }
    result_.open = open_.size();
    if (result_.verdict() == Conformance::kConforms) refuse_vacuous_pass();
    return result_;
  }

  void event(const Arrival& arrival) override {
    if (!states_) start(arrival.event);
    ++result_.events;
    if (options_.expire) advance_clock(arrival.seconds);
    const Id event = number_of(arrival);
    if (event == kNone && !index_.contains(arrival.key) && finished_.find(arrival.key) != nullptr) return;
    const auto of = case_of(arrival.key);
    of->heard = clock_;
    if (event != kNone || of->last_event.empty()) {
      of->last_event = arrival.event;
      of->last_line = arrival.line;
    }
    if (event == kNone) return;
    if (arrival.seconds && *arrival.seconds < std::exchange(of->time, *arrival.seconds))
      give_up(
          *of, arrival.line,
          "has an event that is earlier than the one before it; `time none` judges events as they arrive");
    if (of->judged) step(of, event, arrival);
    if (states_->subsets().crowded()) make_room();
  }

  void end(std::string_view key) override {
    if (const auto found = index_.find(key); found != index_.end()) close(found->second, Kind::kUnfinished);
  }

  void idle() override {
    if (options_.expire) advance_clock(std::nullopt);
  }

 private:
  using Kind = LiveViolation::Kind;
  using Outlook = CaseStates::Outlook;

  struct OpenCase : CaseHistory {
    std::string key;
    Id set = kNone;  ///< `kNone` if it can have no more events
    bool judged = true;
    std::string last_event;
    std::size_t last_line = 0;
  };
  using Position = std::list<OpenCase>::iterator;

  /// The first event tells which side of a machine with outputs the log shows.
  void start(std::string_view first_event) {
    Specification specification = specification_;
    const Model* const model = specification.model();
    if (model == nullptr || !model->has_outputs()) {
      specification.match.reset();
    } else if (!specification.match) {
      Names found;
      found.add(first_event);
      std::vector<std::string> notes;
      specification.match = choose_match(*model, found, path_, notes);
      budget_.note(notes[0]);
    }
    states_.emplace(std::move(specification), options_.midway);
    occurs_.resize(states_->space().events().size());
  }

  /// `kNone` if the event is skipped.
  Id number_of(const Arrival& arrival) {
    const Names& known = states_->space().events();
    if (const Id event = states_->find(arrival.event); event != kNone) {
      occurs_[event] = true;
      return event;
    }
    if (const Id count = strange_.size(); count < kMostStrangeNames && strange_.add(arrival.event) == count) {
      for (const std::string& miss :
           near_misses(known.all(), {&strange_[count], 1}, specification_.formula() != nullptr))
        budget_.note(
            fmt::format("{}:{}: names must match exactly, but the log has {}", path_, arrival.line, miss));
    }
    const Id other = states_->space().other_event();
    return other != kNone || options_.ignore_unknown ? other : known.size();
  }

  /// It goes to the end of the list, which so stays in the order in which cases expire.
  Position case_of(std::string_view key) {
    if (const auto found = index_.find(key); found != index_.end()) {
      open_.splice(open_.end(), open_, found->second);
      return found->second;
    }
    const CaseHistory* history = finished_.find(key);
    if (history != nullptr && has_expired(*history)) history = nullptr;
    if (history == nullptr) ++result_.cases;
    open_.push_back({history != nullptr ? *history : CaseHistory{}, std::string(key),
                     history != nullptr ? kNone : states_->first()});
    return index_[open_.back().key] = std::prev(open_.end());
  }

  void step(Position of, Id event, const Arrival& arrival) {
    try {
      const Id next = of->set == kNone ? kNone : states_->subsets().after(of->set, event);
      const Outlook outlook = states_->outlook(next, budget_);
      if (outlook == Outlook::kDead) {
        report(*of, Kind::kUnexpected);
        of->set = states_->anywhere();
        of->judged = of->set != kNone;
      } else if (outlook == Outlook::kFinished) {
        result_.forgotten += finished_.add(of->key, *of);
        drop(of);
      } else {
        of->set = next;
      }
    } catch (const OutOfBudget& limit) {
      budget_.check();
      give_up(*of, arrival.line, std::string("has reached a limit: ") + limit.what());
    }
  }

  void give_up(OpenCase& of, std::size_t line, std::string_view cause) {
    constexpr std::uint64_t kMostNotes = 10;
    if (!std::exchange(of.judged, false) || of.deviates || ++result_.undecided > kMostNotes) return;
    budget_.note(
        fmt::format("{}:{}: case {} is no longer judged: it {}", path_, line, excerpt(name_of(of)), cause));
  }

  static std::string name_of(const OpenCase& of) { return replace_all(of.key, {"\0", 1}, ","); }

  void report(OpenCase& of, Kind kind) {
    ++result_.violations;
    if (!std::exchange(of.deviates, true)) ++result_.deviating;
    LiveViolation violation{
        kind,         name_of(of), of.last_event,
        of.last_line, {},          of.set == kNone || states_->subsets().may_end(of.set, false, budget_)};
    try {
      if (of.set != kNone)
        violation.expected = states_->space().events().spell(states_->subsets().expected(of.set, budget_));
    } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): the violation is certain without the list
    }
    report_(violation);
  }

  void close(Position of, Kind kind) {
    if (of->judged && !options_.prefix && !states_->subsets().may_end(of->set, false, budget_))
      report(*of, kind);
    drop(of);
  }

  void drop(Position of) {
    index_.erase(of->key);
    open_.erase(of);
  }

  [[nodiscard]] bool has_expired(const CaseHistory& of) const {
    return clock_ - of.heard > options_.expire.value_or(Budget::kForever);
  }

  void advance_clock(std::optional<double> log_time) {
    const double wall = now();
    clock_ += wall - std::exchange(last_wall_, wall);
    if (log_time) {
      if (!log_zero_) log_zero_ = *log_time - clock_;
      clock_ = std::max(clock_, *log_time - *log_zero_);
    }
    while (!open_.empty() && has_expired(open_.front())) close(open_.begin(), Kind::kExpired);
  }

  void make_room() {
    std::vector<Id*> sets;
    sets.reserve(open_.size());
    for (OpenCase& of : open_) sets.push_back(&of.set);
    states_->keep_only(std::move(sets));
    if (states_->subsets().bytes() > budget_.memory())
      throw OutOfBudget("the states of the specification outgrow the memory");
  }

  void refuse_foreign_log() const {
    if (specification_.formula() != nullptr || std::ranges::count(occurs_, true) > 0) return;
    throw InputError({path_}, fmt::format("the log shares no event with {}. The log has: {}",
                                          specification_.name, list_some(strange_.all())));
  }

  void refuse_vacuous_pass() const {
    refuse_foreign_log();
    if (!states_ || options_.allow_absent) return;
    std::vector<std::string> absent;
    for (Id event = 0; event < occurs_.size(); ++event) {
      if (!occurs_[event] && event != states_->space().other_event())
        absent.push_back(states_->space().events()[event]);
    }
    refuse_near_misses(near_misses(absent, strange_.all(), specification_.formula() != nullptr), path_);
  }

  const Specification& specification_;
  const std::string& path_;
  const FollowOptions& options_;
  const std::function<void(const LiveViolation&)>& report_;
  const Budget& budget_;

  std::optional<CaseStates> states_;
  std::vector<bool> occurs_;  // by event of the specification
  Names strange_;
  std::list<OpenCase> open_;
  std::unordered_map<std::string_view, Position> index_;
  FinishedCases finished_;
  double clock_ = 0;
  double last_wall_ = now();
  std::optional<double> log_zero_;  // the log's time at which the clock read 0
  FollowedCases result_;
};

}  // namespace

Conformance FollowedCases::verdict() const {
  if (violations > 0) return Conformance::kDeviates;
  return undecided > 0 || unread || events == 0 ? Conformance::kUndecided : Conformance::kConforms;
}

FollowedCases follow_cases(const Specification& specification, const std::string& path,
                           const FollowOptions& options,
                           const std::function<void(const LiveViolation&)>& report, const Budget& budget) {
  if (options.expire && *options.expire <= 0) throw UsageError("`expire` must be above 0");
  check_can_end(specification, options.prefix, budget);
  return Watch(specification, path, options, report, budget).run();
}

}  // namespace misstep
