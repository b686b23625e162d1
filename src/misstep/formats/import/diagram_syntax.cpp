#include "misstep/formats/import/diagram_syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/import/logic.hpp"

namespace misstep::import {
namespace {

constexpr std::string_view kMarker = "[*]";

class DiagramParser {
 public:
  DiagramParser(Dialect dialect, Model& model) : dialect_(dialect), model_(model) {}

  Diagram parse(const std::vector<DiagramLine>& statements) {
    for (const DiagramLine& line : statements) {
      for (Scanner scanner(line.text, {model_.file, line.number}); !scanner.done();) statement(scanner);
    }
    if (open_.size() > 1) throw InputError(where(open_.back()), "this state has no closing }");
    if (dialect_ == Dialect::kPlantUml && !is_of_states_ && !statements.empty()) {
      throw InputError({model_.file, statements[0].number},
                       "this has no [*] and no `state`, so PlantUML draws it as a sequence diagram");
    }
    for (Id id = 1; id < chart().nodes.size(); ++id) finish(id);
    return std::move(diagram_);
  }

 private:
  Chart& chart() { return diagram_.chart; }
  Chart::Node& node(Id id) { return chart().nodes[id]; }
  Location where(Id id) { return {model_.file, node(id).line}; }

  void statement(Scanner& scanner) {
    const std::string_view line = trim(scanner.rest());
    if (line.size() > 1 && (line.find_first_not_of('-') == line.npos || line == "||"))
      scanner.fail("cannot honour parallel regions");
    if (line.starts_with('!')) scanner.fail("cannot honour the preprocessor: " + excerpt(line));
    if (scanner.eat(";")) return;
    if (scanner.eat("}")) return close(scanner);
    if (scanner.eat("{")) return open(scanner);
    if (dialect_ == Dialect::kPlantUml && (lower(line) == "end state" || lower(line) == "endstate")) {
      scanner.take(scanner.rest().size());
      return close(scanner);
    }
    if (Scanner after = scanner;
        lower(after.word()) == "state" && (is_word(after.peek()) || after.peek() == '"')) {
      scanner = after;
      return declaration(scanner);
    }
    const std::string first = name(scanner);
    if (scanner.sees("..")) {  // the link of a note
      scanner.take(line.size());
    } else if (scanner.sees("-") || scanner.sees("<-")) {
      transition(first, scanner);
    } else if (first != kMarker && (scanner.done() || scanner.sees(":") || scanner.sees("}"))) {
      describe(mention(first, scanner, false), scanner);
    } else {
      scanner.fail(fmt::format("{} is not a statement of a state diagram", excerpt(line)));
    }
  }

  void open(Scanner& scanner) {
    if (last_declared_ == kNone || chart().is_within(open_.back(), last_declared_))
      scanner.fail("this { follows no `state`");
    if (open_.size() > Scanner::kMaxDepth)
      scanner.fail(fmt::format("nested more than {} deep", Scanner::kMaxDepth));
    open_.push_back(std::exchange(last_declared_, kNone));
  }

  void close(Scanner& scanner) {
    if (open_.size() == 1) scanner.fail("this } closes nothing");
    open_.pop_back();
  }

  std::string name(Scanner& scanner) {
    if (scanner.eat(kMarker)) return std::string(kMarker);
    std::string text(scanner.peek() == '"' ? scanner.quoted() : scanner.word(".$@&"));
    while (dialect_ == Dialect::kMermaid && scanner.rest().size() > 1 && scanner.rest()[0] == '-' &&
           is_word(scanner.rest()[1])) {
      text += scanner.take(1);
      text += scanner.word(".");
    }
    if (scanner.sees("[H]") || scanner.sees("[H*]")) scanner.fail("cannot honour history ([H])");
    if (text.empty()) scanner.fail_expected("the name of a state");
    if (scanner.eat(":::")) scanner.word();
    return text;
  }

  /// PlantUML puts a state where it is declared, or else first named. Mermaid puts it in the innermost state
  /// that names it.
  Id mention(const std::string& id, const Scanner& scanner, bool declares) {
    const Id scope = open_.back();
    const auto [entry, is_new] = ids_.emplace(id, static_cast<Id>(chart().nodes.size()));
    if (is_new) chart().add({.name = id, .line = scanner.line(), .parent = scope});
    const Id found = entry->second;
    const bool moves = dialect_ == Dialect::kPlantUml ? declares && declared_.insert(found).second
                                                      : chart().is_within(scope, node(found).parent);
    if (moves && !chart().is_within(scope, found)) node(found).parent = scope;
    return found;
  }

  void declaration(Scanner& scanner) {
    is_of_states_ = true;
    const bool caption_first = scanner.peek() == '"';
    std::string id = name(scanner);
    std::string caption = id;
    if (scanner.eat_word("as")) {
      const bool caption_last = scanner.peek() == '"' && !caption_first;
      (caption_last ? caption : id) = name(scanner);
    }
    const Id state = last_declared_ = mention(id, scanner, true);
    if (id.starts_with(kCaptionedPrefix) && parse_integer(id.substr(kCaptionedPrefix.size())))
      node(state).name = decode_entities(caption);
    for (const std::string& kind : stereotypes(scanner)) stereotype(state, kind, scanner);
    if (dialect_ == Dialect::kPlantUml && lower(trim(scanner.rest())) == "begin") {
      scanner.word();
      return open(scanner);
    }
    describe(state, scanner);
  }

