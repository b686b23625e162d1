#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/nusmv/smv.hpp"
#include "misstep/formats/nusmv/smv_flatten.hpp"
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
      : tokens_(tokens),
        ctl_(is_one_of(section, {"SPEC", "CTLSPEC", "COMPUTE"})),
        ltl_(section == "LTLSPEC") {}

  Expr read(int loosest = 0) {
    check_depth(++depth_);
    Expr left = selected(operand());
    for (std::optional<Op> op = infix(); op && level(*op) >= loosest; op = infix()) {
      left = operation(*op, std::move(left));
      check_depth(left->depth);
    }
    --depth_;
    return left;
  }

  /// Expressions with commas between them, and `closer` after them.
  std::vector<Expr> read_list(std::string_view closer) {
    std::vector<Expr> parts;
    do {
      parts.push_back(read());
    } while (tokens_.eat(","));
    tokens_.expect(closer);
    return parts;
  }

 private:
  void check_depth(std::size_t depth) const {
    if (depth > kMaxDepth) tokens_.fail(fmt::format("nested more than {} deep", kMaxDepth));
  }

  [[nodiscard]] std::optional<Op> infix() const {
    static const std::unordered_map<std::string_view, Op> kInfix = {
        {"->", Op::kImplies},  {"<->", Op::kIff},   {"?", Op::kChoose},    {"|", Op::kOr},
        {"xor", Op::kXor},     {"xnor", Op::kXnor}, {"&", Op::kAnd},       {"=", Op::kEqual},
        {"!=", Op::kUnequal},  {"<", Op::kOrder},   {"<=", Op::kOrder},    {">", Op::kOrder},
        {">=", Op::kOrder},    {"in", Op::kIn},     {"union", Op::kUnion}, {"..", Op::kRange},
        {"+", Op::kSum},       {"-", Op::kSum},     {"*", Op::kProduct},   {"/", Op::kProduct},
        {"mod", Op::kProduct}, {"<<", Op::kShift},  {">>", Op::kShift},    {"::", Op::kConcatenation}};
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

  /// `base` with the indices, fields and bits that follow it.
  Expr selected(Expr base) {
    for (;; check_depth(base->depth)) {
      if (base->op == Op::kIndex && tokens_.sees_name() && tokens_.peek().starts_with('.')) {
        base = apply(Op::kField, tokens_.take(), {base});
      } else if (tokens_.eat("[")) {
        const Expr index = read();
        if (tokens_.eat(":")) {
          base = apply(Op::kBits, "[:", {base, index, read_to("]")});
          continue;
        }
        if (!is_reference(*base)) tokens_.fail("only the name of an array can take an index");
        tokens_.expect("]");
        base = apply(Op::kIndex, "[", {base, index});
      } else {
        return base;
      }
    }
  }

  Expr operand() {
    if (tokens_.eat("(")) return read_to(")");
    if (tokens_.eat("!")) return apply(Op::kNot, "!", {read(level(Op::kNot))});
    if (tokens_.eat("-")) return negative();
    if (tokens_.eat("case")) return arms();
    if (tokens_.eat("{")) return apply(Op::kSet, "{", read_list("}"));
    if (tokens_.eat("[")) return apply(Op::kList, "", read_list("]"));
    if (tokens_.eat("next")) {
      tokens_.expect("(");
      return apply(Op::kNext, "next", {read_to(")")});
    }
    if (Expr formula = temporal()) return formula;
    if (is_one_of(tokens_.peek(), {"TRUE", "FALSE"}))
      return leaf(Op::kConstant, tokens_.take(), Type::kBoolean);
    if (parse_integer(tokens_.peek())) return leaf(Op::kConstant, tokens_.take(), Type::kScalar);
    if (is_digit(tokens_.peek()[0])) return leaf(Op::kConstant, tokens_.take(), Type::kOpaque);
    const bool converts = is_one_of(tokens_.peek(), {"signed", "unsigned"});
    if (!converts && !tokens_.sees_name()) tokens_.fail_expected("an expression");
    const std::string name = tokens_.take();
    if (!converts && tokens_.peek() != "(") return leaf(Op::kName, name, Type::kScalar);
    tokens_.expect("(");
    return apply(Op::kCall, name, tokens_.eat(")") ? std::vector<Expr>() : read_list(")"));
  }

  Expr negative() {
    if (parse_integer(tokens_.peek())) return leaf(Op::kConstant, "-" + tokens_.take(), Type::kScalar);
    return apply(Op::kMinus, "-", {read(level(Op::kMinus))});
  }

  std::string bound() {
    if (!parse_integer(tokens_.peek())) tokens_.fail_expected("a number");
    return tokens_.take();
  }

  /// Two numbers, with `between` between them.
  std::string bounds(std::string_view between) {
    const std::string first = bound();
    tokens_.expect(between);
    return fmt::format("{}{}{}", first, between, bound());
  }

  /// Null if the next token starts no temporal formula.
  Expr temporal() {
    std::string word = tokens_.peek();
    if (ctl_ && is_one_of(word, {"A", "E"})) return path_until();
    const bool bounded = ctl_ && is_one_of(word, {"ABF", "ABG", "EBF", "EBG"});
    if (!bounded && !(ctl_ && is_one_of(word, {"AG", "AF", "AX", "EG", "EF", "EX"})) &&
        !(ltl_ && is_one_of(word, {"G", "F", "X", "H", "O", "Y", "Z"}))) {
      return nullptr;
    }
    tokens_.take();
    if (bounded) word += " " + bounds("..");
    if (ltl_ && tokens_.eat("[")) {
      word += " [" + bounds(",") + "]";
      tokens_.expect("]");
    }
    return apply(Op::kTemporal, word, {read(level(Op::kTemporal))});
  }

  Expr path_until() {
    const std::string path = tokens_.take();
    if (!tokens_.eat("[")) return leaf(Op::kName, path, Type::kScalar);
    const Expr before = read();
    const bool bounded = tokens_.eat("BU");
    if (!bounded) tokens_.expect("U");
    const std::string text = path + (bounded ? " BU " + bounds("..") : " U");
    return apply(Op::kPathUntil, text, {before, read_to("]")});
  }

  Expr arms() {
    std::vector<Expr> parts;
    do {
      parts.push_back(read_to(":"));
      parts.push_back(read_to(";"));
    } while (!tokens_.eat("esac"));
    return apply(Op::kCase, "case", std::move(parts));
  }

  Tokens& tokens_;
  bool ctl_;
  bool ltl_;
  std::size_t depth_ = 0;
};

