#include "misstep/report/picture/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/suite_file.hpp"
#include "misstep/report/picture/folding.hpp"
#include "misstep/report/picture/labels.hpp"

namespace misstep {
namespace {

// Widths are in characters.
constexpr std::size_t kTitleWidth = 28;
constexpr std::size_t kLabelWidth = 36;
constexpr std::size_t kLoopLabelWidth = 18;
constexpr std::size_t kBoxLineWidth = 52;
constexpr std::size_t kLongestName = 60;
constexpr std::size_t kLongestMarkedName = 600;
constexpr std::size_t kMostTriggers = 4;  // of one label
constexpr std::size_t kMostLabelsOnArrow = 4;
constexpr std::size_t kMostLabelsInBox = 8;
/// An eye follows about two arrows a state, or sixty in all. Past the last figure, `dot` takes many seconds.
constexpr std::size_t kArrowsAlwaysDrawn = 60;
constexpr std::size_t kMostDrawnArrows = 300;

constexpr std::array<std::string_view, 6> kMarkColours{"black",       "darkgreen", "black",
                                                       "darkorange3", "red",       "purple"};
constexpr std::string_view kFaintColour = "gray40";

/// One line of text in the picture.
struct LabelLine {
  std::string text;
  std::string_view colour = "black";
  Word arrows;
  bool title = false;
};
using LabelLines = std::vector<LabelLine>;

void add_wrapped(LabelLines& lines, const LabelLine& whole, std::size_t width) {
  for (std::string& text : wrapped(printable(whole.text), width)) {
    if (!text.empty()) lines.push_back({std::move(text), whole.colour, whole.arrows, whole.title});
  }
}

/// A bound on the width of a label in common fonts. Capitals, m, w and signs can be as wide as they are high.
double most_inches(std::string_view text) {
  const auto narrow = static_cast<double>(std::ranges::count_if(text, [](char c) {
    return (c >= 'a' && c <= 'z' && c != 'm' && c != 'w') || (c >= ',' && c <= ';') || c == ' ' || c == '_';
  }));
  return (static_cast<double>(character_count(text)) - 0.4 * narrow) * 11 / 72;
}

/// A row for each line, since the lines of a plain label stand so close that their boxes overlap.
std::string table_label(const LabelLines& lines) {
  if (lines.empty()) return R"("")";
  std::string rows;
  for (const LabelLine& line : lines) {
    // Graphviz expands \N in any label, and its parser trips over a lone bracket.
    const std::string text = replace_all(replace_all(escape_markup(line.text), "\\", "\\\\"), "]", "&#93;");
    rows += fmt::format(R"(<tr><td align="{}"><font color="{}" point-size="{}">{}</font></td></tr>)",
                        line.title ? "center" : "left", line.colour, line.title ? 14 : 11, text);
  }
  return R"(<<table border="0" cellspacing="0" cellpadding="2">)" + rows + "</table>>";
}

/// The nodes that are drawn: those nearest to the focus along arrows, and then any others.
class Selection {
 public:
  Selection(const Outline& outline, const DrawOptions& options)
      : outline_(outline),
        room_(options.max_states),
        chosen_(outline.nodes.size()),
        way_in_(outline.nodes.size(), kNone),
        depths_(outline.nodes.size()) {
    std::vector<Word> leaving(outline.nodes.size());
    std::vector<Word> starts(outline.nodes.size());  // by parent: the children that begin with it
    for (Id arrow = 0; arrow < outline.arrows.size(); ++arrow)
      leaving[outline.arrows[arrow].from].push_back(arrow);
    for (Id node = 0; node < outline.nodes.size(); ++node) {
      const Id parent = outline.nodes[node].parent;
      if (parent != kNone && (outline.nodes[node].kind == Outline::Kind::kInitial ||
                              outline.nodes[parent].kind == Outline::Kind::kParallel))
        starts[parent].push_back(node);
    }
    for (const Id node : options.focus) choose(node, kNone);
    if (options.focus.empty()) choose(outline.start, kNone);
    for (Id next = 0, other = 0; next < queue_.size() || other < outline.nodes.size();) {
      if (next == queue_.size()) {
        if (outline.nodes[other].is_state()) choose(other, kNone);
        ++other;
        continue;
      }
      const Id node = queue_[next++];
      for (const Id child : starts[node]) choose(child, kNone);
      for (const Id arrow : leaving[node]) {
        for (const Id target : outline.arrows[arrow].to) choose(target, arrow);
      }
    }
    for (const Outline::Arrow& arrow : outline.arrows) {
      if (!outline.nodes[arrow.from].is_state() && chosen_[arrow.target()]) choose(arrow.from, kNone);
    }
  }

