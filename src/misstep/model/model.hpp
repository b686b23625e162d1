#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

struct Statechart;

/// What an event means in a state that does not draw it.
enum class Undrawn {
  kOpen,     ///< nothing is said, so it is never sent there
  kIgnored,  ///< it changes nothing and has no action
  kRefused,  ///< it changes nothing, and may get any answer that no arrow gives
};

/// A state machine as its author drew it: names, lines, nondeterminism, variables, a stack and all.
/// Every reader makes one. Algorithms work on leaner forms, such as `Mealy`.
struct Model {
  /// A Moore machine's edges carry the output of their target, so most code treats it as a Mealy machine.
  enum class Kind { kMealy, kMoore, kAcceptor };

  struct Node {
    std::uint32_t line = 0;
    bool accepting = false;  ///< as marked; see `accepting_states`
    Output output = kNone;   ///< in a Moore machine
    Id module = kNone;       ///< in `texts`: the file of the model inside this state, relative to `file`
    Id chart = kNone;        ///< in `texts`: the file of this state's message sequence chart
    Id file = kNone;         ///< in `texts`: the file of `line`, if that is a module's
  };

  struct Edge {
    State from = kNone;
    State to = kNone;
    Input input = kNone;    ///< `kNone` on a silent edge, which only acceptors have
    Output output = kNone;  ///< `kNone` in an acceptor
    std::uint32_t line = 0;
    Cost cost = 1;
    Id guard = kNone;   ///< in `texts`
    Id update = kNone;  ///< in `texts`
    Id push = kNone;    ///< in `stack_symbols`
    Id pop = kNone;     ///< in `stack_symbols`
    Id origin = kNone;  ///< its place among the edges of its DOT file, for editing that file
    Id file = kNone;    ///< in `texts`: the file of `line`, if that is a module's
  };

  std::string file;
  Kind kind = Kind::kMealy;
  Names states;
  Names inputs;
  Names outputs;
  Names stack_symbols;
  Names texts;
  std::vector<Node> nodes;  ///< by state
  std::vector<Edge> edges;
  State initial = 0;
  Undrawn undrawn = Undrawn::kOpen;
  std::string variables;  ///< the declarations, as written
  std::uint32_t variables_line = 0;
  /// For its modules, which only DOT has: those that it was read with, as NAME=VALUE.
  std::vector<std::string> constants;
  std::string cut_off;             ///< if this is only a part of a chart: "n within 0..9"
  bool end_empty = false;          ///< a run must end with an empty stack
  std::vector<std::string> notes;  ///< what the reader had to assume, as `FILE:LINE: text`
  /// If it was read from a chart: that chart, which says what it means. Whoever edits `edges` must drop it.
  std::shared_ptr<const Statechart> statechart;

  /// The state of that name, which is added if it is new.
  State add_state(std::string_view name, std::size_t line = 0);
  /// The state of that name, or a `UsageError` that lists the states.
  [[nodiscard]] State state_named(std::string_view name) const;

  [[nodiscard]] Location where(const Edge& edge) const {
    return {edge.file == kNone ? file : texts[edge.file], edge.line};
  }
  [[nodiscard]] Location where(State state) const {
    return {nodes[state].file == kNone ? file : texts[nodes[state].file], nodes[state].line};
  }

  [[nodiscard]] bool has_outputs() const { return kind != Kind::kAcceptor; }
  [[nodiscard]] bool has_variables() const;
  [[nodiscard]] bool has_stack() const { return !stack_symbols.empty(); }
  [[nodiscard]] bool has_modules() const;
  [[nodiscard]] bool has_charts() const;
};

/// By state, whether a run may end there: the marked states, or all if none is marked.
[[nodiscard]] std::vector<bool> accepting_states(const Model& model);

/// The edges that leave each state, as indices into `Model::edges`, ordered by input with silent ones last.
class Outgoing {
 public:
  explicit Outgoing(const Model& model);

  [[nodiscard]] std::span<const Id> of(State state) const;
  [[nodiscard]] std::span<const Id> of(State state, Input input) const;

 private:
  std::vector<Id> first_;
  std::vector<Id> edges_;
  std::vector<Input> inputs_;
};

/// Whether no edge is silent, and edges with one source and input all do the same. Guards are not looked at.
[[nodiscard]] bool is_deterministic(const Model& model);

/// A model that is laid out: it has no modules, nested states, variables or stack, and so its edges are all
/// that it says. Only `prepare` makes one, and only from one comes a table.
class PlainModel : public Model {
 public:
  PlainModel() = default;

 private:
  friend class Machine;
  explicit PlainModel(Model model) : Model(std::move(model)) {}
};

/// The most states times inputs that `to_mealy` lays out.
inline constexpr std::size_t kMaxTableCells = 200'000'000;

/// The table of a model, with the same numbers for states, inputs and outputs. An acceptor's moves get
/// output 1 if they enter an accepting state and 0 if not. Throws `InputError` at a choice or a
/// silent edge.
[[nodiscard]] Mealy to_mealy(const PlainModel& model);

/// A model of `machine`. Without `states`, they are called s0, s1 and so on.
[[nodiscard]] Model to_model(const Mealy& machine, Names inputs, Names outputs, Names states = {});

}  // namespace misstep
