#include "misstep/formats/nets/bpmn.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using import::XmlElement;

constexpr std::size_t kMostNodes = 20'000;
constexpr std::size_t kDeepestScope = 100;
constexpr std::int64_t kMostRounds = 100;

/// What may stand in a process without bearing on the order of its tasks.
constexpr std::string_view kDecoration =
    "documentation extensionElements laneSet dataObject dataObjectReference dataStoreReference "
    "textAnnotation "
    "association group property ioSpecification ioBinding auditing monitoring supports supportedInterfaceRef "
    "correlationSubscription categoryValueRef resourceRole performer humanPerformer potentialOwner incoming "
    "outgoing dataInputAssociation dataOutputAssociation standardLoopCharacteristics "
    "multiInstanceLoopCharacteristics";

bool is_one_of(std::string_view word, std::string_view list) {
  return std::ranges::count(split_words(list), word) > 0;
}

const XmlElement* child_named(const XmlElement& element, std::string_view name) {
  const auto found = std::ranges::find(element.children, name, &XmlElement::name);
  return found == element.children.end() ? nullptr : &*found;
}

/// Editors break a name over lines to fit its box.
std::string name_of(const XmlElement& element) {
  const std::vector<std::string_view> words = split_words(element.attribute("name"));
  return join(std::vector<std::string>(words.begin(), words.end()), " ");
}

/// A reference may have the prefix of a namespace.
std::string_view local_id(std::string_view reference) { return reference.substr(reference.rfind(':') + 1); }

bool has_flow_nodes(const XmlElement& scope) {
  return std::ranges::any_of(scope.children, [&](const XmlElement& child) {
    return child.space == scope.space && !is_one_of(child.name, kDecoration);
  });
}

void collect_calls(const XmlElement& element, std::set<std::string_view>& called) {
  if (element.name == "callActivity") called.insert(local_id(element.attribute("calledElement")));
  for (const XmlElement& child : element.children) collect_calls(child, called);
}

class BpmnReader {
 public:
  BpmnReader(const XmlElement& root, const std::string& path) : root_(root), process_{.file = path} {
    for (const XmlElement& child : root.children) {
      if (child.name == "process" && has_flow_nodes(child)) processes_[child.attribute("id")] = &child;
      if (child.name.ends_with("EventDefinition")) definitions_[child.attribute("id")] = &child;
    }
  }

  BpmnProcess read(const std::string& wanted) {
    const XmlElement& chosen = choose(wanted);
    process_.nodes.push_back({.kind = Kind::kScope, .title = "start", .line = chosen.line});
    read_scope(chosen, 0);
    return std::move(process_);
  }

 private:
  using Kind = BpmnProcess::Kind;
  using Node = BpmnProcess::Node;

  [[noreturn]] void fail(const XmlElement& element, std::string_view cause) const {
    const std::string name = name_of(element);
    throw InputError({process_.file, element.line},
                     fmt::format("the {} {} {}", element.name,
                                 excerpt(name.empty() ? element.attribute("id") : name), cause));
  }
  [[noreturn]] void refuse(const XmlElement& element, std::string_view feature) const {
    fail(element, fmt::format("cannot be checked: {} is not supported", feature));
  }

  /// The name of its pool, its own, and its id.
  [[nodiscard]] std::vector<std::string> names_of(const XmlElement& process) const {
    std::vector<std::string> names;
    for (const XmlElement& collaboration : root_.children) {
      for (const XmlElement& pool : collaboration.children) {
        if (pool.name == "participant" && local_id(pool.attribute("processRef")) == process.attribute("id"))
          names.push_back(name_of(pool));
      }
    }
    names.push_back(name_of(process));
    std::erase(names, "");
    names.emplace_back(process.attribute("id"));
    return names;
  }

  [[nodiscard]] const XmlElement& choose(const std::string& wanted) const {
    if (processes_.empty()) throw InputError({process_.file}, "the file holds no process with tasks");
    std::set<std::string_view> called;
    collect_calls(root_, called);
    std::vector<const XmlElement*> fitting;
    std::vector<std::string> all;
    for (const auto& [id, process] : processes_) {
      const std::vector<std::string> names = names_of(*process);
      all.push_back(names[0]);
      if (wanted.empty() ? !called.contains(id) || processes_.size() == 1
                         : std::ranges::count(names, wanted) > 0)
        fitting.push_back(process);
    }
    if (fitting.size() == 1) return *fitting[0];
    throw InputError({process_.file}, fmt::format("{}; choose one with `process`: {}",
                                                  wanted.empty() ? "the file holds several processes"
                                                                 : "no one process is " + excerpt(wanted),
                                                  list_some(all)));
  }

