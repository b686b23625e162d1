#pragma once

#include <atomic>
#include <set>
#include <string>

#include "cli/front.hpp"
#include "cli/options/options.hpp"

namespace misstep::cli {

/// The program's front. Answers go to standard output, and notes and progress to standard error.
class Terminal final : public Front {
 public:
  /// From now on, shows progress in place, at most five times a second.
  void show_progress() { next_progress_ = now() + 0.5; }
  /// The library names an option as "`date_order dmy`". From now on, notes spell those of `options` as they
  /// are typed: "--date-order dmy".
  void spell_as_flags(const Options& options);

  void progress(const std::function<std::string()>& line) override;
  void note(const std::string& text) override;
  void print(std::string_view text) override;
  void clear_progress() override;
  [[nodiscard]] std::string spelled(std::string_view text) const override;
  [[nodiscard]] bool is_program() const override { return true; }

 private:
  std::atomic<double> next_progress_{Budget::kForever};
  std::atomic<bool> progress_shown_{false};
  std::set<std::string> flags_;
};

[[nodiscard]] Terminal& terminal();

}  // namespace misstep::cli
