#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/formats/import/located_json.hpp"

namespace misstep::import {
namespace {

class JsonReader {
 public:
  explicit JsonReader(const LocatedJson& json) : json_(json) {}

  [[nodiscard]] std::vector<WalkerGraph> graphs() const {
    if (!json_.root().contains("models") && !json_.root().contains("vertices")) {
      throw InputError(json_.where(json_.root()),
                       "this JSON has neither \"models\" nor \"states\", so it is not a GraphWalker model or "
                       "an XState machine");
    }
    std::vector<WalkerGraph> graphs;
    for (const Json* model :
         json_.root().contains("models") ? json_.list(json_.root(), "models") : std::vector{&json_.root()}) {
      WalkerGraph& graph = graphs.emplace_back(
          WalkerGraph{json_.text(*model, "name"), json_.text(*model, "startElementId"), actions(*model)});
      for (const Json* vertex : json_.list(*model, "vertices")) graph.vertices.push_back(element(*vertex));
      for (const Json* edge : json_.list(*model, "edges")) graph.edges.push_back(element(*edge));
    }
    return graphs;
  }

 private:
  [[nodiscard]] std::vector<WalkerGraph::Script> actions(const Json& object) const {
    std::vector<WalkerGraph::Script> scripts;
    for (const Json* action : json_.list(object, "actions"))
      scripts.push_back({json_.text_of(*action, "actions"), json_.where(*action)});
    return scripts;
  }

  [[nodiscard]] WalkerGraph::Element element(const Json& object) const {
    const Json* const properties = json_.field(object, "properties");
    const Json* const guard = json_.field(object, "guard");
    return {.id = json_.text(object, "id"),
            .name = json_.text(object, "name"),
            .where = json_.where(object),
            .actions = actions(object),
            .blocked = properties != nullptr && properties->is_object() &&
                       json_.text(*properties, "blocked") == "true",
            .shared = json_.text(object, "sharedState"),
            .source = json_.text(object, "sourceVertexId"),
            .target = json_.text(object, "targetVertexId"),
            .guard = {json_.text(object, "guard"), json_.where(guard != nullptr ? *guard : object)}};
  }

  const LocatedJson& json_;
};

}  // namespace

std::vector<WalkerGraph> read_walker_json(const LocatedJson& json) { return JsonReader(json).graphs(); }

std::vector<WalkerGraph> read_walker_json(std::string_view text, const std::string& file) {
  return read_walker_json(LocatedJson(text, file));
}

}  // namespace misstep::import
