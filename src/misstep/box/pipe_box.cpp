#include "misstep/box/pipe_box.hpp"

#include <algorithm>
#include <utility>

namespace misstep::adapter {
namespace {

/// The time of an input is measured over at least this many, and for as long as the two starts would take.
constexpr std::uint64_t kStretchInputs = 2000;
/// A terminal adds up to 50 µs to an input. A program that takes longer than this has too little to gain.
constexpr double kSlowInputSeconds = 1e-3;
/// Through a pipe, the answer to the reset word gets this long, and twice the time of the first start.
constexpr double kTrialSeconds = 0.2;

}  // namespace

PipeBox::PipeBox(BoxOptions options, std::shared_ptr<const Adapter> adapter, Dialogue dialogue,
                 const Budget& budget)
    : options_(std::move(options)),
      adapter_(std::move(adapter)),
      dialogue_(std::move(dialogue)),
      budget_(budget),
      box_(std::make_unique<AdapterBox>(adapter_, dialogue_, false, 0, budget_)) {}

void PipeBox::reset() {
  run_.clear();
  const double start = now();
  box_->reset();
  if (!start_seconds_) {
    stretch_start_ = now();
    start_seconds_ = stretch_start_ - start;
  }
  const double stretch = start - stretch_start_;
  if (has_tried_pipe_ || stretch_inputs_ < kStretchInputs || stretch < 2 * *start_seconds_) return;
  stretch_start_ = start;
  if (stretch > kSlowInputSeconds * static_cast<double>(std::exchange(stretch_inputs_, 0))) return;
  has_tried_pipe_ = true;
  // The program may hold a lock or a port, so it ends before the next one starts.
  box_ = std::make_unique<AdapterBox>(adapter_, dialogue_, false, 0, budget_);
  restart(answers_through_pipe());
}

std::string_view PipeBox::step(Input input) {
  ++stretch_inputs_;
  std::string_view output = box_->step(input);
  if (!is_on_pipe_) return output;
  run_.push_back(input);
  if (output != kSilence) return output;
  // A program may flush after some replies only. Any other silence was real, whatever the next run does.
  const bool was_held = !box_->held_output(adapter_->limits.reply_seconds).empty();
  restart(false);
  for (const Input again : run_) output = box_->step(again);
  return was_held ? output : kSilence;
}

bool PipeBox::answers_through_pipe() const {
  const std::unique_ptr<Link> link =
      open_program({options_.command}, {.terminal = false, .errors = -1}, adapter_->limits, budget_);
  link->send({options_.reset_word.value_or("") + "\n"});
  const double deadline = now() + kTrialSeconds + 2 * start_seconds_.value_or(0);
  Inbox inbox;
  while (std::ranges::count(inbox.bytes, '\n') <= options_.banner_lines) {
    if (now() > deadline || receive(*link, inbox, deadline, budget_) != Link::Got::kData) return false;
  }
  return true;
}

void PipeBox::restart(bool on_pipe) {
  auto adapter = std::make_shared<Adapter>(*adapter_);
  adapter->terminal = !on_pipe;
  box_ = std::make_unique<AdapterBox>(std::move(adapter), dialogue_, false, 0, budget_);
  is_on_pipe_ = on_pipe;
  box_->reset();
}

}  // namespace misstep::adapter
