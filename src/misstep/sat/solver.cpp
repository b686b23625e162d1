#include "misstep/sat/solver.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <cstdlib>
#include <limits>

#include "misstep/base/error.hpp"

namespace misstep::sat {
namespace {

// What CaDiCaL holds, with room for its watches and for the copy that it makes when it collects garbage.
constexpr std::size_t kBytesPerVariable = 300;
constexpr std::size_t kBytesPerClause = 110;
constexpr std::size_t kBytesPerLiteral = 8;

constexpr std::uint64_t kEffortPerClause = 400;
constexpr std::uint64_t kEffortPerConflict = 20'000;
constexpr std::uint64_t kEffortPerVariableAndCall = 100;
constexpr std::uint64_t kEffortPerVariableAndConflict = 10;

constexpr int kSatisfiableStatus = 10;
constexpr int kUnsatisfiableStatus = 20;

}  // namespace

struct Solver::Engine final : CaDiCaL::Terminator, CaDiCaL::Learner {
  explicit Engine(const Budget& limits) : budget(limits) {
    solver.set("quiet", 1);
    solver.set("profile", 0);  // profiling asks the kernel for the time at every step
    solver.connect_terminator(this);
    solver.connect_learner(this);
  }

  bool terminate() override { return effort_left == 0 || budget.spent(); }
  bool learning(int /*size*/) override {
    spend(kEffortPerConflict + kEffortPerVariableAndConflict * variables);
    return false;
  }
  void learn(int /*literal*/) override {}
  void spend(std::uint64_t effort) { effort_left -= std::min(effort, effort_left); }

  Budget budget;
  std::uint64_t effort_left = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t variables = 0;
  CaDiCaL::Solver solver;
};

Solver::Solver(const Budget& budget) : engine_(std::make_unique<Engine>(budget)) {
  engine_->solver.add(kTrue);
  engine_->solver.add(0);
}

Solver::~Solver() = default;

const Budget& Solver::budget() const { return engine_->budget; }

void Solver::allow(std::uint64_t effort) { engine_->effort_left = effort; }

void Solver::spend(std::uint64_t effort) { engine_->spend(effort); }

bool Solver::tired() const { return engine_->terminate(); }

std::vector<Literal> Solver::fresh(std::size_t count) {
  std::vector<Literal> literals(count);
  for (Literal& literal : literals) literal = fresh();
  return literals;
}

void Solver::add(std::span<const Literal> clause) {
  if (std::find(clause.begin(), clause.end(), kTrue) != clause.end()) return;
  spend(kEffortPerClause);
  clause_bytes_ += kBytesPerClause + kBytesPerLiteral * clause.size();
  if (clause_bytes_ + kBytesPerVariable * static_cast<std::size_t>(variables_) > budget().memory()) {
    throw OutOfBudget("the SAT formula no longer fits in memory");
  }
  for (const Literal literal : clause) {
    if (literal != kFalse) engine_->solver.add(literal);
  }
  engine_->solver.add(0);
}

void Solver::add_at_most_one(std::span<const Literal> literals) {
  constexpr std::size_t kRung = 6;
  std::vector<Literal> group;
  for (const Literal literal : literals) {
    if (literal == kFalse) continue;
    if (group.size() == kRung) {
      const Literal earlier = fresh();
      for (const Literal member : group) add({-member, earlier});
      group = {earlier};
    }
    for (const Literal member : group) add({-member, -literal});
    group.push_back(literal);
  }
}

void Solver::add_exactly_one(std::span<const Literal> literals) {
  add(literals);
  add_at_most_one(literals);
}

void Solver::prefer(Literal literal) {
  engine_->solver.reserve(std::abs(literal));
  engine_->solver.phase(literal);
}

Answer Solver::solve(std::span<const Literal> assumptions, int conflicts) {
  if (tired()) return Answer::kUnknown;
  engine_->variables = static_cast<std::uint64_t>(variables_);
  spend(kEffortPerVariableAndCall * engine_->variables);
  CaDiCaL::Solver& solver = engine_->solver;
  solver.reserve(variables_);
  for (const Literal literal : assumptions) solver.assume(literal);
  solver.limit("conflicts", conflicts);
  const int status = solver.solve();
  if (status == kSatisfiableStatus) {
    solution_.resize(static_cast<std::size_t>(variables_) + 1);
    for (int variable = 1; variable <= variables_; ++variable) solution_[variable] = solver.val(variable) > 0;
    return Answer::kSatisfiable;
  }
  if (status != kUnsatisfiableStatus) return Answer::kUnknown;
  core_.clear();
  for (const Literal literal : assumptions) {
    if (solver.failed(literal)) core_.push_back(literal);
  }
  return Answer::kUnsatisfiable;
}

bool Solver::value(Literal literal) const {
  const auto variable = static_cast<std::size_t>(std::abs(literal));
  return (variable < solution_.size() && solution_[variable]) == (literal > 0);
}

}  // namespace misstep::sat
