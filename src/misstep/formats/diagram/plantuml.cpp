#include "misstep/formats/diagram/plantuml.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/builder.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/diagram/plantuml_preprocessor.hpp"

namespace misstep {
namespace {

/// A pattern that ignores case. In it, NAME is a state, END is the end of an arrow, COLOR a colour, LOOK what
/// may follow a name, and SHAFT the middle of an arrow.
std::string plantuml_pattern(std::string text) {
  text = replace_all(text, "END", R"((?:\[\*\]|(?:NAME)?\[H\*?\]|==+NAME==+|NAME))");
  text = replace_all(text, "NAME", R"((?:[\w.$@&[:^ascii:]]+|"[^"]+"))");
  text = replace_all(text, "LOOK", R"((?:\s*(?:<<[^<>]*>>|\[\[[^\]]*\]\]|\$\w+|COLOR))*)");
  text = replace_all(text, "COLOR",
                     R"(#(?:(?:text|back|header|line|shadowing)(?:\.\w+)?:#?\w|\[\w+\]|[\w#;.|/\\]|\b-\b)+)");
  return "(?i)" +
         replace_all(text, "SHAFT", R"((?:\[[^\]]*\])?(?:left|right|up|down|le?|ri?|u|do?)?(?:\[[^\]]*\])?)");
}

class PlantUmlParser {
 public:
  PlantUmlParser(std::span<const DiagramLine> lines, Model& model)
      : builder_(model), lines_(preprocess_plantuml(lines, builder_)) {}

  Diagram parse() {
    for (const DiagramLine& line : lines_) find_parent(line.text);
    for (; at_ < lines_.size(); ++at_) {
      builder_.move_to(lines_[at_].number);
      statement(lines_[at_].text);
    }
    if (!is_of_states_ && !lines_.empty()) {
      builder_.move_to(lines_[0].number);
      builder_.fail("this has no [*] and no `state`, so PlantUML draws it as a sequence diagram");
    }
    return builder_.finish();
  }

 private:
  static const RE2& declaration_pattern() {
    static const RE2 kPattern(
        plantuml_pattern(R"(state\s+(NAME)(?:\s+as\s+(NAME))?(LOOK)\s*(?::(.*)|(\{.*|\bbegin)|;?))"));
    return kPattern;
  }

  static std::string unquoted(const std::string& name) {
    return name.starts_with('"') ? name.substr(1, name.size() - 2) : name;
  }

  /// Puts the id first and the caption second.
  static void order_names(std::string& first, std::string& second) {
    if (!second.empty() && !second.starts_with('"')) std::swap(first, second);
  }

  /// `Run.Fast` may come before the block of Run, and `v1.0` is a mere name.
  void find_parent(const std::string& line) {
    std::string id;
    std::string caption;
    if (lower(line.substr(0, 5)) != "state" || !RE2::FullMatch(line, declaration_pattern(), &id, &caption))
      return;
    order_names(id, caption);
    declared_names_.insert(unquoted(id));
  }

  /// An arrow or a description goes first, since a state may be called Show, Title or Note.
  void statement(const std::string& line) {
    static const RE2 kClose(plantuml_pattern(R"(\}|end\s?state)"));
    static const RE2 kDivider(R"(--+|\|\|+)");
    static const RE2 kDescription(plantuml_pattern(R"((NAME)\s*:(.*))"));
    static const RE2 kName(plantuml_pattern("NAME"));
    std::string id;
    std::string text;
    if (transition(line) || declaration(line)) return;
    if (line == "{") return open();
    if (RE2::FullMatch(line, kClose)) return builder_.close();
    if (RE2::FullMatch(line, kDivider)) return builder_.next_region();
    if (RE2::FullMatch(line, kDescription, &id, &text)) return builder_.describe(mention(id), label(text));
    if (note(line) || decoration(line)) return;
    if (RE2::FullMatch(line, kName) && lower(line) != "newpage") {
      mention(line);
    } else if (line.size() > 1 && line.ends_with('}') && builder_.is_nested()) {
      last_in_block(line);
    } else {
      builder_.fail(fmt::format("{} is not a statement of a state diagram", excerpt(line)));
    }
  }

  void last_in_block(std::string_view line) {
    const std::size_t end = line.find_last_not_of("} \t") + 1;
    if (end > 0) statement(std::string(line.substr(0, end)));
    for (auto left = std::ranges::count(line.substr(end), '}'); left > 0; --left) builder_.close();
  }

  /// A rule across a label stands between the event and its action.
  static std::string label(std::string_view text) {
    static const RE2 kBreak(R"(\\[lr])");
    static const RE2 kRule(R"(\\n\s*(?:--+|__+|==+)\s*\\n)");
    if (text.find('\\') == std::string_view::npos) return without_markup(text);
    std::string lines = replace_all(replace_all(text, "\\\\", "#92;"), "\\t", " ");
    RE2::GlobalReplace(&lines, kBreak, "\\\\n");
    if (lines.find('/') == std::string::npos) RE2::Replace(&lines, kRule, " / ");
    return without_markup(lines);
  }

