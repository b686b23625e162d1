#include "support/program.hpp"

#include <cstdlib>
#include <filesystem>

#include "misstep/base/process.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {

std::string Outcome::field(const std::string& pointer) const {
  const Json all = Json::parse(out, nullptr, false);
  const Json::json_pointer at(pointer);
  return !all.is_discarded() && all.contains(at) ? all.at(at).dump() : "no " + pointer + " in: " + out + err;
}

double Outcome::number(const std::string& pointer) const { return Json::parse(field(pointer)).get<double>(); }

std::string misstep_program() {
  const char* const path = std::getenv("MISSTEP_PROGRAM");
  return path != nullptr
             ? path
             : std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "misstep";
}

Outcome run_command(const std::vector<std::string>& words, std::string_view input) {
  Finished run = run_program({words}, input, {.seconds = 500});
  const int status = !run.exit ? -1 : run.exit->signal != 0 ? 128 + run.exit->signal : run.exit->status;
  return {status, std::move(run.out), std::move(run.err)};
}

Outcome run_misstep(std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), misstep_program());
  return run_command(arguments, input);
}

std::string Files::add(const std::string& name, std::string_view text) const {
  std::string file = path(name);
  write_file(file, text);
  if (text.starts_with("#!")) std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  return file;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

}  // namespace misstep
