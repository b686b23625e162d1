#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "misstep/base/text.hpp"
#include "misstep/formats/nusmv/smv.hpp"
#include "misstep/formats/nusmv/smv_tokens.hpp"
#include "misstep/formats/nusmv/smv_types.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Precedence climbing. Names come out as scalars, until `resolve_types` knows better.
class ExpressionReader {
 public:
  /// `section` says which temporal operators there are.
  ExpressionReader(Tokens& tokens, std::string_view section)
      : tokens_(tokens), ctl_(section == "SPEC" || section == "CTLSPEC"), ltl_(section == "LTLSPEC") {}

  Expr read(int loosest = 0) {
    check_depth(++depth_);
    Expr left = operand();
    for (std::optional<Op> op = infix(); op && level(*op) >= loosest; op = infix()) {
      left = operation(*op, std::move(left));
      check_depth(left->depth);
    }
    --depth_;
    return left;
  }

 private:
  void check_depth(std::size_t depth) const {
    if (depth > kMaxDepth) tokens_.fail(fmt::format("nested more than {} deep", kMaxDepth));
  }

  [[nodiscard]] std::optional<Op> infix() const {
    static const std::unordered_map<std::string_view, Op> kInfix = {
        {"->", Op::kImplies}, {"<->", Op::kIff},   {"?", Op::kChoose},    {"|", Op::kOr},
        {"xor", Op::kXor},    {"xnor", Op::kXnor}, {"&", Op::kAnd},       {"=", Op::kEqual},
        {"!=", Op::kUnequal}, {"<", Op::kOrder},   {"<=", Op::kOrder},    {">", Op::kOrder},
        {">=", Op::kOrder},   {"in", Op::kIn},     {"union", Op::kUnion}, {"..", Op::kRange},
        {"+", Op::kSum},      {"-", Op::kSum},     {"*", Op::kProduct},   {"/", Op::kProduct},
        {"mod", Op::kProduct}};
    if (ltl_ && is_one_of(tokens_.peek(), {"U", "V", "S", "T"})) return Op::kUntil;
    const auto found = kInfix.find(tokens_.peek());
    return found == kInfix.end() ? std::nullopt : std::optional(found->second);
  }

  Expr operation(Op op, Expr left) {
    const std::string text = tokens_.take();
    std::vector<Expr> parts{std::move(left)};
    if (op == Op::kChoose) parts.push_back(read_to(":"));
    const bool groups_right = op == Op::kImplies || op == Op::kChoose;
    do {
      parts.push_back(read(level(op) + (groups_right ? 0 : 1)));
    } while ((op == Op::kAnd || op == Op::kOr) && tokens_.eat(text));
    return apply(op, text, std::move(parts));
  }

  Expr read_to(std::string_view closer) {
    Expr inner = read();
    tokens_.expect(closer);
    return inner;
  }

  Expr operand() {
    if (tokens_.eat("(")) return read_to(")");
    if (tokens_.eat("!")) return apply(Op::kNot, "!", {read(level(Op::kNot))});
    if (tokens_.eat("-")) return negative();
    if (tokens_.eat("case")) return arms();
    if (tokens_.eat("{")) return set();
    if (tokens_.eat("next")) {
      tokens_.expect("(");
      return apply(Op::kNext, "next", {read_to(")")});
    }
    if (Expr formula = temporal()) return formula;
    if (is_one_of(tokens_.peek(), {"TRUE", "FALSE"}))
      return leaf(Op::kConstant, tokens_.take(), Type::kBoolean);
    if (parse_integer(tokens_.peek())) return leaf(Op::kConstant, tokens_.take(), Type::kScalar);
    if (!tokens_.sees_name()) tokens_.fail_expected("an expression");
    return leaf(Op::kName, tokens_.take(), Type::kScalar);
  }

  Expr negative() {
    if (parse_integer(tokens_.peek())) return leaf(Op::kConstant, "-" + tokens_.take(), Type::kScalar);
    return apply(Op::kMinus, "-", {read(level(Op::kMinus))});
  }

  /// Null if the next token starts no temporal formula.
  Expr temporal() {
    const std::string word = tokens_.peek();
    if ((ctl_ && is_one_of(word, {"AG", "AF", "AX", "EG", "EF", "EX"})) ||
        (ltl_ && is_one_of(word, {"G", "F", "X", "H", "O", "Y", "Z"}))) {
      tokens_.take();
      return apply(Op::kTemporal, word, {read(level(Op::kTemporal))});
    }
    if (!ctl_ || !is_one_of(word, {"A", "E"})) return nullptr;
    tokens_.take();
    if (!tokens_.eat("[")) return leaf(Op::kName, word, Type::kScalar);
    return apply(Op::kPathUntil, word, {read_to("U"), read_to("]")});
  }

