#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep {

/// A message sequence chart, with all that mscgen needs to draw it. Names and values are as they stand
/// between quotation marks in its text.
struct Chart {
  using Attributes = std::vector<std::pair<std::string, std::string>>;

  enum class Kind {
    kMessage,
    kLostMessage,
    kExchange,  ///< a message each way
    kRemark,    ///< a box, a note, a line without an arrow, a divider or a gap: no event
  };

  struct Arc {
    Kind kind = Kind::kRemark;
    std::string symbol;  ///< for an arrow, the one that points right
    Id from = kNone;     ///< `kNone`, like `to`, for what spans the chart
    Id to = kNone;
    Id skip = 0;  ///< it arrives this many rows further down, which the chart has
    Attributes attributes;
    std::size_t line = 0;
  };

  /// Arcs side by side.
  struct Row {
    std::vector<Arc> arcs;
    std::string comment;
  };

  Attributes options;
  Names entities;
  std::vector<Attributes> entity_attributes;
  std::vector<Row> rows;

  /// The entity of that name, which is added if it is new. Attributes that it has already stay as they are.
  Id add_entity(std::string_view name, const Attributes& attributes);
};

/// The most arcs in a chart, read or combined, and in one of its rows.
inline constexpr std::size_t kMaxChartArcs = 1'000'000;
inline constexpr std::size_t kMaxRowArcs = 1000;

/// The label of an arc as plain text on one line.
[[nodiscard]] std::string label_of(const Chart::Arc& arc);

/// Puts `next` below `chart`, joining entities of one name. Each entity then does its part of `next` after
/// its part of `chart`, and waits for no other: asynchronous concatenation.
void append_chart(Chart& chart, const Chart& next, const std::string& comment);

/// The sending or the receipt of a message.
struct ChartEvent {
  bool sends = true;
  Id entity = kNone;
  Id peer = kNone;
  std::string label;
  bool lost = false;
  std::vector<Id> after;  ///< the events just before it on its entity's line, and a receipt's sending
};

/// The chart's partial order: `after`, taken transitively. Events of one entity in one row are not ordered.
/// They are listed in an order in which they can happen.
[[nodiscard]] std::vector<ChartEvent> events_of(const Chart& chart);

}  // namespace misstep
