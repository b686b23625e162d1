#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"

namespace misstep {
struct BoxOptions;
struct Log;
struct Model;
struct Specification;
}  // namespace misstep

namespace misstep::cli {

/// Who runs a command: the program in a terminal, or Python. It gets what the command says, and may hold
/// things in memory that go by a name in place of a file's.
class Front : public Supervisor {
 public:
  /// While it lives, `front()` on this thread is that front.
  class Scope {
   public:
    explicit Scope(Front& front);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Front* outer_;
  };

  virtual void print(std::string_view text) = 0;
  virtual void clear_progress() {}
  /// The answer for people, of a command that may print it as JSON.
  virtual void offer_text(const std::function<std::string()>& /*text*/) {}
  /// A message of the library, with the options in it as users write them here.
  [[nodiscard]] virtual std::string spelled(std::string_view text) const { return std::string(text); }
  /// Whether someone reads what is printed while the command still runs, and can use a line for a shell.
  [[nodiscard]] virtual bool is_program() const { return false; }

  [[nodiscard]] virtual const Model* model(const std::string& /*name*/) const { return nullptr; }
  [[nodiscard]] virtual const Specification* specification(const std::string& /*name*/) const {
    return nullptr;
  }
  [[nodiscard]] virtual const Log* log(const std::string& /*name*/) const { return nullptr; }
  /// Adds a system that lives in this process.
  virtual void add_system(BoxOptions& /*options*/) const {}

  std::vector<std::string> constants;  ///< NAME=VALUE, for every model that the command reads
};

[[nodiscard]] Front& front();

/// A remark for the user.
inline void note(const std::string& text) { front().note(text); }
inline void print(std::string_view text) { front().print(text); }
/// Call it before writing to standard output in any other way.
inline void clear_progress() { front().clear_progress(); }
/// Writes to the file `path`, or for "" and "-" prints.
void write_output(const std::string& path, std::string_view text);

}  // namespace misstep::cli
