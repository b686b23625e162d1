#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/reduce/reducer.hpp"
#include "misstep/reduce/text/text_passes.hpp"

namespace misstep {
namespace {

using TextShrinker = Shrinker<std::string>;

/// Lists that lie deeper are reduced pair by pair.
constexpr std::size_t kDeepestList = 12;

/// Runs `search` or the baseline, and proves the result minimal in lines and in the items of `fine`.
void reduce_bytes(Reducer& reducer, const Pass<std::string>& fine, const std::string& unit,
                  const std::function<void(TextShrinker&)>& search) {
  TextShrinker shrinker = reducer.shrinker<std::string>(
      reducer.result().content, [](const std::string& text) { return text; },
      [](const std::string& text) { return Weight{text.size()}; },
      [](const std::string& /*text*/) { return Reducer::Counts{}; });
  reducer.ddmin() ? shrinker.ddmin(drop_lines()) : search(shrinker);
  if (!shrinker.is_minimal(drop_lines())) return;
  if (reducer.ddmin()) {
    reducer.result().minimal_in = "line";
  } else if (shrinker.is_minimal(fine)) {
    reducer.result().minimal_in = "line or " + unit;
  }
}

/// Halves each pass in turn, and then tries their single items to a fixpoint. `unit` names the items of the
/// second.
void reduce_by_levels(Reducer& reducer, const std::vector<Pass<std::string>>& coarsest_first,
                      const std::string& unit) {
  reduce_bytes(reducer, coarsest_first[1], unit, [&](TextShrinker& shrinker) {
    for (const Pass<std::string>& pass : coarsest_first) shrinker.halve({pass});
    shrinker.settle({coarsest_first});
  });
}

}  // namespace

void reduce_json_lines(Reducer& reducer) {
  Location where{reducer.name(), 0};
  for (const std::string_view line : split(reducer.text(), '\n')) {
    ++where.line;
    if (!trim(line).empty()) std::ignore = parse_json(line, where);
  }
  reducer.adopt(std::string(reducer.text()));
  reduce_by_levels(reducer, {drop_lines(), drop_steps(), drop_members()}, "step");
}

void reduce_events(Reducer& reducer) { reduce_by_levels(reducer, {drop_lines(), drop_words()}, "event"); }

void reduce_text(Reducer& reducer) {
  reduce_bytes(reducer, drop_tokens(), "token", [](TextShrinker& shrinker) {
    shrinker.halve({drop_lines(), drop_elements(0), drop_elements(1), drop_elements(2)});
    shrinker.halve({drop_levels()});
    for (std::size_t depth = 3; depth < kDeepestList; ++depth) shrinker.halve({drop_elements(depth)});
    shrinker.settle({{drop_lines()}, {drop_brackets()}});
    shrinker.halve({drop_tokens()});
    shrinker.settle({{drop_lines(), drop_tokens()},
                     {drop_brackets(), drop_words()},
                     {drop_token_runs(2), drop_token_runs(3), drop_token_runs(4)}});
  });
}

}  // namespace misstep
