#include "misstep/conform/refusal_box.hpp"

#include "misstep/box/system.hpp"

namespace misstep {

RefusalBox::RefusalBox(Box& box, const Machine& machine)
    : box_(box), with_states_(machine.options().observe == Observe::kOutputsAndStates) {
  const Model& flat = machine.flat();
  for (Id edge = 0; edge < flat.edges.size(); ++edge) {
    if (!machine.arrows(edge).empty()) drawn_.add(reply_in(flat.outputs[flat.edges[edge].output]));
  }
}

std::string_view RefusalBox::reply_in(std::string_view output) const {
  return with_states_ ? output.substr(0, output.rfind(kProbeSeparator)) : output;
}

std::string_view RefusalBox::step(Input input) {
  last_ = box_.step(input);
  const std::string_view reply = reply_in(last_);
  if (drawn_.find(reply) != kNone || box_.broke() || reply == kCrash || reply == kClosed) return last_;
  return output_.assign(kRefusedOutput).append(last_, reply.size());
}

std::string RefusalBox::diagnostics() {
  reported_ = last_;
  return box_.diagnostics();
}

}  // namespace misstep
