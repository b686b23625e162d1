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

// A flat SMV model as syntax: one module, over Boolean, enumerated and range variables.

namespace misstep::smv {

enum class Op : std::uint8_t {
  kName,
  kConstant,  ///< TRUE, FALSE, a number, or a value of an enumeration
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
  kSum,      ///< + -
  kProduct,  ///< * / mod
  kMinus,
  kChoose,     ///< guard ? value : value
  kCase,       ///< guard, value, guard, value…
  kTemporal,   ///< AG, X and the other prefixes
  kUntil,      ///< U, V, S and T of LTL
  kPathUntil,  ///< A [ p U q ] and E [ p U q ]
};

enum class Type : std::uint8_t { kBoolean, kScalar, kSet };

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
[[nodiscard]] bool same(const Expr& first, const Expr& second);
/// The value of TRUE, FALSE, 1 and 0.
[[nodiscard]] std::optional<bool> truth(const Expr& expr);
/// Whether part `index` of a `case` or `? :` is a guard.
[[nodiscard]] bool is_guard(const Node& node, std::size_t index);
/// Calls `visit` for each name and constant, and says whether it stands in a `next`.
void each_leaf(const Expr& expr, const std::function<void(const Node&, bool in_next)>& visit,
               bool in_next = false);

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
    kProperty
  };

  Kind kind;
  std::string section;  ///< its keyword, such as IVAR or TRANS
  std::string name;     ///< what is declared or assigned; of a property, its NAME if any
  Expr value;           ///< of a variable, its type; of a constant, itself

  [[nodiscard]] bool assigns() const {
    return kind == Kind::kInit || kind == Kind::kNext || kind == Kind::kAlways;
  }
  /// Whether it is a formula under a keyword of its own.
  [[nodiscard]] bool states() const { return kind == Kind::kConstraint || kind == Kind::kProperty; }
};

struct Module {
  std::string name = "main";
  bool digits = false;  ///< the dialect: 0 and 1 for FALSE and TRUE
  std::vector<Statement> statements;
};

struct Dependencies {
  /// The defines and `x := e` assignments, by index, each after those that it uses.
  std::vector<std::size_t> order;
  /// A statement whose value depends on itself within one step, or on another that does. Checkers refuse
  /// that.
  std::optional<std::size_t> circular;
};

/// Linear time, and no recursion along chains of defines.
[[nodiscard]] Dependencies dependencies(std::span<const Statement> statements);

/// Throws `InputError` about `file`, also for modules, arrays and words. Every `case` of the result ends in a
/// true guard, so that no change to the others can leave it without a value.
[[nodiscard]] Module parse(std::string_view text, const std::string& file);

/// Without comments, and with only the brackets that NuSMV or smvtoaig need.
[[nodiscard]] std::string print(const Module& module);
[[nodiscard]] std::string print(const Expr& expr);

}  // namespace misstep::smv