  Expr arms() {
    std::vector<Expr> parts;
    do {
      parts.push_back(read_to(":"));
      parts.push_back(read_to(";"));
    } while (!tokens_.eat("esac"));
    return apply(Op::kCase, "case", std::move(parts));
  }

  Expr set() {
    std::vector<Expr> parts;
    do {
      parts.push_back(read());
    } while (tokens_.eat(","));
    tokens_.expect("}");
    return apply(Op::kSet, "{", std::move(parts));
  }

  Tokens& tokens_;
  bool ctl_;
  bool ltl_;
  std::size_t depth_ = 0;
};

class ModuleReader {
 public:
  ModuleReader(std::string_view text, const std::string& file) : tokens_(text, file), file_(file) {}

  Module read() {
    tokens_.expect("MODULE");
    module_.name = tokens_.take_name();
    if (tokens_.peek() == "(") refuse_modules();
    while (!tokens_.peek().empty()) section();
    const Dependencies found = dependencies(module_.statements);
    if (found.circular) {
      throw InputError({file_, lines_[*found.circular]},
                       fmt::format("the value of {} depends on a circular definition",
                                   excerpt(module_.statements[*found.circular].name)));
    }
    resolve_types(module_, found.order);
    return std::move(module_);
  }

 private:
  [[noreturn]] void refuse_modules() const { tokens_.fail("the model is modular, not flat"); }

  void section() {
    if (is_one_of(tokens_.peek(), {"MODULE", "ISA"})) refuse_modules();
    if (!is_section(tokens_.peek())) tokens_.fail_expected("a section such as VAR, ASSIGN or SPEC");
    if (is_one_of(tokens_.peek(), {"COMPASSION", "COMPUTE", "PSLSPEC"})) {
      tokens_.fail(fmt::format("{} sections are not read", tokens_.peek()));
    }
    section_ = tokens_.take();
    if (section_ == "CONSTANTS") return constants();
    if (!is_one_of(section_, {"VAR", "IVAR", "FROZENVAR", "DEFINE", "ASSIGN"})) return formula();
    while (!tokens_.peek().empty() && !is_section(tokens_.peek())) {
      section_.ends_with("VAR") ? variable() : definition();
      tokens_.expect(";");
    }
  }

  void constants() {
    do {
      const std::string name = tokens_.take_name();
      add(Kind::kConstant, name, leaf(Op::kConstant, name, Type::kScalar));
    } while (tokens_.eat(","));
    tokens_.expect(";");
  }

  void formula() {
    std::string name;
    if (tokens_.eat("NAME")) {
      name = tokens_.take_name();
      tokens_.expect(":=");
    }
    add(section_.ends_with("SPEC") ? Kind::kProperty : Kind::kConstraint, name, expression());
    tokens_.eat(";");
  }

  void variable() {
    const std::string name = tokens_.take_name();
    tokens_.expect(":");
    if (is_one_of(tokens_.peek(), {"array", "word", "signed", "unsigned", "integer", "real"})) {
      tokens_.fail(fmt::format("{} has a type other than boolean, an enumeration or a range", excerpt(name)));
    }
    if (tokens_.peek() == "process") refuse_modules();
    const Expr type = expression();
    if (type->text != "boolean" && type->op != Op::kSet && type->op != Op::kRange) refuse_modules();
    add(Kind::kVariable, name, type);
  }

  void definition() {
    Kind kind = section_ == "DEFINE" ? Kind::kDefine : Kind::kAlways;
    const bool timed = kind == Kind::kAlways && is_one_of(tokens_.peek(), {"init", "next"});
    if (timed) {
      kind = tokens_.take() == "init" ? Kind::kInit : Kind::kNext;
      tokens_.expect("(");
    }
    const std::string name = tokens_.take_name();
    if (timed) tokens_.expect(")");
    tokens_.expect(":=");
    add(kind, name, expression());
  }

  Expr expression() { return ExpressionReader(tokens_, section_).read(); }

  void add(Kind kind, const std::string& name, Expr value) {
    const Statement& added =
        module_.statements.emplace_back(Statement{kind, section_, name, std::move(value)});
    lines_.push_back(tokens_.line());
    if (added.states() || kind == Kind::kConstant) return;
    if (!given_.emplace(added.assigns() ? kind : Kind::kVariable, name).second) {
      tokens_.fail(fmt::format("{} is {} twice", excerpt(name), added.assigns() ? "assigned" : "declared"));
    }
  }

  Tokens tokens_;
  std::string file_;
  std::string section_;
  Module module_;
  std::vector<std::size_t> lines_;
  std::set<std::pair<Kind, std::string>> given_;
};

}  // namespace

Module parse(std::string_view text, const std::string& file) { return ModuleReader(text, file).read(); }

}  // namespace misstep::smv
