#include "misstep/box/conversation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep::adapter {
namespace {

/// How long the other connections must be quiet after a reply, if nothing else shows that they have had all.
constexpr double kLingerSeconds = 0.05;

std::span<Connection> only(Connection& connection) { return {&connection, 1}; }

bool holds_something(const Connection& connection) { return !connection.inbox.empty(); }

Request request_for(const Message& message, const Bindings& values) {
  Request request{.is_text = message.body && message.body->is_text, .method = message.method};
  if (message.body) request.bytes = message.body->fill(values);
  if (message.method.empty()) return request;
  request.path = message.path.fill(values, Context::kUrl);
  request.headers = filled_headers(message.headers, values);
  return request;
}

/// Takes all that `connection` holds, even half a frame, and its ending if that is news.
void take_all(Connection& connection, const Framing& framing, Heard& heard) {
  while (std::optional<Frame> frame = connection.take_frame(framing))
    heard.frames.push_back(std::move(*frame));
  if (holds_something(connection)) heard.frames.push_back({std::exchange(connection.inbox.bytes, {})});
  if (!connection.ending.empty() && !std::exchange(connection.ending_is_told, true))
    heard.ending = connection.ending;
}

}  // namespace

Conversation::Conversation(const Adapter& adapter, Launcher& launcher, Patience& patience,
                           const Secrets& secrets, bool has_timers, const Budget& budget)
    : adapter_(adapter),
      launcher_(launcher),
      patience_(patience),
      secrets_(secrets),
      has_timers_(has_timers),
      budget_(budget),
      listener_(adapter.limits.reply_bytes, budget),
      connections_(adapter.connections.size()) {}

std::vector<Frame> Conversation::open(std::size_t connection, const Bindings& values) {
  Connection& own = connections_[connection];
  const bool reopens = adapter_.reconnect && own.ending_is_told && !launcher_.server_exit(0);
  if ((own.link || !own.ending.empty()) && !reopens) return {};
  own = {};
  own.link = launcher_.connect(values);
  own.is_secure = adapter_.tls && adapter_.tls->at_start;
  if (!adapter_.greeting) return {};

  Heard heard;
  if (read_reply(own, *adapter_.greeting, adapter_.limits.start_seconds, heard) && heard.ending.empty())
    return std::move(heard.frames);
  take_all(own, adapter_.greeting->framing, heard);
  const std::optional<Pattern>& wanted = adapter_.greeting->until;
  throw NoVerdict(fmt::format(
      "{}: the system said {}, and then came {}\n{}",
      wanted ? "no greeting matched " + excerpt(wanted->text()) : "the `banner` did not come whole",
      heard.frames.empty() ? "nothing" : secrets_.quoted(heard.frames.back().body),
      heard.ending.empty() ? Box::kSilence : heard.ending, remarks()));
}

Reply Conversation::exchange(const Message& message, const Bindings& values) {
  Connection& own = connections_[message.on];
  const std::string& input = values.at("input");
  const bool is_unasked = std::exchange(is_awaited_, false);
  if (!is_unasked && !message.wait) {
    if (has_timers_ || (doubt_ && doubt_->is_of_last_message)) listener_.receive(connections_, 0);
    refuse_extra();
  }
  if (doubt_) doubt_->is_of_last_message = false;
  for (Connection& connection : connections_) {
    connection.received = 0;
    if (std::exchange(connection.is_dropped, false)) connection.ending = {};
  }
  own.ending_is_told = false;

  Reply reply;
  if (connections_.size() > 1) reply.others.resize(connections_.size());
  if (message.wait) {
    for (const double end = now() + *message.wait; listener_.receive(connections_, end) && now() < end;) {
    }
  } else {
    send(own, message, values);
    if (message.closes) {
      close(own, message, reply);
    } else if (!message.reply.silence && !(is_unasked && own.is_live() && !holds_something(own))) {
      hear_due_reply(own, message, input, reply);
    }
    if (message.reply.silence) {
      hear_until_quiet(own, message, input);
    } else if (connections_.size() > 1 && adapter_.transport != Transport::kHttp) {
      hear_others(own, message.reply, values, reply);
    }
    own.is_new = false;
  }
  if (message.wait || message.reply.silence) take_all(own, message.reply.framing, reply);
  for (std::size_t other = 0; other < reply.others.size(); ++other) {
    if (other != message.on)
      take_all(connections_[other], adapter_.common.reply.framing, reply.others[other]);
  }
  if (!has_timers_ || message.starttls) refuse_extra();
  if (message.starttls && !reply.frames.empty() && message.starttls->matches(reply.frames.back().body))
    start_tls(own, values, reply);
  return reply;
}

