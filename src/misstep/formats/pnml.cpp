#include "misstep/formats/pnml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/xml_stream.hpp"

namespace misstep {
namespace {

constexpr std::int64_t kMaxTokens = 1'000'000;

/// An element of a net, with whichever of these it has.
struct Element {
  std::string kind;
  std::size_t line = 0;
  std::string id;  // for an arc its source; for a place of a final marking the place meant
  std::string target;
  std::string name;
  Id tokens = 0;  // or an arc's weight
  Id final_tokens = 0;
  bool silent = false;
};

class PnmlReader final : public XmlVisitor {
 public:
  explicit PnmlReader(const std::string& path) : path_(path) {}

  void open(const XmlTag& tag) override {
    line_ = tag.line;
    if (open_.empty() && tag.name != "pnml")
      fail(line_, "expected a <pnml> document, found " + excerpt(tag.name));
    if (tag.name == "net" && open_.size() == 1 && ++nets_ > 1)
      fail(line_, "the file holds a second net; keep one");
    const std::string_view parent = open_.empty() ? std::string_view{} : open_.back();
    if (parent == "net" || parent == "page") {
      open_node(tag);
    } else if (tag.name == "marking" && parent == "finalmarkings") {
      finals_.emplace_back();
    } else if (tag.name == "place" && parent == "marking" && !finals_.empty()) {
      begin({.kind = "final", .id = std::string(tag["idref"]), .tokens = 1});
    } else if (tag.name == "toolspecific" && tag["activity"] == "$invisible$") {
      element_.silent = true;
    } else if (tag.name == "type" && element_.kind == "arc") {
      check_arc_type(tag["value"]);
    } else if (tag.name == "hlinscription" || tag.name == "hlinitialMarking") {
      fail(line_, "this is a high-level net; give a place/transition net");
    }
    open_.emplace_back(tag.name);
  }

  void close(std::string_view name, std::string_view text) override {
    open_.pop_back();
    if (element_.kind.empty()) return;
    if (open_.size() == element_depth_) {
      end();
    } else if ((name == "text" || name == "value") && open_.size() <= element_depth_ + 2) {
      set(open_.back(), trim(text));
    }
  }

  PetriNet finish() {
    if (places_.empty()) fail(0, "the net has no places");
    if (std::ranges::count(net_.initial, 0U) == std::ssize(net_.initial)) {
      fail(0, "no place has an <initialMarking>");
    }
    for (const Element& arc : arcs_) add_arc(arc);
    add_finals();
    return std::move(net_);
  }

 private:
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError({path_, line}, cause);
  }

  void open_node(const XmlTag& tag) {
    if (tag.name == "place" || tag.name == "transition") {
      begin({.kind = std::string(tag.name), .id = std::string(tag["id"])});
    } else if (tag.name == "arc") {
      check_arc_type(tag["type"]);
      begin({.kind = "arc",
             .id = std::string(tag["source"]),
             .target = std::string(tag["target"]),
             .tokens = 1});
    } else if (tag.name == "referencePlace" || tag.name == "referenceTransition") {
      references_.emplace(tag["id"], tag["ref"]);
    }
  }

  void begin(Element element) {
    element_ = std::move(element);
    element_.line = line_;
    element_depth_ = open_.size();
  }

  void set(std::string_view property, std::string_view text) {
    if (property == "name") element_.name = text;
    if (property == "initialMarking" || property == "inscription" || property == "place")
      element_.tokens = count(text);
    if (property == "finalMarking") element_.final_tokens = count(text);
    if (property == "capacity" && count(text) > 0)  // PIPE writes 0 for none
      fail(line_, "a place's capacity is not part of a place/transition net; add a place for the free room");
    if (property == "arctype") check_arc_type(text);
  }

  void end() {
    const Element element = std::exchange(element_, {});
    if (element.kind == "arc") return arcs_.push_back(element);
    if (element.kind == "final") return finals_.back().push_back(element);
    if (places_.find(element.id) != kNone || transitions_.find(element.id) != kNone) {
      fail(element.line, fmt::format("the id {} is used twice", excerpt(element.id)));
    }
    if (element.kind == "place") {
      places_.add(element.id);
      net_.initial.push_back(element.tokens);
      marked_final_.push_back(element.final_tokens);
    } else {
      transitions_.add(element.id);
      net_.transitions.push_back(
          {element.silent || element.name.empty() ? kNone : net_.events.add(element.name)});
    }
  }

