#include "misstep/discover/sample.hpp"

#include <algorithm>

#include "misstep/base/random.hpp"

namespace misstep::discovery {

std::uint64_t Sample::cases() const {
  std::uint64_t total = 0;
  for (const Trace& trace : traces) total += trace.count;
  return total;
}

std::size_t Sample::length() const {
  std::size_t total = 0;
  for (const Trace& trace : traces) total += trace.events.size();
  return total;
}

Sample sample_of(const Log& log) {
  std::vector<WordView> all;
  for (const Log::Case& of : log.cases) all.push_back(log.trace(of));
  std::ranges::sort(all, [](WordView first, WordView second) {
    return std::ranges::lexicographical_compare(first, second);
  });
  Sample sample{.alphabet = log.names.size()};
  for (const WordView events : all) {
    if (sample.traces.empty() || !std::ranges::equal(sample.traces.back().events, events))
      sample.traces.push_back({events});
    ++sample.traces.back().count;
  }
  return sample;
}

std::vector<Split> splits_of(const Sample& sample) {
  constexpr std::uint64_t kParts = 5;
  // With so many events in all the splits, another would hardly steady the score.
  constexpr std::size_t kEnoughEvents = 150'000;
  const std::uint64_t parts = std::min(kParts, sample.cases());
  const Split empty{{.alphabet = sample.alphabet}, {.alphabet = sample.alphabet}};
  std::vector<Split> splits(std::clamp<std::size_t>(kEnoughEvents / (sample.length() + 1), 1, parts), empty);

  std::vector<Id> part_of(sample.cases());
  for (std::size_t at = 0; at < part_of.size(); ++at) part_of[at] = static_cast<Id>(at % parts);
  Random(0).shuffle(part_of);
  auto first = part_of.begin();
  for (const Sample::Trace& trace : sample.traces) {
    for (Id part = 0; part < splits.size(); ++part) {
      const auto held = static_cast<Id>(std::count(first, first + trace.count, part));
      if (held > 0) splits[part].held_back.traces.push_back({trace.events, held});
      if (held < trace.count) splits[part].training.traces.push_back({trace.events, trace.count - held});
    }
    first += trace.count;
  }
  return splits;
}

}  // namespace misstep::discovery
