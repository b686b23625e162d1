#include "misstep/cluster/checkpoint.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/formats/json.hpp"

#include <utility>

namespace misstep {
namespace {

constexpr int kCheckpointFormat = 1;
constexpr double kSecondsBetween = 1;

Json checkpoint_record(const ShardIdentity& identity, Share share) {
  return {{"misstep_checkpoint", kCheckpointFormat},
          {"job", identity.job},
          {"shard", fmt::format("{}/{}", share.index + 1, share.count)},
          {"system", identity.system}};
}

std::uint64_t read_passed(const std::string& path, const Json& expected) {
  if (access(path.c_str(), F_OK) != 0) return 0;
  const Json found = parse_json(read_text(path), {path});
  if (!found.contains("misstep_checkpoint") || !found.contains("passed") ||
      !found["passed"].is_number_unsigned()) {
    throw InputError({path}, "this is not a checkpoint of misstep; name another file");
  }
  for (const auto& [field, cause] : {std::pair{"misstep_checkpoint", "in a later format"},
                                     {"job", "for another model or suite"},
                                     {"shard", "for another shard"},
                                     {"system", "on another system, or another build of it"}}) {
    if (found.value(field, Json()) == expected[field]) continue;
    throw InputError({path}, fmt::format("this checkpoint was made {}; remove it to start again", cause));
  }
  return found["passed"];
}

}  // namespace

Checkpoint::Checkpoint(std::string path, ShardIdentity identity, Portion& portion)
    : path_(std::move(path)), identity_(std::move(identity)), share_(portion.share) {
  portion.skip = read_passed(path_, checkpoint_record(identity_, share_));
  save(portion.skip);
  portion.on_progress = [this](std::uint64_t passed) {
    if (!pause_.spent()) return;
    save(passed);
    pause_ = Budget(kSecondsBetween);
  };
}

void Checkpoint::save(std::uint64_t passed) const {
  Json record = checkpoint_record(identity_, share_);
  record["passed"] = passed;
  write_file(path_, json_line(record));
}

void Checkpoint::finish(const TestResult& result) const {
  if (result.verdict == Verdict::kInconclusive && !result.disagreement) return save(result.passed);
  unlink(path_.c_str());
}

}  // namespace misstep
