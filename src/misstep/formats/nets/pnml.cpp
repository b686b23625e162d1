#include "misstep/formats/nets/pnml.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using import::XmlElement;

constexpr std::int64_t kMostTokens = 1'000'000;

/// Tools write a value as an element's text, in a <text> or <value> within it, or as its attribute.
std::string_view label_value(const XmlElement& element) {
  for (const XmlElement& child : element.children) {
    if (child.name == "text" || child.name == "value") return label_value(child);
  }
  return trim(element.text).empty() ? element.attribute("value") : trim(element.text);
}

/// What a node says of `name`, in an element or in an attribute; empty if nothing.
std::string_view label_of(const XmlElement& node, std::string_view name) {
  const auto child = std::ranges::find(node.children, name, &XmlElement::name);
  return child != node.children.end() ? label_value(*child) : node.attribute(name);
}

bool is_yes(std::string_view text) { return lower(text) == "true" || text == "1"; }

bool is_marked_silent(const XmlElement& element) {
  const auto is_mark = [](std::string_view word) { return word == "invisible" || word == "silent"; };
  for (const auto& [key, value] : element.attributes) {
    if (value == "$invisible$" || (is_mark(key) && is_yes(value))) return true;
  }
  if ((is_mark(element.name) || is_mark(element.attribute("key"))) &&
      (is_yes(label_value(element)) || (label_value(element).empty() && element.attributes.empty())))
    return true;
  return element.text.find("$invisible$") != std::string::npos ||
         std::ranges::any_of(element.children, [](const XmlElement& child) {
           return child.name != "graphics" && is_marked_silent(child);
         });
}

/// The names that textbooks and miners give to silent transitions.
bool is_tau(const std::string& name) {
  static const RE2 kTau(R"((?i)(tau|τ|ε)([ _-]?\d+| from tree| split| join| start| end)?)");
  return RE2::FullMatch(name, kTau);
}

/// Every kind that an arc is said to be of, in lower case.
void collect_arc_types(const XmlElement& element, std::set<std::string>& types) {
  for (const auto& [key, value] : element.attributes) {
    if (lower(key) == "type" || lower(key) == "arctype") types.insert(lower(value));
    if ((key == "inhibitor" || key == "reset") && is_yes(value)) types.insert(key);
  }
  for (const XmlElement& child : element.children) {
    const std::string name = lower(child.attribute("key").empty() ? child.name : child.attribute("key"));
    const std::string value = lower(label_value(child));
    if (name == "type" || name == "arctype" || name == "kind") types.insert(value);
    if ((name.starts_with("inhibit") || name.starts_with("reset")) && (value.empty() || is_yes(value)))
      types.insert(name);
    if (name == "toolspecific") collect_arc_types(child, types);
  }
}

class PnmlReader {
 public:
  PnmlReader(const std::string& path, const NetOptions& options) : path_(path), options_(options) {}

  PetriNet read(const XmlElement& root) {
    int nets = 0;
    for (const XmlElement& net : root.children) {
      if (net.name != "net") continue;
      if (++nets > 1) fail(net.line, "the file holds a second net; keep one");
      read_page(net);
    }
    if (places_.empty()) fail(0, "the net has no places");
    for (const XmlElement* arc : arcs_) read_arc(*arc);
    set_initial();
    set_finals();
    if (!taus_.empty()) note("taking these transitions for silent ones: " + list_some(taus_.all()));
    if (has_guards_) note("the guards of transitions are not checked: each may fire whatever the data");
    return std::move(net_);
  }

