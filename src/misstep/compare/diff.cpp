#include "misstep/compare/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/game/observer.hpp"
#include "misstep/model/observable.hpp"

namespace misstep {
namespace {

using DiffSide = ModelDiff::Side;

/// Two tools number their states as they please. The numbers are names only if nearly all arrows bear it out.
constexpr std::size_t kArrowsPerChange = 10;
constexpr std::size_t kFewChanges = 2;

bool has_chosen_names(const DiffSide& side) {
  return side.machine.drawn().statechart || !has_numbered_states(side.outline);
}

void find_changes(const DiffSide& first, DiffSide& side, bool wanted) {
  if (!share_state_names(first.outline, side.outline)) return;
  std::vector<ArrowChange> changes = arrow_changes(first.outline, side.outline);
  if (wanted || has_chosen_names(first) ||
      changes.size() <= std::max(kFewChanges, first.outline.arrows.size() / kArrowsPerChange))
    side.changes = std::move(changes);
}

/// Whether it is a chart whose states are all that can be seen of it, rather than the acceptor of a language.
bool shows_only_states(const DiffSide& side) {
  const Model& flat = side.machine.flat();
  return !flat.has_outputs() && has_chosen_names(side) &&
         (side.machine.drawn().statechart || std::ranges::none_of(flat.nodes, &Model::Node::accepting)) &&
         std::ranges::count(flat.edges, kNone, &Model::Edge::input) == 0 &&
         std::ranges::count(flat.edges, flat.initial, &Model::Edge::from) > 0;
}

/// Prepares the sides again where the others show that more must be seen.
void lay_out_again(ModelDiff& diff, const MachineOptions& given, const Budget& budget) {
  diff.by_states = std::ranges::all_of(diff.sides, shows_only_states) &&
                   std::all_of(diff.sides.begin() + 1, diff.sides.end(),
                               [](const DiffSide& side) { return side.changes.has_value(); });
  MachineOptions options = given;
  if (diff.by_states) options.observe = Observe::kStates;
  // A model of n states cannot count past n, so that is how far it can agree with one that counts on.
  for (const DiffSide& side : diff.sides)
    options.counter_reach =
        std::max<std::int64_t>(options.counter_reach, side.machine.flat().states.size() + 1);
  Names bounds;
  for (DiffSide& side : diff.sides) {
    if (diff.by_states || !side.machine.flat().cut_off.empty())
      side.machine = prepare(side.machine.drawn(), options, budget);
    if (!side.machine.flat().cut_off.empty()) bounds.add(side.machine.flat().cut_off);
  }
  diff.cut_off = join(bounds.all(), "; ");
}

/// Whether a chart that does not name `event` may take it all the same, as SCXML's `*` and `error` do.
bool may_match(const Model& flat, const std::string& event) {
  return std::ranges::any_of(flat.inputs.all(), [&](const std::string& own) {
    return own.ends_with('*') || event.starts_with(own + '.');
  });
}

/// Says what a version of a chart does with the events that only the other versions draw.
void answer_undrawn(DiffSide& side, const Names& events, bool by_states) {
  Model& model = side.compared;
  const Undrawn undrawn = *side.machine.options().undrawn;
  if (undrawn == Undrawn::kOpen && !by_states) return;
  const Outgoing outgoing(model);
  const Id own_inputs = model.inputs.size();
  for (const std::string& event : events.all()) {
    if (model.inputs.find(event) == kNone && may_match(side.machine.flat(), event)) continue;
    const Input input = model.inputs.add(event);
    for (State state = 0; state < model.states.size(); ++state) {
      if (input < own_inputs && (!outgoing.of(state, input).empty() || side.machine.withheld(state, input)))
        continue;
      Output output = model.nodes[state].output;  // if states are observed
      if (undrawn == Undrawn::kOpen) {
        output = model.outputs.add(kNotDrawn);
      } else if (side.machine.options().observe != Observe::kStates) {
        output = model.outputs.add(undrawn == Undrawn::kIgnored ? kIgnoredOutput : kRefusedOutput);
      }
      model.edges.push_back(
          {.from = state, .to = state, .input = input, .output = output, .line = model.nodes[state].line});
    }
  }
}

/// Where the first model refuses an event, any answer that none of its arrows gives is a refusal.
void name_refusals(const Model& first, Model& other) {
  if (first.outputs.find(kRefusedOutput) == kNone) return;
  for (Model::Edge& edge : other.edges) {
    if (first.outputs.find(other.outputs[edge.output]) == kNone)
      edge.output = other.outputs.add(kRefusedOutput);
  }
}

/// The inputs that all sides have. The others go into `diff.left_out`.
Names shared_inputs(ModelDiff& diff, const Names& all) {
  Names shared;
  for (const std::string& input : all.all()) {
    ModelDiff::LeftOut left{input};
    for (std::size_t at = 0; at < diff.sides.size(); ++at) {
      if (diff.sides[at].machine.flat().inputs.find(input) == kNone) left.lacking.push_back(at);
    }
    if (left.lacking.empty()) {
      shared.add(input);
    } else {
      diff.left_out.push_back(std::move(left));
    }
  }
  return shared;
}

Model only_on(const Names& inputs, Model model) {
  std::erase_if(model.edges,
                [&](const Model::Edge& edge) { return inputs.find(model.inputs[edge.input]) == kNone; });
  return model;
}

Mealy shared_table(const DiffSide& side, const Names& inputs, Names& outputs) {
  const Model& model = side.compared;
  if (std::size_t{model.states.size()} * inputs.size() > kMaxTableCells) {
    throw InputError({model.file}, fmt::format("its states times its inputs are over the limit of {}",
                                               grouped(kMaxTableCells)));
  }
  Mealy table(model.states.size(), inputs.size());
  table.set_initial(model.initial);
  for (const Model::Edge& edge : model.edges) {
    const Input input = inputs.find(model.inputs[edge.input]);
    if (input != kNone) table.set(edge.from, input, {outputs.add(model.outputs[edge.output]), edge.to});
  }
  for (State state = 0; state < model.states.size() && !model.cut_off.empty(); ++state) {
    for (Input input = 0; input < inputs.size(); ++input) {
      if (side.machine.withheld(state, model.inputs.find(inputs[input])))
        table.set(state, input, kUnknownMove);
    }
  }
  return table;
}

/// Whether `run` shows only that a counter of `side` was not followed further.
bool ends_at_bound(const DiffSide& side, const Comparison& comparison,
                   const std::optional<ForbiddenRun>& run) {
  if (!run || side.compared.cut_off.empty() || run->inputs.empty() || run->observed != kNone) return false;
  const Names& own = side.machine.flat().inputs;
  if (!comparison.languages) {
    const Input input = own.find(comparison.names.inputs[run->inputs.back()]);
    return input != kNone && side.machine.withheld(run->state, input);
  }
  const Outgoing outgoing(side.compared);
  Word states{side.compared.initial};
  for (const Input shared : run->inputs) {
    const Input input = own.find(comparison.names.inputs[shared]);
    if (input == kNone) return false;
    Word next;
    for (const State state : states) {
      if (side.machine.withheld(state, input)) return true;
      for (const Id edge : outgoing.of(state, input)) next.push_back(side.compared.edges[edge].to);
    }
    std::ranges::sort(next);
    states.assign(next.begin(), std::unique(next.begin(), next.end()));
  }
  return false;
}

/// What `model` can answer to the last input of a witness. An acceptor answers 1 or 0.
std::optional<std::string> last_answer(const Model& model, const Difference& difference,
                                       const Budget& budget) {
  Alphabets names;
  const Transducer machine(model, names);
  Observer observer(machine, budget);
  Id node = Observer::kStart;
  const std::size_t steps = difference.witness.size() - (model.has_outputs() ? 1 : 0);
  for (std::size_t at = 0; at < steps && node != kNone; ++at) {
    node = observer.after(node, names.inputs.find(difference.witness[at]),
                          model.has_outputs() ? names.outputs.find(difference.agreed[at]) : 0);
  }
  if (!model.has_outputs()) return node != kNone && observer.accepting(node) ? "1" : "0";
  const Word allowed = node == kNone ? Word() : observer.allowed(node, names.inputs.find(difference.input));
  return allowed.empty() ? std::nullopt : std::optional(join(names.outputs.spell(allowed), " or "));
}

Differences shortest_violations(const std::vector<DiffSide>& sides, const Budget& budget) {
  Differences differences;
  for (const DiffSide& side : sides) {
    const auto& [names, languages, excess, shortfall] = side.comparison;
    if (!excess || excess->inputs.empty()) continue;
    Difference difference{.input = names.inputs[excess->inputs.back()],
                          .witness = names.inputs.spell(excess->inputs),
                          .agreed = names.outputs.spell(excess->agreed)};
    for (const DiffSide& each : sides) {
      difference.outputs.push_back(&each == &side && excess->observed != kNone
                                       ? names.outputs[excess->observed]
                                       : last_answer(each.compared, difference, budget));
    }
    if (std::ranges::count(differences.found, difference) == 0) differences.found.push_back(difference);
  }
  std::ranges::stable_sort(differences.found, {}, [](const Difference& each) { return each.witness.size(); });
  return differences;
}

/// Compares every side with the first, and sorts them into groups.
class SideComparer {
 public:
  SideComparer(ModelDiff& diff, const Names& shared, const Budget& budget) : diff_(diff), budget_(budget) {
    if (diff.left_out.empty()) return;
    for (const DiffSide& side : diff.sides) narrowed_.push_back(only_on(shared, side.compared));
  }

