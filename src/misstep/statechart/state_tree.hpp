#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// The nesting of a chart and the arrows at each node, in tables. The chart must outlive it.
class StateTree {
 public:
  explicit StateTree(const Statechart& chart);

  /// The place of a node in the file, with each parent before its children.
  [[nodiscard]] Id order(Id node) const { return order_[node]; }
  /// Whether `node` is strictly inside `ancestor`. All nodes are inside `kNone`.
  [[nodiscard]] bool is_below(Id node, Id ancestor) const {
    return ancestor == kNone || (order_[ancestor] < order_[node] && order_[node] < end_[ancestor]);
  }

  [[nodiscard]] std::span<const Id> children(Id node) const { return children_[node]; }
  /// The first child that is a state, or `kNone`.
  [[nodiscard]] Id first_state(Id node) const;
  [[nodiscard]] std::span<const Id> leaving(Id node) const { return leaving_[node]; }
  /// Those of `leaving` that may take `event`, and perhaps more.
  [[nodiscard]] std::span<const Id> leaving(Id node, std::string_view event) const;
  /// The arrows into a join.
  [[nodiscard]] std::span<const Id> joined(Id node) const { return joined_[node]; }

  /// Whether a child of `node` ends it.
  [[nodiscard]] bool can_end(Id node) const { return can_end_[node]; }
  /// Whether the chart says where a run may end.
  [[nodiscard]] bool has_end() const;
  /// Whether what a history node remembers can be needed before its parent is left again.
  [[nodiscard]] bool is_read_from_inside(Id history) const { return read_from_inside_[history]; }

 private:
  /// The numbers from 0, grouped by their keys. A key of `kNone` leaves its number out.
  class Groups {
   public:
    Groups(std::size_t groups, const std::vector<Id>& keys);
    [[nodiscard]] std::span<const Id> operator[](Id key) const {
      return std::span(items_).subspan(first_[key], first_[key + 1] - first_[key]);
    }
    [[nodiscard]] std::span<Id> operator[](Id key) {
      return std::span(items_).subspan(first_[key], first_[key + 1] - first_[key]);
    }

   private:
    std::vector<Id> first_;
    std::vector<Id> items_;
  };

  Id number(Id node, Id next);

  const Statechart& chart_;
  Groups children_;
  Groups leaving_;
  Groups joined_;
  std::vector<Id> order_;
  std::vector<Id> end_;
  std::vector<bool> can_end_;
  std::vector<bool> read_from_inside_;
};

}  // namespace misstep
