#include "misstep/formats/import/scxml.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/chart_scripts.hpp"
#include "misstep/formats/import/scxml_actions.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep::import {
namespace {

/// An event descriptor matches the events that it is a prefix of, token by token; "a.*" and "a." are "a".
std::string plain_descriptors(std::string_view descriptors) {
  std::vector<std::string> plain;
  for (std::string_view descriptor : split_words(descriptors)) {
    if (descriptor.ends_with(".*")) descriptor.remove_suffix(2);
    if (descriptor.ends_with('.')) descriptor.remove_suffix(1);
    plain.emplace_back(descriptor.empty() ? "*" : descriptor);
  }
  return join(plain, " ");
}

class ScxmlReader {
 public:
  ScxmlReader(const XmlElement& root, const std::string& file)
      : root_(root), actions_(file, root.space), chart_{.file = file, .rules = Statechart::Rules::kScxml} {}

  Model read() {
    chart_.nodes[Statechart::kRoot] = {.name = std::string(root_.attribute("name")), .line = root_.line};
    read_state(root_, Statechart::kRoot);
    chart_.setup.insert(chart_.setup.end(), scripts_.begin(), scripts_.end());
    for (const Drawn& drawn : transitions_) add_arrow(drawn);
    std::vector<std::string> notes;
    understand_scripts(chart_, notes);
    const std::string language = lower(root_.attribute("datamodel"));
    if (chart_.javascript && !language.empty() && language != "null" && !language.ends_with("script"))
      actions_.refuse(
          root_, fmt::format("scripts for the data model {}; only ecmascript is run", excerpt(language)));
    return model_of_statechart(std::move(chart_), std::move(notes));
  }

 private:
  using Action = Statechart::Action;
  using Kind = Statechart::Node::Kind;

  /// A `<transition>`, or the element that has an attribute `initial`.
  struct Drawn {
    Id from = kNone;
    const XmlElement* element = nullptr;
  };

  static Action block(Statechart::Actions body) {
    return {.kind = Action::Kind::kBlock, .body = std::move(body)};
  }

  void read_state(const XmlElement& element, Id id) {
    if (!trim(element.attribute("initial")).empty())
      transitions_.push_back({add_initial(element, id), &element});
    for (const XmlElement& child : element.children) {
      const std::string& name = child.name;
      if (child.space != root_.space) continue;  // such as an editor's layout
      if (name == "state" || name == "parallel" || name == "final" || name == "history") {
        read_state(child, add_state(child, id));
      } else if (name == "transition") {
        transitions_.push_back({id, &child});
      } else if (name == "initial") {
        if (!child.children.empty()) read_state(child, add_initial(child, id));
      } else if (name == "onentry" || name == "onexit") {
        Statechart::Actions actions = actions_.inside(child);
        Statechart::Node& node = chart_.nodes[id];
        if (!actions.empty())
          (name == "onentry" ? node.entry : node.exit).push_back(block(std::move(actions)));
      } else if (name == "datamodel") {
        read_data(child, id);
      } else if (name == "script" && id == Statechart::kRoot) {
        actions_.add(child, scripts_);
      } else if (name == "donedata") {
        chart_.nodes[id].done_data = actions_.payload(child);
      } else {
        actions_.refuse(child,
                        fmt::format("{} (<{}>)", name == "invoke" ? "an invoked service" : "this element",
                                    printable(name)));
      }
    }
  }

  Id add_initial(const XmlElement& element, Id parent) {
    const Id marker =
        chart_.add({.name = "[*]", .line = element.line, .parent = parent, .kind = Kind::kInitial});
    return chart_.nodes[parent].initial = marker;
  }

  Id add_state(const XmlElement& element, Id parent) {
    std::string name(trim(element.attribute("id")));
    if (name.empty()) name = fmt::format("{}#{}", element.name, chart_.nodes.size());
    const Kind kind = element.name == "parallel"            ? Kind::kParallel
                      : element.name == "final"             ? Kind::kFinal
                      : element.name == "state"             ? Kind::kState
                      : element.attribute("type") == "deep" ? Kind::kDeepHistory
                                                            : Kind::kShallowHistory;
    const Id id = chart_.add({name, element.line, parent, kind, kind == Kind::kFinal});
    if (!ids_.emplace(name, id).second)
      throw InputError(chart_.where(element.line),
                       fmt::format("a second state has the id {}", excerpt(name)));
    return id;
  }

