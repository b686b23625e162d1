#include "misstep/explain/inquiry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/large_vector.hpp"
#include "misstep/base/text.hpp"
#include "misstep/explain/event_names.hpp"
#include "misstep/machine/make_space.hpp"

namespace misstep {

Inquiry::Inquiry(Specification specification, Log log, bool ignore_unknown)
    : specification_(std::move(specification)), log_(std::move(log)) {
  const Model* const model = specification_.model();
  if (model != nullptr && model->has_outputs()) {
    if (!specification_.match)
      specification_.match = choose_match(*model, log_.names, log_.files.front().path, notes_);
  } else {
    specification_.match.reset();
  }
  const auto space = make_space(specification_);
  const Names found = log_.names;
  const std::vector<bool> occurs = number_events(space->events());
  unknown_ = space->other_event();
  if (unknown_ == kNone && !ignore_unknown) unknown_ = known_;

  find_absent_events(occurs);
  const std::span names(events().all());
  if (const auto misses = near_misses(names.first(known_), names.subspan(known_)); !misses.empty()) {
    notes_.push_back(fmt::format("{}:1: names must match exactly, but the log has {}",
                                 log_.files.front().path, list_some(misses)));
  }
  const bool shares_event = events().size() < known_ + found.size();
  if (shares_event && !absent_.empty()) {
    notes_.push_back(fmt::format("{}:1: the formula names events that the log never has: {}",
                                 log_.files.front().path, list_some(absent_)));
  }
  if (shares_event || found.empty()) return;
  const Location where{log_.files.front().path};
  const std::string cause =
      fmt::format("the log shares no event with {}. The log has: {}. The specification has: {}",
                  specification_.name, list_some(found.all()), list_some(names.first(named_events())));
  if (space->other_event() == kNone) throw InputError(where, cause);
  notes_.push_back(where.file + ":1: " + cause);
}

// Where unknown events are allowed, a mistyped name is one that the log never has.
void Inquiry::find_absent_events(const std::vector<bool>& occurs) {
  const bool is_formula = specification_.formula() != nullptr;
  if (!is_formula && unknown_ != kNone) return;
  std::vector<std::string> absent;
  for (Id event = 0; event < named_events(); ++event) {
    if (!occurs[event]) absent.push_back(events()[event]);
  }
  misspelt_ = near_misses(absent, std::span(events().all()).subspan(known_), is_formula);
  if (is_formula) absent_ = std::move(absent);
}

/// Returns which of the `known` events occur.
std::vector<bool> Inquiry::number_events(const Names& known) {
  const Names found = std::exchange(log_.names, known);
  known_ = known.size();
  log_.steps.clear();
  Word numbers;
  std::vector<bool> occurs(known_);
  for (const std::string& name : found.all()) {
    const Id event = find_event(known, name, specification_.match);
    numbers.push_back(event != kNone ? event : log_.names.add(name));
    if (event != kNone) occurs[event] = true;
  }
  for (Id& event : log_.events) event = numbers[event];
  return occurs;
}

WordView Inquiry::searched(const Log::Case& of, Word& copy) const {
  if (events().size() == known_) return log_.trace(of);
  copy.clear();
  reserve_large(copy, of.size);
  for (const Id event : log_.trace(of)) {
    if (as_searched(event) != kNone) copy.push_back(as_searched(event));
  }
  return copy;
}

Names possible_events(const Specification& specification) {
  if (const Formula* formula = specification.formula()) return formula->events;
  if (const PetriNet* net = specification.net()) return net->events;
  Names names = specification.model()->inputs;
  for (const std::string& output : specification.model()->outputs.all()) names.add(output);
  return names;
}

}  // namespace misstep
