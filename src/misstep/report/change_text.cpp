#include "misstep/report/change_text.hpp"

#include <fmt/core.h>

#include <array>
#include <string_view>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/statechart/chart_change.hpp"

namespace misstep {
namespace {

struct Aspect {
  std::string EdgeChange::* field;
  std::string_view should;
  std::string_view does;
};

constexpr std::array<Aspect, 6> kAspects = {{{&EdgeChange::guard, "be taken", "is taken"},
                                             {&EdgeChange::output, "answer", "answers"},
                                             {&EdgeChange::to, "go to", "goes to"},
                                             {&EdgeChange::update, "do", "does"},
                                             {&EdgeChange::pop, "pop", "pops"},
                                             {&EdgeChange::push, "push", "pushes"}}};

std::string aspect_text(bool should, const Aspect& aspect, const EdgeChange& edge) {
  const std::string_view verb = should ? aspect.should : aspect.does;
  const std::string& value = edge.*aspect.field;
  if (aspect.field == &EdgeChange::guard) return fmt::format("{} if {}", verb, value);
  if (aspect.field == &EdgeChange::to && value.empty()) return should ? "leave no state" : "leaves no state";
  if (value.empty() || (edge.chart && value == kNoOutput)) return fmt::format("{} nothing", verb);
  return aspect.field == &EdgeChange::update ? fmt::format("{} {{{}}}", verb, value)
                                             : fmt::format("{} {}", verb, value);
}

bool is_added(const EdgeChange& change) {
  return change.chart ? change.chart->kind == ChartChange::Kind::kAdded : change.edge == kNone;
}

// What `change` replaces. An arrow that is added replaces one that says nothing.
EdgeChange before_change(const Model& model, const EdgeChange& change) {
  if (is_added(change)) return {.guard = change.guard};
  if (!change.chart) return as_written(model, change.edge);
  Statechart chart = *model.statechart;
  // Spelling a history node's change turns it round, so that is done once before.
  if (change.chart->kind == ChartChange::Kind::kHistory) apply_change(chart, *change.chart);
  return spelled(chart, as_drawn(chart, *change.chart));
}

Location place_of_change(const Model& model, const EdgeChange& change) {
  using Kind = ChartChange::Kind;
  if (!change.chart) {
    if (change.edge != kNone) return model.where(model.edges[change.edge]);
    const State state = model.states.find(change.state);
    return model.where(state == kNone ? model.initial : state);
  }
  const Statechart& chart = *model.statechart;
  const ChartChange& own = *change.chart;
  if (own.kind == Kind::kChanged || own.kind == Kind::kRemoved)
    return chart.where(chart.arrows[own.index].line);
  const Statechart::Actions actions = as_drawn(chart, own).actions;
  if (!actions.empty() && actions.front().line > 0) return chart.where(actions.front().line);
  return chart.where(chart.nodes[own.kind == Kind::kAdded ? own.arrow.from : own.index].line);
}

std::string subject_text(const EdgeChange& change, const std::string& guard) {
  using Kind = ChartChange::Kind;
  if (change.chart && (change.chart->kind == Kind::kEntry || change.chart->kind == Kind::kExit))
    return fmt::format("the {} of {}", change.input, change.state);
  const std::string label = guard.empty() ? change.input : fmt::format("{} [{}]", change.input, guard);
  return fmt::format("{} --{}-->", change.state, trim(label));
}

}  // namespace

ChangeText describe(const Model& model, const EdgeChange& change) {
  const Location where = place_of_change(model, change);
  const EdgeChange written = before_change(model, change);
  const std::string subject = subject_text(change, written.guard == change.guard ? change.guard : "");
  if (change.removed) return {where, fmt::format("{} {} is missing from the system", subject, change.to)};
  const bool names_targets = written.output == written.to && change.output == change.to;  // a probe
  std::vector<std::string> should;
  std::vector<std::string> does;
  for (const Aspect& aspect : kAspects) {
    if (written.*aspect.field == change.*aspect.field) continue;
    if (names_targets && aspect.field == &EdgeChange::output) continue;
    should.push_back(aspect_text(true, aspect, written));
    does.push_back(aspect_text(false, aspect, change));
  }
  const std::string skipped = change.chart ? join(change.chart->skipped, "; ") : "";
  if (does.empty() && !skipped.empty())
    return {where, fmt::format("{} should also cause {}, but does not", subject, skipped)};
  if (!skipped.empty()) does.push_back("leaves out " + skipped);
  if (is_added(change))
    return {where, fmt::format("{} is not in the model; it {}", subject, join(does, " and "))};
  return {where, fmt::format("{} should {}, but {}", subject, join(should, " and "), join(does, " and "))};
}

std::string change_line(const Model& model, const EdgeChange& change) {
  const auto [where, text] = describe(model, change);
  return printable(where.file.empty() ? text : fmt::format("{}:{}  {}", where.file, where.line, text));
}

Json changes_json(const Model& model, std::span<const EdgeChange> changes) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const bool variables = model.has_variables();
  Json list = Json::array();
  for (const EdgeChange& change : changes) {
    Json item{{"state", change.state}, {"input", change.input}, {"output", change.output}, {"to", change.to}};
    if (variables || !change.guard.empty() || !change.update.empty())
      item.update({{"guard", or_null(change.guard)}, {"do", or_null(change.update)}});
    if (model.has_stack()) item.update({{"pop", or_null(change.pop)}, {"push", or_null(change.push)}});
    const auto [where, text] = describe(model, change);
    item.update({{"added", is_added(change)}, {"file", where.file}, {"line", where.line}, {"text", text}});
    if (change.removed) item["removed"] = true;
    list.push_back(std::move(item));
  }
  return list;
}

}  // namespace misstep
