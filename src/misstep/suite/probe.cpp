#include "misstep/suite/probe.hpp"

#include <utility>

namespace misstep {
namespace {

class UnprobedSuite final : public Suite {
 public:
  UnprobedSuite(std::unique_ptr<Suite> suite, Input probe) : suite_(std::move(suite)), probe_(probe) {}

  bool for_each(const TestSink& sink, Share share) const override {
    Word sent;
    return suite_->for_each(
        [&](WordView test) {
          sent.assign(test.begin(), test.end());
          std::erase(sent, probe_);
          return sent.empty() || sink(sent);
        },
        share);
  }

  [[nodiscard]] SuiteSize estimate() const override { return suite_->estimate(); }
  [[nodiscard]] std::string method() const override { return suite_->method() + ", with the probe"; }

 private:
  std::unique_ptr<Suite> suite_;
  Input probe_;
};

}  // namespace

std::optional<Mealy> with_probe(const Mealy& machine, const SuiteOptions& options) {
  if (options.probe_at_start == kNone) return std::nullopt;
  const Input probe = machine.input_count();
  Mealy probed(machine.state_count(), probe + 1);
  probed.set_initial(machine.initial());
  probed.set(machine.initial(), probe, {options.probe_at_start, machine.initial()});
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < probe; ++input) {
      const Mealy::Move& move = machine.move(state, input);
      if (!move.defined()) continue;
      if (const Mealy::Move& known = probed.move(move.to, probe); known.defined() && known != move)
        return std::nullopt;
      probed.set(state, input, move);
      probed.set(move.to, probe, move);
    }
  }
  return probed;
}

std::unique_ptr<Suite> without_probe(std::unique_ptr<Suite> suite, Input probe) {
  return std::make_unique<UnprobedSuite>(std::move(suite), probe);
}

}  // namespace misstep
