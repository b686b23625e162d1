#include "misstep/formats/mended_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/edit.hpp"
#include "misstep/formats/edit/chart_edit.hpp"
#include "misstep/formats/edit/line_edit.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/simple_names.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep {
namespace {

/// Empty if the changes are to edges.
std::vector<ChartChange> chart_changes(const Model& model, std::span<const EdgeChange> changes) {
  std::vector<ChartChange> all;
  for (const EdgeChange& change : changes) {
    if (change.chart == nullptr) continue;
    if (!change.chart->skipped.empty()) {
      throw InputError(
          {model.file, change.chart->arrow.line},
          fmt::format("no chart can say that only this arrow leaves out {}, so no mended model is written",
                      excerpt(change.chart->skipped[0])));
    }
    all.push_back(*change.chart);
  }
  return all;
}

Model mended_chart(const Model& model, std::span<const ChartChange> changes) {
  Statechart chart = *model.statechart;
  for (const ChartChange& change : changes) apply_change(chart, change);
  std::erase_if(chart.arrows, [](const Statechart::Arrow& arrow) { return arrow.guard == "false"; });
  Model after = model_of_statechart(std::move(chart), {});
  after.undrawn = model.undrawn;
  return with_simple_names(std::move(after), given_names(model));
}

}  // namespace

bool write_mended(const Model& model, std::span<const EdgeChange> changes, const std::string& path) {
  const std::vector<ChartChange> to_chart = chart_changes(model, changes);
  const auto after = [&] {
    return changes.empty()    ? model
           : to_chart.empty() ? mended(model, changes)
                              : mended_chart(model, to_chart);
  };
  std::optional<std::string> edited;
  const bool same_format = extension_of(path) == extension_of(model.file) ||
                           (is_written_as_dot(path) && is_written_as_dot(model.file));
  if (std::error_code ignored; same_format && std::filesystem::is_regular_file(model.file, ignored)) {
    const std::string text = read_text(model.file);
    edited = changes.empty()           ? text
             : !to_chart.empty()       ? edit_chart(text, *model.statechart, to_chart)
             : is_written_as_dot(path) ? edit_dot(text, model, after())
                                       : edit_lines(text, model, changes);
  }
  if (std::error_code ignored; !edited && std::filesystem::equivalent(model.file, path, ignored)) {
    throw InputError(
        {model.file},
        "these changes cannot be made in place; write to another file, and the model is written afresh");
  }
  if (!edited) {
    write_model(after(), path);
    return false;
  }
  const std::string mark = "\xEF\xBB\xBF";
  write_file(path, ByteReader(model.file).next().starts_with(mark) ? mark + *edited : *edited);
  return true;
}

}  // namespace misstep
