#include "misstep/box/adapter/launcher.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "misstep/base/text.hpp"

namespace misstep::adapter {

namespace fs = std::filesystem;

Launcher::Launcher(const Adapter& adapter, const Budget& budget)
    : adapter_(adapter), budget_(budget), log_([this](std::string_view latest) {
        if (adapter_.ready && !said_ready_ && adapter_.ready->matches(latest)) said_ready_ = true;
      }) {}

Program Launcher::program(const std::vector<Template>& command, const Bindings& values) const {
  Program program{.directory = fs::path(adapter_.file).parent_path()};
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
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch())) fs::remove_all(entry, ignored);
  for (const auto& [name, contents] : adapter_.files) {
    const fs::path path = fs::path(scratch()) / name;
    fs::create_directories(path.parent_path(), ignored);
    if (path.has_filename() && !(std::ofstream(path) << contents.fill(values) << std::flush)) {
      throw InputError(contents.where, fmt::format("cannot write {} in the scratch folder", excerpt(name)));
    }
  }
}

void Launcher::start_server(const Address& address, const Bindings& values) {
  constexpr double kPauseSeconds = 0.005;
  const double seconds = adapter_.limits.start_seconds;
  const auto listens = [&] { return static_cast<bool>(try_connect(address, seconds, budget_).socket); };
  if (listens()) {
    throw NoVerdict(
        fmt::format("something already listens on {}; use ${{port}} for a free one", address.text()));
  }
  Program server = program(adapter_.command, values);
  if (!adapter_.environment.contains("PYTHONUNBUFFERED"))
    server.environment.emplace_back("PYTHONUNBUFFERED=1");
  server_.emplace(server, Streams{.out = log_descriptor(), .err = log_descriptor()});
  for (const double deadline = now() + seconds; !(adapter_.ready ? said_ready_.load() : listens());) {
    if (const std::optional<Exit> exit = server_exit(kPauseSeconds)) {
      throw NoVerdict(fmt::format("the server ended with {} before it was up{}", exit->text(),
                                  exit->ok() ? "; it must stay in the foreground" : ""));
    }
    budget_.check();
    if (now() < deadline) continue;
    const std::string sign =
        adapter_.ready ? "print " + excerpt(adapter_.ready->text()) : "listen on " + address.text();
    throw NoVerdict(fmt::format("the server did not {} within {} s (start_timeout)", sign, seconds));
  }
}

std::optional<Exit> Launcher::server_exit(double seconds) {
  return server_ ? server_->wait(seconds) : std::nullopt;
}

void Launcher::run_reset_command(const Bindings& values) const {
  if (adapter_.reset_command.empty()) return;
  const RunLimits limits{.seconds = adapter_.limits.start_seconds, .bytes = adapter_.limits.reply_bytes};
  const Finished finished = run_program(program(adapter_.reset_command, values), {}, limits, budget_);
  budget_.check();
  if (finished.ok()) return;
  const std::string how =
      finished.exit ? "ended with " + finished.exit->text() : "ran out of time (start_timeout)";
  throw NoVerdict(fmt::format("the reset command {}; it said {}", how, excerpt(trim(finished.err))));
}

std::string Launcher::log() {
  return log_.text(adapter_.starts_server() ? "The server's output ended with:"
                                            : "Its standard error ended with:");
}

}  // namespace misstep::adapter
