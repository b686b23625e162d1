#include "misstep/cluster/checkpoint.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {
namespace {

constexpr int kCheckpointFormat = 1;
constexpr double kSecondsBetween = 1;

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

TestResult test_from(const Checkpoint& checkpoint, const Model& model, const TestPlan& plan, Box& box,
                     TestOptions options, const Budget& budget) {
  const Share share = options.portion.share;
  Json record{{"misstep_checkpoint", kCheckpointFormat},
              {"job", checkpoint.job},
              {"shard", fmt::format("{}/{}", share.index + 1, share.count)},
              {"system", checkpoint.system}};
  const auto save = [&](std::uint64_t passed) {
    record["passed"] = passed;
    write_file(checkpoint.path, json_line(record));
  };
  const std::uint64_t earlier = options.portion.skip = read_passed(checkpoint.path, record);
  save(earlier);
  Budget pause(0);
  options.portion.on_progress = [&](std::uint64_t passed) {
    if (!pause.spent()) return;
    save(passed);
    pause = Budget(kSecondsBetween);
  };
  TestResult result = test_with(model, plan, box, options, budget);
  if (result.verdict == Verdict::kInconclusive && !result.disagreement) {
    save(result.passed);
    return result;
  }
  unlink(checkpoint.path.c_str());
  if (earlier > 0 && result.verdict != Verdict::kFail) {
    result.claim +=
        fmt::format(" The first {} passed in an earlier run, by the checkpoint.", counted(earlier, "test"));
    if (result.disagreement)
      result.claim += " The system may have changed since; the next run starts afresh.";
  }
  return result;
}

}  // namespace misstep