  void run() {
    diff_.groups = {{0}};
    for (std::size_t at = 1; at < diff_.sides.size(); ++at) {
      judge(at);
      const auto group =
          std::ranges::find_if(diff_.groups, [&](const auto& each) { return agree(each[0], at); });
      (group != diff_.groups.end() ? *group : diff_.groups.emplace_back()).push_back(at);
    }
  }

 private:
  [[nodiscard]] const Model& narrowed(std::size_t at) const {
    return narrowed_.empty() ? diff_.sides[at].compared : narrowed_[at];
  }

  void judge(std::size_t at) {
    const DiffSide& first = diff_.sides[0];
    DiffSide& side = diff_.sides[at];
    Comparison& comparison = side.comparison;
    comparison = side.changes && has_chosen_names(first) ? compare(first.compared, side.compared, budget_)
                                                         : compare(narrowed(0), narrowed(at), budget_);
    // Between acceptors, it is the one that rejects the word which may have been cut off.
    if (ends_at_bound(comparison.languages ? first : side, comparison, comparison.excess))
      comparison.excess.reset();
    if (!first.compared.cut_off.empty() || !side.compared.cut_off.empty()) comparison.shortfall.reset();
  }

  [[nodiscard]] bool agree(std::size_t a, std::size_t b) const {
    if (!narrowed(a).cut_off.empty() || !narrowed(b).cut_off.empty()) return false;
    if (a == 0 && narrowed_.empty()) return diff_.sides[b].comparison.same();
    return compare(narrowed(a), narrowed(b), budget_).same();
  }