  [[nodiscard]] std::vector<const XmlElement*> triggers_of(const XmlElement& event) const {
    std::vector<const XmlElement*> triggers;
    for (const XmlElement& child : event.children) {
      if (child.name.ends_with("EventDefinition")) triggers.push_back(&child);
      if (const auto shared = definitions_.find(local_id(trim(child.text)));
          child.name == "eventDefinitionRef" && shared != definitions_.end())
        triggers.push_back(shared->second);
    }
    return triggers;
  }

  void read_event(const XmlElement& element, Node& node) const {
    node.kind = element.name == "startEvent"      ? Kind::kStart
                : element.name == "boundaryEvent" ? Kind::kBoundary
                                                  : Kind::kEvent;
    if (element.attribute("cancelActivity") == "false") refuse(element, "a non-interrupting boundary event");
    for (const XmlElement* trigger : triggers_of(element)) {
      const std::string_view kind =
          std::string_view(trigger->name).substr(0, trigger->name.rfind("EventDefinition"));
      if (kind == "terminate") node.kind = Kind::kTerminate;
      if (kind == "error") node.error = local_id(trigger->attribute("errorRef"));
      if (kind == "error" && node.kind == Kind::kEvent) node.kind = Kind::kThrowError;
      if (!is_one_of(kind, "message timer signal conditional link terminate error"))
        refuse(element, trigger->name);
    }
  }

  void read_loop(const XmlElement& element, Node& node) const {
    std::optional<std::int64_t> count;
    if (const XmlElement* loop = child_named(element, "standardLoopCharacteristics")) {
      node.least = loop->attribute("testBefore") == "true" ? 0 : 1;
      count = parse_integer(loop->attribute("loopMaximum"));
    } else if (const XmlElement* instances = child_named(element, "multiInstanceLoopCharacteristics")) {
      if (node.kind == Kind::kScope && instances->attribute("isSequential") != "true")
        refuse(element, "a parallel multi-instance subprocess");
      if (const XmlElement* size = child_named(*instances, "loopCardinality"))
        count = parse_integer(trim(size->text));
      const XmlElement* const stop = child_named(*instances, "completionCondition");
      const std::int64_t least = stop != nullptr && !trim(stop->text).empty() ? 1 : kMostRounds;
      node.least = static_cast<Id>(std::clamp<std::int64_t>(count.value_or(0), 0, least));
    } else {
      return;
    }
    if (count && (*count < 1 || *count > kMostRounds))
      refuse(element, fmt::format("a count of rounds outside 1 to {}", kMostRounds));
    node.most = count ? std::optional(static_cast<Id>(*count)) : std::nullopt;
  }

  /// Returns the element that holds what is within it, if anything is.
  const XmlElement* read_activity(const XmlElement& element, Node& node) const {
    if (element.attribute("triggeredByEvent") == "true") refuse(element, "an event subprocess");
    if (element.attribute("isForCompensation") == "true") refuse(element, "compensation");
    for (const char* const quantity : {"startQuantity", "completionQuantity"}) {
      if (!element.attribute(quantity).empty() && element.attribute(quantity) != "1")
        refuse(element, fmt::format("a {} other than 1", quantity));
    }
    const auto callee = processes_.find(local_id(element.attribute("calledElement")));
    const XmlElement* const inside = element.name == "callActivity" && callee != processes_.end()
                                         ? callee->second
                                     : element.name == "subProcess" && has_flow_nodes(element) ? &element
                                                                                               : nullptr;
    node.kind = inside != nullptr ? Kind::kScope : Kind::kTask;
    read_loop(element, node);
    return inside;
  }

