#include "cli/front.hpp"

#include <utility>

#include "misstep/base/output_file.hpp"

namespace misstep::cli {
namespace {

thread_local Front* current_front = nullptr;

}  // namespace

Front::Scope::Scope(Front& front) : outer_(std::exchange(current_front, &front)) {}

Front::Scope::~Scope() { current_front = outer_; }

Front& front() { return *current_front; }

void write_output(const std::string& path, std::string_view text) {
  if (path.empty() || path == "-") return print(text);
  clear_progress();
  write_file(path, text);
}

}  // namespace misstep::cli
