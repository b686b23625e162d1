#include "misstep/formats/kiss.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <tuple>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr double kMaxTransitions = 20e6;

struct Row {
  std::string_view inputs;
  State from = kNone;  // kNone: every state
  State to = kNone;
  Output output = kNone;
  std::uint32_t line = 0;
};

bool means_any(std::string_view state) { return state == "*" || state == "-" || lower(state) == "any"; }

void expand(Model& model, const Row& row) {
  std::vector<std::size_t> open;
  for (std::size_t at = row.inputs.size(); at-- > 0;) {
    if (row.inputs[at] == '-') open.push_back(at);
  }
  std::string bits(row.inputs);
  const State last = row.from == kNone ? model.states.size() : row.from + 1;
  for (std::size_t choice = 0; choice >> open.size() == 0; ++choice) {
    for (std::size_t bit = 0; bit < open.size(); ++bit)
      bits[open[bit]] = ((choice >> bit) & 1) != 0 ? '1' : '0';
    const Input input = model.inputs.add(bits);
    for (State from = row.from == kNone ? 0 : row.from; from < last; ++from) {
      model.edges.push_back({from, row.to, input, row.output, row.line});
    }
  }
}

// Rows may overlap; where they agree they are one transition.
void drop_repeats(std::vector<Model::Edge>& edges) {
  const auto key = [](const Model::Edge& edge) {
    return std::tie(edge.from, edge.input, edge.to, edge.output);
  };
  std::stable_sort(edges.begin(), edges.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
  edges.erase(
      std::unique(edges.begin(), edges.end(), [&](const auto& a, const auto& b) { return key(a) == key(b); }),
      edges.end());
}

}  // namespace

Model read_kiss(std::string_view text, const std::string& file) {
  Model model{.file = file};
  std::vector<Row> rows;
  std::string_view reset;
  Location reset_at{file};
  Location where{file};
  std::optional<std::int64_t> promised;
  std::int64_t seen = 0;
  for (const auto part : std::views::split(text, '\n')) {
    ++where.line;
    if (part.empty()) continue;
    const std::string_view line(part.begin(), part.end());
    const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
    if (words.empty()) continue;
    if (words[0].starts_with('.')) {
      if (lower(words[0]) == ".p" && words.size() == 2) promised = parse_integer(words[1]);
      if (lower(words[0]) == ".r" && words.size() == 2)
        std::tie(reset, reset_at) = std::pair(words[1], where);
      continue;
    }
    if (words.size() != 4 || words[0].find_first_not_of("01-") != std::string_view::npos) {
      throw InputError(where, fmt::format("expected input bits, state, next state and output, found {}",
                                          excerpt(trim(line))));
    }
    if (!rows.empty() && words[0].size() != rows[0].inputs.size()) {
      throw InputError(
          where, fmt::format("this row has {}, but line {} has {}", counted(words[0].size(), "input bit"),
                             rows[0].line, rows[0].inputs.size()));
    }
    ++seen;
    const State from = means_any(words[1]) ? kNone : model.add_state(words[1], where.line);
    if (means_any(words[2])) continue;  // the next state is left open, so the input is too
    rows.push_back({words[0], from, model.add_state(words[2], where.line), model.outputs.add(words[3]),
                    static_cast<std::uint32_t>(where.line)});
  }
  if (rows.empty()) throw InputError({file}, "the file has no transitions");
  if (promised && *promised > seen) {
    model.notes.push_back(fmt::format("{}:{}: .p promises {} rows, but the file ends after {}", file,
                                      where.line, *promised, seen));
  }
  double transitions = 0;
  for (const Row& row : rows) {
    transitions += std::exp2(std::count(row.inputs.begin(), row.inputs.end(), '-')) *
                   (row.from == kNone ? model.states.size() : 1);
    if (transitions > kMaxTransitions) {
      throw InputError({file, row.line},
                       fmt::format("with each \"-\" spelled out, there are more than {} transitions",
                                   grouped(static_cast<std::uint64_t>(kMaxTransitions))));
    }
  }
  for (const Row& row : rows) expand(model, row);
  drop_repeats(model.edges);
  if (reset.empty()) {
    model.notes.push_back(
        fmt::format("{}:{}: there is no .r line, so the initial state is {}, the first in the file", file,
                    model.nodes[0].line, printable(model.states[0])));
  } else if (model.initial = model.states.find(reset); model.initial == kNone) {
    throw InputError(reset_at, fmt::format("no row has the reset state {}", excerpt(reset)));
  }
  return model;
}

}  // namespace misstep
