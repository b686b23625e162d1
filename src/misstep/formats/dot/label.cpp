#include "misstep/formats/dot/label.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/syntax.hpp"
#include "misstep/formats/dot/text.hpp"

namespace misstep {
namespace {

using Breaks = EdgeText::Breaks;
using Slashes = LabelRules::Slashes;
using Lines = std::vector<std::string>;

constexpr std::size_t kNoSlash = std::string_view::npos;

std::size_t spaced_slash(std::string_view line) {
  const std::size_t spaced = line.find(" / ");
  if (spaced != kNoSlash) return spaced + 1;
  return line.ends_with(" /") ? line.size() - 1 : kNoSlash;
}

/// Whether the slash at `at` starts a path: "GET /orders", "./run", "http://host".
bool starts_path(std::string_view line, std::size_t at) {
  constexpr std::array kMethods{"GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "HEAD ", "OPTIONS "};
  const std::string_view before = line.substr(0, at);
  if (at + 1 == line.size() || is_space(line[at + 1]) || is_digit(line[at + 1])) return false;
  return before.ends_with(" .") || (before == "." && line.find(' ') != kNoSlash) ||
         (before.ends_with(':') && line[at + 1] == '/') ||
         std::ranges::any_of(kMethods, [&](const char* method) { return before.ends_with(method); });
}

/// Names may hold slashes, so one between spaces goes first. One in a path, a guard or quotes is no mark.
std::size_t output_slash(std::string_view line) {
  if (const std::size_t spaced = spaced_slash(line); spaced != kNoSlash) return spaced;
  if (line == "/") return kNoSlash;
  const std::size_t last_close = line.rfind(']');
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '[' && last_close != kNoSlash && at < last_close) {
      at = line.find(']', at);
    } else if (line.substr(at).starts_with("'/'") && (at + 3 == line.size() || !is_word(line[at + 3])) &&
               (at == 0 || !is_word(line[at - 1]))) {
      at += 2;
    } else if (line[at] == '/') {
      if (!starts_path(line, at)) return at;
      at = std::min(line.find(' ', at), line.size());
    }
  }
  return kNoSlash;
}

bool has_slash(std::string_view line) { return output_slash(line) != kNoSlash; }

/// Whether a reader sees at once that `next` goes on where `line` stops.
bool continues(std::string_view line, std::string_view next) {
  const auto open = [&](char opening, char closing) {
    return std::ranges::count(line, opening) > std::ranges::count(line, closing);
  };
  if (next.size() > 1 &&
      (std::string_view("(/&|").find(next[0]) != kNoSlash || (next[0] == '[' && !line.starts_with('['))))
    return true;
  return line.size() > 1 &&
         (std::string_view(",:/&|").find(line.back()) != kNoSlash || open('(', ')') || open('[', ']'));
}

/// Whether the break falls beside a word with which no name of an event starts or ends.
bool breaks_a_phrase(std::string_view line, std::string_view next) {
  constexpr std::string_view kLinks =
      " and are as at by for from has if in is of or than the to when with within without ";
  const auto links = [&](std::string_view word) {
    return kLinks.find(fmt::format(" {} ", lower(word))) != kNoSlash;
  };
  const std::size_t space = line.rfind(' ');
  const bool prose = space != kNoSlash || next.find(' ') != kNoSlash;
  return prose &&
         (links(next.substr(0, next.find(' '))) || line.ends_with(" not") || links(line.substr(space + 1)));
}

/// Whether lines are built alike, as in "key up" and "key down", or are single characters or numbers.
bool are_alike(const Lines& lines) {
  const auto all = [&](auto&& part) {
    return std::ranges::all_of(lines, [&](const std::string& line) { return part(line) == part(lines[0]); });
  };
  const auto is_symbol = [](const std::string& line) {
    return line.size() == 1 || parse_integer(line) || is_silent_label(line);
  };
  return std::ranges::all_of(lines, is_symbol) ||
         all([](std::string_view line) { return line.substr(0, line.find_first_of(" _")); }) ||
         all([](std::string_view line) { return line.substr(line.find_last_of(" _") + 1); });
}

/// Decides for each label whether its lines are one transition or several.
class LineJoiner {
 public:
  LineJoiner(std::span<const EdgeText> texts, Slashes slashes)
      : texts_(texts), slashes_(slashes != Slashes::kNames) {
    pairs_ = slashes == Slashes::kOutputs ||
             (slashes == Slashes::kUnsaid && std::ranges::all_of(texts, [](const EdgeText& text) {
                return text.lines.empty() || is_pair(text) || std::ranges::any_of(text.lines, has_slash);
              }));
  }

