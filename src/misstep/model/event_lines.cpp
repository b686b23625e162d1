#include "misstep/model/event_lines.hpp"

#include "misstep/base/large_vector.hpp"

namespace misstep {

void EventLines::reserve(std::size_t count) { reserve_large(offsets_, count); }

void EventLines::push_unusual(std::uint32_t line) {
  if (rest_.empty() && offsets_.size() % kRun == 0) {
    bases_.push_back(base_ = line);
    offsets_.emplace_back();
    return;
  }
  if (rest_.empty()) {
    const std::size_t whole_runs = offsets_.size() / kRun * kRun;
    for (std::size_t event = whole_runs; event < offsets_.size(); ++event) rest_.push_back((*this)[event]);
    reserve_large(rest_, offsets_.capacity() - whole_runs);
    offsets_.resize(whole_runs);
  }
  rest_.push_back(line);
}

}  // namespace misstep
