#include "misstep/formats/dimacs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <unordered_set>

#include "misstep/base/input_file.hpp"
#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Literal = Cnf::Literal;

constexpr Literal kMaxVariable = std::numeric_limits<Literal>::max();

template <class Rename>
void rename_variables(Cnf& formula, const Rename& rename) {
  for (Literal& literal : formula.literals) literal = literal < 0 ? -rename(-literal) : rename(literal);
  for (Cnf::Block& block : formula.prefix) {
    for (Literal& variable : block.variables) variable = rename(variable);
  }
}

class DimacsReader {
 public:
  DimacsReader(std::string_view text, const std::string& file) : scanner_(text, {file, 1}) {}

  Cnf read() {
    read_comments();
    read_header();
    for (read_comments(); scanner_.sees("a") || scanner_.sees("e"); read_comments()) read_block();
    bool open = false;
    for (; !scanner_.done() && !scanner_.sees("%"); read_comments()) {
      const Literal literal = read_literal();
      open = literal != 0;
      open ? formula_.literals.push_back(literal) : formula_.end_clause();
    }
    if (open) formula_.end_clause();
    find_rules();
    number_densely();
    normalise(formula_);
    return std::move(formula_);
  }

 private:
  void find_rules() {
    const std::string extension = extension_of(scanner_.where().file);
    if (formula_.prefix.empty() && extension != ".qdimacs" && extension != ".qcnf") return;
    formula_.rules = {true, true};
    for (std::size_t clause = 0; clause < formula_.size(); ++clause)
      formula_.rules.no_empty_clause &= !formula_[clause].empty();
    for (const Cnf::Block& block : formula_.prefix) {
      if (!block.variables.empty()) formula_.rules.innermost_existential = !block.universal;
    }
  }

  void read_comments() {
    while (scanner_.sees("c"))
      formula_.comments.emplace_back(scanner_.take(scanner_.rest().find_first_of("\r\n")));
  }

  void read_header() {
    if (!scanner_.eat_word("p") || !scanner_.eat_word("cnf")) scanner_.fail_expected("the header \"p cnf\"");
    for (const char* const count : {"the number of variables", "the number of clauses"}) {
      if (!is_digit(scanner_.peek())) scanner_.fail_expected(count);
      scanner_.word();
    }
  }

  void read_block() {
    Cnf::Block& block = formula_.prefix.emplace_back();
    block.universal = scanner_.take(1) == "a";
    while (const Literal variable = read_literal()) {
      if (variable < 0) scanner_.fail(fmt::format("a quantifier binds a variable, not {}", variable));
      if (!bound_.insert(variable).second)
        scanner_.fail(fmt::format("variable {} is quantified twice", variable));
      block.variables.push_back(variable);
    }
  }

  Literal read_literal() {
    scanner_.skip();
    const std::string_view rest = scanner_.rest();
    const char* const first = rest.data();
    const char* const last = first + rest.size();
    Literal literal = 0;
    const auto [stop, error] = std::from_chars(first, last, literal);
    if (error != std::errc{} || literal < -kMaxVariable || (stop != last && !is_space(*stop))) {
      scanner_.fail_expected(fmt::format("0 or a literal from -{0} to {0}", kMaxVariable));
    }
    scanner_.take(static_cast<std::size_t>(stop - rest.data()));
    return literal;
  }

  /// So that no table is as long as the greatest number in the file.
  void number_densely() {
    std::vector<Literal>& numbers = formula_.numbers;
    numbers.assign(bound_.begin(), bound_.end());
    for (const Literal literal : formula_.literals) numbers.push_back(std::abs(literal));
    std::sort(numbers.begin(), numbers.end());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    numbers.shrink_to_fit();
    formula_.variables = numbers.size();
    if (numbers.empty() || static_cast<std::size_t>(numbers.back()) == numbers.size()) return;
    rename_variables(formula_, [&numbers](Literal number) {
      return static_cast<Literal>(std::upper_bound(numbers.begin(), numbers.end(), number) - numbers.begin());
    });
  }

  Scanner scanner_;
  Cnf formula_;
  std::unordered_set<Literal> bound_;
};

/// Drops the variables that were renamed to 0.
void tidy_prefix(std::vector<Cnf::Block>& prefix) {
  std::vector<Cnf::Block> tidy;
  for (const Cnf::Block& block : prefix) {
    for (const Literal variable : block.variables) {
      if (variable == 0) continue;
      if (tidy.empty() || tidy.back().universal != block.universal) tidy.push_back({block.universal, {}});
      tidy.back().variables.push_back(variable);
    }
  }
  prefix = std::move(tidy);
}

void print_line(const Cnf& formula, Cnf::Clause literals, std::string& text) {
  std::array<char, 16> digits{};
  for (Literal literal : literals) {
    if (!formula.numbers.empty()) literal = formula.numbers[std::abs(literal) - 1] * (literal < 0 ? -1 : 1);
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size() - 1, literal).ptr;
    *end = ' ';
    text.append(digits.data(), static_cast<std::size_t>(end + 1 - digits.data()));
  }
  text += "0\n";
}

}  // namespace

void normalise(Cnf& formula) {
  std::vector<Literal> renamed(formula.variables + 1, 0);
  for (const Literal literal : formula.literals) renamed[std::abs(literal)] = 1;
  std::size_t used = 0;
  for (std::size_t variable = 1; variable <= formula.variables; ++variable) {
    if (renamed[variable] == 0) continue;
    if (!formula.numbers.empty()) formula.numbers[used] = formula.numbers[variable - 1];
    renamed[variable] = static_cast<Literal>(++used);
  }
  if (used < formula.variables) rename_variables(formula, [&renamed](Literal old) { return renamed[old]; });
  formula.variables = used;
  if (!formula.numbers.empty()) formula.numbers.resize(used);
  tidy_prefix(formula.prefix);
}

Cnf parse_dimacs(std::string_view text, const std::string& file) { return DimacsReader(text, file).read(); }

std::string print_dimacs(const Cnf& formula) {
  std::string text;
  for (const std::string& comment : formula.comments) text += comment + "\n";
  const std::size_t greatest = formula.numbers.empty() ? formula.variables : formula.numbers.back();
  text += fmt::format("p cnf {} {}\n", greatest, formula.size());
  text.reserve(text.size() + (std::to_string(greatest).size() + 2) * formula.literals.size() +
               2 * formula.size());
  for (const Cnf::Block& block : formula.prefix) {
    text += block.universal ? "a " : "e ";
    print_line(formula, block.variables, text);
  }
  for (std::size_t clause = 0; clause < formula.size(); ++clause) print_line(formula, formula[clause], text);
  return text;
}

}  // namespace misstep
