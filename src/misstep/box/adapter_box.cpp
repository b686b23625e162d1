#include "misstep/box/adapter_box.hpp"

#include <fmt/core.h>
#include <sys/random.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/built_in.hpp"

namespace misstep::adapter {
namespace {

/// How long to listen for a reply too many where there is a doubt, and how many odd resets get that.
constexpr double kBriefSeconds = 0.02;
constexpr int kOddResetLooks = 4;
/// How long a server that closed a connection gets to die, or a program whose input has ended to flush.
constexpr double kEndingSeconds = 0.2;

/// Twelve letters. They ignore the seed, since a server may remember an earlier call of this program.
std::string fresh_token() {
  std::array<unsigned char, 12> noise{};
  if (getentropy(noise.data(), noise.size()) != 0)
    throw NoVerdict("cannot draw a random token: " + system_message(errno));
  std::string token;
  for (const unsigned char byte : noise) token += static_cast<char>('a' + byte % 26);
  return token;
}

bool is_failure(const Heard& heard) {
  return heard.ending == Box::kCrash || heard.ending == Box::kClosed ||
         (!heard.frames.empty() && heard.frames[0].status.starts_with('5'));
}

}  // namespace

AdapterBox::AdapterBox(std::shared_ptr<const Adapter> adapter, const Dialogue& dialogue, bool real_timers,
                       std::size_t copy, const Budget& budget)
    : shared_(std::move(adapter)),
      adapter_(*shared_),
      dialogue_(dialogue),
      budget_(budget),
      patience_(adapter_.limits.reply_seconds),
      launcher_(adapter_, copy, secrets_, budget),
      lasting_values_(adapter_.variables) {
  std::vector<std::string> missing;
  for (const std::string& name : dialogue.inputs.all()) {
    if (adapter_.is_built_in()) require_one_line(name);
    Action& action = actions_.emplace_back(Action{.timer = real_timers ? timer_seconds(name) : std::nullopt});
    action.is_quiet_timer = dialogue.timers_without_action.find(name) != kNone;
    if (const Id own = adapter_.inputs.find(name); own != kNone) {
      action.message = &adapter_.messages[own];
    } else if (adapter_.any_input) {
      action.message = &*adapter_.any_input;
    } else if (!action.timer) {
      missing.push_back(name);
    }
    has_timers_ = has_timers_ || action.timer || (action.message != nullptr && action.message->wait);
  }
  if (!missing.empty()) {
    throw InputError(adapter_.messages.empty() ? Location{adapter_.file} : adapter_.messages[0].where,
                     fmt::format("[inputs] does not say what to send for: {}. It has: {}", list_some(missing),
                                 list_some(adapter_.inputs.all())));
  }
  for (const auto& [name, value] : adapter_.variables) {
    if (name.starts_with("env.")) secrets_.add(value, "${" + name + "}");
  }
  if (adapter_.uses("run_token")) secrets_.add(lasting_values_["run_token"] = fresh_token(), "RUN_TOKEN");
  lasting_values_["scratch"] = launcher_.scratch();
  lasting_values_["input"] = lasting_values_["port"] = "";
}

/// Does `work`. A complaint about it gets the system's log, and loses its secrets.
template <class Work>
void AdapterBox::explained(const Work& work) {
  const auto with_log = [this](const std::exception& error) {
    is_spoiled_ = true;
    const std::string log = launcher_.log();
    return secrets_.masked(trim(error.what())) + (log.empty() ? "" : "\n" + log);
  };
  try {
    work();
  } catch (const OutOfBudget&) {
    is_spoiled_ = true;
    throw;
  } catch (const LateReply& error) {
    throw LateReply(with_log(error));
  } catch (const NoVerdict& error) {
    throw NoVerdict(with_log(error));
  } catch (const UsageError& error) {
    if (secrets_.masked(error.what()) == error.what()) throw;
    throw UsageError(secrets_.masked(error.what()));
  }
}

void AdapterBox::reset() {
  explained([this] {
    if (conversation_ && !is_spoiled_) end_run();
    start_run();
  });
}

std::string_view AdapterBox::step(Input input) {
  explained([&] {
    if (!conversation_) start_run();
    values_["input"] = dialogue_.inputs[input];
    Action& action = actions_[input];
    output_ = action.timer ? await_timer(action) : answer(action);
  });
  return output_;
}

void AdapterBox::settle(bool foreseen) {
  if (conversation_) explained([&] { conversation_->settle(foreseen); });
}

std::string AdapterBox::diagnostics() {
  if (!conversation_) return {};
  std::string text = conversation_->remarks() + timer_remark_;
  if (const std::optional<Exit> exit = launcher_.server_exit(0))
    text = fmt::format("The server ended with {}.\n", exit->text()) + text;
  if (last_frame_) text += fmt::format("The last reply was {}.\n", secrets_.quoted(shown(*last_frame_)));
  if (!is_spoiled_) {
    explained([this] {
      conversation_->settle_for_good();
      if (!conversation_->missed_a_reply()) return;
      rule_out_buffering(adapter_.limits.reply_seconds);
      if (ever_replied_) return;
      throw NoVerdict("the system has not answered any input. " +
                      (adapter_.is_built_in() ? "It must write one line for each line that it reads"
                                              : "Check `newline` and [reply] in " + adapter_.file) +
                      ", and it must not hold its output in a buffer");
    });
  }
  return std::string(trim(text + launcher_.log()));
}

std::vector<pid_t> AdapterBox::processes() const {
  std::vector<pid_t> ids = conversation_ ? conversation_->processes() : std::vector<pid_t>();
  if (const std::optional<pid_t> server = launcher_.server_id()) ids.push_back(*server);
  return ids;
}

/// Makes sure that no reply of the last run is still on its way.
void AdapterBox::end_run() {
  try {
    conversation_->expect_no_more(++runs_ == 1 ? kBriefSeconds : 0);
  } catch (const LateReply&) {  // that run is past retrying, but the next ones will be more patient
    is_spoiled_ = true;
    return;
  }
  if (conversation_->looked_in_vain()) rule_out_buffering(kEndingSeconds);
}

// A program that holds its output in a buffer seems silent, and gives itself away when its input ends.
std::string AdapterBox::held_output(double seconds) {
  is_spoiled_ = true;
  std::string held = conversation_->last_words(seconds);
  if (held.empty()) return {};
  if (!farewell_) {  // what it prints in any case
    connect();
    farewell_ = conversation_->last_words(adapter_.limits.start_seconds);
  }
  if (std::ranges::count(held, '\n') <= std::ranges::count(*farewell_, '\n')) return {};
  return held;
}

void AdapterBox::rule_out_buffering(double seconds) {
  if (adapter_.transport != Transport::kProgram || has_timers_) return;
  const std::string held = held_output(seconds);
  if (held.empty()) return;
  throw NoVerdict(
      fmt::format("the reply {} came only when the program's input ended: it holds its output in a buffer "
                  "(flush after each reply)",
                  secrets_.quoted(trim(held))));
}

void AdapterBox::start_run() {
  const bool died = launcher_.server_exit(0).has_value();
  server_dies_ = server_dies_ || died;
  // A system that went silent may hang for good.
  const bool restart =
      !conversation_ || died || conversation_->missed_a_reply() || adapter_.reset == Adapter::Reset::kRestart;
  const bool keep =
      !restart && !is_spoiled_ && adapter_.reset == Adapter::Reset::kSend && conversation_->is_ready();
  if (!keep) conversation_.reset();
  const bool needs_port =
      adapter_.uses("port") && (lasting_values_["port"].empty() || !adapter_.server.empty());
  if (restart && needs_port) lasting_values_["port"] = std::to_string(free_port());
  bind_afresh();
  if (restart) launcher_.start_afresh(values_);
  launcher_.run_reset_command(values_);
  if (!keep || !send_reset(false)) {
    connect();
    send_reset(true);
  }
  clock_.start(now());
}

void AdapterBox::bind_afresh() {
  values_ = lasting_values_;
  if (adapter_.uses("token")) values_["token"] = fresh_token();
  last_frame_.reset();
  timer_remark_.clear();
  is_spoiled_ = false;
}

void AdapterBox::connect() {
  conversation_.emplace(adapter_, launcher_, patience_, secrets_, has_timers_, budget_);
  is_cold_ = adapter_.transport == Transport::kProgram && !adapter_.greeting;
  for (std::size_t connection = 0; connection < adapter_.connections.size(); ++connection)
    capture(adapter_.common.captures, conversation_->open(connection, values_));
}

/// Returns whether the system took every message of the reset. If it `must`, throws instead of false.
bool AdapterBox::send_reset(bool must) {
  std::string outputs;
  for (const Message& message : adapter_.reset_messages) {
    const Reply reply = exchange(message);
    const std::string output = output_of(message, reply);
    outputs += output;
    const bool refused = !reply.ending.empty() || (!reply.frames.empty() && reply.frames[0].status >= "400");
    if (message.expect ? message.expect->matches(output) : !refused) continue;
    if (!must) return false;
    const std::string remarks = conversation_->remarks();
    if (conversation_->missed_a_reply()) rule_out_buffering(kEndingSeconds);
    if (adapter_.is_built_in())
      throw NoVerdict(
          fmt::format("the system must answer the reset word with a line, but gave {}\n{}", output, remarks));
    throw NoVerdict(fmt::format("{}:{}: the reset failed: the system answered {}\n{}", message.where.file,
                                message.where.line, excerpt(output), remarks));
  }
  conversation_->forget_doubts();
  // A new answer to the reset may be a reply that was left over from the last run.
  if (!usual_reset_outputs_) usual_reset_outputs_ = outputs;
  if (outputs != *usual_reset_outputs_ && ++odd_resets_ <= kOddResetLooks)
    conversation_->expect_no_more(kBriefSeconds);
  return true;
}

std::string AdapterBox::answer(Action& action) {
  const std::string own = exchange_for(action, *action.message);
  return adapter_.probe ? probed(action, own) : own;
}

std::string AdapterBox::await_timer(Action& action) {
  // Nothing shows when a timer without an action fires, and waiting twice its time would meet the next one.
  constexpr double kQuietTimerFactor = 1.25;
  constexpr double kProbesInItsTime = 10;
  if (!conversation_->can_be_asked(0)) return exchange_for(action, adapter_.common);
  capture(adapter_.common.captures, conversation_->open(0, values_));
  const double seconds = *action.timer;
  const double awaited = now();
  const double start_up = is_cold_ ? patience_.start_up(adapter_.limits.start_seconds) : 0;
  const double deadline = awaited + (action.is_quiet_timer && !adapter_.probe ? kQuietTimerFactor * seconds
                                                                              : 2 * seconds + start_up);
  const std::string before = adapter_.probe ? exchange_for(action, *adapter_.probe) : "";

  std::optional<std::string> own;
  double fired = 0;
  for (bool is_last = false; !own && !is_last;) {
    const double until = adapter_.probe ? std::min(deadline, now() + seconds / kProbesInItsTime) : deadline;
    is_last = until >= deadline;
    const bool spoke = conversation_->speaks_by(until);
    fired = now();
    if (spoke) {
      own = exchange_for(action, adapter_.common);
    } else if (adapter_.probe && exchange_for(action, *adapter_.probe) != before) {
      own = kNoAction;
      fired = now();
    }
  }
  const bool too_early = clock_.fired(seconds, awaited, fired) && own;
  timer_remark_ = too_early ? fmt::format("The timer of {} s fired before half its time.\n", seconds)
                  : !own    ? fmt::format("Nothing came within {:.3g} s.\n", deadline - awaited)
                            : "";
  if (!own) broke_ = false;
  std::string output = own.value_or(std::string(action.is_quiet_timer ? kNoAction : kNotFired));
  if (adapter_.probe) output = probed(action, output);
  return too_early ? fmt::format("{}+{}", output, kTooEarly) : output;
}

/// Sends the probe after a message whose output was `own`, and gives the output of both.
std::string AdapterBox::probed(Action& action, const std::string& own) {
  if (broke_ && !conversation_->can_be_asked(adapter_.probe->on)) return own;
  const bool shows_own = dialogue_.replies_with_probe || broke_ || conversation_->missed_a_reply();
  const bool own_broke = broke_;
  const std::string state = exchange_for(action, *adapter_.probe);
  broke_ = broke_ || own_broke;
  return shows_own ? fmt::format("{}{}{}", own, kProbeSeparator, state) : state;
}

std::string AdapterBox::exchange_for(Action& action, const Message& message) {
  Reply reply = exchange(message);
  if (reply.ending == kClosed || reply.frames.empty()) {  // over UDP, a crash is mere silence
    // A dying server's connections close before its status is known. Waiting for that after every close would
    // be slow, so we wait when an input first closes one, and always once the server has died.
    const bool doubt = reply.ending == kClosed && (!std::exchange(action.has_closed, true) || server_dies_);
    const std::optional<Exit> exit = launcher_.server_exit(doubt ? kEndingSeconds : 0);
    if (exit && !exit->ok()) reply.ending = kCrash;
  }
  broke_ = is_failure(reply);
  ever_replied_ = ever_replied_ || reply.ending == kCrash;
  const bool is_probe = adapter_.probe && &message == &*adapter_.probe;
  if (!reply.frames.empty() && !is_probe && !adapter_.is_built_in()) last_frame_ = reply.frames.back();
  return output_of(message, reply);
}

Reply AdapterBox::exchange(const Message& message) {
  if (!message.closes || message.body)
    capture(adapter_.common.captures, conversation_->open(message.on, values_));
  Reply reply = conversation_->exchange(message, values_);
  if (std::exchange(is_cold_, false) && &message != &adapter_.common) clock_.start(now());
  ever_replied_ = ever_replied_ || !reply.frames.empty() || (reply.ending.empty() && message.reply.marker);
  for (const std::string& name : message.counters) {
    values_[name] = std::to_string(parse_integer(values_[name]).value_or(0) + 1);
    if (adapter_.counters.at(name).survives_reset) lasting_values_[name] = values_[name];
  }
  capture(message.captures, reply.frames);
  for (const Heard& other : reply.others) capture(message.captures, other.frames);
  return reply;
}

void AdapterBox::capture(const std::vector<Capture>& captures, const std::vector<Frame>& frames) {
  for (const Frame& frame : frames) {
    for (const Capture& wanted : captures) {
      if (const std::optional<Bindings> found = wanted.selector.select(frame, Secrets()))
        values_[wanted.name] = found->at("value");
    }
  }
}

std::string AdapterBox::output_of(const Message& message, const Reply& reply) const {
  if (adapter_.is_built_in())
    return reply.frames.empty() ? std::string(reply.ending) : line_as_name(reply.frames[0].body);
  std::vector<std::string> names;
  const auto add = [&](const Heard& heard, const std::string& prefix) {
    const auto first = std::ssize(names);
    for (const Frame& frame : heard.frames) {
      const std::string name = name_of(message.outputs, frame, secrets_);
      if (name.empty()) continue;
      names.push_back(prefix +
                      (values_.contains("token") ? replace_all(name, values_.at("token"), "TOKEN") : name));
    }
    if (message.reply.sorted) std::sort(names.begin() + first, names.end());
    if (!heard.ending.empty()) names.push_back(prefix + std::string(heard.ending));
  };
  add(reply, "");
  for (std::size_t other = 0; other < reply.others.size(); ++other)
    add(reply.others[other], adapter_.connections[other] + ":");
  return names.empty() ? message.reply.empty : join(names, "+");
}

}  // namespace misstep::adapter
