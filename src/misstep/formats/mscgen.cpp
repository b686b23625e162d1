#include "misstep/formats/mscgen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Kind = Chart::Kind;

constexpr std::string_view kOptions = "hscale width arcgradient wordwraparcs";
constexpr std::string_view kAttributes =
    "label url id idurl arcskip linecolour linecolor textcolour textcolor textbgcolour textbgcolor "
    "arclinecolour arclinecolor arctextcolour arctextcolor arctextbgcolour arctextbgcolor";
constexpr std::string_view kBoxes = "box abox rbox note";
constexpr std::int64_t kMaxSkip = 1000;

struct Relation {
  std::string_view symbol;
  Kind kind;
  std::string_view mirrored = {};  ///< if it points left: the same arrow pointing right
};

// Each stands before those that it begins with.
constexpr auto kRelations = std::to_array<Relation>({
    {"<<=>>", Kind::kExchange},
    {"<<>>", Kind::kExchange},
    {"<->", Kind::kExchange},
    {"<=>", Kind::kExchange},
    {"<:>", Kind::kExchange},
    {"=>>", Kind::kMessage},
    {"<<=", Kind::kMessage, "=>>"},
    {"->", Kind::kMessage},
    {"<-", Kind::kMessage, "->"},
    {"=>", Kind::kMessage},
    {"<=", Kind::kMessage, "=>"},
    {">>", Kind::kMessage},
    {"<<", Kind::kMessage, ">>"},
    {":>", Kind::kMessage},
    {"<:", Kind::kMessage, ":>"},
    {"-x", Kind::kLostMessage},
    {"-X", Kind::kLostMessage},
    {"x-", Kind::kLostMessage, "-x"},
    {"X-", Kind::kLostMessage, "-x"},
    {"--", Kind::kRemark},
    {"==", Kind::kRemark},
    {"..", Kind::kRemark},
    {"::", Kind::kRemark},
});

bool is_among(std::string_view word, std::string_view words) {
  const std::vector<std::string_view> all = split_words(words);
  return std::find(all.begin(), all.end(), word) != all.end();
}

class ChartReader {
 public:
  ChartReader(std::string_view text, const std::string& file)
      : scanner_(text, {file}, {"//", "#", "/*", "*/"}) {}

  Chart read() {
    if (!scanner_.eat_word("msc") && !scanner_.eat_word("MSC")) scanner_.fail_expected("\"msc {\"");
    scanner_.expect("{");
    while (chart_.entities.empty()) read_statement([this] { read_option_or_entity(); });
    while (!scanner_.eat("}")) {
      chart_.rows.emplace_back();
      read_statement([this] { read_arc(); });
    }
    scanner_.eat(";");
    if (!scanner_.done()) scanner_.fail_expected("the end of the file, which holds one chart");
    while (chart_.rows.size() < rows_needed_) chart_.rows.push_back({{{.symbol = "|||"}}});
    return std::move(chart_);
  }

 private:
  template <class ReadItem>
  void read_statement(const ReadItem& read_item) {
    do {
      read_item();
    } while (scanner_.eat(","));
    if (!scanner_.sees("}")) scanner_.expect(";");
  }

  std::string read_string(std::string_view what, std::string_view also = {}) {
    if (scanner_.sees("\"")) return std::string(scanner_.quoted());
    const std::string_view word = scanner_.word(also);
    if (word.empty()) scanner_.fail_expected(what);
    return std::string(word);
  }

  void read_value(const std::string& key, std::string_view kind, std::string_view keys,
                  Chart::Attributes& into) {
    if (!is_among(lower(key), keys)) {
      scanner_.fail(
          fmt::format("mscgen has no {} {}; it has {}", kind, excerpt(key), replace_all(keys, " ", ", ")));
    }
    scanner_.expect("=");
    into.emplace_back(lower(key), read_string("a value", "."));
  }

  Chart::Attributes read_attributes() {
    Chart::Attributes attributes;
    while (scanner_.eat("[")) {
      do {
        read_value(read_string("an attribute"), "attribute", kAttributes, attributes);
      } while (scanner_.eat(","));
      scanner_.expect("]");
    }
    return attributes;
  }

  void read_option_or_entity() {
    const std::string name = read_string("the name of an entity");
    if (scanner_.sees("=") && !scanner_.sees("=>"))
      return read_value(name, "option", kOptions, chart_.options);
    chart_.add_entity(name, read_attributes());
    const char next = scanner_.peek();
    if (next != ',' && next != ';' && next != '}')
      scanner_.fail_expected("the list of entities, as in \"a, b;\"");
  }

  // `kNone` for "*".
  Id read_entity() {
    if (scanner_.eat("*")) return kNone;
    const std::string name = read_string("the name of an entity");
    const Id entity = chart_.entities.find(name);
    if (entity != kNone) return entity;
    scanner_.fail(fmt::format("there is no entity {}; the chart declares {}", excerpt(name),
                              list_some(chart_.entities.all())));
  }

  // Returns whether it points left.
  bool read_relation(Chart::Arc& arc) {
    for (const auto& [symbol, kind, mirrored] : kRelations) {
      if (!scanner_.eat(symbol)) continue;
      arc.kind = kind;
      arc.symbol = mirrored.empty() ? symbol : mirrored;
      return !mirrored.empty();
    }
    if (!is_word(scanner_.peek())) scanner_.fail_expected("an arrow, such as -> or =>");
    arc.symbol = lower(scanner_.word());
    if (is_among(arc.symbol, kBoxes)) return false;
    scanner_.fail(fmt::format("{} is no arrow or box of mscgen; draw choices and loops as a graph of charts",
                              excerpt(arc.symbol)));
  }

