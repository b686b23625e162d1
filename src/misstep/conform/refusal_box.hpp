#pragma once

#include <string>

#include "misstep/box/box.hpp"
#include "misstep/conform/result.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

/// A box whose answers are `kRefusedOutput` wherever no arrow of a machine gives them. A crash, a closed
/// connection and an HTTP 5xx are no refusal, and stay as they are.
class RefusalBox final : public Box {
 public:
  RefusalBox(Box& box, const Machine& machine);

  void reset() override;
  std::string_view step(Input input) override;
  [[nodiscard]] bool broke() const override { return box_.broke(); }
  void settle(bool foreseen) override { box_.settle(foreseen); }
  [[nodiscard]] std::string diagnostics() override;

  /// What the box said to the last input before `diagnostics` was last called.
  [[nodiscard]] const std::string& reported_reply() const { return reported_; }
  [[nodiscard]] const std::string& last_reply() const { return last_; }
  /// Whether the box has been seen to refuse an undrawn event with the reply of this output.
  [[nodiscard]] bool refuses_with(std::string_view output) const {
    return refusals_.find(reply_in(output)) != kNone;
  }
  [[nodiscard]] std::string_view reply_in(std::string_view output) const;

 private:
  Box& box_;
  const Names& outputs_;
  const Mealy* table_;   // missing if the machine has choices
  State state_ = kNone;  // of `table_`, as long as the box has agreed with it
  bool with_states_;     // an output is a reply and then a state
  Names drawn_;
  Names refusals_;
  std::string last_;
  std::string reported_;
  std::string output_;
};

/// Puts what the system really said into the failure of `result`, where it was taken for a refusal.
void spell_failure(const RefusalBox& box, TestResult& result);

/// The same, and for its differences and changes too. `box` is the first copy of `pool`, which is asked for
/// each witness again.
void spell_refusals(const RefusalBox& box, Pool& pool, TestResult& result);

}  // namespace misstep
