#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace misstep::cli {

/// A command's arguments and options as plain data, from which the parser, the help, the manual page and
/// the shell completion are made. A spelling is "--extra-states K", "-o,--output FILE", "--count" or "MODEL".
class Options {
 public:
  struct Entry {
    std::string names;  ///< "-o,--output", or "MODEL" for an argument
    std::string value;  ///< "FILE"; empty for a flag or an argument
    std::string help;
    std::function<void(const std::string&)> set;
    std::vector<std::string> choices;
    bool required = false;
    bool repeats = false;
    std::string may_replace;  ///< for a file to write: the names of the one input that it may be

    [[nodiscard]] bool is_argument() const { return !names.starts_with('-'); }
    [[nodiscard]] bool is_flag() const { return !is_argument() && value.empty(); }
  };

  /// An option, or an argument if the spelling has no dash. Set `required` on the result to demand it.
  /// A `bool` is a flag, a vector collects every use, and numbers may not be negative.
  template <class Value>
  Entry& add(std::string_view spelling, Value& target, std::string_view help) {
    Entry& entry = add_entry(spelling, help);
    entry.set = [&target, names = entry.names](const std::string& text) { assign(target, text, names); };
    entry.repeats = std::is_same_v<Value, std::vector<std::string>>;
    return entry;
  }
  /// An argument that must be given.
  template <class Value>
  void argument(std::string_view name, Value& target, std::string_view help) {
    add(name, target, help).required = true;
  }
  /// An option whose value is one of `choices`, in any letter case.
  Entry& choice(std::string_view spelling, std::string& target, std::vector<std::string> choices,
                std::string_view help);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  Entry& add_entry(std::string_view spelling, std::string_view help);

  static void assign(bool& target, const std::string& text, const std::string& names);
  static void assign(std::string& target, const std::string& text, const std::string& names);
  static void assign(std::vector<std::string>& target, const std::string& text, const std::string& names);
  static void assign(std::uint32_t& target, const std::string& text, const std::string& names);
  static void assign(std::uint64_t& target, const std::string& text, const std::string& names);
  static void assign(double& target, const std::string& text, const std::string& names);
  template <class Value>
  static void assign(std::optional<Value>& target, const std::string& text, const std::string& names) {
    assign(target.emplace(), text, names);
  }

  std::vector<Entry> entries_;
};

}  // namespace misstep::cli
