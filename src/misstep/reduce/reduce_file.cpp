#include "misstep/reduce/reduce_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>
#include <future>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

void check_output(const std::string& output, const std::string& input, const Criteria& criteria) {
  std::error_code ignored;
  const std::string program = criteria.command.empty() ? criteria.script : criteria.command[0];
  for (const std::string& needed : {input == "-" ? "/dev/stdin" : input, program}) {
    if (fs::equivalent(output, needed, ignored)) {
      throw UsageError(fmt::format("the result {} would overwrite {}; name another file", printable(output),
                                   printable(needed)));
    }
  }
  const OutputFile never_committed(output);
}

/// A new result gets the mode of the input, as a copy would. An old one keeps its own, and can be run if the
/// input can.
void pass_on_mode(const std::string& input, const std::string& output) {
  const std::optional<mode_t> mode = mode_of(input);
  if (!mode) return;
  if (const std::optional<mode_t> old = mode_of(output)) {
    chmod(output.c_str(), *old | (*mode & 0111 & *old >> 2));
  } else {
    const Descriptor created(open(output.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, *mode | S_IWUSR));
  }
}

}  // namespace

FileReduction reduce_file(const std::string& input, const std::string& output, const Criteria& criteria,
                          ReduceOptions options, const Budget& budget) {
  const double start = now();
  Interestingness test(criteria, input, budget);
  const bool stream = is_stream(output);
  if (!stream) check_output(output, input, criteria);
  std::string content = read_bytes(input);
  test.calibrate(content);

  // Each best file goes to the disk while the next candidate is tested.
  std::future<void> saving;
  const auto await_saving = [&saving] {
    if (saving.valid()) saving.get();
  };
  options.keep = [&](const std::string& best) {
    await_saving();
    if (!stream) saving = std::async(std::launch::async, [&output, best] { write_file(output, best); });
  };
  if (!stream) {
    pass_on_mode(input, output);
    write_file(output, content);
  }
  FileReduction result{reduce(std::move(content), input, std::ref(test), options, budget), output};
  await_saving();
  if (stream) write_file(output, result.reduction.content);

  result.flaky =
      result.reduction.finished && test(result.reduction.content) != Interest::kYes && !budget.spent();
  if (result.flaky) result.reduction.minimal_in.clear();
  result.runs = test.runs();
  result.test_seconds = test.seconds();
  result.seconds = now() - start;
  return result;
}

}  // namespace misstep
