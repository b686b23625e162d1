#include <algorithm>

#include "misstep/formats/nusmv/smv.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;

/// `!AG p` reaches as far to the right as `AG p` does. NuSMV's grammar has `A [ p U q ]` and `{a, b}` at
/// the levels of `AG` and of a range, although they close themselves.
int printed_level(const Node& node) {
  if (node.op == Op::kPathUntil) return level(Op::kTemporal);
  if (node.op == Op::kSet) return level(Op::kRange);
  const bool negates_temporal = node.op == Op::kNot && printed_level(*node.parts[0]) == level(Op::kTemporal);
  return level(negates_temporal ? Op::kTemporal : node.op);
}

/// Whether a `? :` in `node` would stand outside all brackets. NuSMV has none between those of `A [ p U q ]`.
bool shows_choice(const Node& node) {
  return node.op == Op::kChoose ||
         (level(node.op) < level(Op::kChoose) &&
          std::ranges::any_of(node.parts, [](const Expr& part) { return shows_choice(*part); }));
}

class Writer {
 public:
  void statement(const Statement& statement) {
    const bool timed = statement.kind == Kind::kInit || statement.kind == Kind::kNext;
    const std::string name = statement.target ? print(statement.target) : statement.name;
    if (statement.states()) {
      text_ += statement.section + (statement.name.empty() ? " " : " NAME " + statement.name + " := ");
    } else if (timed) {
      text_ += (statement.kind == Kind::kInit ? "  init(" : "  next(") + name + ") := ";
    } else if (statement.kind == Kind::kConstant) {
      text_ += "CONSTANTS ";
    } else if (statement.kind == Kind::kInclude) {
      text_ += "ISA " + name + "\n";
      return;
    } else {
      text_ += "  " + name + (statement.section.ends_with("VAR") ? " : " : " := ");
    }
    expression(*statement.value);
    text_ += statement.states() ? "\n" : ";\n";
  }

  void expression(const Node& node) {
    switch (node.op) {
      case Op::kName:
      case Op::kConstant:
      case Op::kRaw:
        text_ += node.text;
        return;
      case Op::kNot:
      case Op::kMinus:
      case Op::kTemporal:
        return prefix(node);
      case Op::kNext:
        return list(node, "next(", "", ")");
      case Op::kSet:
        return list(node, "{", ", ", "}");
      case Op::kPathUntil:
        return path_until(node);
      case Op::kIndex:
      case Op::kField:
      case Op::kBits:
        return selection(node);
      case Op::kCall:
        return list(node, node.text + "(", ", ", ")");
      case Op::kList:
      case Op::kWordType:
        return list(node, node.text + "[", ", ", "]");
      case Op::kArrayType:
        return list(node, "array ", " of ", "");
      case Op::kInstance:
      case Op::kProcess:
        text_ += (node.op == Op::kProcess ? "process " : "") + node.text;
        return node.parts.empty() ? void() : list(node, "(", ", ", ")");
      case Op::kPsl:
        for (const Expr& part : node.parts) operand(*part, !part->parts.empty());
        return;
      case Op::kCase:
        return arms(node);
      case Op::kChoose:
        return choice(node);
      default:
        return infix(node);
    }
  }

  std::string& text() { return text_; }

 private:
  void operand(const Node& node, bool bracketed) {
    if (bracketed) text_ += '(';
    expression(node);
    if (bracketed) text_ += ')';
  }

  void prefix(const Node& node) {
    const Node& part = *node.parts[0];
    text_ += node.text;
    if (node.op == Op::kTemporal) text_ += ' ';
    const bool opens_comment = node.op == Op::kMinus && part.text.starts_with('-');
    const bool loose = printed_level(part) < level(node.op);
    operand(part, opens_comment ||
                      (loose && !(node.op == Op::kNot && printed_level(part) == level(Op::kTemporal))));
  }

  /// Operators group to the left. `->` is always bracketed inside `->`: NuSMV and smvtoaig disagree on it.
  void infix(const Node& node) {
    const int own = level(node.op);
    for (std::size_t index = 0; index < node.parts.size(); ++index) {
      if (index > 0) text_ += node.op == Op::kRange ? node.text : " " + node.text + " ";
      const int inner = printed_level(*node.parts[index]);
      operand(*node.parts[index], inner < own || (inner == own && (index > 0 || node.op == Op::kImplies)));
    }
  }

  void path_until(const Node& node) {
    text_ += node.text.substr(0, 1) + " [ ";
    operand(*node.parts[0], shows_choice(*node.parts[0]));
    text_ += node.text.substr(1) + " ";
    operand(*node.parts[1], shows_choice(*node.parts[1]));
    text_ += " ]";
  }

  void selection(const Node& node) {
    operand(*node.parts[0], !is_reference(*node.parts[0]));
    if (node.op == Op::kField) {
      text_ += node.text;
      return;
    }
    for (std::size_t index = 1; index < node.parts.size(); ++index) {
      text_ += index == 1 ? '[' : ':';
      expression(*node.parts[index]);
    }
    text_ += ']';
  }

  void choice(const Node& node) {
    const int own = level(Op::kChoose);
    operand(*node.parts[0], printed_level(*node.parts[0]) <= own);
    text_ += " ? ";
    expression(*node.parts[1]);
    text_ += " : ";
    operand(*node.parts[2], printed_level(*node.parts[2]) < own);
  }

  void arms(const Node& node) {
    text_ += "case ";
    for (std::size_t index = 0; index < node.parts.size(); ++index) {
      expression(*node.parts[index]);
      text_ += is_guard(node, index) ? " : " : "; ";
    }
    text_ += "esac";
  }

  void list(const Node& node, std::string_view open, std::string_view between, std::string_view close) {
    text_ += open;
    for (std::size_t index = 0; index < node.parts.size(); ++index) {
      if (index > 0) text_ += between;
      expression(*node.parts[index]);
    }
    text_ += close;
  }

  std::string text_;
};

}  // namespace

std::string print(const Program& program) {
  std::string text;
  for (const Module& module : program) text += print(module);
  return text;
}

std::string print(const Module& module) {
  std::string parameters;
  for (const Statement& statement : module.statements) {
    if (statement.kind == Kind::kParameter) parameters += (parameters.empty() ? "(" : ", ") + statement.name;
  }
  Writer writer;
  writer.text() = "MODULE " + module.name + parameters + (parameters.empty() ? "\n" : ")\n");
  std::string_view section;
  for (const Statement& statement : module.statements) {
    if (statement.kind == Kind::kParameter) continue;
    const bool has_heading =
        !statement.states() && statement.kind != Kind::kConstant && statement.kind != Kind::kInclude;
    if (has_heading && statement.section != section) writer.text() += statement.section + "\n";
    section = statement.section;
    writer.statement(statement);
  }
  return std::move(writer.text());
}

std::string print(const Expr& expr) {
  Writer writer;
  writer.expression(*expr);
  return std::move(writer.text());
}

}  // namespace misstep::smv
