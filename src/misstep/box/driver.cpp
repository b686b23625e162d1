#include "misstep/box/driver.hpp"

#include <utility>

namespace misstep {

Driver::Driver(Box& box, Names outputs, Budget budget)
    : box_(box), outputs_(std::move(outputs)), budget_(budget) {}

Output Driver::step(Input input) {
  budget_.check();
  if (!needs_reset_) {
    ++inputs_;
    return outputs_.add(box_.step(input));
  }
  const double start = now();
  box_.reset();
  needs_reset_ = false;
  ++tests_;
  const Output output = step(input);
  seconds_starting_ += now() - start;
  return output;
}

Word Driver::run(WordView inputs) {
  reset();
  Word outputs;
  outputs.reserve(inputs.size());
  for (const Input input : inputs) outputs.push_back(step(input));
  return outputs;
}

}  // namespace misstep