class ProgramReader {
 public:
  ProgramReader(std::string_view text, const std::string& file) : tokens_(text, file) {}

  Program read() {
    do {
      module();
    } while (!tokens_.peek().empty());
    return std::move(program_);
  }

 private:
  [[nodiscard]] bool in_section() const { return !tokens_.peek().empty() && !is_section(tokens_.peek()); }

  void module() {
    tokens_.expect("MODULE");
    const std::string name = tokens_.take_name();
    if (!modules_.insert(name).second)
      tokens_.fail(fmt::format("module {} is declared twice", excerpt(name)));
    program_.push_back({.name = name});
    given_.clear();
    section_.clear();
    if (tokens_.eat("(") && !tokens_.eat(")")) {
      do {
        add(Kind::kParameter, tokens_.take_name(), leaf(Op::kRaw, "", Type::kOpaque));
      } while (tokens_.eat(","));
      tokens_.expect(")");
    }
    while (!tokens_.peek().empty() && tokens_.peek() != "MODULE") section();
  }

  void section() {
    if (!is_section(tokens_.peek())) tokens_.fail_expected("a section such as VAR, ASSIGN or SPEC");
    section_ = tokens_.take();
    if (section_ == "CONSTANTS") return constants();
    if (section_ == "ISA") return add(Kind::kInclude, tokens_.take_name(), leaf(Op::kRaw, "", Type::kOpaque));
    if (!is_one_of(section_, {"VAR", "IVAR", "FROZENVAR", "DEFINE", "MDEFINE", "ASSIGN"})) return formula();
    while (in_section()) {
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
    const bool asks = section_.ends_with("SPEC") || section_ == "COMPUTE";
    add(asks ? Kind::kProperty : Kind::kConstraint, name, formula_body());
    tokens_.eat(";");
  }

  Expr formula_body() {
    if (section_ == "PSLSPEC") return psl();
    if (section_ == "COMPASSION") return pair(Op::kCall, "", "(", ")");
    if (section_ != "COMPUTE") return expression();
    if (!is_one_of(tokens_.peek(), {"MIN", "MAX"})) tokens_.fail_expected("MIN or MAX");
    return pair(Op::kList, tokens_.take(), "[", "]");
  }

  Expr pair(Op op, const std::string& name, std::string_view opener, std::string_view closer) {
    tokens_.expect(opener);
    return apply(op, name, ExpressionReader(tokens_, section_).read_list(closer));
  }

  /// PSL has a grammar of its own, so only its names are picked out.
  Expr psl() {
    std::vector<Expr> parts;
    std::string raw;
    const auto end_raw = [&] {
      if (!raw.empty()) parts.push_back(leaf(Op::kRaw, std::exchange(raw, {}), Type::kOpaque));
    };
    if (!in_section()) tokens_.fail_expected("a formula");
    while (in_section()) {
      if (tokens_.is_spaced() && !(parts.empty() && raw.empty())) raw += ' ';
      if (tokens_.sees_name()) {
        end_raw();
        parts.push_back(leaf(Op::kName, tokens_.take(), Type::kScalar));
      } else {
        raw += tokens_.take();
      }
    }
    end_raw();
    return apply(Op::kPsl, "", std::move(parts));
  }

  void variable() {
    const std::string name = tokens_.take_name();
    tokens_.expect(":");
    const bool process = tokens_.eat("process");
    const Expr declared = type(0);
    if (declared->op == Op::kName || declared->op == Op::kCall) {
      return add(Kind::kInstance, name,
                 apply(process ? Op::kProcess : Op::kInstance, declared->text, declared->parts));
    }
    if (process) tokens_.fail(fmt::format("the process {} is no instance of a module", excerpt(name)));
    add(Kind::kVariable, name, declared);
  }

  /// An instance comes out as a name or a call.
  Expr type(std::size_t dimensions) {
    if (is_one_of(tokens_.peek(), {"boolean", "integer", "real"}))
      return leaf(Op::kRaw, tokens_.take(), Type::kOpaque);
    if (is_one_of(tokens_.peek(), {"word", "signed", "unsigned"})) return word_type();
    if (tokens_.eat("array")) return array_type(dimensions + 1);
    Expr read = expression();
    if (read->op == Op::kSet || read->op == Op::kRange) return read;
    if (read->op != Op::kName && read->op != Op::kCall) tokens_.fail("expected a type or a module");
    if (dimensions > 0) tokens_.fail("NuSMV has no arrays of modules");
    return read;
  }

  Expr word_type() {
    const std::string sign = tokens_.peek() == "word" ? "" : tokens_.take() + " ";
    tokens_.expect("word");
    tokens_.expect("[");
    const Expr width = expression();
    tokens_.expect("]");
    return apply(Op::kWordType, sign + "word", {width});
  }

  Expr array_type(std::size_t dimensions) {
    if (dimensions > Scanner::kMaxDepth)
      tokens_.fail(fmt::format("nested more than {} deep", Scanner::kMaxDepth));
    const Expr range = tokens_.peek() == "word" ? word_type() : expression();
    if (range->op != Op::kRange && range->op != Op::kWordType) tokens_.fail("expected a range such as 0..3");
    tokens_.expect("of");
    return apply(Op::kArrayType, "array", {range, type(dimensions)});
  }

  void definition() {
    Kind kind = section_ == "ASSIGN" ? Kind::kAlways : Kind::kDefine;
    const bool timed = kind == Kind::kAlways && is_one_of(tokens_.peek(), {"init", "next"});
    if (timed) {
      kind = tokens_.take() == "init" ? Kind::kInit : Kind::kNext;
      tokens_.expect("(");
    }
    const Expr target = expression();
    const bool computed = target->op != Op::kName;
    if (computed && (kind == Kind::kDefine || !is_reference(*target))) tokens_.fail("expected a name");
    if (timed) tokens_.expect(")");
    tokens_.expect(":=");
    add(kind, print(target), expression());
    if (computed) program_.back().statements.back().target = target;
  }

  Expr expression() { return ExpressionReader(tokens_, section_).read(); }

  void add(Kind kind, const std::string& name, Expr value) {
    const Statement& added = program_.back().statements.emplace_back(
        Statement{kind, section_, name, std::move(value), nullptr, tokens_.line()});
    if (added.states() || kind == Kind::kConstant || kind == Kind::kInclude) return;
    if (!given_.emplace(added.assigns() ? kind : Kind::kVariable, name).second) {
      tokens_.fail(fmt::format("{} is {} twice", excerpt(name), added.assigns() ? "assigned" : "declared"));
    }
  }

  Tokens tokens_;
  std::string section_;
  Program program_;
  std::set<std::string> modules_;
  std::set<std::pair<Kind, std::string>> given_;  // in this module
};

}  // namespace

Program parse(std::string_view text, const std::string& file) {
  Program program = ProgramReader(text, file).read();
  const Flattening flattening = flatten(program, file);
  const auto misses = std::ranges::find(flattening.missing, false, &Flattening::Missing::tolerated);
  if (misses != flattening.missing.end() && !is_flat(program)) {
    throw InputError({file, misses->line}, fmt::format("{} is not declared{}", excerpt(misses->use.second),
                                                       misses->assigned ? " as a variable" : ""));
  }
  resolve_types(program, flattening);
  return program;
}

}  // namespace misstep::smv