 private:
  enum class ArcKind { kNormal, kInhibitor, kReset, kRead };

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError({path_, line}, cause);
  }
  void note(std::string_view text) { net_.notes.push_back(fmt::format("{}:1: {}", path_, text)); }

  void read_page(const XmlElement& page) {
    for (const XmlElement& node : page.children) {
      for (const XmlElement& label : node.children) {
        if (label.name == "hlinscription" || label.name == "hlinitialMarking")
          fail(label.line, "this is a high-level net; give a place/transition net");
      }
      if (node.name == "page") read_page(node);
      if (node.name == "place") read_place(node);
      if (node.name == "transition") read_transition(node);
      if (lower(node.name).ends_with("arc")) arcs_.push_back(&node);
      if (node.name == "finalmarkings") final_lists_.push_back(&node);
      if (node.name == "referencePlace" || node.name == "referenceTransition")
        references_.emplace(node.attribute("id"), node.attribute("ref"));
    }
  }

  void add_id(const XmlElement& node, Names& ids) const {
    const std::string_view id = node.attribute("id");
    if (places_.find(id) != kNone || transitions_.find(id) != kNone)
      fail(node.line, fmt::format("the id {} is used twice", excerpt(id)));
    ids.add(id);
  }

  void read_place(const XmlElement& place) {
    add_id(place, places_);
    place_names_.emplace_back(label_of(place, "name"));
    net_.initial.push_back(count(label_of(place, "initialMarking"), 0, place.line));
    marked_final_.push_back(count(label_of(place, "finalMarking"), 0, place.line));
    if (count(label_of(place, "capacity"), 0, place.line) > 0)  // PIPE writes 0 for none
      fail(place.line,
           "a place's capacity is not part of a place/transition net; add a place for the free room");
  }

  void read_transition(const XmlElement& transition) {
    add_id(transition, transitions_);
    const std::string name(label_of(transition, "name"));
    const bool marked = name.empty() || is_marked_silent(transition);
    if (!marked && is_tau(name)) taus_.add(name);
    net_.transitions.push_back({.event = marked || is_tau(name) ? kNone : net_.events.add(name),
                                .name = name.empty() ? std::string(transition.attribute("id")) : name});
    has_guards_ |= !transition.attribute("guard").empty() && !is_yes(transition.attribute("guard"));
  }

  [[nodiscard]] Id count(std::string_view text, Id otherwise, std::size_t line) const {
    if (text.empty()) return otherwise;
    if (text.starts_with("Default,")) text.remove_prefix(8);  // PIPE names the colour of its tokens
    const auto number = parse_integer(text);
    if (!number || *number < 0 || *number > kMostTokens) {
      fail(line, fmt::format("a count of tokens is {}; write a whole number from 0 to {}", excerpt(text),
                             kMostTokens));
    }
    return static_cast<Id>(*number);
  }

  [[nodiscard]] ArcKind kind_of(const XmlElement& arc) const {
    std::set<std::string> types{lower(arc.name)};
    collect_arc_types(arc, types);
    std::set<ArcKind> kinds;
    for (std::string type : types) {
      if (type.ends_with("arc")) type.erase(type.size() - 3);
      std::erase_if(type, [](char c) { return !is_word(c) || c == '_'; });
      if (type.starts_with("inhibit") || type == "tapninhibitor") {
        kinds.insert(ArcKind::kInhibitor);
      } else if (type == "reset") {
        kinds.insert(ArcKind::kReset);
      } else if (type == "read" || type == "test" || type == "biflow") {
        kinds.insert(ArcKind::kRead);
      } else if (!type.empty() && type != "normal" && type != "regular" && type != "input" &&
                 type != "output") {
        fail(arc.line,
             fmt::format(
                 "an arc of type {} is not understood; the types are normal, inhibitor, reset and read",
                 excerpt(type)));
      }
    }
    if (kinds.size() > 1) fail(arc.line, "this arc has two types");
    return kinds.empty() ? ArcKind::kNormal : *kinds.begin();
  }

  [[nodiscard]] std::string resolved(std::string_view reference) const {
    std::string id(reference);
    for (int hops = 0; hops < 100 && references_.contains(id); ++hops) id = references_.at(id);
    return id;
  }

  void read_arc(const XmlElement& element) {
    const std::string source = resolved(element.attribute("source"));
    const std::string target = resolved(element.attribute("target"));
    const bool takes = places_.find(source) != kNone;
    const PetriNet::Arc arc{
        places_.find(takes ? source : target),
        count(label_of(element, element.attribute("weight").empty() ? "inscription" : "weight"), 1,
              element.line)};
    const Id number = transitions_.find(takes ? target : source);
    if (arc.place == kNone || number == kNone) {
      fail(element.line, fmt::format("the arc from {} to {} does not join a place and a transition",
                                     excerpt(source), excerpt(target)));
    }
    PetriNet::Transition& transition = net_.transitions[number];
    const ArcKind kind = kind_of(element);
    if (kind == ArcKind::kInhibitor) transition.inhibitors.push_back({arc.place, std::max(arc.weight, 1U)});
    if (kind == ArcKind::kReset) transition.resets.push_back(arc.place);
    if (kind == ArcKind::kRead || (kind == ArcKind::kNormal && takes)) add_arc(transition.takes, arc);
    if (kind == ArcKind::kRead || (kind == ArcKind::kNormal && !takes)) add_arc(transition.gives, arc);
  }

  [[nodiscard]] PetriNet::Marking given_marking(std::string_view text) const {
    PetriNet::Marking marking(places_.size());
    for (const std::string_view entry : split(text, ',')) {
      const std::size_t equals = std::min(entry.rfind('='), entry.size());
      const std::string_view name = trim(entry.substr(0, equals));
      Id place = places_.find(name);
      if (place == kNone && std::ranges::count(place_names_, name) == 1)
        place = static_cast<Id>(std::ranges::find(place_names_, name) - place_names_.begin());
      if (place == kNone)
        fail(0, fmt::format("there is no one place {}; the places are {}", excerpt(name),
                            list_some(places_.all(), 50)));
      marking[place] += count(trim(entry.substr(std::min(equals + 1, entry.size()))), 1, 0);
    }
    return marking;
  }

  /// One token in the only place that is in none of the transitions' `arcs`, if there is just one.
  std::optional<PetriNet::Marking> assumed(std::vector<PetriNet::Arc> PetriNet::Transition::* arcs,
                                           std::string_view which) {
    PetriNet::Marking marking(places_.size(), 1);
    for (const PetriNet::Transition& transition : net_.transitions) {
      for (const PetriNet::Arc arc : transition.*arcs) marking[arc.place] = 0;
    }
    if (std::ranges::count(marking, 1U) != 1) return std::nullopt;
    note(fmt::format("the net has no {} marking; assuming one token in {}", which,
                     excerpt(places_[static_cast<Id>(std::ranges::find(marking, 1U) - marking.begin())])));
    return marking;
  }

  void set_initial() {
    if (!options_.initial.empty()) {
      net_.initial = given_marking(options_.initial);
    } else if (net_.initial == PetriNet::Marking(places_.size())) {
      const auto marking = assumed(&PetriNet::Transition::gives, "initial");
      if (!marking) fail(0, "no place has an <initialMarking>; give one as in `initial start,free=2`");
      net_.initial = *marking;
    }
  }

  void read_final(const XmlElement& entries) {
    PetriNet::Marking& marking = net_.finals.emplace_back(places_.size());
    for (const XmlElement& entry : entries.children) {
      if (entry.name != "place") continue;
      const Id place = places_.find(resolved(entry.attribute("idref")));
      if (place == kNone)
        fail(entry.line, "the final marking names the unknown place " + excerpt(entry.attribute("idref")));
      marking[place] = count(label_value(entry), 1, entry.line);
    }
  }

  void set_finals() {
    for (const std::string& text : options_.finals) net_.finals.push_back(given_marking(text));
    if (!net_.finals.empty()) return;
    net_.finals.push_back(marked_final_);
    for (const XmlElement* list : final_lists_) {
      for (const XmlElement& entries : list->children) read_final(entries);
    }
    // ProM writes a marking of zeros when it has none.
    std::erase(net_.finals, PetriNet::Marking(places_.size()));
    if (!net_.finals.empty()) return;
    if (auto marking = assumed(&PetriNet::Transition::takes, "final"))
      net_.finals.push_back(std::move(*marking));
  }

  const std::string& path_;
  const NetOptions& options_;
  PetriNet net_;
  Names places_;
  std::vector<std::string> place_names_;
  Names transitions_;
  Names taus_;
  bool has_guards_ = false;
  std::map<std::string, std::string> references_;
  std::vector<const XmlElement*> arcs_;
  std::vector<const XmlElement*> final_lists_;
  PetriNet::Marking marked_final_;
};

}  // namespace

PetriNet read_pnml(const XmlElement& root, const std::string& path, const NetOptions& options) {
  return PnmlReader(path, options).read(root);
}

}  // namespace misstep
