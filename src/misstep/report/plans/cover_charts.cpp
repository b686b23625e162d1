#include <fmt/core.h>

#include <filesystem>

#include "misstep/base/output_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"
#include "misstep/cover/scenarios.hpp"
#include "misstep/formats/mscgen.hpp"
#include "misstep/report/plans/cover_report.hpp"

namespace misstep {
namespace {

Scenarios scenarios_of(const Cover& cover) {
  if (cover.model.has_charts() || cover.tests.empty()) return Scenarios(cover.model);
  throw InputError({cover.model.file}, "no state of the tests holds a chart; give one by msc=\"FILE\"");
}

std::string drawn(const std::string& chart, const Budget& budget) {
  Finished run =
      run_program({{"mscgen", "-T", "svg", "-o", "-"}}, chart, {.bytes = std::size_t{1} << 30}, budget);
  budget.check();
  if (!run.ok()) throw NoVerdict("mscgen could not draw a test: " + printable(trim(run.err)));
  return std::move(run.out);
}

}  // namespace

void write_tests_mscgen(const Cover& cover, const TextSink& sink) {
  const Scenarios scenarios = scenarios_of(cover);
  std::size_t number = 0;
  for (const Word& test : cover.tests) {
    sink(fmt::format("# test {}\n{}", ++number, write_mscgen(scenarios.chart_of(test))));
  }
}

void write_chart_files(const Cover& cover, const std::string& folder, const Budget& budget) {
  const Scenarios scenarios = scenarios_of(cover);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw UsageError(fmt::format("cannot make the folder {}: {}", printable(folder), error.message()));
  const auto path = [&](std::size_t number, std::string_view extension) {
    return fmt::format("{}/test-{}.{}", folder, number, extension);
  };
  std::size_t number = 0;
  for (const Word& test : cover.tests) {
    const std::string chart = write_mscgen(scenarios.chart_of(test));
    write_file(path(++number, "msc"), chart);
    write_file(path(number, "svg"), drawn(chart, budget));
  }
  if (std::filesystem::exists(path(number + 1, "msc"), error)) {
    budget.note(printable(path(number + 1, "msc")) +
                " and any later ones were there before; they are not of these tests");
  }
}

}  // namespace misstep
