#include "misstep/formats/nusmv/smv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/names.hpp"
#include "misstep/base/random.hpp"

namespace misstep::smv {
namespace {

Type widest_value(const Node& node) {
  Type widest = Type::kBoolean;
  for (std::size_t index = 0; index < node.parts.size(); ++index) {
    if (!is_guard(node, index)) widest = std::max(widest, node.parts[index]->type);
  }
  return widest;
}

Type type_of_call(const Node& node) {
  if (node.text == "bool") return Type::kBoolean;
  if (node.text == "toint" || node.text == "count" || node.text == "sizeof") return Type::kScalar;
  const bool numeric = node.text == "abs" || node.text == "min" || node.text == "max";
  return numeric ? std::max(Type::kScalar, widest_value(node)) : Type::kOpaque;
}

Type type_of(const Node& node) {
  const bool on_words = widest_value(node) == Type::kOpaque;
  switch (node.op) {
    case Op::kUnion:
    case Op::kSet:
    case Op::kRange:
      return Type::kSet;
    case Op::kSum:
    case Op::kProduct:
    case Op::kMinus:
      return on_words ? Type::kOpaque : Type::kScalar;
    case Op::kNot:
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
    case Op::kXnor:
    case Op::kIff:
    case Op::kImplies:
      return on_words ? Type::kOpaque : Type::kBoolean;
    case Op::kNext:
    case Op::kChoose:
    case Op::kCase:
      return widest_value(node);
    case Op::kCall:
      return type_of_call(node);
    case Op::kEqual:
    case Op::kUnequal:
    case Op::kOrder:
    case Op::kIn:
    case Op::kTemporal:
    case Op::kUntil:
    case Op::kPathUntil:
      return Type::kBoolean;
    default:
      return Type::kOpaque;
  }
}

bool needs_flattening(const Expr& expr) {
  return expr->op == Op::kIndex || expr->op == Op::kArrayType || expr->op == Op::kPsl ||
         (expr->op == Op::kList && expr->text.empty()) || std::ranges::any_of(expr->parts, needs_flattening);
}

/// A name has a value in the first state, in a later one, and in the state after that.
enum Moment : Id { kFirst, kNow, kAfter, kMoments };

/// What each name needs at each moment. A vertex is `name * kMoments + moment`.
class ValueGraph {
 public:
  explicit ValueGraph(std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
      if (gives_value(statement)) names_.add(statement.name);
    }
    source_.assign(names_.size() * kMoments, kNone);
    waiting_.assign(source_.size(), 0);
    for (Id index = 0; index < statements.size(); ++index) {
      if (gives_value(statements[index])) add(statements[index], index);
    }
    std::sort(edges_.begin(), edges_.end());
  }

  /// Kahn's topological sort.
  Dependencies sort() {
    Dependencies result;
    std::vector<Id> ready;
    for (Id vertex = 0; vertex < source_.size(); ++vertex) {
      if (waiting_[vertex] == 0) ready.push_back(vertex);
    }
    while (!ready.empty()) {
      const Id vertex = ready.back();
      ready.pop_back();
      if (vertex % kMoments == kNow && source_[vertex] != kNone) result.order.push_back(source_[vertex]);
      auto edge = std::lower_bound(edges_.begin(), edges_.end(), std::pair{vertex, Id{0}});
      for (; edge != edges_.end() && edge->first == vertex; ++edge) {
        if (--waiting_[edge->second] == 0) ready.push_back(edge->second);
      }
    }
    for (Id vertex = 0; vertex < source_.size() && !result.circular; ++vertex) {
      if (waiting_[vertex] != 0) result.circular = source_[vertex];
    }
    return result;
  }

 private:
  using Kind = Statement::Kind;

  static bool gives_value(const Statement& statement) {
    return statement.assigns() || statement.kind == Kind::kDefine;
  }

  void add(const Statement& statement, Id index) {
    const Id target = names_.find(statement.name) * kMoments;
    const Id first = statement.kind == Kind::kNext ? kAfter : kFirst;
    const Id last = statement.kind == Kind::kInit ? kFirst : kAfter;
    for (Id moment = first; moment <= last; ++moment) source_[target + moment] = index;
    each_leaf(statement.value, [&](const Node& used, bool in_next) {
      const Id name = names_.find(used.text);
      for (Id moment = first; name != kNone && moment <= last; ++moment) {
        const Id plain = statement.kind == Kind::kNext ? Id{kNow} : moment;
        edges_.emplace_back(name * kMoments + (in_next ? Id{kAfter} : plain), target + moment);
        ++waiting_[target + moment];
      }
    });
  }

  Names names_;
  std::vector<Id> source_;  // the statement that gives a vertex its value
  std::vector<Id> waiting_;
  std::vector<std::pair<Id, Id>> edges_;  // from what is used to its user
};

}  // namespace

Expr leaf(Op op, std::string_view text, Type type) {
  return std::make_shared<const Node>(
      Node{.op = op, .type = type, .text = std::string(text), .hash = std::hash<std::string_view>{}(text)});
}