  /// A state lies where it is declared, or else where it is first named.
  Id mention(const std::string& written, bool declares = false) {
    const std::string id = unquoted(written);
    const std::size_t dot = has_paths_ && id == written ? id.rfind('.') : std::string::npos;
    if (dot != std::string::npos && dot + 1 < id.size() &&
        declared_names_.contains(id.substr(0, id.find('.')))) {
      if (std::ranges::count(id, '.') > Scanner::kMaxDepth)
        builder_.fail(fmt::format("nested more than {} deep", Scanner::kMaxDepth));
      return child(mention(id.substr(0, dot)), id.substr(dot + 1));
    }
    const Id parent = builder_.node(builder_.scope()).parent;
    const auto near = children_.find({parent, id});
    if (near != children_.end()) {
      if (declares) placed_.insert(near->second);
      return near->second;
    }
    const auto [entry, is_new] = ids_.try_emplace(id, kNone);
    if (is_new) entry->second = builder_.add(id, builder_.scope());
    const bool moves = declares && placed_.insert(entry->second).second && !is_new;
    if (moves) move(entry->second, id, builder_.scope());
    if (is_new) children_[{parent, id}] = entry->second;
    return entry->second;
  }

  void move(Id state, const std::string& id, Id scope) {
    const Id before = builder_.node(builder_.node(state).parent).parent;
    if (!builder_.move(state, scope)) return;
    children_.erase({before, id});
    children_[{builder_.node(scope).parent, id}] = state;
  }

  Id child(Id parent, const std::string& id) {
    const auto [entry, is_new] = children_.try_emplace({parent, id}, kNone);
    if (is_new) entry->second = builder_.add(id, builder_.scope_of(parent));
    ids_.try_emplace(id, entry->second);
    placed_.insert(entry->second);
    return entry->second;
  }

  bool declaration(const std::string& line) {
    std::string id;
    std::string caption;
    std::string look;
    std::string text;
    std::string block;
    if (!RE2::FullMatch(line, declaration_pattern(), &id, &caption, &look, &text, &block)) return false;
    is_of_states_ = true;
    order_names(id, caption);
    // StateSmith's second name for the state around it.
    if (caption == R"("$parent_alias")" && builder_.is_nested()) {
      aliases_[id] = builder_.node(builder_.scope()).parent;
      return true;
    }
    // Newer versions would take a state out of its block for a later `state X #red` at the top; older ones do
    // not.
    declared_ = mention(id, builder_.is_nested() || !block.empty() || !ids_.contains(id));
    if (!caption.empty()) builder_.caption(declared_, unquoted(caption));
    stereotypes(declared_, look);
    builder_.describe(declared_, label(text));
    if (block.empty()) return true;
    open();
    const std::string inside(trim(std::string_view(block).substr(block[0] == '{' ? 1 : block.size())));
    if (inside.ends_with('}') && std::ranges::count(inside, '}') > std::ranges::count(inside, '{')) {
      last_in_block(inside);
    } else if (!inside.empty()) {
      statement(inside);
    }
    return true;
  }

  void open() {
    if (declared_ == kNone) builder_.fail("this { follows no `state`");
    builder_.open(std::exchange(declared_, kNone));
  }

  void stereotypes(Id state, const std::string& look) {
    static const RE2 kStereotype("<<([^<>]*)>>");
    re2::StringPiece rest(look);
    for (std::string kind;
         state != DiagramBuilder::kMarker && RE2::FindAndConsume(&rest, kStereotype, &kind);)
      builder_.stereotype(state, kind);
  }

  Id end_of_arrow(const std::string& written, const std::string& look) {
    if (written == "[*]") {
      is_of_states_ = true;
      return DiagramBuilder::kMarker;
    }
    if (const auto alias = aliases_.find(written); alias != aliases_.end()) return alias->second;
    if (written.ends_with(']')) {
      const std::size_t sign = written.rfind('[');
      return builder_.history(
          sign == 0 ? builder_.scope() : builder_.scope_of(mention(written.substr(0, sign))),
          written.ends_with("*]"));
    }
    const std::size_t bar = written.find_first_not_of('=');
    const Id state = mention(written.substr(bar, written.find_last_not_of('=') + 1 - bar));
    stereotypes(state, bar > 0 ? "<<fork>>" : look);
    return state;
  }

  bool transition(const std::string& line) {
    static const RE2 kArrow(plantuml_pattern(
        R"((END)(LOOK)\s*(x?-+SHAFT-*>(?:o\s)?|(?:\so)?<-*SHAFT-+(?:x\s)?)\s*(END)(LOOK)\s*(?::(.*)|;?))"));
    std::string left;
    std::string left_look;
    std::string arrow;
    std::string right;
    std::string right_look;
    std::string text;
    if (!RE2::FullMatch(line, kArrow, &left, &left_look, &arrow, &right, &right_look, &text)) return false;
    if (notes_.contains(left) || notes_.contains(right)) return true;
    Id from = end_of_arrow(left, left_look);
    Id to = end_of_arrow(right, right_look);
    const bool back = arrow.find('>') == std::string::npos;
    if (back) std::swap(from, to);
    // A hidden arrow only steers the layout.
    if (lower(arrow).find("hidden") == std::string::npos)
      builder_.arrow(from, to, label(text), aliases_.contains(back ? right : left));
    return true;
  }

