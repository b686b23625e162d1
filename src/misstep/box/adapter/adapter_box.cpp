#include "misstep/box/adapter/adapter_box.hpp"

#include <fmt/core.h>
#include <sys/random.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/transport.hpp"

namespace misstep::adapter {
namespace {

/// How long to listen for a late reply, or to wait for a server that closed a connection to die.
constexpr double kDoubtSeconds = 0.2;

/// Twelve letters. They ignore the seed, since a server may remember an earlier call of this program.
std::string fresh_token() {
  std::array<unsigned char, 12> noise{};
  if (getentropy(noise.data(), noise.size()) != 0)
    throw NoVerdict("cannot draw a random token: " + system_message(errno));
  std::string token;
  for (const unsigned char byte : noise) token += static_cast<char>('a' + byte % 26);
  return token;
}

std::vector<const Message*> messages_for(const Adapter& adapter, const Names& inputs) {
  std::vector<const Message*> messages;
  std::vector<std::string> missing;
  for (const std::string& name : inputs.all()) {
    const Id own = adapter.inputs.find(name);
    if (own == kNone && !adapter.any_input) {
      missing.push_back(name);
    } else {
      messages.push_back(own == kNone ? &*adapter.any_input : &adapter.messages[own]);
    }
  }
  if (missing.empty()) return messages;
  throw InputError(adapter.messages.empty() ? Location{adapter.file} : adapter.messages[0].where,
                   fmt::format("[inputs] does not say what to send for: {}. It has: {}", list_some(missing),
                               list_some(adapter.inputs.all())));
}

class AdapterBox final : public Box {
 public:
  AdapterBox(Adapter adapter, const Names& inputs, const Budget& budget)
      : adapter_(std::move(adapter)),
        budget_(budget),
        inputs_(inputs),
        messages_(messages_for(adapter_, inputs)),
        has_closed_(inputs.size()),
        launcher_(adapter_, budget) {}

  void reset() override {
    explained([this] { start_run(); });
  }

  std::string_view step(Input input) override {
    explained([&] { output_ = answer(input); });
    return output_;
  }

  std::string diagnostics() override {
    std::string text;
    if (!transport_) return text;
    if (const std::optional<Exit> exit =
            adapter_.starts_server() ? launcher_.server_exit(0) : transport_->exit()) {
      text = fmt::format("The {} ended with {}.\n", adapter_.starts_server() ? "server" : "program",
                         exit->text());
    }
    if (was_silent_) text += "A reply did not come in time (reply_timeout).\n";
    if (!last_frame_.empty()) text += fmt::format("The last reply was {}.\n", excerpt(masked(last_frame_)));
    explained([this] {
      transport_->expect_no_more(was_silent_ ? adapter_.limits.reply_seconds : kDoubtSeconds);
      if (was_silent_ && !ever_replied_) {
        throw NoVerdict("the system has not answered any message. Check `newline` and [reply] in " +
                        adapter_.file + ", and that it does not hold its output in a buffer");
      }
    });
    return masked(trim(text + launcher_.log()));
  }

 private:
  /// `text` without passwords and keys. A shorter value from the environment could be any part of a reply.
  [[nodiscard]] std::string masked(std::string_view text) const {
    constexpr std::size_t kShortestSecret = 8;
    std::string safe = replace_all(text, run_token_, "RUN_TOKEN");
    for (const auto& [name, value] : adapter_.variables) {
      if (name.starts_with("env.") && trim(value).size() >= kShortestSecret)
        safe = replace_all(safe, trim(value), "${" + name + "}");
    }
    return safe;
  }

  /// Runs `action`, and adds what the system logged to a complaint about it.
  template <class Action>
  void explained(const Action& action) {
    try {
      action();
    } catch (const OutOfBudget&) {
      throw;
    } catch (const NoVerdict& error) {
      throw NoVerdict(masked(trim(error.what() + ("\n" + launcher_.log()))));
    }
  }

  void start_run() {
    if (transport_) transport_->expect_no_more(was_silent_ ? kDoubtSeconds : 0);
    const bool died = launcher_.server_exit(0).has_value();
    server_dies_ = server_dies_ || died;
    const bool broken = !transport_ || transport_->ended() || was_silent_ || died;
    // A server that went silent may hang for good.
    const bool restart = !transport_ || died || was_silent_ || adapter_.reset == Adapter::Reset::kRestart;
    if (broken || adapter_.reset != Adapter::Reset::kSend) transport_.reset();
    bind_afresh();
    if (restart) start_system();
    launcher_.run_reset_command(values_);
    if (transport_ && send_reset(false)) return;
    connect();
    send_reset(true);
  }

  void bind_afresh() {
    values_ = adapter_.variables;
    values_["token"] = fresh_token();
    values_["run_token"] = run_token_;
    values_["scratch"] = launcher_.scratch();
    values_["port"] = port_;
    values_["input"] = "";
    was_silent_ = false;
    last_frame_.clear();
  }