void Conversation::send(Connection& own, const Message& message, const Bindings& values) {
  Request request = request_for(message, values);
  const Payload* const marker = message.reply.marker && !message.closes ? &*message.reply.marker : nullptr;
  const bool is_joined = marker != nullptr && is_stream(adapter_.transport);
  if (is_joined) request.bytes = request.bytes.value_or("") + marker->fill(values);
  last_on_ = message.on;
  last_sent_ = request.method.empty() ? request.bytes.value_or("") : request.method + " " + request.path;
  if (!own.is_live()) return;
  if (request.bytes || !request.method.empty()) own.link->send(request);
  if (marker != nullptr && !is_joined) own.link->send({marker->fill(values), marker->is_text});
  if (own.is_new && !adapter_.greeting) await_start(own);
}

/// Whether a program has begun to read the last message. Stops waiting for that if it speaks or ends.
bool Conversation::is_read_within(Connection& connection, double seconds) {
  constexpr double kPauseSeconds = 0.01;
  const auto is_read = [&] { return last_sent_.empty() || connection.link->unread() < last_sent_.size(); };
  for (const double deadline = now() + seconds; !is_read();) {
    if (!connection.is_live() || now() >= deadline ||
        listener_.receive(only(connection), now() + kPauseSeconds))
      return is_read();
  }
  return true;
}

void Conversation::await_start(Connection& own) {
  if (is_read_within(own, adapter_.limits.start_seconds) || (has_timers_ && holds_something(own))) return;
  // A program that ends at once has printed a complaint, and not a greeting.
  if (holds_something(own)) listener_.receive(only(own), now() + adapter_.limits.reply_seconds);
  if (const std::optional<Exit> exit = own.link->exit(); exit && !is_read_within(own, 0)) {
    throw NoVerdict(fmt::format("the program ended with {} before it read any input{}", exit->text(),
                                holds_something(own) ? "; it said " + quoted(only(own)) : ""));
  }
  refuse_extra();
  throw NoVerdict(
      fmt::format("the program read no input within {} s (`start_timeout`)", adapter_.limits.start_seconds));
}

void Conversation::hear_due_reply(Connection& own, const Message& message, const std::string& input,
                                  Heard& heard) {
  const Wait wait = message.timeout ? Wait::kTimeout : Wait::kReply;
  const double asked = message.timeout.value_or(adapter_.limits.reply_seconds);
  const bool is_first =
      own.is_new && wait == Wait::kReply && (message.reply.until || message.reply.frames > 0);
  const double seconds =
      is_first ? patience_.first_reply(adapter_.limits.start_seconds) : patience_.seconds(wait, asked);
  const double start = now();
  const bool is_whole = read_reply(own, message.reply, seconds, heard);
  if (is_first) patience_.saw_first_reply(is_whole ? now() - start : 0);
  if (is_whole) return;

  ran_out(wait, start);
  missed_a_reply_ = missed_a_reply_ || wait == Wait::kReply;
  const double first_look = patience_.first_look(wait, input, asked, seconds);
  if (!has_timers_ || wait == Wait::kReply) look(only(own), holds_something(own) ? seconds : first_look);
  if (holds_something(own)) {
    throw NoVerdict(
        adapter_.is_built_in()
            ? fmt::format("the system answered {} with {} and no line break. Each reply must be a "
                          "whole line; an adapter file can describe prompts and other endings",
                          secrets_.quoted(trim(last_sent_)), quoted(only(own)))
            : fmt::format("the reply {} does not end as [reply] in {} says", quoted(only(own)),
                          adapter_.file));
  }
  looked_in_vain_ = looked_in_vain_ || (wait == Wait::kReply && (first_look > 0 || is_first));
  heard.ending = Box::kSilence;
}

/// Returns false if the reply is not whole after `seconds`.
bool Conversation::read_reply(Connection& connection, const ReplyShape& shape, double seconds, Heard& heard) {
  const double deadline = now() + seconds;
  if (shape.frames == 0 && !connection.is_live()) take_all(connection, shape.framing, heard);
  for (std::size_t count = 0; shape.until || count < shape.frames;) {
    if (std::optional<Frame> frame = connection.take_frame(shape.framing)) {
      const bool is_last = shape.until && shape.until->matches(frame->body);
      if (!is_last || !shape.marker) heard.frames.push_back(std::move(*frame));
      if (is_last) break;
      ++count;
    } else if (!connection.is_live()) {
      if (adapter_.is_built_in()) connection.inbox = {};  // half a line is no output
      take_all(connection, shape.framing, heard);
      break;
    } else if (!listener_.receive(only(connection), deadline)) {
      return false;
    }
  }
  return true;
}

