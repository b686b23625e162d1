#include "misstep/spec/variables.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::size_t bits_of(const ValueType& type) {
  return std::bit_width(static_cast<std::uint64_t>(type.high - type.low));
}

constexpr std::size_t kStateBits = 8 * sizeof(State);

}  // namespace

Stepper::Stepper(const Model& model)
    : model_(&model),
      variables_(parse_variables(model.variables, {model.file, model.variables_line})),
      outgoing_(model),
      accepting_(accepting_states(model)),
      guards_(model.texts.size()),
      updates_(model.texts.size() + 1) {
  for (const Model::Edge& edge : model.edges) {
    if (edge.guard != kNone && !guards_[edge.guard]) {
      guards_[edge.guard] = parse_guard(model.texts[edge.guard], variables_, model.where(edge));
    }
    if (edge.update != kNone && updates_[edge.update].empty()) {
      updates_[edge.update] = parse_update(model.texts[edge.update], variables_, model.where(edge));
    }
  }
}

const Expression* Stepper::guard(Id edge) const {
  const Id text = model_->edges[edge].guard;
  return text == kNone ? nullptr : &*guards_[text];
}

const Update& Stepper::update(Id edge) const {
  const Id text = model_->edges[edge].update;
  return text == kNone ? updates_.back() : updates_[text];
}

bool Stepper::step_values(Id edge, const Values& before, Values& after) const {
  const Expression* const condition = guard(edge);
  if (condition != nullptr && !condition->holds(before)) return false;
  after = before;
  return apply(update(edge), variables_, after);
}

bool Stepper::can_pop(const Configuration& now, Id edge) const {
  const Id pop = model_->edges[edge].pop;
  return pop == kNone || (!now.stack.empty() && now.stack.back() == pop);
}

std::vector<Id> Stepper::enabled(const Configuration& now, Input input) const {
  std::vector<Id> edges;
  Values after;
  for (const Id edge : outgoing_.of(now.state, input)) {
    if (can_pop(now, edge) && step_values(edge, now.values, after)) edges.push_back(edge);
  }
  return edges;
}

bool Stepper::take(Configuration& now, Id edge) const {
  thread_local Values after;
  if (!can_pop(now, edge) || !step_values(edge, now.values, after)) return false;
  const Model::Edge& taken = model_->edges[edge];
  now.values.swap(after);
  if (taken.pop != kNone) now.stack.pop_back();
  if (taken.push != kNone) now.stack.push_back(taken.push);
  now.state = taken.to;
  return true;
}

std::string Stepper::spell(const Configuration& now) const {
  std::string text = model_->states[now.state];
  if (!now.values.empty()) text += " [" + variables_.spell(now.values) + "]";
  if (!now.stack.empty()) text += " <" + join(model_->stack_symbols.spell(now.stack), " ") + ">";
  return text;
}

ControlTable::ControlTable(const Variables& variables) : types_(variables.types) {
  std::size_t bits = kStateBits;
  for (const ValueType& type : types_) bits += bits_of(type);
  key_.resize((bits + 7) / 8);
}

Id ControlTable::add(State state, const Values& values) {
  std::fill(key_.begin(), key_.end(), '\0');
  std::memcpy(key_.data(), &state, sizeof state);
  std::size_t start = kStateBits;
  for (std::size_t variable = 0; variable < types_.size(); ++variable) {
    std::size_t bit = start;
    for (Value rest = values[variable] - types_[variable].low; rest != 0; rest >>= 1, ++bit) {
      key_[bit / 8] = static_cast<char>(key_[bit / 8] | (rest & 1) << bit % 8);
    }
    start += bits_of(types_[variable]);
  }
  return packed_.add(key_);
}

State ControlTable::state(Id control) const {
  State state = 0;
  std::memcpy(&state, packed_[control].data(), sizeof state);
  return state;
}

Values ControlTable::values(Id control) const {
  const std::string& key = packed_[control];
  Values values;
  values.reserve(types_.size());
  std::size_t bit = kStateBits;
  for (const ValueType& type : types_) {
    Value value = type.low;
    for (std::size_t place = 0; place < bits_of(type); ++place, ++bit) {
      value += Value{static_cast<unsigned char>(key[bit / 8]) >> bit % 8 & 1} << place;
    }
    values.push_back(value);
  }
  return values;
}

}  // namespace misstep
