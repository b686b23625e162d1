#include "misstep/explain/inquiry.hpp"

#include <fmt/core.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "misstep/base/large_vector.hpp"
#include "misstep/base/text.hpp"
#include "misstep/machine/make_space.hpp"

namespace misstep {
namespace {

constexpr std::array kMatches{Match::kInputs, Match::kOutputs, Match::kBoth};
constexpr std::array kMatchNames{"inputs", "outputs", "both"};

/// Also finds "coin/beep" for "coin / beep".
Id find_event(const Names& known, std::string_view name, std::optional<Match> match) {
  Id found = known.find(name);
  for (std::size_t at = 0; found == kNone && match == Match::kBoth && at < name.size(); ++at) {
    if (name[at] == '/')
      found = known.find(paired_event(trim(name.substr(0, at)), trim(name.substr(at + 1))));
  }
  return found;
}

/// What is left of a name without its letter case, punctuation and Unicode form.
std::string folded(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  std::string letters;
  icu::StringByteSink<std::string> sink(&letters);
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(0, name, sink, nullptr, status);
  std::erase_if(letters, [](char c) { return !is_word(c) || c == '_'; });
  return letters;
}

/// "Pay" for "pay", for each of the `events` after the first `known` that is nearly one of those.
std::vector<std::string> near_misses(const Names& events, Id known) {
  std::map<std::string, Id> spellings;
  std::vector<std::string> misses;
  for (Id event = 0; event < events.size() && known < events.size(); ++event) {
    const std::string letters = folded(events[event]);
    if (event < known) {
      spellings.emplace(letters, event);
    } else if (!letters.empty() && spellings.contains(letters)) {
      misses.push_back(excerpt(events[event]) + " for " + excerpt(events[spellings.at(letters)]));
    }
  }
  return misses;
}

}  // namespace

Inquiry::Inquiry(Specification specification, Log log, bool ignore_unknown)
    : specification_(std::move(specification)), log_(std::move(log)) {
  const Model* const model = specification_.model();
  if (model != nullptr && model->has_outputs()) {
    if (!specification_.match) choose_match(*model);
  } else {
    specification_.match.reset();
  }
  const auto space = make_space(specification_);
  const Names found = log_.names;
  number_events(space->events());
  unknown_ = space->other_event();
  if (unknown_ == kNone && !ignore_unknown) unknown_ = known_;

  if (const auto misses = near_misses(events(), known_); !misses.empty()) {
    notes_.push_back(fmt::format("{}:1: names must match exactly, but the log has {}",
                                 log_.files.front().path, list_some(misses)));
  }
  const bool shares_event = events().size() < known_ + found.size();
  if (shares_event) note_absent_events(found);
  if (shares_event || found.empty()) return;
  const Location where{log_.files.front().path};
  const std::string cause =
      fmt::format("the log shares no event with {}. The log has: {}. The specification has: {}",
                  specification_.name, list_some(found.all()), list_some(space->events().all()));
  if (space->other_event() == kNone) throw InputError(where, cause);
  notes_.push_back(where.file + ":1: " + cause);
}

// A formula allows any event, so a mistyped one would go unnoticed.
void Inquiry::note_absent_events(const Names& found) {
  if (specification_.formula() == nullptr) return;
  std::vector<std::string> absent = specification_.formula()->events.all();
  std::erase_if(absent, [&](const std::string& name) { return found.find(name) != kNone; });
  if (absent.empty()) return;
  notes_.push_back(fmt::format("{}:1: the formula names events that the log never has: {}",
                               log_.files.front().path, list_some(absent)));
}

void Inquiry::choose_match(const Model& model) {
  std::array<std::ptrdiff_t, 3> shared{};
  for (std::size_t way = 0; way < kMatches.size(); ++way) {
    const Names known = edge_events(model, kMatches[way]).names;
    shared[way] = std::ranges::count_if(log_.names.all(), [&](const std::string& name) {
      return find_event(known, name, kMatches[way]) != kNone;
    });
  }
  const auto best = static_cast<std::size_t>(std::ranges::max_element(shared) - shared.begin());
  if (shared[best] > 0 && std::ranges::count(shared, shared[best]) > 1) {
    throw InputError(
        {log_.files.front().path},
        "the events could be the machine's inputs or its outputs; give --match inputs, outputs or both");
  }
  specification_.match = kMatches[best];
  notes_.push_back(fmt::format("{}:1: assuming --match {}", log_.files.front().path, kMatchNames[best]));
}

void Inquiry::number_events(const Names& known) {
  const Names found = std::exchange(log_.names, known);
  known_ = known.size();
  Word numbers;
  for (const std::string& name : found.all()) {
    const Id event = find_event(known, name, specification_.match);
    numbers.push_back(event != kNone ? event : log_.names.add(name));
  }
  for (Id& event : log_.events) event = numbers[event];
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
