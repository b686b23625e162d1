#include "misstep/discover/noise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/identify/minimize.hpp"

namespace misstep::discovery {
namespace {

/// An arrow that so many of the cases take is not rare.
constexpr double kCommonShare = 0.05;
/// At least so many of the cases go on fitting.
constexpr double kLeastFit = 0.5;
/// The least and the most of the cases that are believed to be spoiled.
constexpr double kLeastNoise = 0.02;
constexpr double kMostNoise = 0.35;
/// Real noise favours some edits, which may be so many times as frequent as the average one.
constexpr double kUnevenness = 10;
/// By how many standard deviations a count may be too high. Below 1, so that a single case counts for
/// something.
constexpr double kDeviations = 0.9;

bool takes(const Mealy& acceptor, WordView events) {
  const State last = acceptor.after(events);
  return last != kNone && acceptor.move(last, acceptor.input_count() - 1).defined();
}

/// The cases that an acceptor takes, and their weight on each of its arrows, as arrows are removed.
class Traffic {
 public:
  explicit Traffic(const Mealy& acceptor)
      : acceptor_(acceptor),
        weights_(std::size_t{acceptor.state_count()} * acceptor.input_count()),
        cases_(weights_.size()) {}

  void add(WordView events, Id weight) {
    if (!takes(acceptor_, events)) return;
    const auto index = static_cast<Id>(paths_.size());
    Path& path = paths_.emplace_back(Path{arrows_.size(), arrows_.size(), weight});
    State state = 0;
    for (std::size_t at = 0; at <= events.size(); ++at) {
      const Id symbol = at < events.size() ? events[at] : acceptor_.input_count() - 1;
      const Id arrow = state * acceptor_.input_count() + symbol;
      state = acceptor_.move(state, symbol).to;
      if (!cases_[arrow].empty() && cases_[arrow].back() == index) continue;
      cases_[arrow].push_back(index);
      arrows_.push_back(arrow);
      weights_[arrow] += weight;
    }
    path.end = arrows_.size();
    total_ += weight;
  }

  void remove(Id arrow) {
    for (const Id index : cases_[arrow]) {
      Path& path = paths_[index];
      for (; path.begin < path.end; ++path.begin) weights_[arrows_[path.begin]] -= path.weight;
      total_ -= std::exchange(path.weight, 0);
    }
  }

  [[nodiscard]] double on(Id arrow) const { return static_cast<double>(weights_[arrow]); }
  [[nodiscard]] double total() const { return static_cast<double>(total_); }

 private:
  struct Path {
    std::size_t begin;  // in `arrows_`
    std::size_t end;
    Id weight;
  };

