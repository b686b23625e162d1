#include "misstep/formats/diagram/plantuml_preprocessor.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

class Preprocessor {
 public:
  explicit Preprocessor(DiagramBuilder& builder) : builder_(builder) {}

  std::vector<DiagramLine> run(std::span<const DiagramLine> lines) {
    std::vector<DiagramLine> statements;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      const std::size_t number = lines[at].number;
      builder_.move_to(number);
      std::string text = without_comments(lines[at]);
      while (text.ends_with('\\') && !text.ends_with("\\\\") && at + 1 < lines.size()) {
        text.pop_back();
        if (lines[at + 1].number == lines[at].number + 1) text += lines[++at].text;
      }
      if (text.starts_with('!')) {
        directive(text, number);
      } else if (is_active()) {
        std::string statement(trim(expanded(text, macros_, 0)));
        if (!statement.empty()) statements.push_back({std::move(statement), number});
      }
    }
    if (comment_ != 0 || !conditions_.empty()) {
      builder_.move_to(comment_ != 0 ? comment_ : conditions_.back().line);
      builder_.fail(comment_ != 0 ? "this comment is never closed" : "this has no !endif");
    }
    return statements;
  }

 private:
  static constexpr std::size_t kNowhere = std::string_view::npos;
  static constexpr int kMaxNesting = 20;
  static constexpr std::size_t kMaxExpansion = std::size_t{16} << 20;

  struct Macro {
    std::string body;
    std::vector<std::string> parameters;
    bool called = false;  // with brackets
  };
  using Macros = std::map<std::string, Macro, std::less<>>;

  struct Condition {
    bool active = false;  // with those around it
    bool outer_active = false;
    std::size_t line = 0;
  };

  [[nodiscard]] bool is_active() const { return conditions_.empty() || conditions_.back().active; }

  /// A comment over several lines opens only at the start of one, so a label may hold `key/'a'`.
  std::string without_comments(const DiagramLine& line) {
    std::string_view rest = line.text;
    if (comment_ == 0 && rest.starts_with('\'')) {
      if (is_active()) builder_.comment(rest.substr(1));
      return "";
    }
    std::string kept;
    for (;;) {
      const std::size_t open = comment_ != 0 ? 0 : rest.find("/'");
      const std::size_t close = open == kNowhere ? kNowhere : rest.find("'/", comment_ != 0 ? 0 : open + 2);
      if (close == kNowhere && (open != 0 || !kept.empty())) return std::string(trim(kept += rest));
      if (close == kNowhere) {
        if (comment_ == 0) comment_ = line.number;
        return "";
      }
      // PlantUML shows one in the middle of a label.
      if (comment_ == 0 && close + 2 < rest.size() && rest.substr(0, open).find(':') != kNowhere) {
        kept += rest.substr(0, close + 2);
        rest.remove_prefix(close + 2);
        continue;
      }
      if (comment_ == 0 && is_active()) builder_.comment(rest.substr(open + 2, close - open - 2));
      comment_ = 0;
      kept += rest.substr(0, open);
      rest.remove_prefix(close + 2);
    }
  }

  void directive(const std::string& text, std::size_t line) {
    static const RE2 kIf(R"(!if(n?)def\s+(\w+))");
    static const RE2 kDefine(R"(!define\s+(\w+)(\([\w\s,]*\))?(?:\s+(.*))?)");
    static const RE2 kVariable(R"re(!(\$?\w+)\s*(\??)=\s*(?:"([^"]*)"|'([^']*)'|(-?\d+)))re");
    static const RE2 kUndefine(R"(!undef\s+(\w+))");
    static const RE2 kLook(R"(!(?:theme|pragma)\b.*)");
    std::string name;
    std::string mark;
    std::string body;
    if (RE2::FullMatch(text, kIf, &mark, &name)) {
      conditions_.push_back({is_active() && macros_.contains(name) == mark.empty(), is_active(), line});
    } else if (text == "!else" && !conditions_.empty()) {
      conditions_.back().active = conditions_.back().outer_active && !conditions_.back().active;
    } else if (text == "!endif" && !conditions_.empty()) {
      conditions_.pop_back();
    } else if ((!is_active() && !text.starts_with("!if") && !text.starts_with("!else")) ||
               RE2::FullMatch(text, kLook)) {
      return;
    } else if (RE2::FullMatch(text, kDefine, &name, &mark, &body)) {
      Macro& macro = macros_[name] = {body, {}, !mark.empty()};
      std::ranges::replace_if(mark, [](char c) { return !is_word(c); }, ' ');
      for (const std::string_view parameter : split_words(mark)) macro.parameters.emplace_back(parameter);
    } else if (std::string single, number;
               RE2::FullMatch(text, kVariable, &name, &mark, &body, &single, &number)) {
      if (mark.empty() || !macros_.contains(name)) macros_[name] = {body + single + number};
    } else if (RE2::FullMatch(text, kUndefine, &name)) {
      macros_.erase(name);
    } else {
      builder_.fail(
          fmt::format("cannot honour the preprocessor's {}; give the output of `plantuml -preproc`, or "
                      "remove the line if it only sets a style",
                      excerpt(text)));
    }
  }

  /// Takes "(a, b)" off `rest`, and names its parts after the parameters of `macro`.
  Macros take_arguments(std::string_view& rest, std::string_view name, const Macro& macro) {
    std::vector<std::string_view> values;
    std::size_t begin = 1;
    std::size_t at = 0;
    for (int depth = 0; at == 0 || depth > 0; ++at) {
      if (at == rest.size()) builder_.fail(fmt::format("the bracket after {} is never closed", name));
      if (rest[at] == '"') at = std::min(rest.find('"', at + 1), rest.size() - 1);
      depth += int{rest[at] == '('} - int{rest[at] == ')'};
      if (depth > 1 || (depth == 1 && rest[at] != ',')) continue;
      values.push_back(trim(rest.substr(begin, at - begin)));
      begin = at + 1;
    }
    rest.remove_prefix(at);
    if (values.size() == 1 && values[0].empty()) values.clear();
    if (values.size() != macro.parameters.size())
      builder_.fail(fmt::format("{} takes {}", name, counted(macro.parameters.size(), "argument")));
    Macros arguments;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const bool quoted =
          values[index].size() > 1 && values[index].starts_with('"') && values[index].ends_with('"');
      arguments[macro.parameters[index]] = {
          std::string(quoted ? values[index].substr(1, values[index].size() - 2) : values[index])};
    }
    return arguments;
  }

  /// With a `depth` below 0, what replaces a word is not searched again.
  std::string expanded(std::string_view text, const Macros& macros, int depth) {
    if (macros.empty()) return std::string(text);
    std::string result;
    while (!text.empty()) {
      const auto word_end = std::find_if_not(text.begin() + (text[0] == '$' ? 1 : 0), text.end(), is_word);
      const std::size_t length =
          text.starts_with("\\n")
              ? 2
              : std::max<std::size_t>(static_cast<std::size_t>(word_end - text.begin()), 1);
      const std::string_view word = text.substr(0, length);
      text.remove_prefix(length);
      const auto macro = macros.find(word);
      if (macro == macros.end() || (macro->second.called && !text.starts_with('(')) ||
          macro->second.body == word) {
        result += word;
        continue;
      }
      spent_ += macro->second.body.size() + 1;
      if (depth >= kMaxNesting || spent_ > kMaxExpansion)
        builder_.fail(fmt::format("{} does not stop expanding: the limits are {} macros deep and {} MiB",
                                  word, kMaxNesting, kMaxExpansion >> 20));
      const std::string body =
          macro->second.called ? expanded(macro->second.body, take_arguments(text, word, macro->second), -1)
                               : macro->second.body;
      result += depth < 0 ? body : expanded(body, macros, depth + 1);
    }
    return result;
  }

  DiagramBuilder& builder_;
  Macros macros_;
  std::vector<Condition> conditions_;
  std::size_t comment_ = 0;  // the line of the one that is open
  std::size_t spent_ = 0;
};

}  // namespace

std::vector<DiagramLine> preprocess_plantuml(std::span<const DiagramLine> lines, DiagramBuilder& builder) {
  return Preprocessor(builder).run(lines);
}

}  // namespace misstep
