#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "misstep/box/conversation.hpp"
#include "misstep/box/system.hpp"
#include "misstep/box/timers.hpp"

namespace misstep::adapter {

/// One copy of the system that an adapter describes. Nothing is started before the first reset. `diagnostics`
/// ends the run, and throws `NoVerdict` if its replies were out of step.
class AdapterBox final : public Box {
 public:
  /// Throws `UsageError` if the adapter cannot send one of the inputs.
  AdapterBox(std::shared_ptr<const Adapter> adapter, const Dialogue& dialogue, bool real_timers,
             std::size_t copy, const Budget& budget);

  void reset() override;
  std::string_view step(Input input) override;
  [[nodiscard]] bool broke() const override { return broke_; }
  void settle(bool foreseen) override;
  std::string diagnostics() override;

  /// Ends the run of a program that has been silent, and gives what it had kept back within `seconds`.
  [[nodiscard]] std::string held_output(double seconds);

  /// The programs and the server that run for it now.
  [[nodiscard]] std::vector<pid_t> processes() const;
  [[nodiscard]] std::string scratch() const { return launcher_.scratch(); }

 private:
  /// What is done for one input.
  struct Action {
    const Message* message = nullptr;
    std::optional<double> timer;  // in place of the message
    bool is_quiet_timer = false;
    bool has_closed = false;
  };

  template <class Work>
  void explained(const Work& work);
  void end_run();
  void start_run();
  void bind_afresh();
  void connect();
  bool send_reset(bool must);
  void rule_out_buffering(double seconds);

  std::string answer(Action& action);
  std::string await_timer(Action& action);
  std::string exchange_for(Action& action, const Message& message);
  std::string probed(Action& action, const std::string& own);
  Reply exchange(const Message& message);
  void capture(const std::vector<Capture>& captures, const std::vector<Frame>& frames);
  [[nodiscard]] std::string output_of(const Message& message, const Reply& reply) const;

  std::shared_ptr<const Adapter> shared_;
  const Adapter& adapter_;
  Dialogue dialogue_;
  Budget budget_;
  std::vector<Action> actions_;  // by input
  bool has_timers_ = false;
  Secrets secrets_;
  Patience patience_;
  Launcher launcher_;
  std::optional<Conversation> conversation_;

  Bindings values_;
  Bindings lasting_values_;
  TimerClock clock_;
  std::string output_;
  std::optional<Frame> last_frame_;
  std::string timer_remark_;
  std::optional<std::string> usual_reset_outputs_;
  std::optional<std::string> farewell_;
  std::uint64_t runs_ = 0;
  int odd_resets_ = 0;
  bool broke_ = false;
  bool is_cold_ = false;     // its program has not spoken yet
  bool is_spoiled_ = false;  // the last run threw
  bool ever_replied_ = false;
  bool server_dies_ = false;
};

}  // namespace misstep::adapter