  [[nodiscard]] bool has(Id node) const { return chosen_[node]; }
  /// Whether a shortest way to `to` comes from `from`.
  [[nodiscard]] bool is_way_in(Id from, Id to) const {
    return way_in_[to] != kNone && outline_.arrows[way_in_[to]].from == from;
  }

  /// Whether the picture is narrower from left to right than from top to bottom, or is very short. A level
  /// with its labels is almost twice as wide as a box.
  [[nodiscard]] bool runs_sideways() const {
    std::map<Id, Id> levels;
    for (const Id node : queue_) levels[depths_[node]] += outline_.nodes[node].is_state() ? 1 : 0;
    const auto broad = [&](const auto& level) { return level.second >= 2 * levels.size(); };
    return std::ranges::none_of(outline_.nodes, &Outline::Node::nests) &&
           (levels.size() <= 3 || std::ranges::any_of(levels, broad));
  }

 private:
  void choose(Id node, Id arrow) {
    if (node == kNone || chosen_[node]) return;
    if (outline_.nodes[node].is_state() && !outline_.nodes[node].nests) {
      if (room_ == 0) return;
      --room_;
    }
    chosen_[node] = true;
    way_in_[node] = arrow;
    depths_[node] = arrow == kNone ? 0 : depths_[outline_.arrows[arrow].from] + 1;
    queue_.push_back(node);
    choose(outline_.nodes[node].parent, kNone);
  }

  const Outline& outline_;
  Id room_;
  std::vector<bool> chosen_;
  Word way_in_;
  Word depths_;
  Word queue_;
};

class DotPicture {
 public:
  DotPicture(const Outline& outline, const DrawOptions& options)
      : outline_(outline),
        options_(options),
        selection_(outline, options),
        sideways_(selection_.runs_sideways()),
        folds_(options.unfolded ? std::vector<Fold>(outline.arrows.size()) : folds_of(outline)),
        short_texts_(abbreviations(outline.texts.all(), kLongestName)) {
    std::vector<std::string> titles;
    for (Id number = 0; number < outline.nodes.size(); ++number) {
      const Outline::Node& node = outline.nodes[number];
      titles.push_back(node.title);
      if (selection_.has(number)) children_[node.parent].push_back(number);
      if (!node.is_state() || node.nests) continue;
      ++drawing_.all_states;
      if (selection_.has(number)) ++drawing_.states;
    }
    titles_ = abbreviations(titles, kLongestName);
    sort_arrows();
  }

  Drawing draw() {
    std::string arrows_text;
    for (const auto& [bundle, arrows] : bundles_) arrows_text += bundle_text(bundle, arrows);
    std::string body;
    for (const Id node : children_[kNone]) body += node_text(node);
    body += label_nodes_[kNone] + arrows_text;
    drawing_.dot = fmt::format(
        "digraph model {{\n"
        "  graph [rankdir={}, compound=true, newrank=true, ranksep=0.3, fontname=Helvetica, label={}];\n"
        "  node [shape=box, style=rounded, margin=\"0.1,0.04\", fontname=Helvetica];\n"
        "  edge [fontname=Helvetica];\n{}}}\n",
        sideways_ ? "LR" : "TB", table_label(caption()), body);
    return std::move(drawing_);
  }

 private:
  /// Arrows that are drawn as one: their source, target and mark.
  using Bundle = std::tuple<Id, Id, Mark>;

  [[nodiscard]] Mark mark_of(Id arrow) const {
    return arrow < options_.marks.size() ? options_.marks[arrow] : Mark::kPlain;
  }
  [[nodiscard]] std::string_view colour_of(Id arrow) const {
    return kMarkColours[static_cast<std::size_t>(mark_of(arrow))];
  }
  [[nodiscard]] bool is_open(Id node) const { return children_.contains(node); }

  /// Graphviz cannot join a cluster to what is in it. In a crowded picture, loops are lines too.
  [[nodiscard]] bool can_be_drawn(const Outline::Arrow& arrow) const {
    return !arrow.to.empty() && std::ranges::all_of(arrow.to, [&](Id to) {
      if (to == arrow.from) return !is_open(to) && outline_.own_arrows <= kFewArrows;
      return selection_.has(to) && !outline_.is_within(to, arrow.from) && !outline_.is_within(arrow.from, to);
    });
  }

