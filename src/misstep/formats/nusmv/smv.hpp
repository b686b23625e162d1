#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// An SMV file as syntax, in the language of NuSMV 2.7.

namespace misstep::smv {

enum class Op : std::uint8_t {
  kName,      ///< also with its fixed selectors: a.b[3]
  kConstant,  ///< TRUE, FALSE, a number, a word, or a value of an enumeration
  kIndex,     ///< a[i]
  kField,     ///< a[i].b, where the text is ".b"
  kNot,
  kNext,
  kAnd,  ///< two or more parts
  kOr,   ///< two or more parts
  kXor,
  kXnor,
  kIff,
  kImplies,
  kEqual,
  kUnequal,
  kOrder,  ///< < <= > >=
  kIn,
  kUnion,
  kSet,
  kRange,
  kShift,    ///< << >>
  kSum,      ///< + -
  kProduct,  ///< * / mod
  kConcatenation,
  kBits,  ///< w[7:0]
  kCall,  ///< count(a, b); without a name, the pair of COMPASSION
  kList,  ///< [a, b] as an array, and MIN[a, b] of COMPUTE
  kMinus,
  kChoose,     ///< guard ? value : value
  kCase,       ///< guard, value, guard, value…
  kTemporal,   ///< AG, X and the other prefixes
  kUntil,      ///< U, V, S and T of LTL
  kPathUntil,  ///< A [ p U q ], where the text is "A U"
  kPsl,        ///< a formula of PSL, as its names and the raw text between them
  kRaw,        ///< text that is no value: a piece of PSL, or a type such as `boolean`
  kWordType,   ///< of its width
  kArrayType,  ///< of its range and the type of its elements
  kInstance,   ///< of the module that the text names, with its arguments
  kProcess,    ///< likewise
};

/// No rule folds what is opaque: words, reals, whole arrays and instances.
enum class Type : std::uint8_t { kBoolean, kScalar, kOpaque, kSet };

struct Node;
/// Nodes never change, so a candidate shares all that it does not touch with the model that it came from.
using Expr = std::shared_ptr<const Node>;

struct Node {
  Op op;
  Type type;
  std::string text;  ///< the name, the constant, or how the operator is spelled
  std::vector<Expr> parts;
  std::size_t nodes = 1;
  std::size_t depth = 1;
  std::size_t hash = 0;
};

/// The deepest expression that is read or built. It bounds every recursion over one.
inline constexpr std::size_t kMaxDepth = 1000;

[[nodiscard]] Expr leaf(Op op, std::string_view text, Type type);
/// The type follows from those of `parts`.
[[nodiscard]] Expr apply(Op op, std::string_view text, std::vector<Expr> parts);
/// The operator of `node` over other `parts`. An element of an array keeps its type.
[[nodiscard]] Expr with_parts(const Node& node, std::vector<Expr> parts);
[[nodiscard]] Expr with_type(const Node& node, Type type);
[[nodiscard]] Expr truth_constant(bool value, bool digits);
/// Whether `node` names something that is declared, or an element of it.
[[nodiscard]] bool is_reference(const Node& node);
[[nodiscard]] bool same(const Expr& first, const Expr& second);
/// The value of TRUE, FALSE, 1 and 0.
[[nodiscard]] std::optional<bool> truth(const Expr& expr);
/// Whether part `index` of a `case` or `? :` is a guard.
[[nodiscard]] bool is_guard(const Node& node, std::size_t index);
/// Calls `visit` for each name and constant, and says whether it stands in a `next`.
void each_leaf(const Expr& expr, const std::function<void(const Node&, bool in_next)>& visit,
               bool in_next = false);

/// "a", ".b" and "[3]" of the name `a.b[3]`.
[[nodiscard]] std::vector<std::string_view> components(std::string_view name);

/// What a variable that is declared with `type` holds.
[[nodiscard]] Type value_type(const Node& type);
/// A low or a high value of that type; null for an array.
[[nodiscard]] Expr value_of_type(const Node& type, bool high, bool digits);

/// How tightly an operator binds, as in NuSMV: higher is tighter.
[[nodiscard]] int level(Op op);

struct Statement {
  enum class Kind : std::uint8_t {
    kVariable,
    kConstant,
    kDefine,
    kInit,
    kNext,
    kAlways,
    kConstraint,
    kProperty,
    kParameter,
    kInstance,
    kInclude  ///< ISA
  };

  Kind kind;
  std::string section;    ///< its keyword, such as IVAR or TRANS
  std::string name;       ///< what is declared or assigned; of a property, its NAME if any
  Expr value;             ///< of a variable, its type; of a constant, itself
  Expr target = nullptr;  ///< in place of `name`, if what is assigned has a computed index
  std::size_t line = 0;

  [[nodiscard]] bool assigns() const {
    return kind == Kind::kInit || kind == Kind::kNext || kind == Kind::kAlways;
  }
  /// What an assignment assigns.
  [[nodiscard]] Expr assigned() const { return target ? target : leaf(Op::kName, name, Type::kScalar); }
  /// Whether it is a formula under a keyword of its own.
  [[nodiscard]] bool states() const { return kind == Kind::kConstraint || kind == Kind::kProperty; }
};

struct Module {
  std::string name = "main";
  bool digits = false;  ///< the dialect: 0 and 1 for FALSE and TRUE
  std::vector<Statement> statements;
};

/// The modules of a file. The root is `main`, or else the first.
using Program = std::vector<Module>;

[[nodiscard]] std::size_t root_of(const Program& program);
/// Whether it is one module without instances, arrays or PSL. Then each name stands for one thing.
[[nodiscard]] bool is_flat(const Program& program);

struct Dependencies {
  /// The defines and `x := e` assignments, by index, each after those that it uses.
  std::vector<std::size_t> order;
  /// A statement whose value depends on itself within one step, or on another that does. Checkers refuse
  /// that.
  std::optional<std::size_t> circular;
};

/// Linear time, and no recursion along chains of defines.
[[nodiscard]] Dependencies dependencies(std::span<const Statement> statements);

/// Throws `InputError` about `file`. Only a flat model may use names that it does not declare. Every `case`
/// of the result ends in a true guard, so that no change to the others can leave it without a value.
[[nodiscard]] Program parse(std::string_view text, const std::string& file);

/// Without comments, and with only the brackets that NuSMV or smvtoaig need.
[[nodiscard]] std::string print(const Program& program);
[[nodiscard]] std::string print(const Module& module);
[[nodiscard]] std::string print(const Expr& expr);

}  // namespace misstep::smv