Expr apply(Op op, std::string_view text, std::vector<Expr> parts) {
  Node node{op, Type::kBoolean, std::string(text), std::move(parts)};
  node.type = type_of(node);
  node.hash = std::hash<std::string_view>{}(text);
  for (const Expr& part : node.parts) {
    node.nodes += part->nodes;
    node.depth = std::max(node.depth, part->depth + 1);
    node.hash = mix(mix(node.hash) + part->hash);
  }
  return std::make_shared<const Node>(std::move(node));
}

Expr with_parts(const Node& node, std::vector<Expr> parts) {
  const Expr result = apply(node.op, node.text, std::move(parts));
  return is_reference(node) ? with_type(*result, node.type) : result;
}

Expr with_type(const Node& node, Type type) {
  Node changed = node;
  changed.type = type;
  return std::make_shared<const Node>(std::move(changed));
}

Expr truth_constant(bool value, bool digits) {
  static const Expr kConstants[2][2] = {
      {leaf(Op::kConstant, "FALSE", Type::kBoolean), leaf(Op::kConstant, "TRUE", Type::kBoolean)},
      {leaf(Op::kConstant, "0", Type::kBoolean), leaf(Op::kConstant, "1", Type::kBoolean)}};
  return kConstants[digits ? 1 : 0][value ? 1 : 0];
}

bool is_reference(const Node& node) {
  return node.op == Op::kName || node.op == Op::kIndex || node.op == Op::kField;
}

bool same(const Expr& first, const Expr& second) {
  return first == second || (first->hash == second->hash && first->text == second->text &&
                             std::equal(first->parts.begin(), first->parts.end(), second->parts.begin(),
                                        second->parts.end(), same));
}

std::optional<bool> truth(const Expr& expr) {
  if (expr->op != Op::kConstant) return std::nullopt;
  if (expr->text == "1" || expr->text == "TRUE") return true;
  if (expr->text == "0" || expr->text == "FALSE") return false;
  return std::nullopt;
}

bool is_guard(const Node& node, std::size_t index) {
  return node.op == Op::kCase ? index % 2 == 0 : node.op == Op::kChoose && index == 0;
}

void each_leaf(const Expr& expr, const std::function<void(const Node&, bool)>& visit, bool in_next) {
  if (expr->parts.empty()) visit(*expr, in_next);
  for (const Expr& part : expr->parts) each_leaf(part, visit, in_next || expr->op == Op::kNext);
}

std::vector<std::string_view> components(std::string_view name) {
  std::vector<std::string_view> found;
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    quoted ^= name[at] == '"';
    if (quoted || at == 0 || (name[at] != '.' && name[at] != '[')) continue;
    found.push_back(name.substr(start, at - start));
    start = at;
  }
  found.push_back(name.substr(start));
  return found;
}

Type value_type(const Node& type) {
  if (type.op == Op::kSet || type.op == Op::kRange || type.text == "integer") return Type::kScalar;
  return type.text == "boolean" ? Type::kBoolean : Type::kOpaque;
}

Expr value_of_type(const Node& type, bool high, bool digits) {
  const Expr bit = leaf(Op::kConstant, high ? "1" : "0", Type::kScalar);
  if (type.op == Op::kArrayType) return nullptr;
  if (type.op == Op::kRaw) return type.text == "boolean" ? truth_constant(high, digits) : bit;
  if (type.op != Op::kWordType) return high ? type.parts.back() : type.parts.front();
  const char sign = type.text.starts_with("signed") ? 's' : 'u';
  const Expr& width = type.parts[0];
  if (width->op != Op::kConstant) return apply(Op::kCall, fmt::format("{}wconst", sign), {bit, width});
  return leaf(Op::kConstant, fmt::format("0{}b{}_{}", sign, width->text, bit->text), Type::kOpaque);
}

std::size_t root_of(const Program& program) {
  const auto main = std::ranges::find(program, "main", &Module::name);
  return main == program.end() ? 0 : static_cast<std::size_t>(main - program.begin());
}

bool is_flat(const Program& program) {
  using enum Statement::Kind;
  return program.size() == 1 && std::ranges::none_of(program[0].statements, [](const Statement& statement) {
           return statement.kind == kParameter || statement.kind == kInstance || statement.kind == kInclude ||
                  statement.target || needs_flattening(statement.value);
         });
}

int level(Op op) {
  static const std::vector<std::vector<Op>> kLoosestFirst = {
      {Op::kImplies}, {Op::kIff},     {Op::kChoose},        {Op::kOr, Op::kXor, Op::kXnor},
      {Op::kAnd},     {Op::kUntil},   {Op::kTemporal},      {Op::kEqual, Op::kUnequal, Op::kOrder},
      {Op::kIn},      {Op::kUnion},   {Op::kRange},         {Op::kShift},
      {Op::kSum},     {Op::kProduct}, {Op::kConcatenation}, {Op::kNot, Op::kMinus}};
  const auto found =
      std::find_if(kLoosestFirst.begin(), kLoosestFirst.end(), [op](const std::vector<Op>& equals) {
        return std::find(equals.begin(), equals.end(), op) != equals.end();
      });
  return static_cast<int>(found - kLoosestFirst.begin());
}

Dependencies dependencies(std::span<const Statement> statements) { return ValueGraph(statements).sort(); }

}  // namespace misstep::smv
