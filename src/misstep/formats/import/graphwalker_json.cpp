#include <fmt/core.h>

#include <unordered_map>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/formats/json.hpp"

namespace misstep::import {
namespace {

class JsonReader {
 public:
  JsonReader(std::string_view text, const std::string& file)
      : file_(file), root_(parse_json(text, {file, 1})) {
    Scanner scanner(text, {file, 1});
    find_lines(root_, scanner);
  }

  [[nodiscard]] std::vector<WalkerGraph> graphs() const {
    if (!root_.contains("models") && !root_.contains("vertices")) {
      throw InputError({file_}, "this JSON has no \"models\", so it is not a GraphWalker model");
    }
    std::vector<WalkerGraph> graphs;
    for (const Json* model : root_.contains("models") ? list(root_, "models") : std::vector{&root_}) {
      WalkerGraph& graph = graphs.emplace_back(
          WalkerGraph{text(*model, "name"), text(*model, "startElementId"), actions(*model)});
      for (const Json* vertex : list(*model, "vertices")) graph.vertices.push_back(element(*vertex));
      for (const Json* edge : list(*model, "edges")) graph.edges.push_back(element(*edge));
    }
    return graphs;
  }

 private:
  /// The library keeps no lines, so the text is read once more beside the values.
  void find_lines(const Json& value, Scanner& scanner) {
    scanner.skip();
    lines_[&value] = scanner.line();
    if (!value.is_structured()) {
      std::ignore = value.is_string() ? scanner.quoted() : scanner.word("+-.");
      return;
    }
    scanner.take(1);
    for (const Json& part : value) {
      if (value.is_object()) {
        scanner.quoted();
        scanner.expect(":");
      }
      find_lines(part, scanner);
      scanner.eat(",");
    }
    if (!scanner.eat("}") && !scanner.eat("]")) scanner.fail("an object has the same key twice");
  }

  [[nodiscard]] Location where(const Json& value) const { return {file_, lines_.at(&value)}; }

  [[nodiscard]] const Json* field(const Json& object, const char* key) const {
    if (!object.is_object()) throw InputError(where(object), "expected an object in { }");
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? nullptr : &*found;
  }

  [[nodiscard]] std::string text_of(const Json& value, std::string_view key) const {
    if (value.is_structured()) throw InputError(where(value), fmt::format("\"{}\" must be text", key));
    return value.is_string() ? std::string(trim(value.get_ref<const std::string&>())) : value.dump();
  }

  [[nodiscard]] std::string text(const Json& object, const char* key) const {
    const Json* const value = field(object, key);
    return value != nullptr ? text_of(*value, key) : "";
  }

  [[nodiscard]] std::vector<const Json*> list(const Json& object, const char* key) const {
    const Json* const value = field(object, key);
    if (value == nullptr) return {};
    if (!value->is_array()) return {value};
    std::vector<const Json*> items;
    for (const Json& item : *value) items.push_back(&item);
    return items;
  }

  [[nodiscard]] std::vector<WalkerGraph::Script> actions(const Json& object) const {
    std::vector<WalkerGraph::Script> scripts;
    for (const Json* action : list(object, "actions"))
      scripts.push_back({text_of(*action, "actions"), where(*action)});
    return scripts;
  }

  [[nodiscard]] WalkerGraph::Element element(const Json& object) const {
    const Json* const properties = field(object, "properties");
    const Json* const guard = field(object, "guard");
    return {
        .id = text(object, "id"),
        .name = text(object, "name"),
        .where = where(object),
        .actions = actions(object),
        .blocked = properties != nullptr && properties->is_object() && text(*properties, "blocked") == "true",
        .shared = text(object, "sharedState"),
        .source = text(object, "sourceVertexId"),
        .target = text(object, "targetVertexId"),
        .guard = {text(object, "guard"), where(guard != nullptr ? *guard : object)}};
  }

  const std::string& file_;
  Json root_;
  std::unordered_map<const Json*, std::size_t> lines_;
};

}  // namespace

std::vector<WalkerGraph> read_walker_json(std::string_view text, const std::string& file) {
  return JsonReader(text, file).graphs();
}

}  // namespace misstep::import
