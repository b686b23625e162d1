#include "misstep/box/system.hpp"

#include <fmt/core.h>

#include <utility>

#include "misstep/base/input_file.hpp"
#include "misstep/box/adapter/built_in.hpp"
#include "misstep/box/adapter_box.hpp"
#include "misstep/box/code_files.hpp"
#include "misstep/box/fingerprint.hpp"
#include "misstep/box/model_box.hpp"
#include "misstep/box/pipe_box.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {
namespace {

/// Lets a box be started, and never reset.
class StartedOnce final : public Box {
 public:
  explicit StartedOnce(std::unique_ptr<Box> box) : box_(std::move(box)) {}

  void reset() override {
    if (std::exchange(started_, true)) throw NoVerdict("this needs a reset, which `no_reset` rules out");
    box_->reset();
  }
  std::string_view step(Input input) override { return box_->step(input); }
  [[nodiscard]] bool broke() const override { return box_->broke(); }
  void settle(bool foreseen) override { box_->settle(foreseen); }
  std::string diagnostics() override { return box_->diagnostics(); }

 private:
  std::unique_ptr<Box> box_;
  bool started_ = false;
};

void check_box_options(const BoxOptions& options) {
  const bool speaks_lines = !options.command.empty() || !options.tcp.empty();
  const int named = int{!options.command.empty()} + int{!options.tcp.empty()} +
                    int{!options.adapter.empty()} + int{!options.against.empty()} +
                    int{!options.functions.empty()};
  if (named != 1) {
    throw UsageError(std::string(named == 0 ? "name the" : "name only one") +
                     " system to test: -- COMMAND, `tcp HOST:PORT`, `adapter FILE` or `against MODEL`");
  }
  if (options.reset_word && options.no_reset)
    throw UsageError("`reset` and `no_reset` contradict each other");
  if (!speaks_lines && (options.reset_word || options.banner_lines > 0))
    throw UsageError("`reset` and `banner` go with a command or `tcp`");
  if (options.reply_seconds == 0.0 || options.start_seconds == 0.0 || options.reply_bytes == 0U)
    throw UsageError("`reply_timeout`, `start_timeout` and `max_reply` must be more than 0");
}

adapter::Adapter adapter_for(const BoxOptions& options) {
  adapter::Adapter read =
      options.adapter.empty() ? adapter::line_adapter(options) : adapter::read_adapter(options.adapter);
  read.limits = {.reply_seconds = options.reply_seconds.value_or(read.limits.reply_seconds),
                 .start_seconds = options.start_seconds.value_or(read.limits.start_seconds),
                 .reply_bytes = options.reply_bytes.value_or(read.limits.reply_bytes)};
  return read;
}

}  // namespace

System::System(BoxOptions options) : options_(std::move(options)) {
  check_box_options(options_);
  if (!options_.functions.empty()) return;
  if (options_.against.empty()) {
    adapter_ = std::make_shared<const adapter::Adapter>(adapter_for(options_));
  } else {
    model_ = std::make_shared<const Model>(read_model(options_.against, options_.constants));
  }
  for (const std::string& file : files()) announce_reading(file);
}

Names System::inputs() const { return model_ ? model_->inputs : adapter_ ? adapter_->inputs : Names(); }

bool System::has_probe() const { return adapter_ && adapter_->probe; }

std::size_t System::listed_copies() const {
  return adapter_ && adapter_->addresses.size() > 1 ? adapter_->addresses.size() : options_.functions.size();
}

std::vector<std::string> System::files() const {
  if (model_) return {model_->file};
  if (!adapter_) return {};
  CodeFiles found(CodeFiles::Modules::kSkip);
  for (const std::vector<std::string>& words : adapter_->commands())
    found.add_command(words, adapter_->folder);
  std::vector<std::string> all(found.paths().begin(), found.paths().end());
  if (!options_.adapter.empty()) all.push_back(options_.adapter);
  return all;
}

std::string System::fingerprint(const Budget& budget, const std::string& stored) const {
  if (!options_.functions.empty())
    throw UsageError(
        "a `cache`, `checkpoint` or `shard` must know the system's build, so it cannot be in this process");
  return model_ ? model_fingerprint(options_, model_->file)
                : build_fingerprint(adapter_, options_, stored, budget);
}

std::vector<std::unique_ptr<Box>> System::open(const Dialogue& dialogue, std::size_t count,
                                               const Budget& budget) const {
  const bool is_one_device =
      adapter_ && adapter_->transport == adapter::Transport::kSerial && adapter_->server.empty();
  const auto& functions = options_.functions;
  if (!functions.empty() && (count > functions.size() || options_.real_timers))
    throw UsageError(
        "a system in this process needs an object for each of the `jobs`, and has no real `timers`");
  if (adapter_ && (listed_copies() > 0 || is_one_device) && count > adapter_->addresses.size()) {
    throw InputError(
        adapter_->addresses[0].where,
        fmt::format("`jobs {}` needs as many copies, and this lists {}", count, adapter_->addresses.size()));
  }
  std::vector<std::unique_ptr<Box>> copies;
  for (std::size_t copy = 0; copy < count; ++copy) {
    std::unique_ptr<Box> box;
    if (model_) {
      box = model_box(*model_, dialogue.inputs, options_.seed, dialogue.observe_states);
    } else if (!options_.command.empty() && options_.reset_word && !options_.real_timers) {
      box = std::make_unique<adapter::PipeBox>(options_, adapter_, dialogue, budget);
    } else if (adapter_) {
      box = std::make_unique<adapter::AdapterBox>(adapter_, dialogue, options_.real_timers, copy, budget);
    } else {
      box = std::make_unique<FunctionBox>(dialogue.inputs, functions[copy].first, functions[copy].second);
    }
    copies.push_back(options_.no_reset ? std::make_unique<StartedOnce>(std::move(box)) : std::move(box));
  }
  return copies;
}

}  // namespace misstep