  // Late data gets its value when its state is first entered.
  void read_data(const XmlElement& model, Id id) {
    const bool late = root_.attribute("binding") == "late" && id != Statechart::kRoot;
    Statechart::Actions values;
    for (const XmlElement& data : model.children) {
      if (data.space != root_.space) continue;
      values.push_back(block({actions_.data(data)}));
      chart_.setup.push_back(values.back());
      if (late) chart_.setup.back().body[0].text = "undefined";
    }
    if (!late) return;
    const std::string entered = fmt::format("entered{}$", id);
    chart_.setup.push_back({Action::Kind::kAssign, "false", entered, model.line});
    values.push_back({Action::Kind::kAssign, "true", entered, model.line});
    Statechart::Actions& entry = chart_.nodes[id].entry;
    entry.insert(entry.begin(),
                 {.kind = Action::Kind::kIf, .text = "!" + entered, .line = model.line, .body = values});
  }

  void add_arrow(const Drawn& drawn) {
    const XmlElement& element = *drawn.element;
    const bool transition = element.name == "transition";
    const Statechart::Node& source = chart_.nodes[drawn.from];
    Statechart::Arrow arrow{.from = drawn.from, .line = element.line};
    for (const std::string_view name : split_words(element.attribute(transition ? "target" : "initial"))) {
      const auto found = ids_.find(name);
      if (found == ids_.end())
        throw InputError(chart_.where(element.line), fmt::format("no state has the id {}", excerpt(name)));
      arrow.to.push_back(found->second);
      if (source.is_pseudo() &&
          (found->second == source.parent || !chart_.is_within(found->second, source.parent))) {
        throw InputError(chart_.where(element.line),
                         fmt::format("the initial state {} is not inside this state", excerpt(name)));
      }
    }
    check_regions(arrow);
    if (transition) {
      actions_.check_attributes(element, "event cond target type");
      arrow.event = plain_descriptors(element.attribute("event"));
      arrow.guard = trim(element.attribute("cond"));
      arrow.actions = actions_.inside(element);
      arrow.local = element.attribute("type") == "internal";
    }
    if (source.is_pseudo() && (arrow.to.empty() || !arrow.event.empty() || !arrow.guard.empty()))
      actions_.refuse(element,
                      "a transition in <initial> or <history> that has an event, a cond or no target");
    chart_.arrows.push_back(std::move(arrow));
  }

  void check_regions(const Statechart::Arrow& arrow) const {
    if (!can_be_active_together(chart_, arrow.to))
      throw InputError(chart_.where(arrow.line),
                       "several targets must lie in different regions of a <parallel>");
    // The recommendation leaves and enters the <parallel> as well; SCION and XState do not.
    if (arrow.from == Statechart::kRoot || arrow.to != std::vector{arrow.from}) return;
    const Statechart::Node& parent = chart_.nodes[chart_.nodes[arrow.from].parent];
    if (parent.kind != Kind::kParallel || (parent.entry.empty() && parent.exit.empty())) return;
    throw InputError(
        chart_.where(arrow.line),
        fmt::format("SCXML engines disagree on whether a transition from a region to itself runs the "
                    "<onexit> and <onentry> of {0}. If it should, make {0} the target; if not, move "
                    "those actions to a state around it",
                    excerpt(parent.name)));
  }

  const XmlElement& root_;
  ScxmlActions actions_;
  Statechart chart_;
  Statechart::Actions scripts_;
  std::map<std::string, Id, std::less<>> ids_;
  std::vector<Drawn> transitions_;
};

}  // namespace

Model read_scxml(const XmlElement& root, const std::string& file) { return ScxmlReader(root, file).read(); }

}  // namespace misstep::import
