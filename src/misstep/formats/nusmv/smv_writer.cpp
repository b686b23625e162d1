#include "misstep/formats/nusmv/smv.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;

/// `!AG p` reaches as far to the right as `AG p` does.
int printed_level(const Node& node) {
  const bool negates_temporal = node.op == Op::kNot && printed_level(*node.parts[0]) == level(Op::kTemporal);
  return level(negates_temporal ? Op::kTemporal : node.op);
}

class Writer {
 public:
  void statement(const Statement& statement) {
    const bool timed = statement.kind == Kind::kInit || statement.kind == Kind::kNext;
    if (statement.states()) {
      text_ += statement.section + (statement.name.empty() ? " " : " NAME " + statement.name + " := ");
    } else if (timed) {
      text_ += (statement.kind == Kind::kInit ? "  init(" : "  next(") + statement.name + ") := ";
    } else if (statement.kind == Kind::kConstant) {
      text_ += "CONSTANTS ";
    } else {
      text_ += "  " + statement.name + (statement.kind == Kind::kVariable ? " : " : " := ");
    }
    expression(*statement.value);
    text_ += statement.states() ? "\n" : ";\n";
  }

  void expression(const Node& node) {
    switch (node.op) {
      case Op::kName:
      case Op::kConstant:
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
        return list(node, node.text + " [ ", " U ", " ]");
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
    for (std::size_t index = 0; index < node.parts.size(); ++index) {
      text_ += index == 0 ? open : between;
      expression(*node.parts[index]);
    }
    text_ += close;
  }

  std::string text_;
};

}  // namespace

std::string print(const Module& module) {
  Writer writer;
  writer.text() = "MODULE " + module.name + "\n";
  std::string_view section;
  for (const Statement& statement : module.statements) {
    const bool has_heading = !statement.states() && statement.kind != Kind::kConstant;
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
