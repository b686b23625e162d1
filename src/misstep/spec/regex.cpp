#include "misstep/spec/regex.hpp"

#include "misstep/base/scanner.hpp"
#include "misstep/spec/quoted_name.hpp"

namespace misstep {
namespace {

// Each rule adds the edges of its expression from the state `from`, and returns the state where they end.
// No rule adds an edge into `from`, so that alternatives can share it.
class RegexParser {
 public:
  RegexParser(std::string_view text, const Location& start) : scanner_(text, start, {.line = "#"}) {
    model_.file = start.file;
    model_.kind = Model::Kind::kAcceptor;
  }

  Model parse() {
    if (scanner_.done()) scanner_.fail("the regular expression is empty");
    const State end = alternatives(new_state());
    if (!scanner_.done()) scanner_.fail("this \")\" closes nothing");
    model_.nodes[end].accepting = true;
    return std::move(model_);
  }

 private:
  State new_state() { return model_.add_state("s" + std::to_string(model_.states.size()), scanner_.line()); }

  State link(State from, State to, Input event = kNone) {
    const auto line = static_cast<std::uint32_t>(scanner_.line());
    model_.edges.push_back({.from = from, .to = to, .input = event, .line = line});
    return to;
  }

  State alternatives(State from) {
    const Scanner::Nested nested(scanner_);
    const State first = sequence(from);
    if (!scanner_.sees("|")) return first;
    const State end = link(first, new_state());
    while (scanner_.eat("|")) {
      if (scanner_.sees("|")) scanner_.fail_expected("an event's name after \"|\"");
      link(sequence(from), end);
    }
    return end;
  }

  State sequence(State from) {
    while (!scanner_.done() && !scanner_.sees("|") && !scanner_.sees(")")) from = repetition(from);
    return from;
  }

  State repetition(State from) {
    const std::size_t first_edge = model_.edges.size();
    const State end = atom(from);
    bool optional = false;
    bool repeats = false;
    while (scanner_.sees("*") || scanner_.sees("+") || scanner_.sees("?")) {
      const char suffix = scanner_.take(1)[0];
      optional |= suffix != '+';
      repeats |= suffix != '?';
    }
    if (end == from || (!optional && !repeats)) return end;
    if (!repeats) return link(from, link(end, new_state()));
    const State loop = new_state();
    for (std::size_t edge = first_edge; edge < model_.edges.size(); ++edge) {
      if (model_.edges[edge].from == from) model_.edges[edge].from = loop;
    }
    link(from, loop);
    link(end, loop);
    return optional ? loop : end;
  }

  State atom(State from) {
    if (scanner_.eat("(")) {
      const State end = alternatives(from);
      scanner_.expect(")");
      return end;
    }
    const bool quoted = scanner_.sees("\"");
    const std::string name = quoted ? quoted_name(scanner_) : std::string(scanner_.word("-.:/!=<>@%&~'$,;"));
    if (!quoted && has_no_break_space(name)) scanner_.fail(no_break_space_in(name));
    if (name.empty()) scanner_.fail_expected("an event's name (in double quotes if it holds odd characters)");
    if (name == ".") scanner_.fail("\".\" does not stand for any event; list the events, as in (a | b)");
    return link(from, new_state(), model_.inputs.add(name));
  }

  Scanner scanner_;
  Model model_;
};

}  // namespace

Model parse_regex(std::string_view text, const Location& start) { return RegexParser(text, start).parse(); }

}  // namespace misstep
