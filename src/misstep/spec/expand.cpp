#include "misstep/spec/expand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

class Expander {
 public:
  Expander(const Model& model, const Budget& budget, Id max_states)
      : model_(model),
        stepper_(model),
        budget_(budget),
        max_states_(max_states),
        controls_(stepper_.variables()) {
    result_.model = {.file = model.file,
                     .kind = model.kind,
                     .inputs = model.inputs,
                     .outputs = model.outputs,
                     .texts = model.texts,
                     .notes = model.notes};
  }

  Expansion expand() {
    number(stepper_.start());
    for (State state = 0; state < places_.size(); ++state) add_edges(state);
    for (State state = 0; state < places_.size(); ++state) add_state(configuration(state));
    keep_acceptance();
    return std::move(result_);
  }

 private:
  struct Place {
    Id control;
    Id stack;
  };

  // Configurations stay packed until it is known that they are few enough.
  State number(const Configuration& now) {
    if (now.stack.size() > kMaxExpandedStack) {
      throw InputError(
          {model_.file},
          fmt::format("the stack grows past {} symbols; a finite machine is needed here", kMaxExpandedStack));
    }
    const Place place{
        controls_.add(now.state, now.values),
        stacks_.add({reinterpret_cast<const char*>(now.stack.data()), now.stack.size() * sizeof(Id)})};
    const auto [entry, added] = numbers_.try_emplace(std::uint64_t{place.control} << 32 | place.stack,
                                                     static_cast<State>(places_.size()));
    if (added) places_.push_back(place);
    if (places_.size() <= max_states_) return entry->second;
    throw InputError({model_.file, model_.variables_line},
                     fmt::format("with its {} this machine has more than {}, the most that can be laid out",
                                 model_.has_stack() ? "stack" : "variables", counted(max_states_, "state")));
  }

  [[nodiscard]] Configuration configuration(State state) const {
    const auto [control, stack] = places_[state];
    Configuration now{controls_.state(control), controls_.values(control),
                      Word(stacks_[stack].size() / sizeof(Id))};
    std::copy(stacks_[stack].begin(), stacks_[stack].end(), reinterpret_cast<char*>(now.stack.data()));
    return now;
  }

  void check_budget() const {
    budget_.check();
    const std::size_t per_state = 4 * sizeof(Value) * (stepper_.variables().size() + 8);
    if (2 * sizeof(Model::Edge) * result_.edges.size() + per_state * places_.size() > budget_.memory()) {
      throw OutOfBudget("the expanded machine no longer fits in memory");
    }
  }

  void add_edges(State from) {
    check_budget();
    const Configuration now = configuration(from);
    Configuration next;
    for (const Id edge : stepper_.outgoing().of(now.state)) {
      next = now;
      if (!stepper_.take(next, edge)) continue;
      const Model::Edge& own = model_.edges[edge];
      result_.model.edges.push_back({from, number(next), own.input, own.output, own.line, own.cost});
      result_.model.edges.back().file = own.file;
      result_.edges.push_back(edge);
    }
  }

  void add_state(Configuration now) {
    budget_.check();
    std::string name = stepper_.spell(now);
    while (result_.model.states.find(name) != kNone) name += '\'';
    result_.model.add_state(name);
    Model::Node& node = result_.model.nodes.back();
    node = model_.nodes[now.state];
    node.accepting = model_.end_empty ? stepper_.accepts(now) : node.accepting;
    result_.configurations.push_back(std::move(now));
  }

  // With no state marked a run may end anywhere, so an accepting state stays even if none can be reached.
  void keep_acceptance() {
    const auto marked = [](const Model::Node& node) { return node.accepting; };
    const auto first = std::find_if(model_.nodes.begin(), model_.nodes.end(), marked);
    const auto& nodes = result_.model.nodes;
    if (first == model_.nodes.end() || std::any_of(nodes.begin(), nodes.end(), marked)) return;
    add_state({static_cast<State>(first - model_.nodes.begin()), stepper_.variables().initial});
  }

  const Model& model_;
  Stepper stepper_;
  const Budget& budget_;
  Id max_states_;
  ControlTable controls_;
  Names stacks_;
  std::unordered_map<std::uint64_t, State> numbers_;
  std::vector<Place> places_;
  Expansion result_;
};

}  // namespace

Expansion expand(const Model& model, const Budget& budget, Id max_states) {
  return Expander(model, budget, max_states).expand();
}

}  // namespace misstep
