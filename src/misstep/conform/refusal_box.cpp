#include "misstep/conform/refusal_box.hpp"

#include <memory>
#include <utility>

#include "misstep/box/system.hpp"
#include "misstep/statechart/chart_change.hpp"

namespace misstep {
namespace {

/// A system may word each refusal differently.
constexpr Id kMostRememberedRefusals = 10'000;

// A reply with which the system also refuses events is no output that an arrow could be given.
void spell_change(const RefusalBox& box, const std::string& input, const std::string& output,
                  EdgeChange& change) {
  if (change.input != input || change.output != kRefusedOutput || box.refuses_with(output)) return;
  change.output = box.reply_in(output);
  if (!change.chart) return;
  ChartChange drawn = *change.chart;
  for (Statechart::Actions* actions : {&drawn.arrow.actions, &drawn.actions}) {
    for (Statechart::Action& action : *actions) {
      if (action.text == kRefusedOutput) action.text = change.output;
    }
  }
  change.chart = std::make_shared<const ChartChange>(std::move(drawn));
}

void spell_witnesses(const RefusalBox& box, Pool& pool, TestResult& result) {
  Diagnosis& diagnosis = result.diagnosis;
  for (Difference& difference : diagnosis.differences.found) {
    std::optional<std::string>& said = difference.outputs.back();
    if (!said || !said->starts_with(kRefusedOutput)) continue;
    Word witness;
    for (const std::string& name : difference.witness) witness.push_back(result.input_names.find(name));
    (void)pool.run(witness);
    said = box.last_reply();
  }
  for (std::size_t at = 0; at < diagnosis.witnesses.size(); ++at) {
    Run& witness = diagnosis.witnesses[at];
    for (std::size_t step = 0; step < witness.outputs.size(); ++step) {
      if (!result.outputs[witness.outputs[step]].starts_with(kRefusedOutput)) continue;
      (void)pool.resume(WordView(witness.inputs).first(step + 1), {});
      witness.outputs[step] = result.outputs.add(box.last_reply());
      if (step + 1 == witness.outputs.size())
        spell_change(box, result.input_names[witness.inputs[step]], box.last_reply(), diagnosis.changes[at]);
    }
  }
}

}  // namespace

RefusalBox::RefusalBox(Box& box, const Machine& machine)
    : box_(box),
      outputs_(machine.flat().outputs),
      table_(machine.deterministic() ? &machine.table() : nullptr),
      with_states_(machine.options().observe == Observe::kOutputsAndStates) {
  const Model& flat = machine.flat();
  for (Id edge = 0; edge < flat.edges.size(); ++edge) {
    if (!machine.arrows(edge).empty()) drawn_.add(reply_in(flat.outputs[flat.edges[edge].output]));
  }
}

std::string_view RefusalBox::reply_in(std::string_view output) const {
  return with_states_ ? output.substr(0, output.rfind(kProbeSeparator)) : output;
}

void RefusalBox::reset() {
  box_.reset();
  state_ = table_ != nullptr ? table_->initial() : kNone;
}

std::string_view RefusalBox::step(Input input) {
  last_ = box_.step(input);
  const std::string_view reply = reply_in(last_);
  const bool refused = drawn_.find(reply) == kNone && !box_.broke() && reply != kCrash && reply != kClosed;
  const std::string& output = refused ? output_.assign(kRefusedOutput).append(last_, reply.size()) : last_;
  if (state_ == kNone) return output;
  const Mealy::Move& move = table_->move(state_, input);
  state_ = move.defined() && outputs_[move.output] == output ? move.to : kNone;
  if (refused && state_ != kNone && refusals_.size() < kMostRememberedRefusals) refusals_.add(reply);
  return output;
}

std::string RefusalBox::diagnostics() {
  reported_ = last_;
  return box_.diagnostics();
}

void spell_failure(const RefusalBox& box, TestResult& result) {
  Failure& failure = *result.failure;
  Diagnosis& diagnosis = result.diagnosis;
  if (!result.outputs[failure.observed.back()].starts_with(kRefusedOutput)) return;
  if (!failure.confirmed && !result.no_reset) return;
  failure.observed.back() = result.outputs.add(box.reported_reply());
  const std::string& input = result.input_names[failure.inputs.back()];
  for (EdgeChange& suspect : diagnosis.suspects) spell_change(box, input, box.reported_reply(), suspect);
  if (diagnosis.changes.size() == 1) spell_change(box, input, box.reported_reply(), diagnosis.changes[0]);
  for (Difference& difference : diagnosis.differences.found) {
    if (difference.witness == result.input_names.spell(failure.inputs))
      difference.outputs.back() = box.reported_reply();
  }
}

void spell_refusals(const RefusalBox& box, Pool& pool, TestResult& result) {
  spell_failure(box, result);
  if (result.no_reset || result.failure->by_choice || !result.stopped.empty()) return;
  try {
    spell_witnesses(box, pool, result);
  } catch (const NoVerdict& error) {
    result.stopped = error.what();
  }
  result.tests = pool.tests();
  result.inputs = pool.inputs();
}

}  // namespace misstep