  /// Skips the lines up to one that matches `end`.
  void skip_block(const RE2& end, std::string_view what) {
    do {
      if (++at_ == lines_.size()) builder_.fail(fmt::format("this {} is never closed", what));
    } while (!RE2::FullMatch(lines_[at_].text, end));
  }

  void skip_braces() {
    const auto balance = [this] {
      return std::ranges::count(lines_[at_].text, '{') - std::ranges::count(lines_[at_].text, '}');
    };
    for (auto depth = balance(); depth > 0; depth += balance()) {
      if (++at_ == lines_.size()) builder_.fail("this block is never closed");
    }
  }

  bool note(const std::string& line) {
    static const std::string kPlace =
        R"(note\s+(?:(?:(?:left|right|top|bottom)\s+)?(?:on|of)\s+link|(?:left|right|top|bottom)(?:\s+of\s+END)?|as\s+(NAME))LOOK\s*)";
    static const RE2 kLong(plantuml_pattern(kPlace + R"((\{?))"));
    static const RE2 kShort(plantuml_pattern(kPlace + ":.*"));
    static const RE2 kFloating(plantuml_pattern(R"(note\s+".*"\s+as\s+(NAME)LOOK)"));
    static const RE2 kTie(plantuml_pattern(R"((END)\s*(?:<?\.+SHAFT\.*>?|-+)\s*(END)\s*(?::.*)?)"));
    static const RE2 kEnd(plantuml_pattern(R"(end\s*note)"));
    static const RE2 kBrace(R"(\})");
    std::string id;
    if (std::string other; RE2::FullMatch(line, kTie, &id, &other))
      return notes_.contains(id) || notes_.contains(other);
    if (std::string brace; RE2::FullMatch(line, kLong, &id, &brace)) {
      skip_block(brace.empty() ? kEnd : kBrace, "note");
    } else if (!RE2::FullMatch(line, kShort) && !RE2::FullMatch(line, kFloating, &id)) {
      return false;
    }
    if (!id.empty()) notes_.insert(id);
    return true;
  }

  bool decoration(const std::string& line) {
    static const RE2 kText(plantuml_pattern(
        R"((?:(?:left|right|center)\s+)?(title|header|footer|caption)|(legend)(?:\s+(?:top|bottom|left|right|center))*)"));
    static const RE2 kStyle(plantuml_pattern(R"(.*</style>)"));
    static const RE2 kBraces(plantuml_pattern(R"((?:skinparam(?:locked)?|sprite)\b.*)"));
    static const RE2 kNoPaths(plantuml_pattern(R"(set\s+(?:namespace)?separator\s+(\S+))"));
    static const RE2 kLine(plantuml_pattern(
        R"((?:(?:(?:left|right|center)\s+)?(?:title|header|footer|caption|legend|mainframe)\s.*|(?:hide|show|scale|skin|url|page|minwidth)\s+[^-<].*|(?:hide|show)\s+<<.*)"
        R"(|(?:left\s+to\s+right|top\s+to\s+bottom)\s+direction|direction\s+(?:TB|BT|LR|RL)|allow_?mixing|remove\s+@unlinked))"));
    std::string word;
    if (std::string legend; RE2::FullMatch(line, kText, &word, &legend)) {
      skip_block(RE2(plantuml_pattern(R"(end\s?)" + lower(word + legend))), lower(word + legend));
    } else if (lower(line).starts_with("<style>")) {
      if (!RE2::FullMatch(line, kStyle)) skip_block(kStyle, "style");
    } else if (RE2::FullMatch(line, kBraces)) {
      if (line.find('{') == std::string::npos && at_ + 1 < lines_.size() && lines_[at_ + 1].text == "{")
        ++at_;
      skip_braces();
    } else if (RE2::FullMatch(line, kNoPaths, &word)) {
      has_paths_ = word == ".";
    } else {
      return RE2::FullMatch(line, kLine);
    }
    return true;
  }

  DiagramBuilder builder_;
  std::vector<DiagramLine> lines_;
  std::size_t at_ = 0;
  std::set<std::string> declared_names_;
  std::map<std::string, Id> ids_;                      // the first state of each name
  std::map<std::pair<Id, std::string>, Id> children_;  // by parent and name
  std::map<std::string, Id> aliases_;
  std::set<Id> placed_;  // by a declaration or a path
  std::set<std::string> notes_;
  Id declared_ = kNone;  // the state that a brace would open
  bool has_paths_ = true;
  bool is_of_states_ = false;
};

}  // namespace

Diagram parse_plantuml(std::span<const DiagramLine> lines, Model& model) {
  return PlantUmlParser(lines, model).parse();
}

}  // namespace misstep