  void start_system() {
    if (!adapter_.command.empty() && (port_.empty() || adapter_.starts_server())) {
      values_["port"] = port_ = std::to_string(free_port());
    }
    is_cold_ = true;
    launcher_.start_afresh(values_);
    if (!adapter_.starts_server()) return;
    const bool http = adapter_.link == Adapter::Link::kHttp;
    launcher_.start_server(http ? http_address(adapter_, values_) : tcp_address(adapter_, values_), values_);
  }

  void connect() {
    transport_.reset();
    transport_ = adapter_.link == Adapter::Link::kHttp ? open_http(adapter_, values_, budget_)
                                                       : open_stream(adapter_, values_, launcher_, budget_);
    capture(adapter_.captures, transport_->greeting());
  }

  /// Returns whether the system took every message of the reset. If it `must`, throws instead of false.
  bool send_reset(bool must) {
    for (const Message& message : adapter_.reset_messages) {
      const Reply reply = exchange(message);
      const std::string output = output_of(message, reply);
      const bool refused =
          !reply.ending.empty() || (!reply.frames.empty() && reply.frames[0].status >= "400");
      if (message.expect ? message.expect->matches(output) : !refused) continue;
      if (!must) return false;
      throw NoVerdict(fmt::format("{}:{}: the reset failed: the system answered {}", message.where.file,
                                  message.where.line, excerpt(output)));
    }
    was_silent_ = false;
    return true;
  }

  std::string answer(Input input) {
    if (adapter_.reconnect && transport_->ended() && !launcher_.server_exit(0)) connect();
    values_["input"] = inputs_[input];
    const Message* message = messages_[input];
    Reply reply = exchange(*message);
    if (!reply.frames.empty())
      last_frame_ = std::string(trim(reply.frames.back().status + " " + reply.frames.back().body));
    if (adapter_.probe && reply.ending.empty()) reply = exchange(*(message = &*adapter_.probe));
    if (reply.ending == kClosed && server_crashed(input)) reply.ending = kCrash;
    return output_of(*message, reply);
  }

  Reply exchange(const Message& message) {
    const ReplyLimits& limits = adapter_.limits;
    const bool cold = std::exchange(is_cold_, false);
    const double start = now();
    const double usual = cold ? start_.seconds(limits) : limits.reply_seconds;
    Reply reply = transport_->exchange(message, values_, message.timeout.value_or(usual));
    if (cold) start_.saw(reply.frames.empty() ? 0 : now() - start);
    was_silent_ = was_silent_ || (reply.ending == kSilence && !message.timeout);
    ever_replied_ = ever_replied_ || reply.ending.empty();
    capture(message.captures, reply);
    return reply;
  }

  void capture(const std::vector<Capture>& captures, const Reply& reply) {
    for (const Frame& frame : reply.frames) {
      for (const Capture& wanted : captures) {
        if (const std::optional<Bindings> found = wanted.selector.select(frame))
          values_[wanted.name] = found->at("value");
      }
    }
  }

  /// A dying server's connections close before its status is known. Waiting for that after every close would
  /// be slow, so we wait when an input first closes one, and always once the server has died.
  bool server_crashed(Input input) {
    const bool doubt = server_dies_ || !has_closed_[input];
    has_closed_[input] = true;
    const std::optional<Exit> exit = launcher_.server_exit(doubt ? kDoubtSeconds : 0);
    return exit && !exit->ok();
  }

  [[nodiscard]] std::string output_of(const Message& message, const Reply& reply) const {
    std::vector<std::string> names;
    for (const Frame& frame : reply.frames) {
      const std::string name = masked(replace_all(name_of(message, frame), values_.at("token"), "TOKEN"));
      if (!name.empty()) names.push_back(name);
    }
    if (message.reply.sorted) std::sort(names.begin(), names.end());
    if (!reply.ending.empty()) names.emplace_back(reply.ending);
    return names.empty() ? message.reply.empty : join(names, "+");
  }

  static std::string name_of(const Message& message, const Frame& frame) {
    for (const OutputRule& rule : message.outputs) {
      if (const std::optional<Bindings> found = rule.selector.select(frame))
        return as_name(rule.name.fill(*found));
    }
    return frame.status.empty() ? as_name(frame.body) : frame.status;
  }

  Adapter adapter_;
  Budget budget_;
  Names inputs_;
  std::vector<const Message*> messages_;  // by input
  std::vector<bool> has_closed_;          // by input
  Launcher launcher_;
  std::unique_ptr<Transport> transport_;

  StartPatience start_;
  std::string port_;
  std::string run_token_ = fresh_token();
  Bindings values_;
  std::string output_;
  std::string last_frame_;
  bool was_silent_ = false;
  bool is_cold_ = true;
  bool ever_replied_ = false;
  bool server_dies_ = false;
};

}  // namespace

std::unique_ptr<Box> adapter_box(Adapter adapter, const Names& inputs, const Budget& budget) {
  return std::make_unique<AdapterBox>(std::move(adapter), inputs, budget);
}

}  // namespace misstep::adapter
