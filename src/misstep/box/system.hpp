#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/box/open_box.hpp"

namespace misstep {

struct Model;
namespace adapter {
struct Adapter;
}

/// What a job will say to a system, and wants to hear.
struct Dialogue {
  Names inputs;
  /// With a probe, an output is the state that it names. If this is set, or the input's own reply is a
  /// failure (`Box::broke`), it is that reply, `kProbeSeparator` and the state.
  bool replies_with_probe = false;
  /// A model that plays the system answers with its active states.
  bool observe_states = false;
  /// Real timers of which the system may say nothing. Their output is then `-`.
  Names timers_without_action;
};

inline constexpr std::string_view kProbeSeparator = " @ ";

/// The description of a system under test, read once, from which copies are opened.
class System {
 public:
  /// Throws `UsageError` if the options contradict each other, or a file that they name is wrong. Each of
  /// `files` goes through `announce_reading`, so that no output replaces one.
  explicit System(BoxOptions options);

  [[nodiscard]] const BoxOptions& options() const { return options_; }
  /// The inputs that its adapter or its model names, in the order of that file; none for any other system.
  [[nodiscard]] Names inputs() const;
  [[nodiscard]] bool has_probe() const;
  /// How many addresses its adapter lists as copies; 0 if there may be any number of copies.
  [[nodiscard]] std::size_t listed_copies() const;
  /// The files that it reads and runs, as far as they are known without starting it.
  [[nodiscard]] std::vector<std::string> files() const;
  /// Sixteen hexadecimal digits that change when the system's build does, for caches and checkpoints. To see
  /// what it loads, this starts the system once, unless it has no reset. If the file `stored` is one that
  /// version 0.1.0 wrote for this build, the digits are those that it holds.
  [[nodiscard]] std::string fingerprint(const Budget& budget, const std::string& stored = "") const;

  /// `count` copies, which different threads may use. Throws `UsageError` if it cannot take one of the
  /// inputs.
  [[nodiscard]] std::vector<std::unique_ptr<Box>> open(const Dialogue& dialogue, std::size_t count,
                                                       const Budget& budget) const;

 private:
  BoxOptions options_;
  std::shared_ptr<const adapter::Adapter> adapter_;  // at most one of these two is set
  std::shared_ptr<const Model> model_;
};

}  // namespace misstep
