#include "misstep/formats/diagram/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/diagram/spelling.hpp"

namespace misstep {
namespace {

using NodeKind = Statechart::Node::Kind;

void tell_forks_from_joins(Statechart& chart) {
  std::vector<Id> in(chart.nodes.size());
  std::vector<Id> out(chart.nodes.size());
  for (const Statechart::Arrow& arrow : chart.arrows) {
    ++out[arrow.from];
    for (const Id to : arrow.to) ++in[to];
  }
  for (Id id = 0; id < chart.nodes.size(); ++id) {
    NodeKind& kind = chart.nodes[id].kind;
    if ((kind == NodeKind::kFork || kind == NodeKind::kJoin) && (in[id] > 1) != (out[id] > 1))
      kind = in[id] > 1 ? NodeKind::kJoin : NodeKind::kFork;
  }
}

}  // namespace

DiagramBuilder::DiagramBuilder(Model& model) : model_(model) {
  diagram_.chart.file = model.file;
  open_.push_back({Statechart::kRoot, add_scope(Statechart::kRoot)});
}

void DiagramBuilder::fail(std::string_view cause) const { throw InputError({model_.file, line_}, cause); }

void DiagramBuilder::note(std::size_t line, std::string_view text) {
  model_.notes.push_back(fmt::format("{}:{}: {}", model_.file, line, text));
}

Id DiagramBuilder::add(std::string name, Id scope) {
  diagram_.chart.nodes.push_back({.name = std::move(name), .line = line_, .parent = scope});
  return static_cast<Id>(diagram_.chart.nodes.size() - 1);
}

Id DiagramBuilder::add_scope(Id state) {
  const Id scope = add("", state);
  scopes_[state].push_back(scope);
  return scope;
}

Id DiagramBuilder::scope_of(Id state) {
  return scopes_.contains(state) ? scopes_[state][0] : add_scope(state);
}

std::string DiagramBuilder::place_of(Id scope) const {
  const Id state = diagram_.chart.nodes[scope].parent;
  const std::vector<Id>& scopes = scopes_.at(state);
  const std::string name =
      state == Statechart::kRoot ? "the diagram" : excerpt(diagram_.chart.nodes[state].name);
  if (scopes.size() > 1)
    return fmt::format("in region {} of {}", std::ranges::find(scopes, scope) - scopes.begin() + 1, name);
  return state == Statechart::kRoot ? "at the top" : "in " + name;
}

bool DiagramBuilder::holds(Id ancestor, Id id) const {
  for (int steps = 0; id != ancestor && id != kNone; id = diagram_.chart.nodes[id].parent) {
    if (++steps > 2 * Scanner::kMaxDepth + 3)
      fail(fmt::format("nested more than {} deep", Scanner::kMaxDepth));
  }
  return id == ancestor;
}

bool DiagramBuilder::move(Id state, Id scope) {
  if (node(state).parent == scope || holds(state, scope)) return false;
  node(state).parent = scope;
  return true;
}

Id DiagramBuilder::mark(Id scope, NodeKind kind, std::string name) {
  const auto [entry, is_new] =
      marks_.try_emplace({scope, kind}, static_cast<Id>(diagram_.chart.nodes.size()));
  if (is_new) node(add(std::move(name), scope)).kind = kind;
  return entry->second;
}

Id DiagramBuilder::history(Id scope, bool deep) {
  return mark(scope, deep ? NodeKind::kDeepHistory : NodeKind::kShallowHistory, deep ? "[H*]" : "[H]");
}

void DiagramBuilder::open(Id state) {
  if (open_.size() > Scanner::kMaxDepth) fail(fmt::format("nested more than {} deep", Scanner::kMaxDepth));
  open_.push_back({state, scope_of(state), line_});
}

void DiagramBuilder::close() {
  if (!is_nested()) fail("this } closes nothing");
  open_.pop_back();
}

void DiagramBuilder::next_region() { open_.back().scope = add_scope(open_.back().state); }

void DiagramBuilder::arrow(Id from, Id to, std::string label, bool local) {
  std::vector<Statechart::Arrow>& arrows = diagram_.chart.arrows;
  if (to == kMarker) endings_.push_back({static_cast<Id>(arrows.size()), scope()});
  arrows.push_back({.from = from == kMarker ? mark(scope(), NodeKind::kInitial, "[*]") : from,
                    .line = line_,
                    .event = std::move(label),
                    .local = local});
  if (to != kMarker) arrows.back().to = {to};
}

void DiagramBuilder::describe(Id state, std::string text) {
  if (!text.empty()) diagram_.descriptions.push_back({state, {std::move(text), line_}});
}

void DiagramBuilder::caption(Id state, std::string_view text) {
  const std::string_view id = node(state).name;
  if (id.starts_with(kCaptionedPrefix) && parse_integer(id.substr(kCaptionedPrefix.size()))) {
    node(state).id = std::exchange(node(state).name, decode_entities(text));
    return;
  }
  const std::string lines = without_markup(text);
  if (const std::size_t end = lines.find("\\n"); end != std::string::npos)
    describe(state, lines.substr(end + 2));
}

void DiagramBuilder::stereotype(Id state, std::string_view kind) {
  static const std::map<std::string, NodeKind> kKinds{{"choice", NodeKind::kChoice},
                                                      {"junction", NodeKind::kChoice},
                                                      {"entrypoint", NodeKind::kChoice},
                                                      {"exitpoint", NodeKind::kChoice},
                                                      {"inputpin", NodeKind::kChoice},
                                                      {"outputpin", NodeKind::kChoice},
                                                      {"expansioninput", NodeKind::kChoice},
                                                      {"expansionoutput", NodeKind::kChoice},
                                                      {"fork", NodeKind::kFork},
                                                      {"join", NodeKind::kJoin},
                                                      {"start", NodeKind::kInitial},
                                                      {"history", NodeKind::kShallowHistory},
                                                      {"history*", NodeKind::kDeepHistory}};
  const std::string word = lower(trim(kind));
  if (word == "end") node(state).ends = true;
  if (const auto known = kKinds.find(word); known != kKinds.end()) node(state).kind = known->second;
}

void DiagramBuilder::comment(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return;
  const std::string key = lower(trim(text.substr(0, colon)));
  DiagramLine* const setting = key == "vars"      ? &diagram_.variables
                               : key == "const"   ? &diagram_.constants
                               : key == "undrawn" ? &diagram_.undrawn
                                                  : nullptr;
  if (is_slip_for(key, "undrawn"))
    fail(fmt::format("there is no setting {}; write undrawn, or reword a mere comment", excerpt(key)));
  if (setting == nullptr) return;
  const std::string_view value = trim(text.substr(colon + 1));
  if (setting == &diagram_.undrawn && setting->number != 0)
    fail(fmt::format("undrawn was already given on line {}", setting->number));
  if (!setting->text.empty() && !setting->text.ends_with(';')) setting->text += ';';
  setting->text += (setting->text.empty() ? "" : " ") + std::string(value);
  if (setting->number == 0) setting->number = line_;
}

/// A name means one state in the whole diagram, so a start arrow may point out of its block.
void DiagramBuilder::place_initial_states() {
  std::map<Id, const Statechart::Arrow*> started;  // by state, an inner start arrow whose scope holds it
  std::vector<const Statechart::Arrow*> astray;
  for (Statechart::Arrow& arrow : diagram_.chart.arrows) {
    if (node(arrow.from).kind != NodeKind::kInitial) continue;
    const Id scope = node(arrow.from).parent;
    if (node(scope).initial == kNone) node(scope).initial = arrow.from;
    arrow.from = node(scope).initial;
    if (arrow.to.empty() ||
        (node(scope).parent == Statechart::kRoot && scopes_[Statechart::kRoot].size() == 1))
      continue;
    if (holds(scope, arrow.to[0])) {
      started[arrow.to[0]] = &arrow;
    } else {
      astray.push_back(&arrow);
    }
  }
  for (const Statechart::Arrow* const arrow : astray) {
    line_ = arrow->line;
    const Id state = arrow->to[0];
    const Id scope = node(arrow->from).parent;
    const std::string name = excerpt(node(state).name);
    const std::string drawn = place_of(node(state).parent);
    if (holds(scope, state)) continue;
    if (const auto [other, is_first] = started.emplace(state, arrow); !is_first) {
      fail(
          fmt::format("{} starts this block and that of line {}, but a name means one state, which is drawn "
                      "{}; give each a name of its own",
                      name, other->second->line, drawn));
    }
    if (!move(state, scope))
      fail(fmt::format("this start arrow leads to {}, which is not inside its block", name));
    note(line_, fmt::format("{} is drawn {}, but is taken to lie {}, which starts with it", name, drawn,
                            place_of(scope)));
  }
}

/// A bare arrow to `[*]` says that a run may end at its source. Any other leads to a state of its own.
void DiagramBuilder::resolve_endings() {
  std::vector<Statechart::Arrow>& arrows = diagram_.chart.arrows;
  for (const auto& [index, scope] : endings_) {
    Statechart::Arrow& arrow = arrows[index];
    if (arrow.event.empty() && !node(arrow.from).is_pseudo() && node(arrow.from).parent == scope) {
      node(arrow.from).ends = true;
      continue;
    }
    line_ = arrow.line;
    const Id state = node(scope).parent;
    arrow.to = {
        mark(scope, NodeKind::kState, state == Statechart::kRoot ? "end" : node(state).name + ".end")};
    node(arrow.to[0]).ends = true;
  }
  std::erase_if(arrows, [](const Statechart::Arrow& arrow) { return arrow.to.empty(); });
}

void DiagramBuilder::dissolve_scopes() {
  std::vector<Statechart::Node>& nodes = diagram_.chart.nodes;
  std::vector<bool> has_states(nodes.size());
  for (Id id = 1; id < nodes.size(); ++id) {
    line_ = nodes[id].line;
    if (holds(Statechart::kRoot, id) && !nodes[id].is_pseudo()) has_states[nodes[id].parent] = true;
  }
  std::vector<bool> dissolved(nodes.size());
  for (const auto& [state, scopes] : scopes_) {
    const auto regions = std::ranges::count_if(scopes, [&](Id scope) { return has_states[scope]; });
    line_ = nodes[state].line;
    if (regions > 0 && nodes[state].is_pseudo())
      fail(fmt::format("{} is no state, so it cannot hold states", excerpt(nodes[state].name)));
    if (regions > 1) nodes[state].kind = NodeKind::kParallel;
    for (const Id scope : scopes) {
      dissolved[scope] = regions <= 1 || !has_states[scope];
      if (regions <= 1 && nodes[scope].initial != kNone) nodes[state].initial = nodes[scope].initial;
    }
  }
  std::vector<Id> number(nodes.size());
  Id count = 0;
  for (Id id = 0; id < nodes.size(); ++id) number[id] = dissolved[id] ? number[nodes[id].parent] : count++;
  std::vector<Statechart::Node> kept;
  for (Id id = 0; id < nodes.size(); ++id) {
    if (dissolved[id]) continue;
    Statechart::Node& each = kept.emplace_back(std::move(nodes[id]));
    if (each.parent != kNone) each.parent = number[each.parent];
    if (each.initial != kNone) each.initial = number[each.initial];
  }
  nodes = std::move(kept);
  for (Statechart::Arrow& arrow : diagram_.chart.arrows) {
    arrow.from = number[arrow.from];
    arrow.to = {number[arrow.to[0]]};
  }
  for (Diagram::Description& description : diagram_.descriptions) description.node = number[description.node];
}

Diagram DiagramBuilder::finish() {
  if (is_nested()) throw InputError({model_.file, open_.back().line}, "this state has no closing }");
  const std::size_t last_line = line_;
  place_initial_states();
  resolve_endings();
  dissolve_scopes();
  if (std::all_of(diagram_.chart.nodes.begin() + 1, diagram_.chart.nodes.end(),
                  [](const Statechart::Node& each) { return each.is_pseudo(); }))
    throw InputError({model_.file, last_line}, "the diagram has no states");
  complete_diagram(diagram_, model_);
  return std::move(diagram_);
}

void complete_diagram(Diagram& diagram, Model& model) {
  std::vector<Statechart::Node>& nodes = diagram.chart.nodes;
  tell_forks_from_joins(diagram.chart);
  std::vector<bool> has_arrows(nodes.size());  // from it, or from a state inside
  for (const Statechart::Arrow& arrow : diagram.chart.arrows) {
    for (Id id = arrow.from; id != kNone && !has_arrows[id]; id = nodes[id].parent) has_arrows[id] = true;
  }
  const auto rank = [&](Id id) { return std::pair(!has_arrows[id], nodes[id].line); };
  std::vector<Id> first(nodes.size(), kNone);
  for (Id id = 1; id < nodes.size(); ++id) {
    Id& sibling = first[nodes[id].parent];
    if (!nodes[id].is_pseudo() && (sibling == kNone || rank(id) < rank(sibling))) sibling = id;
  }
  std::vector<bool> entered(nodes.size());  // as a whole, and not only by arrows to states inside
  for (const Statechart::Arrow& arrow : diagram.chart.arrows) {
    for (const Id to : arrow.to) entered[nodes[to].is_history() ? nodes[to].parent : to] = true;
  }
  for (Id id = 0; id < nodes.size(); ++id) {
    if (first[id] == kNone || nodes[id].initial != kNone || nodes[id].kind == NodeKind::kParallel) continue;
    nodes[id].initial = first[id];
    if (id != Statechart::kRoot && !entered[id] && nodes[nodes[id].parent].kind != NodeKind::kParallel &&
        nodes[nodes[id].parent].initial != id)
      continue;
    model.notes.push_back(fmt::format(
        "{}:{}: no arrow from [*] marks the initial state{}, so the first is taken: {}", model.file,
        nodes[first[id]].line, nodes[id].name.empty() ? "" : " of " + excerpt(nodes[id].name),
        excerpt(nodes[first[id]].name)));
  }
}

}  // namespace misstep
