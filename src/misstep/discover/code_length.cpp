#include "misstep/discover/code_length.hpp"

#include <cmath>

namespace misstep::discovery {
namespace {

/// Stirling's series for log Γ(x), without its constant.
double stirling(double x) { return (x - 0.5) * std::log(x) - x + 1 / (12 * x); }

}  // namespace

DirichletCode::RisingFactorial::RisingFactorial(double start) : start_(start), table_(1024) {
  for (std::size_t n = 1; n < table_.size(); ++n)
    table_[n] = table_[n - 1] + std::log(start + static_cast<double>(n - 1));
}

double DirichletCode::RisingFactorial::beyond_table(std::uint64_t n) const {
  return table_.back() + stirling(start_ + static_cast<double>(n)) -
         stirling(start_ + static_cast<double>(table_.size() - 1));
}

DirichletCode::DirichletCode(double each, double total) : each_(each), total_(total) {}

DirichletCode event_code(Id symbols) {
  constexpr double kTotal = 0.5;  // so little expects a state to have a few events out of many
  return {kTotal / symbols, kTotal};
}

DirichletCode target_code() {
  constexpr double kTargets = 20;  // a typical number of states; the result hardly depends on it
  return {1 / kTargets, 1};
}

}  // namespace misstep::discovery