  const Mealy& acceptor_;
  std::vector<std::uint64_t> weights_;
  std::vector<std::vector<Id>> cases_;  // by arrow
  std::vector<Path> paths_;
  std::vector<Id> arrows_;
  std::uint64_t total_ = 0;
};

Traffic traffic_of(const Mealy& acceptor, const Sample& sample) {
  Traffic traffic(acceptor);
  for (const Sample::Trace& trace : sample.traces) traffic.add(trace.events, trace.count);
  return traffic;
}

/// Removes the most suspect arrow again and again, and returns the longest start of that sequence whose last
/// arrow is explained by the noise that the cases lost before it suggest.
std::vector<Id> noisy_arrows(const Mealy& acceptor, const Sample& sample, const SpoiledCases& spoiled) {
  Traffic real = traffic_of(acceptor, sample);
  Traffic wrong(acceptor);
  Word events;
  for (std::size_t index = 0; index < spoiled.size(); ++index) {
    spoiled.write(index, events);
    wrong.add(events, 1);
  }
  const double cases = real.total();
  const double scale = cases / static_cast<double>(spoiled.size());
  std::vector<Id> left;
  for (Id arrow = 0; arrow < acceptor.state_count() * acceptor.input_count(); ++arrow) {
    if (real.on(arrow) > 0 && real.on(arrow) < kCommonShare * cases) left.push_back(arrow);
  }
  // The least share of noisy cases that would explain the arrow's count, allowing for chance.
  const auto noise_needed = [&](Id arrow) {
    const double count = real.on(arrow);
    return (count - kDeviations * std::sqrt(count)) / (scale * (wrong.on(arrow) + 0.5));
  };
  std::vector<Id> removed;
  std::size_t explained = 0;
  double needed = 0;
  while (!left.empty()) {
    const auto suspect = std::ranges::min_element(left, {}, noise_needed);
    const Id arrow = *suspect;
    needed = std::max(needed, noise_needed(arrow));
    if (needed > kMostNoise || real.total() - real.on(arrow) < kLeastFit * cases) break;
    const double lost = (cases - real.total() + 1) / cases;  // one more, by Laplace's rule
    left.erase(suspect);
    real.remove(arrow);
    wrong.remove(arrow);
    removed.push_back(arrow);
    if (needed <= kLeastNoise + kUnevenness * lost) explained = removed.size();
  }
  removed.resize(explained);
  return removed;
}

/// The smallest acceptor for what the arrows with `traffic` allow.
Mealy smallest_for(const Mealy& acceptor, const Traffic& traffic) {
  const Id symbols = acceptor.input_count();
  Mealy used(acceptor.state_count(), symbols);
  for (State from = 0; from < acceptor.state_count(); ++from) {
    for (Id symbol = 0; symbol < symbols; ++symbol) {
      if (traffic.on(from * symbols + symbol) > 0)
        used.set(from, symbol, {0, acceptor.move(from, symbol).to});
    }
  }
  return minimize(used).machine;
}

}  // namespace

SpoiledCases::SpoiledCases(const Sample& sample) {
  // Enough to see an edit that one real case shows, within a bound on the events in all.
  constexpr std::uint64_t kForCase = 10;
  constexpr std::uint64_t kLeast = 2000;
  constexpr std::uint64_t kMostEvents = 3'000'000;
  std::uint64_t events = 0;
  for (const Sample::Trace& trace : sample.traces) events += trace.count * (trace.events.size() + 1);
  const std::uint64_t cases = sample.cases();
  const std::uint64_t wanted = std::min(std::max(kForCase * cases, kLeast), 1 + kMostEvents * cases / events);
  Random random(0);
  std::uint64_t passed = 0;
  for (const Sample::Trace& trace : sample.traces) {
    const auto size = static_cast<Id>(trace.events.size());
    for (passed += trace.count; edits_.size() < wanted * passed / cases;) {
      const Id removed = size > 0 && random.below(3) > 0 ? 1 : 0;
      const auto at = static_cast<Id>(random.below(size + 1 - removed));
      Id inserted =
          removed == 1 && random.chance(0.5) ? kNone : static_cast<Id>(random.below(sample.alphabet));
      if (removed == 1 && inserted == trace.events[at]) inserted = kNone;
      edits_.push_back({trace.events, at, removed, inserted});
    }
  }
}

void SpoiledCases::write(std::size_t index, Word& events) const {
  const Edit& edit = edits_[index];
  events.assign(edit.events.begin(), edit.events.begin() + edit.at);
  if (edit.inserted != kNone) events.push_back(edit.inserted);
  events.insert(events.end(), edit.events.begin() + edit.at + edit.removed, edit.events.end());
}

double share_taken(const Mealy& acceptor, const Sample& sample) {
  double taken = 0;
  for (const Sample::Trace& trace : sample.traces) taken += takes(acceptor, trace.events) ? trace.count : 0;
  return taken / static_cast<double>(sample.cases());
}

double share_refused(const Mealy& acceptor, const SpoiledCases& spoiled) {
  double refused = 0;
  Word events;
  for (std::size_t index = 0; index < spoiled.size(); ++index) {
    spoiled.write(index, events);
    refused += takes(acceptor, events) ? 0 : 1;
  }
  return refused / static_cast<double>(spoiled.size());
}

Mealy with_noise(const Mealy& acceptor, const Sample& sample) {
  return smallest_for(acceptor, traffic_of(acceptor, sample));
}

Mealy without_noise(const Mealy& acceptor, const Sample& sample, const SpoiledCases& spoiled) {
  Traffic traffic = traffic_of(acceptor, sample);
  for (const Id arrow : noisy_arrows(acceptor, sample, spoiled)) traffic.remove(arrow);
  return smallest_for(acceptor, traffic);
}

}  // namespace misstep::discovery