  [[nodiscard]] Id count(std::string_view text) const {
    if (text.starts_with("Default,")) text.remove_prefix(8);  // PIPE names the colour of its tokens
    const auto number = parse_integer(text);
    if (!number || *number < 0 || *number > kMaxTokens) {
      fail(line_, fmt::format("a count of tokens is {}; write a whole number from 0 to {}", excerpt(text),
                              kMaxTokens));
    }
    return static_cast<Id>(*number);
  }

  void check_arc_type(std::string_view type) const {
    if (type.empty() || lower(type) == "normal") return;
    fail(line_, fmt::format("an arc of type {} is not part of a place/transition net", excerpt(type)));
  }

  [[nodiscard]] std::string resolved(std::string id) const {
    for (int hops = 0; hops < 100 && references_.contains(id); ++hops) id = references_.at(id);
    return id;
  }

  void add_arc(const Element& arc) {
    const bool takes = places_.find(resolved(arc.id)) != kNone;
    const Id place = places_.find(resolved(takes ? arc.id : arc.target));
    const Id transition = transitions_.find(resolved(takes ? arc.target : arc.id));
    if (place == kNone || transition == kNone) {
      fail(arc.line, fmt::format("the arc from {} to {} does not join a place and a transition",
                                 excerpt(arc.id), excerpt(arc.target)));
    }
    auto& arcs = takes ? net_.transitions[transition].takes : net_.transitions[transition].gives;
    const auto twin = std::ranges::find(arcs, place, &PetriNet::Arc::place);
    if (twin != arcs.end()) {
      twin->weight += arc.tokens;
    } else if (arc.tokens > 0) {
      arcs.push_back({place, arc.tokens});
    }
  }

  void add_finals() {
    net_.finals.push_back(marked_final_);
    for (const std::vector<Element>& entries : finals_) {
      PetriNet::Marking& marking = net_.finals.emplace_back(places_.size());
      for (const Element& entry : entries) {
        const Id place = places_.find(resolved(entry.id));
        if (place == kNone)
          fail(entry.line, "the final marking names the unknown place " + excerpt(entry.id));
        marking[place] = entry.tokens;
      }
    }
    // ProM writes a marking of zeros when it has none.
    std::erase(net_.finals, PetriNet::Marking(places_.size()));
    if (net_.finals.empty()) assume_final();
  }

  void assume_final() {
    PetriNet::Marking sinks(places_.size(), 1);
    for (const PetriNet::Transition& transition : net_.transitions) {
      for (const PetriNet::Arc arc : transition.takes) sinks[arc.place] = 0;
    }
    if (const auto found = std::ranges::count(sinks, 1U); found != 1) {
      fail(0,
           fmt::format("the net has no final marking, and {} that no arc leaves; add <finalmarkings><marking>"
                       "<place idref=\"ID\"><text>1</text></place></marking></finalmarkings> to its <net>",
                       counted(static_cast<std::uint64_t>(found), "place")));
    }
    const auto sink = static_cast<Id>(std::ranges::find(sinks, 1U) - sinks.begin());
    net_.notes.push_back(fmt::format("{}:1: the net has no final marking; assuming one token in {}", path_,
                                     excerpt(places_[sink])));
    net_.finals.push_back(std::move(sinks));
  }

  const std::string& path_;
  std::size_t line_ = 0;
  std::vector<std::string> open_;
  int nets_ = 0;
  Element element_;
  std::size_t element_depth_ = 0;

  PetriNet net_;
  Names places_;
  Names transitions_;
  std::map<std::string, std::string> references_;
  std::vector<Element> arcs_;
  std::vector<std::vector<Element>> finals_;
  PetriNet::Marking marked_final_;
};

}  // namespace

PetriNet read_pnml(const std::string& path) {
  PnmlReader reader(path);
  stream_xml(path, reader);
  return reader.finish();
}

}  // namespace misstep
