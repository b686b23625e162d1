#include "misstep/box/launcher.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/place.hpp"

namespace misstep::adapter {

namespace fs = std::filesystem;

Launcher::Launcher(const Adapter& adapter, std::size_t copy, const Secrets& secrets, const Budget& budget)
    : adapter_(adapter),
      copy_(copy),
      secrets_(secrets),
      budget_(budget),
      log_([this](std::string_view latest) {
        if (adapter_.ready && !said_ready_ && adapter_.ready->matches(latest)) said_ready_ = true;
      }) {
  if (adapter.uses("scratch") || !adapter.files.empty()) scratch_.emplace();
}

Program Launcher::program(const std::vector<Template>& command, const Bindings& values) const {
  Program program{.directory = adapter_.folder};
  for (const Template& word : command) program.words.push_back(word.fill(values));
  for (const auto& [name, value] : adapter_.environment)
    program.environment.push_back(name + "=" + value.fill(values));
  return program;
}

void Launcher::start_afresh(const Bindings& values) {
  server_.reset();
  log_.clear();
  said_ready_ = false;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch(), ignored))
    fs::remove_all(entry, ignored);
  for (const auto& [name, contents] : adapter_.files) {
    const fs::path path = fs::path(scratch()) / name;
    fs::create_directories(path.parent_path(), ignored);
    if (path.has_filename() && !(std::ofstream(path) << contents.fill(values) << std::flush)) {
      throw InputError(contents.where, fmt::format("cannot write {} in the scratch folder", excerpt(name)));
    }
  }
  if (!adapter_.server.empty()) start_server(values);
}

bool Launcher::listens(const Bindings& values) const {
  const Place place = place_of(adapter_, copy_, values);
  switch (adapter_.transport) {
    case Transport::kUnix:
      return static_cast<bool>(try_connect_unix(place.path).socket);
    case Transport::kSerial:
      return fs::exists(place.path);
    case Transport::kUdp:
      return !listeners(place.address.port, SOCK_DGRAM).empty();
    case Transport::kProgram:
      return !listeners(place.address.port, SOCK_DGRAM).empty() ||
             !listeners(place.address.port, SOCK_STREAM).empty();
    default:
      return static_cast<bool>(
          try_connect(place.address, SOCK_STREAM, adapter_.limits.start_seconds, budget_).socket);
  }
}

void Launcher::start_server(const Bindings& values) {
  constexpr double kPauseSeconds = 0.005;
  const double seconds = adapter_.limits.start_seconds;
  const std::string place = place_of(adapter_, copy_, values).text();
  if (adapter_.transport != Transport::kSerial && listens(values)) {
    throw NoVerdict(fmt::format(
        "something already listens on {}; use ${{port}} or ${{scratch}} for a free place", place));
  }
  tls_.reset();  // the server may make a new certificate
  Program server = program(adapter_.server, values);
  if (!adapter_.environment.contains("PYTHONUNBUFFERED"))
    server.environment.emplace_back("PYTHONUNBUFFERED=1");
  server_.emplace(server, Streams{.out = log_.descriptor(), .err = log_.descriptor()});
  for (const double deadline = now() + seconds; !(adapter_.ready ? said_ready_.load() : listens(values));) {
    if (const std::optional<Exit> exit = server_exit(kPauseSeconds)) {
      throw NoVerdict(fmt::format("the server ended with {} before it was up{}", exit->text(),
                                  exit->ok() ? "; it must stay in the foreground" : ""));
    }
    budget_.check();
    if (now() < deadline) continue;
    const std::string sign =
        adapter_.ready ? "print " + excerpt(adapter_.ready->text()) : "listen on " + place;
    throw NoVerdict(fmt::format("the server did not {} within {} s (`start_timeout`)", sign, seconds));
  }
}

void Launcher::run_reset_command(const Bindings& values) const {
  if (adapter_.reset_command.empty()) return;
  const RunLimits limits{.seconds = adapter_.limits.start_seconds, .bytes = adapter_.limits.reply_bytes};
  const Finished finished = run_program(program(adapter_.reset_command, values), {}, limits, budget_);
  budget_.check();
  if (finished.ok()) return;
  const std::string how =
      finished.exit ? "ended with " + finished.exit->text() : "ran out of time (`start_timeout`)";
  throw NoVerdict(fmt::format("the reset command {}; it said {}", how, secrets_.quoted(trim(finished.err))));
}

std::unique_ptr<Link> Launcher::connect(const Bindings& values) {
  const ReplyLimits& limits = adapter_.limits;
  if (adapter_.transport == Transport::kProgram) {
    const int errors = adapter_.merge_errors ? ProgramStreams::kMerged : log_.descriptor();
    return open_program(program(adapter_.command, values), {adapter_.terminal, errors}, limits, budget_);
  }
  const Place place = place_of(adapter_, copy_, values);
  std::unique_ptr<Link> stream;
  switch (adapter_.transport) {
    case Transport::kHttp:
      return open_http({place.url, tls_files(values), !adapter_.server.empty()}, limits);
    case Transport::kUdp:
      return open_udp(place.address, budget_);
    case Transport::kSerial:
      return open_serial({place.path, adapter_.baud, adapter_.greeting.has_value()});
    case Transport::kUnix:
      stream = open_unix(place.path, limits.reply_seconds, budget_);
      break;
    default:
      stream = open_tcp(place.address, limits.reply_seconds, budget_);
  }
  if (place.url.is_secure() || (adapter_.tls && adapter_.tls->at_start)) {
    TlsClient::Handshake handshake = secure(std::move(stream), values);
    if (!handshake.link) throw NoVerdict(handshake.failure);
    stream = std::move(handshake.link);
  }
  if (adapter_.transport != Transport::kWebSocket) return stream;
  return open_websocket(std::move(stream), place.url, filled_headers(adapter_.common.headers, values), limits,
                        budget_);
}

TlsOptions Launcher::tls_files(const Bindings& values) const {
  const auto path = [&](const char* key) -> std::string {
    if (!adapter_.tls || !adapter_.tls->settings.contains(key)) return {};
    return fs::path(adapter_.folder) / adapter_.tls->settings.at(key).fill(values);
  };
  return {path("ca"), path("cert"), path("key").empty() ? path("cert") : path("key")};
}

TlsClient::Handshake Launcher::secure(std::unique_ptr<Link> stream, const Bindings& values) {
  if (!tls_) tls_.emplace(tls_files(values));
  const std::string name = adapter_.tls && adapter_.tls->settings.contains("name")
                               ? adapter_.tls->settings.at("name").fill(values)
                               : place_of(adapter_, copy_, values).address.host;
  return tls_->secure(std::move(stream), name, adapter_.limits.start_seconds, budget_);
}

std::optional<Exit> Launcher::server_exit(double seconds) {
  return server_ ? server_->wait(seconds, budget_) : std::nullopt;
}

std::optional<pid_t> Launcher::server_id() const {
  return server_ ? std::optional(server_->id()) : std::nullopt;
}

std::string Launcher::log() {
  return log_.text(
      adapter_.server.empty() ? "Its standard error ended with:" : "The server's output ended with:",
      secrets_);
}

}  // namespace misstep::adapter
