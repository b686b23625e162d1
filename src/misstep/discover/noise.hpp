#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "misstep/discover/sample.hpp"
#include "misstep/model/mealy.hpp"

// Noise is taken to be what `explain` mends: an event that is missing, extra or replaced, anywhere in a case.

namespace misstep::discovery {

/// Cases of a sample, each with one random edit.
class SpoiledCases {
 public:
  /// The same for the same sample, which must outlive this.
  explicit SpoiledCases(const Sample& sample);

  [[nodiscard]] std::size_t size() const { return edits_.size(); }
  void write(std::size_t index, Word& events) const;

 private:
  struct Edit {
    WordView events;
    Id at;
    Id removed;   // 0 or 1
    Id inserted;  // or kNone
  };

  std::vector<Edit> edits_;
};

[[nodiscard]] double share_taken(const Mealy& acceptor, const Sample& sample);
[[nodiscard]] double share_refused(const Mealy& acceptor, const SpoiledCases& spoiled);

/// The smallest acceptor for what the arrows of `acceptor` that `sample` takes allow.
[[nodiscard]] Mealy with_noise(const Mealy& acceptor, const Sample& sample);

/// The smallest acceptor for what is left of `acceptor`, which takes all of `sample`, without the arrows that
/// noise explains. Those are rare ones that let in spoiled cases rather than real ones.
/// docs/theory/discover.md has the rule. Some case of the sample still takes each arrow.
[[nodiscard]] Mealy without_noise(const Mealy& acceptor, const Sample& sample, const SpoiledCases& spoiled);

}  // namespace misstep::discovery