  /// Takes what may follow the name of a state: stereotypes, colours and tags.
  static std::vector<std::string> stereotypes(Scanner& scanner) {
    std::vector<std::string> kinds;
    for (;;) {
      if (scanner.eat("<<") || scanner.eat("[[")) {
        const std::string_view rest = scanner.rest();
        const std::size_t end = std::min(rest.find(">>"), rest.find("]]"));
        if (end == rest.npos) scanner.fail("this << is not closed");
        kinds.push_back(lower(trim(scanner.take(end + 2).substr(0, end))));
      } else if (scanner.sees("#") || scanner.sees("$")) {
        scanner.take(scanner.rest().find_first_of(" \t{"));
      } else {
        return kinds;
      }
    }
  }

  void stereotype(Id state, const std::string& kind, const Scanner& scanner) {
    if (kind == "fork" || kind == "join")
      scanner.fail(fmt::format("cannot honour parallel regions (<<{}>>)", kind));
    if (kind.starts_with("history")) scanner.fail("cannot honour history (<<history>>)");
    if (kind == "end") node(state).ends = true;
    if (kind == "start") node(node(state).parent).initial = state;
    if (kind == "start" || kind == "choice" || kind == "junction" || kind == "entrypoint" ||
        kind == "exitpoint")
      node(state).passing = true;
  }

  /// What follows a colon. A brace that closes a state on this line is not part of it.
  std::string label(Scanner& scanner) {
    if (!scanner.eat(":")) return "";
    std::string_view text = scanner.rest();
    if (open_.size() > 1 && text.ends_with('}') && text.find('{') == text.npos) text.remove_suffix(1);
    return std::string(trim(scanner.take(text.size())));
  }

  void describe(Id state, Scanner& scanner) {
    if (std::string text = label(scanner); !text.empty())
      diagram_.descriptions.push_back({state, {std::move(text), scanner.line()}});
  }

  /// Takes an arrow such as `-->`, `-left->`, `-[#red]->` or `<--`, and returns whether it points back.
  static bool arrow(Scanner& scanner) {
    const bool back = scanner.eat("<");
    const std::string_view rest = scanner.rest();
    const std::size_t end = back ? rest.substr(0, rest.find_first_of(" \t:")).rfind('-') : rest.find('>');
    const std::string_view shaft = rest.substr(0, end);
    if (end == rest.npos || shaft.substr(0, shaft.find('[')).find_first_of(" \t:") != rest.npos)
      scanner.fail_expected("an arrow, -->");
    scanner.take(end + 1);
    return back;
  }

  void transition(std::string from, Scanner& scanner) {
    const std::string_view rest = scanner.rest();
    const bool back = arrow(scanner);
    const bool hidden = rest.substr(0, rest.size() - scanner.rest().size()).find("hidden") != rest.npos;
    std::string to = name(scanner);
    for (const std::string& kind : stereotypes(scanner)) {
      if (to != kMarker) stereotype(mention(to, scanner, false), kind, scanner);
    }
    if (back) std::swap(from, to);
    std::string text = label(scanner);
    if (!scanner.done() && !scanner.sees("}") && !scanner.sees(";"))
      scanner.fail_expected("\":\" and a label");
    if (hidden) return;  // it only steers the layout
    is_of_states_ = is_of_states_ || from == kMarker || to == kMarker;
    const Id source = from == kMarker ? initial_marker(scanner) : mention(from, scanner, false);
    if (to == kMarker && text.empty() && from != kMarker && !node(source).passing &&
        node(source).parent == open_.back()) {
      node(source).ends = true;
      return;
    }
    const Id target =
        to == kMarker ? final_state(scanner) : mention(to, scanner, from == kMarker && open_.size() > 1);
    chart().arrows.push_back(
        {.from = source, .to = target, .line = scanner.line(), .event = std::move(text)});
  }

  Id initial_marker(const Scanner& scanner) {
    const Id scope = open_.back();
    if (node(scope).initial == kNone) {
      const Id marker = chart().add(
          {.name = std::string(kMarker), .line = scanner.line(), .parent = scope, .passing = true});
      node(scope).initial = marker;
    }
    return node(scope).initial;
  }

  Id final_state(const Scanner& scanner) {
    const Id scope = open_.back();
    const auto [entry, is_new] = finals_.emplace(scope, static_cast<Id>(chart().nodes.size()));
    const std::string title = scope == Chart::kRoot ? "end" : node(scope).name + ".end";
    if (is_new) chart().add({.name = title, .line = scanner.line(), .parent = scope, .ends = true});
    return entry->second;
  }

  void finish(Id id) {
    int depth = 0;
    for (Id above = id; above != Chart::kRoot; above = node(above).parent) {
      if (++depth > Scanner::kMaxDepth)
        throw InputError(where(id), fmt::format("nested more than {} deep", Scanner::kMaxDepth));
    }
    Chart::Node& parent = node(node(id).parent);
    if (parent.passing) throw InputError(where(id), "a choice cannot hold states");
    if (parent.initial != kNone || node(id).passing) return;
    parent.initial = id;
    add_note(model_, where(id),
             fmt::format("no arrow from [*] marks the initial state{}, so the first is taken: {}",
                         parent.name.empty() ? "" : " of " + excerpt(parent.name), excerpt(node(id).name)));
  }

  Dialect dialect_;
  Model& model_;
  Diagram diagram_;
  std::vector<Id> open_{Chart::kRoot};
  std::unordered_map<std::string, Id> ids_;
  std::map<Id, Id> finals_;  // by parent
  std::set<Id> declared_;
  Id last_declared_ = kNone;
  bool is_of_states_ = false;
};

}  // namespace

Diagram parse_diagram(const std::vector<DiagramLine>& statements, Dialect dialect, Model& model) {
  return DiagramParser(dialect, model).parse(statements);
}

}  // namespace misstep::import
