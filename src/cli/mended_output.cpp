#include "cli/mended_output.hpp"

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

void MendedOutput::write_guess(const Model& model, std::span<const EdgeChange> changes) const {
  if (!wanted()) return;
  if (std::error_code ignored; std::filesystem::equivalent(model.file, path_, ignored))
    return note(fmt::format("no cause is proved, so {} stays as it is; give -o another file", path_));
  write(model, changes);
  note(fmt::format("no cause is proved: {} has only the first suspect's changes", path_));
}

void MendedOutput::skip() const {
  if (wanted()) note(fmt::format("no changes were found that mend the model, so {} is not written", path_));
}

}  // namespace misstep::cli
