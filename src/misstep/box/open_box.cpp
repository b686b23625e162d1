#include "misstep/box/open_box.hpp"

#include <utility>

#include "misstep/box/adapter/adapter_box.hpp"
#include "misstep/box/line_box.hpp"
#include "misstep/box/model_box.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {
namespace {

/// Lets a box be started, and never reset.
class StartedOnce final : public Box {
 public:
  explicit StartedOnce(std::unique_ptr<Box> box) : box_(std::move(box)) {}

  void reset() override {
    if (std::exchange(started_, true)) throw NoVerdict("this needs a reset, which --no-reset rules out");
    box_->reset();
  }
  std::string_view step(Input input) override { return box_->step(input); }
  std::string diagnostics() override { return box_->diagnostics(); }

 private:
  std::unique_ptr<Box> box_;
  bool started_ = false;
};

void check(const BoxOptions& options) {
  const bool speaks_lines = !options.command.empty() || !options.tcp.empty();
  const int named = int{!options.command.empty()} + int{!options.tcp.empty()} +
                    int{!options.adapter.empty()} + int{!options.against.empty()};
  if (named != 1) {
    throw UsageError(std::string(named == 0 ? "name the" : "name only one") +
                     " system to test: -- COMMAND, --tcp HOST:PORT, --adapter FILE or --against MODEL");
  }
  if (options.reset_word && options.no_reset)
    throw UsageError("--reset and --no-reset contradict each other");
  if (!speaks_lines && (options.reset_word || options.banner_lines > 0)) {
    throw UsageError("--reset and --banner go with -- COMMAND or --tcp");
  }
  if (options.reply_seconds == 0.0 || options.start_seconds == 0.0 || options.reply_bytes == 0U) {
    throw UsageError("--reply-timeout, --start-timeout and --max-reply must be more than 0");
  }
}

ReplyLimits overridden(const ReplyLimits& limits, const BoxOptions& options) {
  return {.reply_seconds = options.reply_seconds.value_or(limits.reply_seconds),
          .start_seconds = options.start_seconds.value_or(limits.start_seconds),
          .reply_bytes = options.reply_bytes.value_or(limits.reply_bytes)};
}

std::unique_ptr<Box> open_resettable(const BoxOptions& options, const Names& inputs, const Budget& budget) {
  if (!options.against.empty()) return model_box(read_model(options.against), inputs, options.seed);
  if (!options.adapter.empty()) {
    adapter::Adapter read = adapter::read_adapter(options.adapter);
    read.limits = overridden(read.limits, options);
    return adapter::adapter_box(std::move(read), inputs, budget);
  }
  LineSystem system{.program = {options.command},
                    .reset_word = options.reset_word,
                    .banner_lines = options.banner_lines,
                    .limits = overridden({}, options)};
  if (!options.tcp.empty()) system.server = Address::parse(options.tcp);
  return line_box(std::move(system), inputs, budget);
}

}  // namespace

std::unique_ptr<Box> open_box(const BoxOptions& options, const Names& inputs, const Budget& budget) {
  check(options);
  std::unique_ptr<Box> box = open_resettable(options, inputs, budget);
  if (options.no_reset) return std::make_unique<StartedOnce>(std::move(box));
  return box;
}

Names box_inputs(const BoxOptions& options) {
  return options.adapter.empty() ? Names() : adapter::read_adapter(options.adapter).inputs;
}

bool box_has_probe(const BoxOptions& options) {
  return !options.adapter.empty() && adapter::read_adapter(options.adapter).probe.has_value();
}

}  // namespace misstep
