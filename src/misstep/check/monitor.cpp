#include "misstep/check/monitor.hpp"

#include "misstep/machine/make_space.hpp"

#include <algorithm>
#include <map>

namespace misstep {
namespace {

constexpr std::size_t kMostRuleArcs = 2'000'000;
/// The automaton of all conjuncts together only makes some violations shorter, so it has to be small.
constexpr std::size_t kMostJointArcs = 20'000;

/// If `event` is a step with one of `inputs`, such as "coin/beep", its output.
std::optional<std::string> output_in_pair(const std::string& event, const Names& inputs) {
  for (std::size_t slash = event.find('/'); slash != std::string::npos; slash = event.find('/', slash + 1)) {
    if (inputs.find(std::string_view(event).substr(0, slash)) != kNone) return event.substr(slash + 1);
  }
  return std::nullopt;
}

/// A property without monitors.
Property naming(const Names& events, const Names& inputs, Match match) {
  Property property;
  for (const std::string& event : events.all()) {
    if (match == Match::kInputs || (match == Match::kBoth && inputs.find(event) != kNone)) continue;
    const std::optional<std::string> paired =
        match == Match::kBoth ? output_in_pair(event, inputs) : std::nullopt;
    property.outputs.add(paired.value_or(event));
    if (!paired) property.bare_names.add(event);
  }
  return property;
}

/// The events below `root`.
std::vector<bool> events_of(const Formula& formula, Id root) {
  std::vector<bool> used(formula.nodes.size());
  std::vector<bool> events(formula.events.size());
  used[root] = true;
  for (Id node = root + 1; node-- > 0;) {
    const auto [op, left, right] = formula.nodes[node];
    if (!used[node] || left == kNone) continue;
    (op == Formula::Op::kEvent ? events : used)[left] = true;
    if (right != kNone) used[right] = true;
  }
  return events;
}

/// A letter is the set of a subformula's events that hold at a step. Under `Match::kBoth`, those are the
/// input, the output and the pair.
class Alphabet {
 public:
  Alphabet(const Formula& formula, Id root, const Names& inputs, Match match)
      : events_(formula.events), inputs_(inputs), match_(match), used_(events_of(formula, root)) {
    std::vector<std::string> outputs{std::string(kUnnamed)};
    for (Id event = 0; event < events_.size(); ++event) {
      if (!used_[event]) continue;
      outputs.push_back(events_[event]);
      if (const auto output = output_in_pair(events_[event], inputs)) outputs.push_back(*output);
    }
    for (Input input = 0; input < inputs.size(); ++input) {
      for (const std::string& output : outputs) {
        const auto [entry, is_new] = numbers_.emplace(holding(input, output), letters_.size());
        if (is_new) letters_.push_back(entry->first);
      }
    }
  }

  [[nodiscard]] const std::vector<Word>& letters() const { return letters_; }
  Word operator()(Input input, std::string_view output) const {
    return {numbers_.at(holding(input, output))};
  }

 private:
  static constexpr std::string_view kUnnamed{"\0", 1};

  [[nodiscard]] Word holding(Input input, std::string_view output) const {
    Word events;
    if (match_ != Match::kOutputs) events.push_back(events_.find(inputs_[input]));
    if (match_ != Match::kInputs) events.push_back(events_.find(output));
    if (match_ == Match::kBoth) events.push_back(events_.find(paired_event(inputs_[input], output)));
    std::erase_if(events, [&](Id event) { return event == kNone || !used_[event]; });
    std::sort(events.begin(), events.end());
    return events;
  }

  const Names& events_;
  const Names& inputs_;
  Match match_;
  std::vector<bool> used_;
  std::vector<Word> letters_;
  std::map<Word, Id> numbers_;
};

Property formula_property(const Formula& formula, const Names& inputs, Match match, const Budget& budget) {
  Property property = naming(formula.events, inputs, match);
  for (const auto& [node, text] : formula.conjuncts) {
    const Alphabet alphabet(formula, node, inputs, match);
    auto right = std::make_unique<Buchi>(formula, node, false, alphabet.letters(), kMostRuleArcs, budget);
    auto wrong = std::make_unique<Buchi>(formula, node, true, alphabet.letters(), kMostRuleArcs, budget);
    property.monitors.push_back(
        std::make_unique<Monitor>(text, std::move(right), std::move(wrong), alphabet, budget));
  }
  if (formula.conjuncts.size() == 1) return property;
  try {
    const Alphabet alphabet(formula, formula.root, inputs, match);
    auto right =
        std::make_unique<Buchi>(formula, formula.root, false, alphabet.letters(), kMostJointArcs, budget);
    property.monitors.push_back(
        std::make_unique<Monitor>("the rules together", std::move(right), nullptr, alphabet, budget));
  } catch (const OutOfBudget&) {
    budget.check();
  }
  return property;
}

Match match_by_names(const Names& events, const Names& inputs) {
  const auto names_input = [&](const std::string& event) {
    return inputs.find(event) != kNone || output_in_pair(event, inputs);
  };
  const auto is_input = [&](const std::string& event) { return inputs.find(event) != kNone; };
  if (std::all_of(events.all().begin(), events.all().end(), is_input)) return Match::kInputs;
  return std::any_of(events.all().begin(), events.all().end(), names_input) ? Match::kBoth : Match::kOutputs;
}

Property space_property(Specification& specification, const Names& inputs, bool ignore_unknown,
                        const Budget& budget) {
  if (specification.model() != nullptr && specification.model()->has_outputs() && !specification.match) {
    specification.match = Match::kBoth;
  }
  std::unique_ptr<StateSpace> space = make_space(specification);
  const Names& events = space->events();
  const Match match = specification.match.value_or(match_by_names(events, inputs));
  const bool pairs = match == Match::kBoth &&
                     std::any_of(events.all().begin(), events.all().end(), [&](const std::string& event) {
                       return output_in_pair(event, inputs).has_value();
                     });
  const auto reading = [&events, &inputs, match, pairs, ignore_unknown](Input input,
                                                                        std::string_view output) {
    Word step;
    if (pairs) step.push_back(events.find(paired_event(inputs[input], output)));
    if (!pairs && match != Match::kOutputs) step.push_back(events.find(inputs[input]));
    if (!pairs && match != Match::kInputs) step.push_back(events.find(output));
    if (ignore_unknown) std::erase(step, kNone);
    return step;
  };
  Property property = naming(events, inputs, match);
  property.monitors.push_back(
      std::make_unique<Monitor>(specification.name, std::move(space), nullptr, reading, budget));
  return property;
}

}  // namespace

State Monitor::after(State state, WordView events) {
  for (const Id event : events) {
    if (state == kNone || event == kNone) return kNone;
    state = subsets_.after(state, event);
  }
  return state != kNone && subsets_.may_end(state, true, budget_) ? state : kNone;
}

Property make_property(Specification& specification, const Names& inputs, bool ignore_unknown,
                       const Budget& budget) {
  if (const Formula* formula = specification.formula()) {
    return formula_property(*formula, inputs, specification.match.value_or(Match::kBoth), budget);
  }
  return space_property(specification, inputs, ignore_unknown, budget);
}

}  // namespace misstep
