#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "misstep/box/adapter_box.hpp"

namespace misstep::adapter {

/// A command that is reset by a word. It starts with its output on a pseudo-terminal, so that it need not
/// flush. A line can take ten times as long through a terminal as through a pipe, so in a long run a quick
/// program that does flush is started once more, on a pipe. At the first silence it goes back for good.
class PipeBox final : public Box {
 public:
  /// `adapter` is the built-in one for `options`.
  PipeBox(BoxOptions options, std::shared_ptr<const Adapter> adapter, Dialogue dialogue,
          const Budget& budget);

  void reset() override;
  std::string_view step(Input input) override;
  [[nodiscard]] bool broke() const override { return box_->broke(); }
  void settle(bool foreseen) override { box_->settle(foreseen); }
  std::string diagnostics() override { return box_->diagnostics(); }

 private:
  [[nodiscard]] bool answers_through_pipe() const;
  void restart(bool on_pipe);

  BoxOptions options_;
  std::shared_ptr<const Adapter> adapter_;
  Dialogue dialogue_;
  Budget budget_;
  std::unique_ptr<AdapterBox> box_;
  Word run_;  // the inputs since the reset, while it is on a pipe
  bool is_on_pipe_ = false;
  bool has_tried_pipe_ = false;
  std::optional<double> start_seconds_;  // what its first reset took
  double stretch_start_ = 0;
  std::uint64_t stretch_inputs_ = 0;
};

}  // namespace misstep::adapter