  /// By label, its transitions. `model` may be null: then lines in doubt are separate.
  std::vector<Lines> transitions(Model* model) {
    for (const EdgeText& text : texts_) {
      if (text.lines.size() == 1) alone_.add(text.lines[0]);
    }
    std::vector<Lines> all;
    std::vector<std::size_t> in_doubt;
    for (const EdgeText& text : texts_) {
      all.push_back(text.lines);
      if (text.lines.size() > 1 && !settle(text, all.back())) in_doubt.push_back(all.size() - 1);
    }
    if (in_doubt.empty() || model == nullptr) return all;
    const std::size_t line = texts_[in_doubt[0]].line;
    const std::string label = excerpt(join(all[in_doubt[0]], "\n"));
    if (!wraps_ && !separates_) {
      throw InputError({model->file, line},
                       fmt::format("the label {} may be one transition, wrapped, or one on each line; write "
                                   "lines=wrapped or lines=separate, on the edge or in the graph",
                                   label));
    }
    model->notes.push_back(fmt::format(
        "{}:{}: like other labels here, {} is read as {}; if that is wrong, write lines={} on the edge",
        model->file, line, label, wraps_ ? "one transition, wrapped" : "a transition on each line",
        wraps_ ? "separate" : "wrapped"));
    for (const std::size_t index : in_doubt) {
      if (wraps_) all[index] = {join(all[index], " ")};
    }
    return all;
  }

 private:
  static bool is_pair(const EdgeText& text) {
    return text.html && text.lines.size() == 2 && text.lines[0].find('/') == kNoSlash;
  }

  /// Joins what is one transition, and returns false if the rest cannot be told.
  bool settle(const EdgeText& text, Lines& lines) {
    if (text.breaks == Breaks::kSeparate) return true;
    if (const auto rule = std::ranges::find_if(lines, is_rule); rule != lines.end() && slashes_) {
      *rule = "/";
    } else if (text.breaks == Breaks::kUnsaid && pairs_ && is_pair(text)) {
      lines.insert(lines.begin() + 1, "/");
    } else if (text.breaks == Breaks::kUnsaid) {
      const Breaks breaks = by_their_look(lines);
      if (breaks != Breaks::kWrapped) return breaks == Breaks::kSeparate;
    }
    lines = {join(lines, " ")};
    return true;
  }

  Breaks by_their_look(Lines& lines) {
    const auto with_slash = [&] {
      return slashes_ ? static_cast<std::size_t>(std::ranges::count_if(lines, has_slash)) : 0;
    };
    if (with_slash() == lines.size() && !lines[1].starts_with('/')) return Breaks::kSeparate;
    if (with_slash() == 1) return Breaks::kWrapped;
    Lines joined{lines[0]};
    bool phrase = false;
    for (std::size_t at = 1; at < lines.size(); ++at) {
      phrase = phrase || breaks_a_phrase(lines[at - 1], lines[at]);
      if (continues(lines[at - 1], lines[at])) {
        joined.back() += ' ' + lines[at];
      } else {
        joined.push_back(lines[at]);
      }
    }
    // A guard has a line of its own in any style.
    wraps_ = wraps_ || (joined.size() == 1 && !lines[1].starts_with('['));
    lines = std::move(joined);
    if (lines.size() == 1 || with_slash() == lines.size()) return Breaks::kSeparate;
    if (with_slash() == 0 && (phrase || alone_.find(join(lines, " ")) != kNone)) {
      wraps_ = true;
      return Breaks::kWrapped;
    }
    if (!are_alike(lines) &&
        std::ranges::none_of(lines, [this](const std::string& line) { return alone_.find(line) != kNone; }))
      return Breaks::kUnsaid;
    separates_ = true;
    return Breaks::kSeparate;
  }

  std::span<const EdgeText> texts_;
  bool slashes_;
  bool pairs_ = false;  // two lines of HTML are inputs above an output
  Names alone_;         // the labels of one line
  bool wraps_ = false;  // some label of prose is surely wrapped
  bool separates_ = false;
};

/// What slashes mean in a file that does not say. There is no doubt if all labels have one, or none has.
Slashes slashes_by_vote(std::span<const EdgeText> texts, const std::vector<Lines>& transitions,
                        Model& model) {
  struct Votes {
    std::size_t count = 0;
    std::size_t line = 0;
    std::string first;
  } spaced, tight, plain;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    for (const std::string& line : transitions[index]) {
      Votes& votes = spaced_slash(line) != kNoSlash ? spaced : has_slash(line) ? tight : plain;
      if (votes.count++ == 0) votes = {1, texts[index].line, excerpt(line)};
    }
  }
  if (plain.count == 0 || (tight.count == 0 && (spaced.count != 1 || plain.count == 1)))
    return Slashes::kOutputs;
  const Votes& doubted = tight.count > 0 ? tight : spaced;
  const bool names =
      tight.count > 0 && (spaced.count > 0 ? spaced.count > tight.count : plain.count >= 2 * tight.count);
  if (!names && spaced.count == 0 && tight.count < 2 * plain.count) {
    throw InputError({model.file, tight.line},
                     fmt::format("the slash in {} may come before an output, or be part of the name, as {} "
                                 "has no output; write kind=mealy or kind=acceptor in the graph",
                                 tight.first, plain.first));
  }
  model.notes.push_back(
      fmt::format("{}:{}: the slash in {} is read as {}; if that is wrong, write kind={} in the graph",
                  model.file, doubted.line, doubted.first,
                  names ? "part of the name" : "the start of an output", names ? "mealy" : "acceptor"));
  return names ? Slashes::kSpaced : Slashes::kOutputs;
}

