#include "misstep/cluster/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep {
namespace {

constexpr int kFormat = 1;
constexpr std::int64_t kMaxShards = 1'000'000;

struct Shard {
  std::string path;
  Json json;
  ShardEnd end = ShardEnd::kNoResult;
  std::string job;
  std::string system;
  std::uint64_t index = 0;  // from 1
  std::uint64_t count = 0;
  std::string claim;
  std::string whole_claim;
  std::string text;
  std::uint64_t tests = 0;
  std::uint64_t inputs = 0;
  std::uint64_t passed = 0;
};

Shard read_shard(const std::string& path) {
  const std::string text = read_text(path);
  if (trim(text).empty()) throw InputError({path}, "the file is empty: its shard did not finish");
  const Json json = parse_json(text, {path});
  try {
    const Json& own = json.at("shard");
    if (own.at("format") != kFormat) throw InputError({path}, "this result is in a later format");
    const ShardEnd end = json.at("verdict") == "fail" ? ShardEnd::kFailed
                         : json.contains("runs")      ? ShardEnd::kFlaky
                         : own.at("passed") == true   ? ShardEnd::kPassed
                                                      : ShardEnd::kUnfinished;
    Shard shard{path,
                json,
                end,
                own.at("job"),
                own.at("system"),
                own.at("index"),
                own.at("count"),
                json.at("claim"),
                own.at("whole_claim"),
                own.at("text"),
                json.at("tests"),
                json.at("inputs"),
                json.at("passed")};
    if (shard.index >= 1 && shard.index <= shard.count && shard.count <= kMaxShards) return shard;
  } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): a field is missing, as is said below
  }
  throw InputError({path}, "this is not the output of `misstep test --shard I/N --json`");
}

std::map<std::uint64_t, Shard> read_shards(const std::vector<std::string>& paths) {
  std::map<std::uint64_t, Shard> shards;
  for (const std::string& path : paths) {
    Shard shard = read_shard(path);
    const Shard& other = shards.empty() ? shard : shards.begin()->second;
    if (shard.job != other.job)
      throw InputError({path}, fmt::format("this is a shard of another model or suite than {}", other.path));
    if (shard.count != other.count) {
      throw InputError({path}, fmt::format("this is one of {}, but {} is one of {}",
                                           counted(shard.count, "shard"), other.path, other.count));
    }
    const auto earlier = shards.find(shard.index);
    if (earlier == shards.end() || shard.end > earlier->second.end) shards[shard.index] = shard;
  }
  return shards;
}

// The failure with a proved cause, or else the shortest.
const Shard* best_failure(const std::map<std::uint64_t, Shard>& shards) {
  const auto rank = [](const Shard& shard) {
    return std::pair(shard.json.value("optimal", Json()) != true,
                     shard.json.value("/failure/inputs"_json_pointer, Json()).size());
  };
  const Shard* best = nullptr;
  for (const auto& [index, shard] : shards) {
    if (shard.end == ShardEnd::kFailed && (best == nullptr || rank(shard) < rank(*best))) best = &shard;
  }
  return best;
}

std::string why_no_verdict(const std::map<std::uint64_t, Shard>& shards,
                           const std::vector<std::uint64_t>& missing, bool same_system) {
  std::vector<std::string> reasons;
  if (!missing.empty())
    reasons.push_back(
        fmt::format("Missing shards, of {}: {}.", shards.begin()->second.count, ranges_text(missing)));
  for (const auto& [index, shard] : shards) {
    if (shard.end != ShardEnd::kPassed)
      reasons.push_back(fmt::format("Shard {} has no verdict: {}", index, shard.claim));
  }
  const Shard& first = shards.begin()->second;
  const auto other =
      std::ranges::find_if(shards, [&](const auto& each) { return each.second.system != first.system; });
  if (!same_system && other != shards.end()) {
    reasons.push_back(
        fmt::format("Shards {} and {} ran different commands, builds or addresses. If those are one system, "
                    "say so with `misstep merge --same-system`.",
                    first.index, other->first));
  }
  return join(reasons, "\n");
}

