#include "misstep/check/property_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/machine/make_space.hpp"

namespace misstep {
namespace {

using Op = Formula::Op;

/// Whether `a` and `b` differ only in case and in one letter that is added, changed or swapped with the next.
bool nearly_the_same(std::string_view a, std::string_view b) {
  constexpr std::size_t kShortest = 3;
  const std::string small_a = lower(a);
  const std::string small_b = lower(b);
  if (small_a == small_b) return true;
  if (std::min(a.size(), b.size()) < kShortest) return false;
  for (a = small_a, b = small_b; !a.empty() && !b.empty() && a[0] == b[0]; b.remove_prefix(1))
    a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

/// The parts that a formula's events play.
class Roles {
 public:
  explicit Roles(const Formula& formula)
      : formula_(formula), in_premise_(formula.events.size()), in_other_rule_(formula.events.size()) {
    std::vector<bool> used(formula.nodes.size());
    std::vector<bool> premise(formula.nodes.size());
    for (const Formula::Conjunct& rule : formula.conjuncts) {
      if (!is_ban(rule.node)) used[rule.node] = true;
    }
    for (Id node = formula.nodes.size(); node-- > 0;) {
      const auto [op, left, right] = formula.nodes[node];
      if (!used[node] || left == kNone) continue;
      if (op == Op::kEvent) {
        in_other_rule_[left] = true;
        if (premise[node]) in_premise_[left] = true;
        continue;
      }
      used[left] = true;
      if (right != kNone) used[right] = true;
      // A premise that needs the event is never met. One that merely allows or excludes it still can be.
      if (op == Op::kImplies || (premise[node] && op != Op::kOr && op != Op::kNot && op != Op::kUntil))
        premise[left] = true;
      if (premise[node] && (op == Op::kAnd || op == Op::kUntil)) premise[right] = true;
      if (op == Op::kNot && is(left, Op::kAnd)) mark_start_of_sequence(left, premise);
    }
  }

  [[nodiscard]] bool in_premise(Id event) const { return in_premise_[event]; }
  [[nodiscard]] bool only_banned(Id event) const { return !in_other_rule_[event]; }

 private:
  [[nodiscard]] bool is(Id node, Op op) const { return formula_.nodes[node].op == op; }
  [[nodiscard]] Id operand(Id node) const { return formula_.nodes[node].left; }

  /// `G !event` or `!F event`.
  [[nodiscard]] bool is_ban(Id node) const {
    return ((is(node, Op::kAlways) && is(operand(node), Op::kNot)) ||
            (is(node, Op::kNot) && is(operand(node), Op::kEventually))) &&
           is(operand(operand(node)), Op::kEvent);
  }

  /// `!(a & X b)` says `a -> X !b`.
  void mark_start_of_sequence(Id conjunction, std::vector<bool>& premise) const {
    const auto [op, left, right] = formula_.nodes[conjunction];
    if (is(right, Op::kNext) || is(right, Op::kEventually)) premise[left] = true;
  }

  const Formula& formula_;
  std::vector<bool> in_premise_;
  std::vector<bool> in_other_rule_;
};

[[noreturn]] void reject(const Specification& specification, const std::string& name, const Names& inputs,
                         std::string_view more) {
  const std::string cause = fmt::format("the property names {}, which is not among the inputs ({}){}",
                                        excerpt(name), printable(list_some(inputs.all())), more);
  const Model* const model = specification.model();
  if (model == nullptr || model->file.empty()) throw UsageError(cause);
  const auto edge = std::ranges::find(model->edges, model->inputs.find(name), &Model::Edge::input);
  throw InputError(edge == model->edges.end() ? Location{model->file} : model->where(*edge), cause);
}

}  // namespace

void require_known_inputs(const Specification& specification, const Names& inputs) {
  const Model* const model = specification.model();
  const bool has_own_inputs =
      model != nullptr && model->has_outputs() && specification.match != Match::kOutputs;
  if (!has_own_inputs && specification.match != Match::kInputs) return;
  const Formula* const formula = specification.formula();
  const Names names = model != nullptr     ? model->inputs
                      : formula != nullptr ? formula->events
                                           : make_space(specification)->events();
  for (const std::string& name : names.all()) {
    if (inputs.find(name) == kNone) reject(specification, name, inputs, "");
  }
}

void reject_mistaken_inputs(const Specification& specification, const Names& inputs, const Names& said,
                            const Property& property) {
  const Model* const model = specification.model();
  if (specification.match == Match::kOutputs || (model != nullptr && model->has_outputs())) return;
  const Formula* const formula = specification.formula();
  const std::optional<Roles> roles = formula != nullptr ? std::optional(Roles(*formula)) : std::nullopt;
  for (const std::string& name : property.bare_names.all()) {
    if (said.find(name) != kNone) continue;
    const std::string_view start = std::string_view(name).substr(0, name.find('/'));
    const auto like = std::ranges::find_if(
        inputs.all(), [&](const std::string& input) { return nearly_the_same(start, input); });
    const bool is_step = start.size() < name.size() && said.find(name.substr(start.size() + 1)) != kNone;
    const bool banned = roles && roles->only_banned(formula->events.find(name));
    if (like != inputs.all().end() && (!banned || is_step))
      reject(
          specification, name, inputs,
          fmt::format(
              ", and the system never said it; is {} meant? If it is an output, list it with `outputs NAME`",
              excerpt(*like)));
    if (is_step) reject(specification, std::string(start), inputs, "");
    if (roles && roles->in_premise(formula->events.find(name))) {
      reject(specification, name, inputs,
             ", and the system never said it, so its rule never applies. If it is an output, list it with "
             "`outputs NAME`");
    }
  }
}

}  // namespace misstep
