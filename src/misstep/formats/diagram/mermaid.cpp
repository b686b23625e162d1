#include "misstep/formats/diagram/mermaid.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/builder.hpp"
#include "misstep/formats/diagram/label_text.hpp"

namespace misstep {
namespace {

class MermaidParser {
 public:
  MermaidParser(std::span<const DiagramLine> lines, Model& model) : lines_(lines), builder_(model) {}

  Diagram parse() {
    while (next_line()) {
      bare_.clear();
      has_arrow_ = false;
      while (!at_end()) statement();
    }
    note_moved_states();
    return builder_.finish();
  }

 private:
  static constexpr std::size_t kNowhere = std::string_view::npos;
  static constexpr std::string_view kMarker = "[*]";

  struct Named {
    Id scope = kNone;
    std::size_t line = 0;
  };

  bool next_line() {
    if (next_ == lines_.size()) return false;
    rest_ = lines_[next_].text;
    builder_.move_to(line_ = lines_[next_++].number);
    return true;
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool sees(std::string_view symbol) {
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
    return rest_.starts_with(symbol);
  }
  bool eat(std::string_view symbol) { return sees(symbol) && !take(symbol.size()).empty(); }

  template <class... Parts>
  bool eat(const RE2& pattern, Parts*... parts) {
    sees("");
    re2::StringPiece piece(rest_.data(), rest_.size());
    if (!RE2::Consume(&piece, pattern, parts...)) return false;
    take(rest_.size() - piece.size());
    return true;
  }

  /// Takes the text up to `mark`, which may stand on a later line, and the mark.
  std::string take_through(std::string_view mark, std::string_view what) {
    const std::size_t first = line_;
    std::string text;
    while (rest_.find(mark) == kNowhere) {
      text += std::string(rest_) + "\\n";
      if (!next_line()) never_closed(first, what);
    }
    text += take(rest_.find(mark));
    take(mark.size());
    return text;
  }

  [[noreturn]] void never_closed(std::size_t line, std::string_view what) {
    builder_.move_to(line);
    builder_.fail(fmt::format("this {} is never closed", what));
  }

  /// Whether at most a comment is left of the line. It is taken.
  bool at_end() {
    while (eat("%%{")) take_through("}%%", "directive");
    if (eat("%%")) builder_.comment(take(kNowhere));
    if (sees("#") && entity_length(rest_) == 0) take(kNowhere);
    return rest_.empty();
  }

  void statement() {
    static const RE2 kDivider(R"((?:--+|\|\|)(?:\s|$))");
    if (eat(";")) return;
    if (eat("}")) return builder_.close();
    if (eat("{")) return open();
    if (!sees("-->") && (sees("--") || sees("||")) && eat(kDivider)) return builder_.next_region();
    if (keyword_statement()) return;
    const std::string_view whole = rest_;
    const std::string first = name();
    if (first.empty()) builder_.fail(fmt::format("{} is not a statement of a state diagram", excerpt(whole)));
    if (eat("-->")) return transition(first);
    if (sees("-")) builder_.fail(fmt::format("an arrow is written -->, and not as in {}", excerpt(whole)));
    if (sees(":")) {
      const Id state = mention(first);
      return builder_.describe(state, label());
    }
    if (first != kMarker) mention(first);
    if (bare_.empty() && !sees(";")) bare_ = first;
    refuse_loose_words();
  }

  void refuse_loose_words() {
    if (!has_arrow_ || bare_.empty()) return;
    builder_.fail(
        fmt::format("{} is drawn as a state of its own, beside the arrow; a label needs a colon before it, "
                    "and a name with spaces needs `state \"...\" as id`",
                    excerpt(bare_)));
  }

  /// A state may be called "note" or "class", so an arrow or a colon after the word makes it a name.
  bool keyword_statement() {
    static const RE2 kHeader(R"((?i)stateDiagram(?:-v2)?(?:\s|;|$|%%.*))");
    static const RE2 kLook(
        R"((?i)(?:(?:classDef|class|style|click|scale|title)\s+[^-:\s].*|acc(?:Title|Descr)\s*:.*|direction\s+(?:TB|TD|BT|LR|RL)\b|hide\s+empty\s+description))");
    static const RE2 kLongLook(R"((?i)accDescr\s*\{)");
    static const RE2 kState(R"((?i)state\s+([^-:\s]))");
    static const RE2 kNote(R"((?i)note\s+(?:left|right)\s+of\s)");
    static const RE2 kFloatingNote(R"((?i)note\s+")");
    if (std::string_view("achnstd").find(static_cast<char>(rest_[0] | 0x20)) == kNowhere) return false;
    const std::string_view before = rest_;
    if (std::string first; eat(kState, &first)) {
      rest_ = before.substr(before.size() - rest_.size() - first.size());
      declaration();
    } else if (eat(kNote)) {
      note();
    } else if (eat(kFloatingNote)) {
      take_through("\"", "note");
      take(kNowhere);
    } else if (eat(kLongLook)) {
      take_through("}", "description");
    } else if (!eat(kHeader) && !eat(kLook)) {
      return false;
    } else if (rest_.empty() && before.find("-->") != kNowhere && lower(before.substr(0, 3)) != "acc") {
      builder_.fail(fmt::format("{} starts with a keyword, so its arrow is not drawn", excerpt(before)));
    }
    return true;
  }

  std::string name() {
    std::string text;
    if (eat(kMarker)) {
      text = kMarker;
    } else if (eat("\"")) {
      text = take_through("\"", "quotation mark");
    } else {
      text = take(name_length());
    }
    if (eat(":::")) take(name_length());
    return text;
  }

  [[nodiscard]] std::size_t name_length() const {
    std::size_t at = 0;
    for (; at < rest_.size(); at += std::max<std::size_t>(entity_length(rest_.substr(at)), 1)) {
      const std::string_view next = rest_.substr(at, 2);
      if (is_space(next[0]) || next == "%%" || next == "<<" || next == "[[" ||
          std::string_view(":;{").find(next[0]) != kNowhere)
        break;
      if (next[0] == '}' && builder_.is_nested()) break;
      if (next[0] == '-' && (at == 0 || next.size() == 1 || !is_word(next[1]))) break;
    }
    return at;
  }

  /// A state lies in the last block that names it. Mermaid has no history, so PlantUML's signs stand for it.
  Id mention(const std::string& id) {
    const bool deep = id.ends_with("[H*]");
    const std::size_t sign = deep || id.ends_with("[H]") ? id.rfind('[') : kNowhere;
    if (sign != kNowhere && sign > 0)
      return builder_.history(builder_.scope_of(mention(id.substr(0, sign))), deep);
    if (sign == 0 && builder_.is_nested()) return ids_[id] = builder_.history(builder_.scope(), deep);
    const auto [entry, is_new] = ids_.try_emplace(id, kNone);
    if (is_new) entry->second = builder_.add(decode_entities(id), builder_.scope());
    if (is_new && sign == 0)
      builder_.fail(fmt::format("{} stands in no state; write the state before it, as in Name{}", id, id));
    if (builder_.is_nested() && sign == kNowhere &&
        (is_new || builder_.move(entry->second, builder_.scope())))
      named_.try_emplace(id, Named{builder_.scope(), line_});
    return entry->second;
  }

  void note_moved_states() {
    for (const auto& [id, first] : named_) {
      const auto state = ids_.find(id);
      if (state == ids_.end() || builder_.node(state->second).parent == first.scope ||
          starts_.contains({state->second, first.scope}))
        continue;
      builder_.note(first.line, fmt::format("{} is named here {}, but lies {}: Mermaid draws a state in the "
                                            "last block whose arrows or descriptions name it",
                                            excerpt(id), builder_.place_of(first.scope),
                                            builder_.place_of(builder_.node(state->second).parent)));
    }
  }

  void declaration() {
    static const RE2 kAs(R"((?i)as\s)");
    static const RE2 kStereotype(R"((?:<<([^>]*)>>|\[\[([^\]]*)\]\]))");
    const bool caption_first = sees("\"");
    std::string id = name();
    std::string caption;
    if (eat(kAs)) {
      const bool caption_last = sees("\"") && !caption_first;
      caption = caption_last ? name() : std::exchange(id, name());
    }
    if (id.empty()) builder_.fail("expected the name of a state");
    std::string kind;
    std::string bracketed;
    const bool typed = eat(kStereotype, &kind, &bracketed);
    const bool described = sees(":");
    if (!described && !sees("{") && !sees("}") && !sees(";") && !at_end())
      builder_.fail(
          fmt::format("{} follows the name of a state, which is one word; write `state \"long name\" as id`",
                      excerpt(rest_)));
    declared_ = id;
    // By itself, `state X` draws nothing and puts X nowhere.
    if (caption.empty() && !typed && !described) {
      if (builder_.is_nested() && !sees("{")) named_.try_emplace(id, Named{builder_.scope(), line_});
      return;
    }
    const Id state = mention(id);
    if (!caption.empty()) builder_.caption(state, caption);
    if (typed) builder_.stereotype(state, kind + bracketed);
    if (described) builder_.describe(state, label());
  }

  void open() {
    if (declared_.empty()) builder_.fail("this { follows no `state`");
    builder_.open(mention(std::exchange(declared_, "")));
  }

  void note() {
    static const RE2 kEnd(R"((?i)end\s?note\b)");
    const std::size_t first = line_;
    const std::string id = name();
    if (!id.empty() && id != kMarker) mention(id);
    if (sees(":")) {
      take(kNowhere);
      return;
    }
    do {
      if (!next_line()) never_closed(first, "note");
    } while (!eat(kEnd));
  }

  void transition(const std::string& from) {
    has_arrow_ = true;
    declared_.clear();
    refuse_loose_words();
    const std::string to = name();
    if (to.empty()) builder_.fail("this arrow leads to no state");
    if (sees("-->")) builder_.fail("arrows cannot be chained; write each on a line of its own");
    const Id source = from == kMarker ? DiagramBuilder::kMarker : mention(from);
    const Id target = to == kMarker ? DiagramBuilder::kMarker : mention(to);
    if (from == kMarker) starts_.emplace(target, builder_.scope());
    builder_.arrow(source, target, label());
  }

  /// Where the label that the line starts with ends: at a semicolon, a comment, or the brace of its block.
  [[nodiscard]] std::size_t label_length() const {
    static const RE2 kHtmlEntity(R"(&#?\w+;)");
    int braces = 0;
    for (std::size_t at = 0; at < rest_.size();
         at += std::max<std::size_t>(entity_length(rest_.substr(at)), 1)) {
      const std::string_view next = rest_.substr(at);
      if (re2::StringPiece piece(next.data(), next.size());
          next[0] == '&' && RE2::Consume(&piece, kHtmlEntity)) {
        at += next.size() - piece.size() - 1;
        if (at + 1 == rest_.size()) break;
        continue;
      }
      braces += int{next[0] == '{'} - int{next[0] == '}'};
      if (next[0] == ';' || (next.starts_with("%%") && (at == 0 || is_space(rest_[at - 1]))) ||
          (next == "}" && braces < 0 && builder_.is_nested()))
        return at;
    }
    return rest_.size();
  }

  /// Mermaid ends a label at a semicolon, and draws each word after it as a state. Among actions, nobody
  /// means that.
  std::string label() {
    static const RE2 kStatement(R"(;[;\s]*(?:$|%%|\}|(?i:state)\s|[^\s:;]+\s*(?:-->|:[^=:])))");
    if (!eat(":")) return "";
    std::string text(take(label_length()));
    const bool acts = text.find('/') != kNowhere;
    while (rest_.starts_with(';')) {
      if (re2::StringPiece piece(rest_.data(), rest_.size()); RE2::Consume(&piece, kStatement)) break;
      if (has_arrow_ && !acts) {
        builder_.fail(
            fmt::format("Mermaid ends the label at the semicolon, and draws {} as states; write #59; to keep "
                        "it in the label, or start a new line",
                        excerpt(rest_)));
      }
      if (acts && !std::exchange(noted_semicolon_, true))
        builder_.note(line_,
                      "the actions after this semicolon are read, though Mermaid draws them as states; a "
                      "comma suits both");
      text += take(1);
      text += take(label_length());
    }
    return without_markup(text);
  }

  std::span<const DiagramLine> lines_;
  DiagramBuilder builder_;
  std::size_t next_ = 0;
  std::size_t line_ = 0;
  std::string_view rest_;  // of that line
  std::string bare_;       // a name on it that is no part of another statement
  bool has_arrow_ = false;
  std::string declared_;  // the state that a brace would open
  std::map<std::string, Id> ids_;
  std::map<std::string, Named> named_;  // the first block that names each state
  std::set<std::pair<Id, Id>> starts_;  // a state, and a scope that starts with it
  bool noted_semicolon_ = false;
};

}  // namespace

Diagram parse_mermaid(std::span<const DiagramLine> lines, Model& model) {
  return MermaidParser(lines, model).parse();
}

}  // namespace misstep
