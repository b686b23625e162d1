#include "misstep/spec/formula.hpp"

#include <algorithm>
#include <span>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/spec/quoted_name.hpp"

namespace misstep {
namespace {

using Connective = Formula::Op;

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const Location& start)
      : text_(text), scanner_(text, start, {.line = "#"}) {}

  Formula parse() {
    if (scanner_.done()) scanner_.fail("the formula is empty");
    formula_.root = equivalence();
    if (!scanner_.done()) scanner_.fail_expected("an operator such as &, |, -> or U");
    add_conjuncts(formula_.root, false);
    return std::move(formula_);
  }

 private:
  Id add(Connective op, Id left = kNone, Id right = kNone) {
    formula_.nodes.push_back({op, left, right});
    written_.emplace_back();
    return static_cast<Id>(formula_.nodes.size() - 1);
  }

  std::size_t here() {
    scanner_.skip();
    return scanner_.offset();
  }

  /// Notes that `node` was written from `first` to the last operand read, unless a narrower place is known.
  Id written(Id node, std::size_t first) {
    if (written_[node].empty()) written_[node] = text_.substr(first, operand_end_ - first);
    return node;
  }

  /// Balanced, so that a long list makes no deep tree.
  Id combine(Connective op, std::span<const Id> parts) {
    if (parts.size() == 1) return parts[0];
    const Id left = combine(op, parts.first(parts.size() / 2));
    return add(op, left, combine(op, parts.subspan(parts.size() / 2)));
  }

  Id equivalence() {
    const std::size_t first = here();
    const Id left = implication();
    if (!scanner_.eat("<->") && !scanner_.eat("<=>")) return left;
    const Scanner::Nested nested(scanner_);
    const Id right = equivalence();
    const Id both = add(Connective::kAnd, left, right);
    return written(add(Connective::kImplies, add(Connective::kOr, left, right), both), first);
  }

  Id implication() {
    const std::size_t first = here();
    const Id left = disjunction();
    if (!scanner_.eat("->") && !scanner_.eat("=>")) return left;
    const Scanner::Nested nested(scanner_);
    return written(add(Connective::kImplies, left, implication()), first);
  }

  Id disjunction() {
    const std::size_t first = here();
    std::vector<Id> parts{conjunction()};
    while (scanner_.eat("||") || scanner_.eat("|")) parts.push_back(conjunction());
    return written(combine(Connective::kOr, parts), first);
  }

  Id conjunction() {
    std::vector<Id> parts{until()};
    while (scanner_.eat("&&") || scanner_.eat("&")) parts.push_back(until());
    return combine(Connective::kAnd, parts);
  }

  Id until() {
    const Scanner::Nested nested(scanner_);
    const std::size_t first = here();
    const Id left = unary();
    if (scanner_.eat_word("U")) return written(add(Connective::kUntil, left, until()), first);
    if (scanner_.eat_word("W")) {
      const Id strong = add(Connective::kUntil, left, until());
      return written(add(Connective::kOr, strong, add(Connective::kAlways, left)), first);
    }
    if (scanner_.eat_word("R")) {
      const Id right = add(Connective::kNot, until());
      return written(add(Connective::kNot, add(Connective::kUntil, add(Connective::kNot, left), right)),
                     first);
    }
    return left;
  }

  Id applied(Connective op) {
    const Scanner::Nested nested(scanner_);
    return add(op, unary());
  }

  Id unary() {
    const std::size_t first = here();
    if (scanner_.eat("!") || scanner_.eat("~")) return written(applied(Connective::kNot), first);
    if (scanner_.eat("[]")) return written(applied(Connective::kAlways), first);
    if (scanner_.eat("<>")) return written(applied(Connective::kEventually), first);
    const std::string_view word = next_name();
    if (has_no_break_space(word)) scanner_.fail(no_break_space_in(word));
    if (!word.empty() && word.find_first_not_of("XFG") == std::string_view::npos) {
      const char letter = scanner_.take(1)[0];
      return written(applied(letter == 'X'   ? Connective::kNext
                             : letter == 'F' ? Connective::kEventually
                                             : Connective::kAlways),
                     first);
    }
    if (scanner_.eat("(")) {
      const Id inside = equivalence();
      scanner_.expect(")");
      operand_end_ = scanner_.offset();
      return inside;
    }
    const Id leaf = atom(word);
    operand_end_ = scanner_.offset();
    return written(leaf, first);
  }

  Id atom(std::string_view word) {
    if (scanner_.sees("\"")) return add(Connective::kEvent, formula_.events.add(quoted_name(scanner_)));
    if (word.empty() || word == "U") scanner_.fail_expected("an event's name");
    scanner_.take(word.size());
    if (word == "true") return add(Connective::kTrue);
    if (word == "false") return add(Connective::kFalse);
    return add(Connective::kEvent, formula_.events.add(word));
  }

  /// The bare name that comes next, without taking it. It may hold a hyphen that starts no arrow.
  [[nodiscard]] std::string_view next_name() const {
    const std::string_view rest = scanner_.rest();
    std::size_t length = 0;
    while (length < rest.size() && !rest.substr(length).starts_with("->") &&
           (is_word(rest[length]) || std::string_view("-.:/").find(rest[length]) != std::string_view::npos)) {
      ++length;
    }
    return rest.substr(0, length);
  }

  void add_conjuncts(Id id, bool always) {
    const Formula::Node node = formula_.nodes[id];
    if (node.op == Connective::kAnd) {
      add_conjuncts(node.left, always);
      add_conjuncts(node.right, always);
    } else if (node.op == Connective::kAlways && formula_.nodes[node.left].op == Connective::kAnd) {
      add_conjuncts(node.left, true);
    } else if (always) {
      const std::string text = "G (" + one_line(written_[id]) + ")";
      formula_.conjuncts.push_back({add(Connective::kAlways, id), text});
    } else {
      formula_.conjuncts.push_back({id, one_line(written_[id])});
    }
  }

  static std::string one_line(std::string_view text) {
    std::string line;
    for (const std::string_view word : split_words(text)) line.append(line.empty() ? "" : " ").append(word);
    return line;
  }

  std::string_view text_;
  Scanner scanner_;
  Formula formula_;
  std::vector<std::string_view> written_;  // by node
  std::size_t operand_end_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text, const Location& start) {
  return FormulaParser(text, start).parse();
}

}  // namespace misstep
