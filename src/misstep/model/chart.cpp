#include "misstep/model/chart.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

void add_missing(Chart::Attributes& own, const Chart::Attributes& more) {
  for (const auto& attribute : more) {
    const auto same_key = [&](const auto& other) { return other.first == attribute.first; };
    if (std::none_of(own.begin(), own.end(), same_key)) own.push_back(attribute);
  }
}

// Lists events row by row, and orders each after the last row in which its entity had any.
class EventList {
 public:
  explicit EventList(const Chart& chart) : arriving_(chart.rows.size()), lifelines_(chart.entities.size()) {}

  void send(std::size_t row, const Chart::Arc& arc, Id from, Id to) {
    const bool lost = arc.kind == Chart::Kind::kLostMessage;
    if (!lost) arriving_[row + arc.skip].push_back(static_cast<Id>(events_.size()));
    add(row, {true, from, to, label_of(arc), lost});
  }

  void receive(std::size_t row) {
    for (const Id sending : arriving_[row]) {
      const ChartEvent& sent = events_[sending];
      add(row, {false, sent.peer, sent.entity, sent.label});
      std::vector<Id>& after = events_.back().after;
      if (std::find(after.begin(), after.end(), sending) == after.end()) after.push_back(sending);
    }
  }

  [[nodiscard]] std::vector<ChartEvent> take() && { return std::move(events_); }

 private:
  struct Lifeline {
    std::size_t row = 0;
    std::vector<Id> in_row;
    std::vector<Id> before;
  };

  void add(std::size_t row, ChartEvent event) {
    Lifeline& line = lifelines_[event.entity];
    if (std::exchange(line.row, row) != row) line.before = std::exchange(line.in_row, {});
    line.in_row.push_back(static_cast<Id>(events_.size()));
    event.after = line.before;
    events_.push_back(std::move(event));
  }

  std::vector<ChartEvent> events_;
  std::vector<std::vector<Id>> arriving_;  // by row: sendings
  std::vector<Lifeline> lifelines_;
};

}  // namespace

Id Chart::add_entity(std::string_view name, const Attributes& attributes) {
  const Id entity = entities.add(name);
  entity_attributes.resize(entities.size());
  add_missing(entity_attributes[entity], attributes);
  return entity;
}

std::string label_of(const Chart::Arc& arc) {
  for (const auto& [key, value] : arc.attributes) {
    if (key == "label") return replace_all(replace_all(value, "\\\"", "\""), "\\n", " ");
  }
  return "";
}

void append_chart(Chart& chart, const Chart& next, const std::string& comment) {
  add_missing(chart.options, next.options);
  std::vector<Id> joined;
  for (Id entity = 0; entity < next.entities.size(); ++entity) {
    joined.push_back(chart.add_entity(next.entities[entity], next.entity_attributes[entity]));
  }
  for (const Chart::Row& row : next.rows) {
    Chart::Row& copy = chart.rows.emplace_back(row);
    if (&row == next.rows.data()) copy.comment = comment;
    for (Chart::Arc& arc : copy.arcs) {
      if (arc.from == kNone) continue;
      arc.from = joined[arc.from];
      arc.to = joined[arc.to];
    }
  }
}

std::vector<ChartEvent> events_of(const Chart& chart) {
  EventList events(chart);
  for (std::size_t row = 0; row < chart.rows.size(); ++row) {
    for (const Chart::Arc& arc : chart.rows[row].arcs) {
      if (arc.kind != Chart::Kind::kRemark) events.send(row, arc, arc.from, arc.to);
      if (arc.kind == Chart::Kind::kExchange) events.send(row, arc, arc.to, arc.from);
    }
    events.receive(row);
  }
  return std::move(events).take();
}

}  // namespace misstep
