#include "misstep/explain/inquiry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::array kMatches{Match::kInputs, Match::kOutputs, Match::kBoth};
constexpr std::array kMatchNames{"inputs", "outputs", "both"};

/// Also finds "coin/beep" for "coin / beep".
Id find_event(const Names& known, std::string_view name, std::optional<Match> match) {
  Id found = known.find(name);
  for (std::size_t at = 0; found == kNone && match == Match::kBoth && at < name.size(); ++at) {
    if (name[at] == '/') found = known.find(paired_event(trim(name.substr(0, at)), trim(name.substr(at + 1))));
  }
  return found;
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
  number_events(space->events());
  unknown_ = space->other_event();
  if (unknown_ == kNone && !ignore_unknown) unknown_ = known_;

  if (log_.names.empty() || std::ranges::min(numbers_) < known_) return;
  const Location where{log_.files.front().path};
  const std::string cause = fmt::format("the log shares no event with {}. The log has: {}. The specification has: {}",
                                        specification_.name, list_some(log_.names.all()), list_some(space->events().all()));
  if (space->other_event() == kNone) throw InputError(where, cause);
  notes_.push_back(where.file + ":1: " + cause);
}

void Inquiry::choose_match(const Model& model) {
  std::array<std::ptrdiff_t, 3> shared{};
  for (std::size_t way = 0; way < kMatches.size(); ++way) {
    const Names known = edge_events(model, kMatches[way]).names;
    shared[way] = std::ranges::count_if(
        log_.names.all(), [&](const std::string& name) { return find_event(known, name, kMatches[way]) != kNone; });
  }
  const auto best = static_cast<std::size_t>(std::ranges::max_element(shared) - shared.begin());
  if (shared[best] > 0 && std::ranges::count(shared, shared[best]) > 1) {
    throw InputError({log_.files.front().path},
                     "the events could be the machine's inputs or its outputs; give --match inputs, outputs or both");
  }
  specification_.match = kMatches[best];
  notes_.push_back(fmt::format("{}:1: assuming --match {}", log_.files.front().path, kMatchNames[best]));
}

void Inquiry::number_events(const Names& known) {
  events_ = known;
  known_ = known.size();
  for (const std::string& name : log_.names.all()) {
    const Id found = find_event(known, name, specification_.match);
    numbers_.push_back(found != kNone ? found : events_.add(name));
  }
}

Word Inquiry::searched(const Log::Case& of) const {
  Word trace;
  trace.reserve(of.size);
  for (Id at = 0; at < of.size; ++at) {
    if (const Id event = as_searched(event_at(of, at)); event != kNone) trace.push_back(event);
  }
  return trace;
}

Names possible_events(const Specification& specification) {
  if (const Formula* formula = specification.formula()) return formula->events;
  if (const PetriNet* net = specification.net()) return net->events;
  Names names = specification.model()->inputs;
  for (const std::string& output : specification.model()->outputs.all()) names.add(output);
  return names;
}

}  // namespace misstep