void Conversation::hear_until_quiet(const Connection& own, const Message& message, const std::string& input) {
  const double gap = patience_.seconds(Wait::kQuiet, *message.reply.silence);
  const double asked = message.timeout.value_or(gap);
  const double start = now();
  gather(holds_something(own) ? gap : patience_.seconds(Wait::kEmpty, asked), gap);
  if (std::ranges::any_of(connections_, holds_something) || !own.is_live())
    return ran_out(Wait::kQuiet, now() - gap);
  ran_out(Wait::kEmpty, start);
  if (!has_timers_) look(connections_, patience_.first_look(Wait::kEmpty, input, asked, doubt_->waited));
}

void Conversation::hear_others(Connection& own, const ReplyShape& shape, const Bindings& values,
                               Reply& reply) {
  bool all_answered = true;
  for (std::size_t at = 0; at < connections_.size(); ++at) {
    Connection& other = connections_[at];
    if (&other == &own || !other.is_live()) continue;
    // A connection that has been sent nothing may not be ready for a marker, as in MQTT before CONNECT.
    const ReplyShape& common = adapter_.common.reply;
    if (!common.marker || other.is_new) {
      all_answered = false;
      continue;
    }
    other.link->send({common.marker->fill(values), common.marker->is_text});
    const double start = now();
    if (read_reply(other, common, patience_.seconds(Wait::kReply, adapter_.limits.reply_seconds),
                   reply.others[at]))
      continue;
    ran_out(Wait::kReply, start);
    reply.others[at].ending = Box::kSilence;
  }
  if (all_answered && !shape.linger) return;
  const double gap = patience_.seconds(Wait::kQuiet, shape.linger.value_or(kLingerSeconds));
  gather(gap, gap);
  if (reply.ending != Box::kSilence) ran_out(Wait::kQuiet, now() - gap);
  if (!own.ending.empty() && !holds_something(own)) take_all(own, shape.framing, reply);
}

/// Receives until nothing has come for `first` seconds, or for `gap` once something has.
void Conversation::gather(double first, double gap) {
  const double latest =
      now() + first + Patience::kLookFactor * patience_.seconds(Wait::kReply, adapter_.limits.reply_seconds);
  for (bool is_first = true; listener_.receive(connections_, now() + (is_first ? first : gap));
       is_first = false) {
    if (now() > latest)
      throw NoVerdict(
          fmt::format("a reply does not end in time (`reply_timeout`); it starts {}", quoted(connections_)));
  }
}

/// Waits for the peer to close its side too, so that it has seen the end before the next message.
void Conversation::close(Connection& own, const Message& message, Heard& heard) {
  if (own.is_live() && own.link->stop_sending()) {
    const double deadline = now() + message.timeout.value_or(adapter_.limits.reply_seconds);
    while (listener_.receive(only(own), deadline) && now() < deadline) {
    }
  }
  take_all(own, message.reply.framing, heard);
  if (heard.ending == Box::kClosed) heard.ending = {};
  own = {};
}

void Conversation::start_tls(Connection& own, const Bindings& values, Heard& heard) {
  if (!own.is_live() || std::exchange(own.is_secure, true)) return;
  TlsClient::Handshake handshake = launcher_.secure(std::move(own.link), values);
  own.link = std::move(handshake.link);
  if (own.link) return;
  tls_failure_ = handshake.failure;
  heard.ending = own.ending = Box::kClosed;
  own.ending_is_told = true;
}

bool Conversation::speaks_by(double deadline) {
  const auto has_news = [](const Connection& each) {
    return holds_something(each) || (!each.ending.empty() && !each.ending_is_told);
  };
  is_awaited_ = std::ranges::any_of(connections_, has_news) || listener_.receive(connections_, deadline);
  return is_awaited_;
}

void Conversation::expect_no_more(double seconds) {
  if (has_timers_) return;
  if (Connection& last = connections_[last_on_]; seconds > 0 && last.is_live())
    is_read_within(last, adapter_.limits.reply_seconds);
  listener_.receive(connections_, std::ranges::any_of(connections_, holds_something) ? 0 : now() + seconds);
  refuse_extra();
}