  void sort_arrows() {
    for (Id number = 0; number < outline_.arrows.size(); ++number) {
      const Outline::Arrow& arrow = outline_.arrows[number];
      if (!selection_.has(arrow.from)) {
        if (arrow.from == Statechart::kRoot && outline_.nodes[0].title.empty())
          lines_[kNone].push_back(number);
      } else if (folds_[number] != Fold::kShown && mark_of(number) < Mark::kKept) {
        folded_[arrow.from][arrow.target()].push_back(number);
      } else if (can_be_drawn(arrow)) {
        for (const Id to : arrow.to) bundles_[{arrow.from, to, mark_of(number)}].push_back(number);
      } else {
        lines_[arrow.from].push_back(number);
      }
    }
    if (bundles_.size() >
        std::clamp(std::size_t{drawing_.states} * 9 / 4, kArrowsAlwaysDrawn, kMostDrawnArrows))
      keep_ways_in();
  }

  void keep_ways_in() {
    thinned_ = true;
    std::size_t marked = 0;
    std::erase_if(bundles_, [&](const auto& entry) {
      const auto [from, to, mark] = entry.first;
      if (selection_.is_way_in(from, to) || !outline_.nodes[from].is_state()) return false;
      if (mark >= Mark::kKept && ++marked <= kArrowsAlwaysDrawn / 2) return false;
      lines_[from].insert(lines_[from].end(), entry.second.begin(), entry.second.end());
      return true;
    });
  }

  [[nodiscard]] std::string shown(Id text, Id arrow) const {
    if (mark_of(arrow) < Mark::kKept || character_count(outline_.texts[text]) > kLongestMarkedName)
      return short_texts_[text];
    return outline_.texts[text];
  }

  /// "a, b [n > 0] / ok {n := 0}", for arrows that differ only in their triggers.
  [[nodiscard]] std::string label_text(const Word& arrows) const {
    std::vector<std::string> triggers;
    for (const Id number : arrows) {
      const Outline::Arrow& arrow = outline_.arrows[number];
      triggers.push_back(shown(arrow.event, number) +
                         (arrow.guard == 0 ? "" : " [" + shown(arrow.guard, number) + "]"));
    }
    const std::size_t count = triggers.size();
    if (count > kMostTriggers) triggers.resize(kMostTriggers - 1);
    std::string text = join(triggers, ", ");
    if (count > kMostTriggers) text += fmt::format(" and {} more", count - triggers.size());
    const Outline::Arrow& first = outline_.arrows[arrows[0]];
    if (first.output != 0 && !outline_.outputs_in_nodes) text += " / " + shown(first.output, arrows[0]);
    if (first.effect != 0) text += " {" + shown(first.effect, arrows[0]) + "}";
    return std::string(trim(text));
  }

  [[nodiscard]] std::string target_name(Id node) const {
    return titles_[node].empty() || outline_.nodes[node].parent != kNone ? outline_.nodes[node].name
                                                                         : titles_[node];
  }

  /// In a box, a label also says where its arrows lead.
  [[nodiscard]] LabelLines label_lines(const Word& arrows, bool in_box) const {
    std::map<std::tuple<Word, Id, Id, Mark>, std::size_t> numbers;
    std::vector<Word> labels;
    for (const Id number : arrows) {
      const Outline::Arrow& arrow = outline_.arrows[number];
      const std::size_t label =
          numbers.try_emplace({arrow.to, arrow.output, arrow.effect, mark_of(number)}, labels.size())
              .first->second;
      labels.resize(numbers.size());
      labels[label].push_back(number);
    }
    std::ranges::stable_sort(labels, std::greater{}, [&](const Word& label) { return mark_of(label[0]); });
    const std::size_t most = in_box ? kMostLabelsInBox : kMostLabelsOnArrow;
    LabelLines lines;
    Word rest;
    for (std::size_t at = 0; at < labels.size(); ++at) {
      if (labels.size() > most && at + 1 >= most) {
        rest.insert(rest.end(), labels[at].begin(), labels[at].end());
        continue;
      }
      const Outline::Arrow& first = outline_.arrows[labels[at][0]];
      std::string text = label_text(labels[at]);
      for (const Id to : in_box ? first.to : Word())
        text += to == first.from ? "\u00a0↺" : " →\u00a0" + target_name(to);
      if (labels.size() > 1) text.insert(0, "• ");
      const std::size_t width = sideways_ && first.target() == first.from ? kLoopLabelWidth : kLabelWidth;
      add_wrapped(lines, {text, colour_of(labels[at][0]), labels[at]}, in_box ? kBoxLineWidth : width);
    }
    if (!rest.empty()) lines.push_back({fmt::format("and {} more", rest.size()), colour_of(rest[0]), rest});
    return lines;
  }

