#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "misstep/formats/diagram/syntax.hpp"

namespace misstep {

/// What Mermaid and PlantUML share: blocks, regions, `[*]`, stereotypes and settings in comments. Each
/// language decides which state a name means and where that state lies.
///
/// While it is built, the children of a state lie in a *scope*: an unnamed node for each of its regions.
/// `finish` dissolves the scope of a state that has only one.
class DiagramBuilder {
 public:
  /// As the end of an arrow: `[*]`.
  static constexpr Id kMarker = kNone;

  explicit DiagramBuilder(Model& model);

  /// What follows stands on this line.
  void move_to(std::size_t line) { line_ = line; }
  [[noreturn]] void fail(std::string_view cause) const;
  void note(std::size_t line, std::string_view text);

  [[nodiscard]] Id scope() const { return open_.back().scope; }
  /// Whether a state's block is open.
  [[nodiscard]] bool is_nested() const { return open_.size() > 1; }
  /// The first scope inside `state`.
  Id scope_of(Id state);
  [[nodiscard]] Statechart::Node& node(Id id) { return diagram_.chart.nodes[id]; }
  /// "in P", or "at the top".
  [[nodiscard]] std::string place_of(Id scope) const;

  Id add(std::string name, Id scope);
  /// Moves `state` into `scope`, unless that lies inside it. Returns whether it lies elsewhere now.
  bool move(Id state, Id scope);
  Id history(Id scope, bool deep);

  void open(Id state);
  void close();
  void next_region();

  void arrow(Id from, Id to, std::string label, bool local = false);
  void describe(Id state, std::string text);
  /// The first line of a caption is only for the eye. Those below it describe the state.
  void caption(Id state, std::string_view text);
  /// `kind` is what stands between `<<` and `>>`. An unknown one only gives a style.
  void stereotype(Id state, std::string_view kind);
  void comment(std::string_view text);

  [[nodiscard]] Diagram finish();

 private:
  struct Block {
    Id state = kNone;
    Id scope = kNone;
    std::size_t line = 0;
  };
  struct Ending {
    Id arrow = kNone;
    Id scope = kNone;
  };

  Id add_scope(Id state);
  /// The one node of that kind in `scope`.
  Id mark(Id scope, Statechart::Node::Kind kind, std::string name);
  [[nodiscard]] bool holds(Id ancestor, Id id) const;
  void place_initial_states();
  void resolve_endings();
  void dissolve_scopes();

  Model& model_;
  Diagram diagram_;
  std::size_t line_ = 0;
  std::vector<Block> open_;
  std::map<Id, std::vector<Id>> scopes_;  // by state
  std::map<std::pair<Id, Statechart::Node::Kind>, Id> marks_;
  std::vector<Ending> endings_;  // the arrows to [*]
};

/// Tells forks from joins by their arrows, as they look the same, and gives each parent an initial state.
/// Where that is a guess and matters, it is noted in `model`.
void complete_diagram(Diagram& diagram, Model& model);

}  // namespace misstep
