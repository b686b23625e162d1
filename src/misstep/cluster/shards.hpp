#pragma once

#include <string>
#include <vector>

#include "misstep/cluster/checkpoint.hpp"

namespace misstep {

/// Reads "I/N", in which I counts from 1.
[[nodiscard]] Share parse_share(const std::string& text);

/// `json`, which is `test_json` of `result`, with what `merge_shards` needs. `text` is its `test_text`.
[[nodiscard]] std::string shard_json(const std::string& json, const std::string& text,
                                     const TestResult& result, const ShardIdentity& identity);

/// How a shard ended. Of several results for one shard, the last in this order counts.
enum class ShardEnd { kNoResult, kUnfinished, kPassed, kFlaky, kFailed };

[[nodiscard]] ShardEnd shard_end(const std::string& path);

struct Merged {
  Verdict verdict = Verdict::kInconclusive;
  std::string json;  ///< with the fields of `test_json`
  std::string text;
};

/// A failure if any shard failed, and a pass only if all shards of the job passed. Otherwise it names those
/// that are missing or unfinished. Throws `InputError` for shards of different jobs. Shards with different
/// fingerprints make a pass only with `same_system`.
[[nodiscard]] Merged merge_shards(const std::vector<std::string>& paths, bool same_system = false);

/// Rising numbers in short: "1-3,7".
[[nodiscard]] std::string ranges_text(const std::vector<std::uint64_t>& numbers);

}  // namespace misstep