  LabelLines box_lines(Id node) {
    LabelLines lines;
    if (outline_.nodes[node].kind != Outline::Kind::kInitial) {
      const Outline::Kind kind = outline_.nodes[node].kind;
      const bool history = kind == Outline::Kind::kShallowHistory || kind == Outline::Kind::kDeepHistory;
      const char* const sign = kind == Outline::Kind::kDeepHistory ? "H*" : "H";
      add_wrapped(lines, {.text = history ? sign : titles_[node], .title = true}, kTitleWidth);
    }
    for (LabelLine& line : label_lines(lines_[node], true)) lines.push_back(std::move(line));
    for (const auto& [to, arrows] : folded_[node]) {
      const std::string text = to == node ? counted(arrows.size(), "idle loop")
                                          : counted(arrows.size(), "arrow") + " → " + target_name(to);
      add_wrapped(lines, {text, kFaintColour, arrows}, kBoxLineWidth);
      any_folded_ = true;
    }
    return lines;
  }

  std::string labelled(const std::string& id, const LabelLines& lines) {
    for (const LabelLine& line : lines) drawing_.texts[id].push_back(line.arrows);
    return fmt::format("id={}, label={}", id, table_label(lines));
  }

  /// `dot` makes room for a loop's label only across the direction of the picture. So the box is made as long
  /// as that label.
  [[nodiscard]] std::string room_for_loops(Id node) const {
    constexpr double kInchesOfALine = 0.25;
    double inches = 0;
    for (auto loop = bundles_.lower_bound({node, node, Mark::kPlain});
         loop != bundles_.upper_bound({node, node, Mark::kInstead}); ++loop) {
      const LabelLines lines = label_lines(loop->second, false);
      for (const LabelLine& line : lines)
        inches = std::max(
            inches, sideways_ ? most_inches(line.text) : kInchesOfALine * static_cast<double>(lines.size()));
    }
    if (inches <= (sideways_ ? 0.75 : 0.5)) return "";  // the size of a box by default
    return fmt::format(", {}={:.2f}", sideways_ ? "width" : "height", inches);
  }

  std::string node_text(Id number) {
    const Outline::Node& node = outline_.nodes[number];
    const LabelLines lines = box_lines(number);
    const std::string id = fmt::format("s{}", number);
    if (is_open(number)) {
      const bool region =
          node.parent != kNone && outline_.nodes[node.parent].kind == Outline::Kind::kParallel;
      std::string text = fmt::format("  subgraph cluster_{} {{\n  graph [{}, style=\"{}\"];\n", id,
                                     labelled(id, lines), region ? "rounded,dashed" : "rounded");
      for (const Id child : children_[number]) text += node_text(child);
      return text + label_nodes_[number] + "  }\n";
    }
    const bool bar = node.kind == Outline::Kind::kFork || node.kind == Outline::Kind::kJoin;
    if (node.kind == Outline::Kind::kInitial && lines.empty())
      return fmt::format("  {0} [id={0}, shape=point, width=0.1];\n", id);
    if (bar && lines_[number].empty())
      return fmt::format("  {0} [id={0}, label=\"\", style=filled, fillcolor=black, width=0.06];\n", id);
    const std::string_view look = node.accepting                        ? ", peripheries=2"
                                  : node.is_state() || lines.size() > 1 ? ""
                                  : node.kind == Outline::Kind::kChoice
                                      ? ", shape=diamond, style=solid, margin=0"
                                      : ", shape=circle, margin=0";
    return fmt::format("  {} [{}{}{}];\n", id, labelled(id, lines), look, room_for_loops(number));
  }

  /// An arrow of a cluster is tied to a node inside, and cut at the cluster's edge.
  [[nodiscard]] Id anchor_of(Id node) const {
    if (!is_open(node)) return node;
    const Word& children = children_.at(node);
    const auto start = std::ranges::find_if(
        children, [&](Id child) { return outline_.nodes[child].kind == Outline::Kind::kInitial; });
    return anchor_of(start != children.end() ? *start : children.front());
  }

