#include "report/browser.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep {

std::vector<std::string> said_in(const Files& files, const std::vector<Window>& windows,
                                 const std::string& script) {
  std::string page = "<!DOCTYPE html><meta charset=utf-8>";
  for (const auto& [file, style] : windows)
    page += fmt::format(R"(<iframe src="{}" style="{}"></iframe>)", file, style);
  page += fmt::format("<script>{}\nonload = () => runScript(() => {{ {} }});</script>",
                      read_bytes("tests/report/browser.js"), script);
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--allow-file-access-from-files",
                                   "--user-data-dir=" + files.path("profile"),
                                   "--dump-dom",
                                   "file://" + files.add("driver.html", page)};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const Outcome run = run_command(command);
  EXPECT_EQ(run.status, 0) << run.err;
  std::string_view text = run.out;
  text = text.substr(0, text.rfind('<'));
  std::vector<std::string> values;
  for (const std::string_view line : split(text.substr(text.rfind('>') + 1), '\n')) {
    std::string& value = values.emplace_back();
    for (std::size_t at = 0; at < line.size(); at += line[at] == '%' ? 3 : 1) {
      value += line[at] == '%'
                   ? static_cast<char>(std::stoi(std::string(line.substr(at + 1, 2)), nullptr, 16))
                   : line[at];
    }
  }
  return values;
}

}  // namespace misstep