void Conversation::settle(bool foreseen) {
  if (doubt_) expect_no_more(patience_.last_look(doubt_->waited, foreseen));
}

void Conversation::settle_for_good() {
  constexpr double kSeconds = 0.2;
  const bool got_nothing = doubt_ && doubt_->wait != Wait::kQuiet;
  expect_no_more(got_nothing ? std::max(kSeconds, adapter_.limits.reply_seconds) : kSeconds);
}

std::string Conversation::last_words(double seconds) {
  Connection& own = connections_[last_on_];
  if (own.is_live()) own.link->stop_sending();
  for (const double deadline = now() + seconds; listener_.receive(only(own), deadline) && now() < deadline;) {
  }
  return std::exchange(own.inbox.bytes, {});
}

bool Conversation::is_ready() {
  if (has_timers_) listener_.receive(connections_, 0);
  return std::ranges::all_of(connections_, [](const Connection& each) {
    return (each.is_live() || each.is_dropped) && !holds_something(each);
  });
}

bool Conversation::can_be_asked(std::size_t connection) const {
  const Connection& own = connections_[connection];
  return own.ending.empty() || own.is_dropped || adapter_.reconnect;
}

void Conversation::forget_doubts() {
  if (doubt_ && doubt_->wait == Wait::kReply) doubt_.reset();
  missed_a_reply_ = looked_in_vain_ = false;
}

std::vector<pid_t> Conversation::processes() const {
  std::vector<pid_t> ids;
  for (const Connection& connection : connections_) {
    if (connection.link && connection.link->process() != nullptr)
      ids.push_back(connection.link->process()->id());
  }
  return ids;
}

std::string Conversation::remarks() const {
  std::string text;
  for (const Connection& connection : connections_) {
    if (const std::optional<Exit> exit = connection.link ? connection.link->exit() : std::nullopt)
      text += fmt::format("The program ended with {}.\n", exit->text());
  }
  if (!tls_failure_.empty()) text += fmt::format("After `starttls`, {}.\n", tls_failure_);
  if (missed_a_reply_) {
    text += fmt::format("No reply came within {:.3g} s (the reply timeout).\n",
                        patience_.seconds(Wait::kReply, adapter_.limits.reply_seconds));
  }
  return text;
}

void Conversation::ran_out(Wait wait, double since) {
  doubt_ = Doubt{.wait = wait, .since = since, .waited = now() - since};
}

/// Listens on after a wait has run out.
void Conversation::look(std::span<Connection> among, double seconds) {
  if (seconds > 0 && listener_.receive(among, now() + seconds)) throw_late(among);
}

void Conversation::throw_late(std::span<const Connection> among) {
  // What shows only after later messages has come at an unknown time.
  const double took = doubt_->is_of_last_message ? now() - doubt_->since : doubt_->waited;
  patience_.was_late(doubt_->wait, took);
  throw LateReply(fmt::format(
      "{} came after the wait of {:.3g} s for it was over ({}); the last message was {}", quoted(among),
      doubt_->waited, doubt_->wait == Wait::kReply ? "`reply_timeout`" : "see [reply] in " + adapter_.file,
      secrets_.quoted(last_sent_)));
}

void Conversation::refuse_extra() {
  if (std::ranges::none_of(connections_, holds_something)) return;
  if (doubt_) throw_late(connections_);
  const std::string what =
      fmt::format("the system said {} outside any reply{}, so replies cannot be paired with inputs. ",
                  quoted(connections_), last_sent_.empty() ? "" : ", around " + secrets_.quoted(last_sent_));
  if (has_timers_) throw LateReply(what + "A timer may have fired before the next input could be sent");
  throw NoVerdict(what +
                  (adapter_.is_built_in()
                       ? "It may not write more than one line for each input: skip a banner with `banner "
                         "LINES`, write logs to standard error, or describe longer replies in an adapter file"
                       : "Say in " + adapter_.file + " how a reply ends ([reply]), or name its `greeting`"));
}

std::string Conversation::quoted(std::span<const Connection> among) const {
  const auto found = std::ranges::find_if(among, holds_something);
  if (found == among.end()) return "the end of the connection";
  const Inbox& inbox = found->inbox;
  return secrets_.quoted(inbox.frames.empty() ? inbox.bytes : shown(inbox.frames.front()));
}

}  // namespace misstep::adapter