  std::string bundle_text(const Bundle& bundle, const Word& arrows) {
    const auto [from, to, mark] = bundle;
    const std::string id = fmt::format("a{}", arrows_drawn_++);
    const LabelLines lines = label_lines(arrows, false);
    const std::string label = labelled(id, lines);
    if (lines.empty()) drawing_.texts[id] = {arrows};
    const std::string tail = is_open(from) ? fmt::format(", ltail=cluster_s{}", from) : "";
    const std::string head = is_open(to) ? fmt::format(", lhead=cluster_s{}", to) : "";
    const std::string pen = mark == Mark::kPlain || mark == Mark::kKept
                                ? ""
                                : fmt::format(", color={}, penwidth=2", colour_of(arrows[0]));
    if (lines.empty() || (tail.empty() && head.empty()))
      return fmt::format("  s{} -> s{} [{}{}{}{}];\n", anchor_of(from), anchor_of(to), label, tail, head,
                         pen);

    // A label could land beside the part that is cut off. So it is a node, which the arrow passes through.
    Id holder = outline_.nodes[from].parent;
    while (!outline_.is_within(to, holder)) holder = outline_.nodes[holder].parent;
    label_nodes_[holder] += fmt::format("  {} [{}, shape=plain, style=solid];\n", id, label);
    drawing_.texts[id + "_in"] = drawing_.texts[id + "_out"] = {arrows};
    return fmt::format(
        "  s{1} -> {0} [id={0}_in, arrowhead=none{3}{5}];\n  {0} -> s{2} [id={0}_out{4}{5}];\n", id,
        anchor_of(from), anchor_of(to), tail, head, pen);
  }

  LabelLines caption() {
    constexpr std::size_t kCaptionWidth = 90;
    LabelLines lines = label_lines(lines_[kNone], true);
    const auto add = [&](const std::string& text) {
      add_wrapped(lines, {text, kFaintColour}, kCaptionWidth);
    };
    add(abbreviated(outline_.variables, {}, kLongestMarkedName));
    if (drawing_.states < drawing_.all_states)
      add(fmt::format("{} of {}", grouped(drawing_.states), counted(drawing_.all_states, "state")));
    if (any_folded_)
      add("Loops that do nothing, and arrows into an error state, are counted in their source.");
    if (thinned_)
      add("Arrows show a shortest way into each state. The other transitions are listed in their source.");
    return lines;
  }

  const Outline& outline_;
  const DrawOptions& options_;
  Selection selection_;
  bool sideways_;
  std::vector<Fold> folds_;
  std::vector<std::string> short_texts_;
  std::vector<std::string> titles_;
  std::map<Id, Word> children_;  // that are drawn, by parent

  std::map<Bundle, Word> bundles_;
  std::map<Id, Word> lines_;                 // arrows that are written into their source
  std::map<Id, std::map<Id, Word>> folded_;  // by source and target
  std::map<Id, std::string> label_nodes_;    // by the node that holds them
  bool thinned_ = false;
  bool any_folded_ = false;
  Id arrows_drawn_ = 0;
  Drawing drawing_;
};

}  // namespace

Drawing draw_outline(const Outline& outline, const DrawOptions& options) {
  return DotPicture(outline, options).draw();
}

std::vector<Mark> suite_marks(const std::string& suite, const Model& model, const Outline& outline,
                              const MachineOptions& options, const Budget& budget) {
  std::vector<Mark> marks;
  for (const Outline::Arrow& arrow : std::span(outline.arrows).first(outline.own_arrows))
    marks.push_back(outline.nodes[arrow.from].kind == Outline::Kind::kInitial ? Mark::kPlain : Mark::kWrong);
  // A model with a stack cannot be laid out, and needs no options.
  const bool as_read = !model.statechart && options.observe == Observe::kAsDrawn &&
                       options.undrawn.value_or(model.undrawn) == Undrawn::kOpen;
  const auto machine = as_read ? std::nullopt : std::optional(prepare(model, options, budget));
  const std::vector<bool> taken = edges_taken(suite, machine ? machine->flat() : model);
  for (Id edge = 0; edge < taken.size(); ++edge) {
    if (!taken[edge]) continue;
    for (const Id arrow : machine ? machine->arrows(edge) : WordView(&edge, 1)) marks[arrow] = Mark::kCovered;
  }
  return marks;
}

std::string drawing_of(const Model& model) { return draw_outline(outline_of(model)).dot; }

}  // namespace misstep