std::string safe_lines(std::string_view text, std::string_view indent) {
  std::string safe;
  for (const std::string_view line : split(trim(text), '\n'))
    safe += fmt::format("{}{}\n", indent, printable(line));
  return safe;
}

}  // namespace

Share parse_share(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const std::int64_t index = parts.size() == 2 ? parse_integer(parts[0]).value_or(0) : 0;
  const std::int64_t count = parts.size() == 2 ? parse_integer(parts[1]).value_or(0) : 0;
  if (index < 1 || index > count || count > kMaxShards) {
    throw UsageError(fmt::format("the shard is {}; write I/N, with I from 1 to N and N at most {}",
                                 excerpt(text), grouped(kMaxShards)));
  }
  return {static_cast<std::uint64_t>(index - 1), static_cast<std::uint64_t>(count)};
}

std::string shard_json(const std::string& json, const std::string& text, const TestResult& result,
                       const ShardIdentity& identity) {
  Json all = Json::parse(json);
  all["shard"] = {{"format", kFormat},
                  {"job", identity.job},
                  {"system", identity.system},
                  {"index", result.share.index + 1},
                  {"count", result.share.count},
                  {"passed", result.verdict == Verdict::kSharePassed || result.verdict == Verdict::kPass},
                  {"whole_claim", pass_text(result)},
                  {"text", text}};
  if (const std::optional<Id> bound = proved_state_bound(result.grounds))
    all["shard"]["state_bound"] = *bound;
  return json_line(all);
}

ShardEnd shard_end(const std::string& path) {
  try {
    return read_shard(path).end;
  } catch (const UsageError&) {
    return ShardEnd::kNoResult;
  }
}

Merged merge_shards(const std::vector<std::string>& paths, bool same_system) {
  const std::map<std::uint64_t, Shard> shards = read_shards(paths);
  const Shard& first = shards.begin()->second;
  const Shard* shown = &first;
  Shard sum;
  for (const auto& [index, shard] : shards) {
    sum.tests += shard.tests;
    sum.inputs += shard.inputs;
    sum.passed += shard.passed;
    if (shard.end == ShardEnd::kFlaky) shown = &shard;
  }
  std::vector<std::uint64_t> missing;
  for (std::uint64_t index = 1; index <= first.count; ++index) {
    if (!shards.contains(index)) missing.push_back(index);
  }
  const Shard* const failed = best_failure(shards);
  const std::string doubt = why_no_verdict(shards, missing, same_system);
  const std::string totals = fmt::format("{}, {} in {}", counted(sum.tests, "test"),
                                         counted(sum.inputs, "input"), counted(shards.size(), "shard"));

  Merged merged;
  Json json = (failed != nullptr ? failed : shown)->json;
  if (failed != nullptr) {
    merged = {
        Verdict::kFail, "",
        fmt::format("In shard {} of {}:\n{}", failed->index, failed->count, safe_lines(failed->text, ""))};
  } else if (doubt.empty()) {
    merged = {Verdict::kPass, "",
              fmt::format("{}  {}.\n{}", paint(Colour::kGreen, "PASS"), totals,
                          safe_lines(first.whole_claim, "      "))};
    json["claim"] = first.whole_claim;
    if (first.json["shard"].contains("state_bound")) json["state_bound"] = first.json["shard"]["state_bound"];
  } else {
    merged.text = fmt::format("{} after {}:\n{}", paint(Colour::kYellow, "INCONCLUSIVE"), totals,
                              safe_lines(doubt, "      "));
    if (shown->end == ShardEnd::kFlaky) merged.text += safe_lines(shown->text, "");
    json["claim"] = doubt;
  }
  json.erase("shard");
  json.update({{"verdict", verdict_name(merged.verdict)},
               {"tests", sum.tests},
               {"inputs", sum.inputs},
               {"passed", sum.passed},
               {"shards", first.count},
               {"missing", missing}});
  merged.json = json_line(json);
  return merged;
}

std::string ranges_text(const std::vector<std::uint64_t>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return join(ranges, ",");
}

}  // namespace misstep
