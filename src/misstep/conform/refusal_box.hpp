#pragma once

#include <string>

#include "misstep/box/box.hpp"
#include "misstep/machine/machine.hpp"

namespace misstep {

/// A box whose answers are `kRefusedOutput` wherever no arrow of a machine gives them. A crash, a closed
/// connection and an HTTP 5xx are no refusal, and stay as they are.
class RefusalBox final : public Box {
 public:
  RefusalBox(Box& box, const Machine& machine);

  void reset() override { box_.reset(); }
  std::string_view step(Input input) override;
  [[nodiscard]] bool broke() const override { return box_.broke(); }
  void settle(bool foreseen) override { box_.settle(foreseen); }
  [[nodiscard]] std::string diagnostics() override;

  /// What the box said to the last input before `diagnostics` was last called.
  [[nodiscard]] const std::string& reported_reply() const { return reported_; }

 private:
  [[nodiscard]] std::string_view reply_in(std::string_view output) const;

  Box& box_;
  bool with_states_;  // an output is a reply and then a state
  Names drawn_;
  std::string last_;
  std::string reported_;
  std::string output_;
};

}  // namespace misstep