  ModelDiff& diff_;
  const Budget& budget_;
  std::vector<Model> narrowed_;  // by side, without the inputs that are left out
};

void compare_sides(ModelDiff& diff, const Budget& budget) {
  const bool answers =
      std::ranges::any_of(diff.sides, [](const DiffSide& side) { return side.machine.flat().has_outputs(); });
  Names all;
  for (DiffSide& side : diff.sides) {
    const Model& flat = side.machine.flat();
    side.compared = answers && !flat.has_outputs() ? with_outputs(flat) : flat;
    for (const std::string& input : flat.inputs.all()) all.add(input);
    diff.lists_all = diff.lists_all && answers && side.machine.deterministic();
  }
  for (DiffSide& side : diff.sides) {
    if (side.machine.flat().has_outputs()) answer_undrawn(side, all, diff.by_states);
    if (answers && &side != diff.sides.data()) name_refusals(diff.sides[0].compared, side.compared);
  }
  const Names shared = diff.lists_all ? shared_inputs(diff, all) : all;
  SideComparer(diff, shared, budget).run();
  const bool all_conform =
      std::ranges::all_of(diff.sides, [](const DiffSide& side) { return side.comparison.conforms(); });
  if (shared.empty() && !all.empty() && all_conform) {
    throw UsageError(fmt::format("the models have no input in common, so nothing can be compared; {} has {}",
                                 printable(diff.sides[0].name),
                                 list_some(diff.sides[0].compared.inputs.all())));
  }
  if (!diff.lists_all) {
    diff.differences = shortest_violations(diff.sides, budget);
  } else if (diff.groups.size() > 1) {
    Names outputs;
    std::vector<Mealy> tables;
    for (const DiffSide& side : diff.sides) tables.push_back(shared_table(side, shared, outputs));
    diff.differences = list_differences(tables, shared, outputs, budget);
  }
}

ModelDiff::Verdict verdict_of(const ModelDiff& diff) {
  const auto all = [&](auto holds) {
    return std::ranges::all_of(diff.sides, [&](const DiffSide& side) { return (side.comparison.*holds)(); });
  };
  const bool departs = std::ranges::any_of(
      diff.differences.found, [](const Difference& each) { return each.outputs[0].has_value(); });
  if (departs || !all(&Comparison::conforms)) return ModelDiff::Verdict::kDifferent;
  if (!diff.cut_off.empty()) return ModelDiff::Verdict::kUndecided;
  return all(&Comparison::same) && diff.left_out.empty() ? ModelDiff::Verdict::kSame
                                                         : ModelDiff::Verdict::kConforms;
}

}  // namespace

ModelDiff diff_models(std::vector<Model> models, const DiffOptions& options, const Budget& budget) {
  if (models.size() < 2) throw UsageError("give at least two models to compare");
  ModelDiff diff;
  for (Model& model : models) {
    DiffSide& side = diff.sides.emplace_back(DiffSide{prepare(std::move(model), options.machine, budget)});
    const std::size_t number = diff.sides.size() - 1;
    side.name = number < options.names.size() ? options.names[number] : side.machine.drawn().file;
    side.outline = outline_of(side.machine.drawn());
    if (diff.sides.size() == 1) continue;
    find_changes(diff.sides[0], side, !options.suite.empty());
    if (!options.suite.empty() && !side.changes) {
      throw UsageError(
          fmt::format("`suite` needs versions of one chart, but {} and {} name their states differently",
                      printable(diff.sides[0].name), printable(side.name)));
    }
  }
  lay_out_again(diff, options.machine, budget);
  compare_sides(diff, budget);
  diff.verdict = verdict_of(diff);
  for (DiffSide& side : diff.sides) {
    if (options.suite.empty() || !side.changes) continue;
    diff.suite_tests = find_touched_tests(options.suite, {diff.sides[0].outline, diff.sides[0].machine},
                                          {side.outline, side.machine}, *side.changes);
  }
  return diff;
}

}  // namespace misstep
