#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/front.hpp"
#include "cli/options/options.hpp"
#include "misstep/base/budget.hpp"

namespace misstep::cli {

/// The exit status.
enum class Status { kClean = 0, kFound = 1, kBadInput = 2, kNoVerdict = 3 };

struct About;

/// What every command is given.
struct Context {
  /// An option or argument as it was understood.
  struct Given {
    std::string names;  ///< of its entry
    std::string value;
    std::vector<std::string> words;  ///< that would give it again
  };

  bool json = false;
  std::uint64_t seed = 1;
  std::optional<std::uint32_t> jobs;  ///< at least 1, if given
  std::optional<double> time_limit;
  Budget budget;
  std::vector<Given> given;
  std::vector<std::string> tail;  ///< what follows `--`

  /// Declares the options that set these fields.
  void declare(Options& options);
  /// Gives an option or argument a value.
  void set(const Options::Entry& entry, const std::string& value);
  /// Checks all that was set, and starts the budget.
  void start(const About& about, const Options& options);
  /// Whether any of the options with these names was given.
  [[nodiscard]] bool has(const std::vector<std::string>& names) const {
    return words_without(names) != words_without({});
  }
  /// The words of `given`, but for the options whose names are `dropped`.
  [[nodiscard]] std::vector<std::string> words_without(const std::vector<std::string>& dropped) const;
};

/// One command of the program. Errors are thrown; `main` prints them.
class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  /// Its own options, and those that every command which reads a model has.
  void declare_all(Options& options);
  virtual void declare(Options& options) = 0;
  virtual Status run(const Context& context) = 0;
};

struct About {
  std::string name;
  std::string summary;      ///< one line, without a full stop
  std::string example;      ///< one command a line
  bool takes_tail = false;  ///< whether `-- COMMAND…` may follow
  std::function<std::unique_ptr<Command>()> make;
};

/// Every command, by name.
[[nodiscard]] const std::vector<About>& commands();
/// Throws `UsageError` if there is none.
[[nodiscard]] const About& command_named(const std::string& name);
void add_command(About about);

/// A command's file holds one of these, as a constant.
template <class Kind>
struct Registered {
  explicit Registered(About about) {
    about.make = [] { return std::make_unique<Kind>(); };
    add_command(std::move(about));
  }
};

}  // namespace misstep::cli
