#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/cover/cover.hpp"

namespace misstep {

/// Takes the next piece of a text that may be too long to hold.
using TextSink = std::function<void(std::string_view)>;

/// "transition paid -> idle (push)"
[[nodiscard]] std::string goal_text(const Gap& gap);
/// Why it is not covered, as a clause.
[[nodiscard]] std::string reason_text(const Gap& gap);

/// What is covered by how many tests, what is proved about them, and the gaps.
[[nodiscard]] std::string cover_text(const Cover& cover);
/// What it shows if the tests pass, in plain sentences.
[[nodiscard]] std::vector<std::string> cover_claim(const Cover& cover);
/// What `cover_text` says, as one JSON object, with the tests as `runs` if asked for. With `count_only` it is
/// brief.
[[nodiscard]] std::string cover_json(const Cover& cover, bool with_runs);

/// Numbered steps, for people; then the combined chart, if the model has charts.
void write_tests_text(const Cover& cover, const TextSink& sink);
/// One run a line. If the model has charts, a run also has its `chart` and its `events`.
void write_tests_jsonl(const Cover& cover, const TextSink& sink);
/// One line for each vertex and edge, as `graphwalker offline` writes. Of several tests, the first line of
/// each also has `test`, its number.
void write_tests_graphwalker(const Cover& cover, const TextSink& sink);
/// The combined charts, one after the other. Throws `InputError` if the model has none.
void write_tests_mscgen(const Cover& cover, const TextSink& sink);

/// Writes each test's chart into `folder` as test-N.msc, and as test-N.svg, drawn by mscgen.
void write_chart_files(const Cover& cover, const std::string& folder, const Budget& budget);

}  // namespace misstep