  void read_arc() {
    scanner_.skip();
    Chart::Arc arc{.line = scanner_.line()};
    for (const std::string_view symbol : {"...", "---", "|||"}) {
      if (arc.symbol.empty() && scanner_.eat(symbol)) arc.symbol = symbol;
    }
    const bool spans = !arc.symbol.empty();
    if (!spans) {
      arc.from = read_entity();
      const bool leftward = read_relation(arc);
      arc.to = read_entity();
      if (leftward) std::swap(arc.from, arc.to);
      const bool directed = arc.kind == Kind::kMessage || arc.kind == Kind::kLostMessage;
      if (arc.from == kNone || (arc.to == kNone && !directed))
        scanner_.fail("\"*\" can only receive a message");
    }
    arc.attributes = read_attributes();
    read_skip(arc);
    if (spans || arc.to != kNone) return add(arc);
    for (arc.to = 0; arc.to < chart_.entities.size(); ++arc.to) {
      if (arc.to != arc.from) add(arc);
    }
  }

  void read_skip(Chart::Arc& arc) {
    for (const auto& [key, value] : arc.attributes) {
      if (key != "arcskip") continue;
      const std::int64_t skip = parse_integer(trim(value)).value_or(-1);
      if (skip < 0 || skip > kMaxSkip) {
        scanner_.fail(
            fmt::format("arcskip is {}; write a whole number from 0 to {}", excerpt(value), kMaxSkip));
      }
      arc.skip = static_cast<Id>(skip);
      rows_needed_ = std::max(rows_needed_, chart_.rows.size() + arc.skip);
    }
  }

  void add(const Chart::Arc& arc) {
    chart_.rows.back().arcs.push_back(arc);
    if (++arcs_ <= kMaxChartArcs && chart_.rows.back().arcs.size() <= kMaxRowArcs) return;
    scanner_.fail(fmt::format("a chart may have {} arcs, and {} in one row", grouped(kMaxChartArcs),
                              grouped(kMaxRowArcs)));
  }

  Scanner scanner_;
  Chart chart_;
  std::size_t arcs_ = 0;
  std::size_t rows_needed_ = 1;
};

std::string spelled_name(const std::string& name) {
  const std::string bare = lower(name);
  const bool plain = !name.empty() && std::all_of(name.begin(), name.end(),
                                                  [](char c) { return is_word(c) && (c & 0x80) == 0; });
  const bool reserved =
      bare == "msc" || is_among(bare, kOptions) || is_among(bare, kAttributes) || is_among(bare, kBoxes);
  return plain && !reserved ? name : '"' + name + '"';
}

std::string spelled_pairs(const Chart::Attributes& attributes) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : attributes) pairs.push_back(fmt::format("{}=\"{}\"", key, value));
  return join(pairs, ", ");
}

std::string with_attributes(const std::string& item, const Chart::Attributes& attributes) {
  return attributes.empty() ? item : fmt::format("{} [{}]", item, spelled_pairs(attributes));
}

}  // namespace

Chart read_mscgen(std::string_view text, const std::string& file) { return ChartReader(text, file).read(); }

std::string write_mscgen(const Chart& chart) {
  std::string text = "msc {\n";
  if (!chart.options.empty()) text += "  " + spelled_pairs(chart.options) + ";\n";
  std::vector<std::string> names;
  std::vector<std::string> items;
  for (Id entity = 0; entity < chart.entities.size(); ++entity) {
    names.push_back(spelled_name(chart.entities[entity]));
    items.push_back(with_attributes(names.back(), chart.entity_attributes[entity]));
  }
  text += "  " + join(items, ", ") + ";\n";
  for (const Chart::Row& row : chart.rows) {
    if (!row.comment.empty()) text += "  # " + printable(row.comment) + '\n';
    items.clear();
    for (const Chart::Arc& arc : row.arcs) {
      items.push_back(with_attributes(
          arc.from == kNone ? arc.symbol
                            : fmt::format("{} {} {}", names[arc.from], arc.symbol, names[arc.to]),
          arc.attributes));
    }
    text += "  " + (items.empty() ? "|||" : join(items, ", ")) + ";\n";
  }
  return text + "}\n";
}

Model model_of_chart(const Chart& chart, const std::string& file) {
  Model model{.file = file, .kind = Model::Kind::kAcceptor};
  model.add_state("start");
  model.nodes[0].chart = model.texts.add(file.substr(file.rfind('/') + 1));
  for (const Chart::Row& row : chart.rows) {
    for (const Chart::Arc& arc : row.arcs) {
      if (arc.kind == Kind::kRemark) continue;
      const std::string label = label_of(arc);
      const std::string_view arrow = arc.kind == Kind::kMessage    ? "->"
                                     : arc.kind == Kind::kExchange ? "<->"
                                                                   : "-x";
      const Input input =
          model.inputs.add(fmt::format("{} {} {}{}{}", chart.entities[arc.from], arrow,
                                       chart.entities[arc.to], label.empty() ? "" : ": ", label));
      const State to = model.add_state(fmt::format("m{}", model.states.size()), arc.line);
      model.edges.push_back({.from = to - 1, .to = to, .input = input, .line = model.nodes[to].line});
    }
  }
  model.nodes.back().accepting = true;
  return model;
}

}  // namespace misstep