void add_parts(LabelParts& parts, std::string_view line, const LabelRules& rules) {
  const std::size_t slash = rules.slashes == Slashes::kNames    ? kNoSlash
                            : rules.slashes == Slashes::kSpaced ? spaced_slash(line)
                                                                : output_slash(line);
  std::string_view inputs = trim(line.substr(0, slash));
  std::optional<std::string> output;
  std::string guard;
  if (slash != kNoSlash) {
    const std::string_view rest = line.substr(slash + 1);
    const std::size_t bracket =
        rules.guard_last && rest.ends_with(']') ? std::min(rest.find(" ["), rest.size()) : rest.size();
    output = trim(rest.substr(0, bracket));
    guard = rest.substr(bracket);
  }
  const std::size_t last_close = inputs.find_last_of("])");
  std::size_t begin = 0;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    // What is in a guard or in arguments stays together. Ragel's '(' is a character.
    if ((inputs[at] == '[' || inputs[at] == '(') && last_close != kNoSlash && at + 1 < last_close &&
        inputs[at + 1] != '\'' && inputs[at + 1] != ' ') {
      at = inputs.find_first_of("])", at);
    } else if (inputs.substr(at).starts_with(rules.between_inputs) &&
               inputs[at + rules.between_inputs.size()] != '[') {
      parts.push_back({std::string(trim(inputs.substr(begin, at - begin))), output});
      begin = at + rules.between_inputs.size();
      at = begin - 1;
    }
  }
  parts.push_back({std::string(trim(inputs.substr(begin))) + guard, output});
}

std::vector<LabelParts> parts_of_all(const std::vector<Lines>& transitions, const LabelRules& rules) {
  std::vector<LabelParts> labels(transitions.size());
  for (std::size_t index = 0; index < labels.size(); ++index) {
    for (const std::string& line : transitions[index]) add_parts(labels[index], line, rules);
    if (labels[index].empty()) labels[index].emplace_back();
  }
  return labels;
}

/// In a textbook's automaton, "a, b" is both letters. That is so if each also stands alone.
void split_lists(std::span<const EdgeText> texts, std::vector<LabelParts>& labels, Model& model) {
  Names inputs;
  for (const LabelParts& parts : labels) {
    for (const LabelPart& part : parts) inputs.add(part.input);
  }
  bool noted = false;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (labels[index].size() > 1 || labels[index][0].input.find(',') == kNoSlash) continue;
    const LabelPart whole = labels[index][0];
    LabelParts parts;
    for (const std::string_view input : split(whole.input, ','))
      parts.push_back({std::string(trim(input)), whole.output});
    if (std::ranges::any_of(parts, [&](const LabelPart& part) {
          return part.input.empty() || inputs.find(part.input) == kNone;
        }))
      continue;
    labels[index] = parts;
    if (std::exchange(noted, true)) continue;
    model.notes.push_back(
        fmt::format("{}:{}: {} is read as a list of inputs, since each also stands alone; if it is one, give "
                    "it as input=\"...\" on the edge",
                    model.file, texts[index].line, excerpt(whole.input)));
  }
}

}  // namespace

std::vector<LabelParts> split_labels(std::span<const EdgeText> texts, const LabelRules& rules, Model& model) {
  const std::vector<Lines> transitions = LineJoiner(texts, rules.slashes).transitions(&model);
  LabelRules settled = rules;
  if (rules.slashes == Slashes::kUnsaid) settled.slashes = slashes_by_vote(texts, transitions, model);
  std::vector<LabelParts> labels = parts_of_all(transitions, settled);
  split_lists(texts, labels, model);
  return labels;
}

LabelParts split_edge_label(std::string_view label, bool html, bool slashes) {
  const EdgeText text{shown_lines(label, html), html};
  const LabelRules rules{slashes ? Slashes::kOutputs : Slashes::kNames};
  return parts_of_all(LineJoiner({&text, 1}, rules.slashes).transitions(nullptr), rules)[0];
}

std::optional<std::string> output_in_state_label(std::string_view label) {
  label = trim(label);
  if (label.starts_with('{') && label.ends_with('}')) label = label.substr(1, label.size() - 2);
  const std::size_t bar = label.find('|');
  const std::size_t mark = bar != kNoSlash ? bar : output_slash(label);
  if (mark == kNoSlash) return std::nullopt;
  return join(shown_lines(label.substr(mark + 1), false), " ");
}

bool is_silent_label(std::string_view input) { return input.empty() || input == "ε" || input == "τ"; }

}  // namespace misstep
