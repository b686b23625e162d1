#include "cli/options/mended_output.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/mended_file.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep::cli {

void MendedOutput::declare(Options& options) {
  options.add("-o,--output FILE", path_, "Write the mended model here, with its layout and comments kept")
      .may_replace = "MODEL";
}

void MendedOutput::check(const Context& context, const std::string& model_file) const {
  if (!wanted()) return;
  if (context.json && path_ == "-") throw UsageError("with --json, the model needs -o FILE");
  require_writable(path_);
  if (lower(std::filesystem::path(path_).extension().string()) != extension_of(model_file))
    check_model_output(path_);
}

void MendedOutput::print_report(const std::string& report) const {
  if (path_ != "-") return print(report);
  clear_progress();
  fmt::print(stderr, "{}", report);
}

void MendedOutput::write(const Model& model, std::span<const EdgeChange> changes) const {
  if (wanted() && !write_mended(model, changes, path_)) {
    note(fmt::format("the model is written afresh: these changes could not be made in the text of {}",
                     model.file));
  }
}

bool MendedOutput::replaces(const Model& model) const {
  std::error_code ignored;
  return std::filesystem::equivalent(model.file, path_, ignored);
}

void MendedOutput::write(const Model& model, const TestResult& result) const {
  if (!wanted()) return;
  if (result.verdict == Verdict::kPass) return write(model, EdgeChanges());
  const Diagnosis& diagnosis = result.diagnosis;
  if (diagnosis.changes.empty() && !diagnosis.system) return skip();
  const bool proved =
      diagnosis.changes.empty() ? diagnosis.all_differences_up_to > 0 : diagnosis.proof.has_value();
  if (!proved && replaces(model))
    return note(
        fmt::format("no cause is proved, so {} stays as it is; give -o another file", printable(path_)));
  if (!diagnosis.changes.empty()) {
    try {
      write(*diagnosis.model, diagnosis.changes);
    } catch (const InputError& error) {  // the file cannot say it, but the verdict stands
      return note(error.what());
    }
  } else if (replaces(model) &&
             (model.statechart || model.has_variables() || model.has_stack() || model.has_modules())) {
    return note(fmt::format("the system's model is flat, so {} stays as it is; give -o another file",
                            printable(path_)));
  } else {
    write_model(*diagnosis.system, path_);
  }
  if (!proved) note(fmt::format("no cause is proved: {} holds only the likeliest guess", printable(path_)));
}

void MendedOutput::skip() const {
  if (wanted()) note(fmt::format("no changes were found that mend the model, so {} is not written", path_));
}

}  // namespace misstep::cli
