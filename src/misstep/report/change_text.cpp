#include "misstep/report/change_text.hpp"

#include <fmt/core.h>

#include <array>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {
namespace {

struct Aspect {
  std::string EdgeChange::* field;
  std::string_view should;
  std::string_view does;
};

constexpr std::array<Aspect, 5> kAspects = {{{&EdgeChange::output, "answer", "answers"},
                                             {&EdgeChange::to, "go to", "goes to"},
                                             {&EdgeChange::update, "do", "does"},
                                             {&EdgeChange::pop, "pop", "pops"},
                                             {&EdgeChange::push, "push", "pushes"}}};

std::string aspect_text(std::string_view verb, const Aspect& aspect, const EdgeChange& edge) {
  const std::string& value = edge.*aspect.field;
  if (value.empty()) return fmt::format("{} nothing", verb);
  return aspect.field == &EdgeChange::update ? fmt::format("{} {{{}}}", verb, value)
                                             : fmt::format("{} {}", verb, value);
}

}  // namespace

ChangeText describe(const Model& model, const EdgeChange& change) {
  const bool added = change.edge == kNone;
  const EdgeChange written = added ? EdgeChange() : as_written(model, change.edge);
  const bool names_targets = !added && written.output == written.to && change.output == change.to;  // a probe
  std::vector<std::string> should;
  std::vector<std::string> does;
  for (const Aspect& aspect : kAspects) {
    if (written.*aspect.field == change.*aspect.field) continue;
    if (names_targets && aspect.field == &EdgeChange::output) continue;
    should.push_back(aspect_text(aspect.should, aspect, written));
    does.push_back(aspect_text(aspect.does, aspect, change));
  }
  const std::string arrow = fmt::format("{} --{}{}-->", change.state, change.input,
                                        change.guard.empty() ? "" : " [" + change.guard + "]");
  if (!added) {
    return {model.where(model.edges[change.edge]),
            fmt::format("{} should {}, but {}", arrow, join(should, " and "), join(does, " and "))};
  }
  const State state = model.states.find(change.state);
  return {model.where(state == kNone ? model.initial : state),
          fmt::format("{} is not in the model; it {}", arrow, join(does, " and "))};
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
    if (variables) item.update({{"guard", or_null(change.guard)}, {"do", or_null(change.update)}});
    if (model.has_stack()) item.update({{"pop", or_null(change.pop)}, {"push", or_null(change.push)}});
    const auto [where, text] = describe(model, change);
    item.update(
        {{"added", change.edge == kNone}, {"file", where.file}, {"line", where.line}, {"text", text}});
    list.push_back(std::move(item));
  }
  return list;
}

}  // namespace misstep