  void read_node(const XmlElement& element, Id parent) {
    Node node{.name = name_of(element), .line = element.line, .parent = parent};
    node.title = node.name.empty() ? fmt::format("{} {}", element.name, element.attribute("id")) : node.name;
    const XmlElement* inside = nullptr;
    if (element.name.ends_with("Task") || is_one_of(element.name, "task subProcess callActivity")) {
      inside = read_activity(element, node);
    } else if (is_one_of(element.name,
                         "startEvent endEvent intermediateCatchEvent intermediateThrowEvent boundaryEvent")) {
      read_event(element, node);
    } else if (is_one_of(element.name, "exclusiveGateway eventBasedGateway")) {
      if (element.attribute("eventGatewayType") == "Parallel") refuse(element, "a parallel event gateway");
      node.kind = Kind::kExclusive;
    } else if (is_one_of(element.name, "parallelGateway inclusiveGateway")) {
      node.kind = element.name == "parallelGateway" ? Kind::kParallel : Kind::kInclusive;
    } else {
      refuse(element, element.name);
    }
    const auto number = static_cast<Id>(process_.nodes.size());
    if (number == kMostNodes) fail(element, "is over the limit of " + counted(kMostNodes, "element"));
    node.end = number + 1;
    process_.nodes.push_back(std::move(node));
    if (inside == nullptr) return;
    if (std::ranges::count(open_, inside) > 0) refuse(element, "a process that calls itself");
    if (open_.size() == kDeepestScope) fail(element, "is nested too deeply");
    read_scope(*inside, number);
  }

  struct Member {
    const XmlElement* element;
    Id number;
  };
  using Members = std::map<std::string_view, Member>;

  const Member& member(const Members& members, const XmlElement& from, std::string_view attribute) const {
    const auto found = members.find(local_id(from.attribute(attribute)));
    if (found != members.end()) return found->second;
    fail(from, fmt::format("has the {} {}, which is not in the same process", attribute,
                           excerpt(from.attribute(attribute))));
  }

  void read_flow(const XmlElement& flow, const Members& members) {
    using enum BpmnProcess::Condition;
    const Member& from = member(members, flow, "sourceRef");
    const bool is_default =
        !flow.attribute("id").empty() && from.element->attribute("default") == flow.attribute("id");
    const bool depends =
        child_named(flow, "conditionExpression") != nullptr || from.element->name == "inclusiveGateway";
    process_.flows.push_back({from.number, member(members, flow, "targetRef").number,
                              is_default ? kOtherwise
                              : depends  ? kSometimes
                                         : kAlways});
  }

  /// A pair of link events stands for a flow.
  void join_links(const Members& members) {
    const auto link_of = [&](const Member& event, std::string_view kind) -> std::optional<std::string> {
      const XmlElement* const link = child_named(*event.element, "linkEventDefinition");
      if (link == nullptr || event.element->name != kind) return std::nullopt;
      return name_of(name_of(*link).empty() ? *event.element : *link);
    };
    for (const auto& [id, from] : members) {
      const std::optional<std::string> name = link_of(from, "intermediateThrowEvent");
      if (!name) continue;
      const auto to = std::ranges::find(
          members, name, [&](const auto& each) { return link_of(each.second, "intermediateCatchEvent"); });
      if (to == members.end()) fail(*from.element, "links to nothing");
      process_.flows.push_back({from.number, to->second.number});
    }
  }

  void read_scope(const XmlElement& scope, Id number) {
    open_.push_back(&scope);
    Members members;
    for (const XmlElement& child : scope.children) {
      if (child.space != scope.space || child.name == "sequenceFlow" || is_one_of(child.name, kDecoration))
        continue;
      if (!members
               .try_emplace(local_id(child.attribute("id")),
                            Member{&child, static_cast<Id>(process_.nodes.size())})
               .second)
        fail(child, "has the id of another element");
      read_node(child, number);
    }
    for (const XmlElement& child : scope.children) {
      if (child.name == "sequenceFlow") read_flow(child, members);
      if (child.name != "boundaryEvent") continue;
      const Id host = member(members, child, "attachedToRef").number;
      if (process_.nodes[host].kind != Kind::kTask && process_.nodes[host].kind != Kind::kScope)
        fail(child, "is attached to something that is no activity");
      process_.nodes[member(members, child, "id").number].host = host;
    }
    join_links(members);
    process_.nodes[number].end = static_cast<Id>(process_.nodes.size());
    open_.pop_back();
  }

  const XmlElement& root_;
  BpmnProcess process_;
  std::map<std::string_view, const XmlElement*> processes_;
  std::map<std::string_view, const XmlElement*> definitions_;
  std::vector<const XmlElement*> open_;
};

}  // namespace

BpmnProcess read_bpmn(const XmlElement& root, const std::string& path, const std::string& wanted) {
  return BpmnReader(root, path).read(wanted);
}

}  // namespace misstep
