#include "misstep/formats/dot/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/spelling.hpp"

namespace misstep {
namespace {

using Owner = DotGraph::Owner;

struct Meaningful {
  std::string_view name;
  Owner owner;
  bool only_there = false;
  std::string_view synonyms;  // what people write instead, in a graph with variables
};

constexpr auto kMeaningful = std::to_array<Meaningful>({
    {"guard", Owner::kEdge, true, "cond condition if when"},
    {"do", Owner::kEdge, true, "action actions assign effect set update"},
    {"push", Owner::kEdge, true},
    {"pop", Owner::kEdge, true},
    {"label", Owner::kEdge},
    {"input", Owner::kEdge},
    {"output", Owner::kEdge},
    {"cost", Owner::kEdge},
    {"label", Owner::kNode},
    {"output", Owner::kNode},
    {"shape", Owner::kNode},
    {"module", Owner::kNode, true},
    {"msc", Owner::kNode, true},
    {"vars", Owner::kGraph, true},
    {"undrawn", Owner::kGraph, true},
    {"kind", Owner::kGraph},
    {"end", Owner::kGraph},
});

std::string_view place_name(Owner owner) {
  return owner == Owner::kGraph ? "the graph" : owner == Owner::kNode ? "a node" : "an edge";
}

}  // namespace

void check_attributes(const DotGraph& graph, const std::string& file) {
  const bool has_variables = graph.find(graph.attributes, DotGraph::Key::kVars) != nullptr;
  for (const DotGraph::Use& use : graph.uses) {
    const std::string name = lower(use.name);
    if (name == "xlabel") continue;
    for (const Meaningful& meant : kMeaningful) {
      if (use.owner != meant.owner) {
        if (!meant.only_there || name != meant.name) continue;
        throw InputError({file, use.line}, fmt::format("the attribute {} means nothing on {}; put it on {}",
                                                       name, place_name(use.owner), place_name(meant.owner)));
      }
      if (is_slip_for(name, meant.name) ||
          (has_variables && std::ranges::count(split_words(meant.synonyms), name) > 0)) {
        throw InputError(
            {file, use.line},
            fmt::format(
                "there is no attribute {}; write {}, or give an attribute of your own a name less like it",
                excerpt(use.name), meant.name));
      }
    }
  }
  for (const DotGraph::Subgraph& subgraph : graph.subgraphs) {
    for (const DotGraph::Key key : {DotGraph::Key::kVars, DotGraph::Key::kUndrawn}) {
      if (const auto* const attribute = graph.find(subgraph.attributes, key))
        throw InputError({file, attribute->line},
                         "this attribute holds for the whole graph; move it out of the subgraph");
    }
  }
}

}  // namespace misstep
