#include "misstep/statechart/statechart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

struct TimeUnit {
  std::string_view spellings;
  double milliseconds;
};

constexpr std::array<TimeUnit, 5> kTimeUnits{{{"ms msec millisecond milliseconds", 1},
                                              {"s sec secs second seconds", 1e3},
                                              {"m min mins minute minutes", 6e4},
                                              {"h hr hour hours", 36e5},
                                              {"d day days", 864e5}}};
constexpr double kLongestDelay = 1e15;

/// Whether `event` is `prefix`, or goes on after it with a dot.
bool starts_with_tokens(std::string_view event, std::string_view prefix) {
  return event.starts_with(prefix) && (event.size() == prefix.size() || event[prefix.size()] == '.');
}

}  // namespace

Id Statechart::add(Node node) {
  nodes.push_back(std::move(node));
  return static_cast<Id>(nodes.size() - 1);
}

bool Statechart::is_within(Id node, Id ancestor) const {
  while (node != kNone && node != ancestor) node = nodes[node].parent;
  return node == ancestor;
}

std::optional<Milliseconds> parse_delay(std::string_view text) {
  text = trim(text);
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  const std::string unit = lower(trim(text.substr(static_cast<std::size_t>(stop - text.data()))));
  for (const auto& [spellings, milliseconds] : kTimeUnits) {
    const double delay = number * milliseconds;
    if (std::ranges::count(split_words(spellings), unit) > 0 && delay >= 0 && delay < kLongestDelay)
      return std::llround(delay);
  }
  return std::nullopt;
}

std::string timer_name(Milliseconds delay) {
  return delay > 0 && delay % 1000 == 0 ? fmt::format("after({}s)", delay / 1000)
                                        : fmt::format("after({}ms)", delay);
}

bool matches_event(Statechart::Rules rules, std::string_view descriptors, std::string_view event) {
  if (descriptors.empty() || event.empty() || rules == Statechart::Rules::kUml) return descriptors == event;
  if (rules == Statechart::Rules::kXState) {
    return descriptors == event || descriptors == "*" ||
           (descriptors.ends_with(".*") &&
            starts_with_tokens(event, descriptors.substr(0, descriptors.size() - 2)));
  }
  for (std::size_t at = 0; at < descriptors.size();) {
    const std::size_t end = std::min(descriptors.find(' ', at), descriptors.size());
    const std::string_view descriptor = descriptors.substr(at, end - at);
    if (descriptor == "*" || starts_with_tokens(event, descriptor)) return true;
    at = end + 1;
  }
  return false;
}

Id common_ancestor(const Statechart& chart, Id a, Id b) {
  while (!chart.is_within(b, a)) a = chart.nodes[a].parent;
  return a;
}

bool can_be_active_together(const Statechart& chart, const std::vector<Id>& states) {
  for (std::size_t later = 1; later < states.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const Id shared = common_ancestor(chart, states[earlier], states[later]);
      if (chart.nodes[shared].kind != Statechart::Node::Kind::kParallel || shared == states[earlier] ||
          shared == states[later])
        return false;
    }
  }
  return true;
}

bool is_sequential(const Statechart& chart) {
  return std::ranges::none_of(chart.nodes, [](const Statechart::Node& node) {
    return node.kind == Statechart::Node::Kind::kParallel || node.is_history();
  });
}

std::vector<std::string> node_names(const Statechart& chart) {
  std::unordered_map<std::string_view, int> uses;
  for (const Statechart::Node& node : chart.nodes) {
    if (!node.is_pseudo() && node.parent != kNone) ++uses[node.name];
  }
  std::vector<std::string> names;
  for (const Statechart::Node& node : chart.nodes) {
    std::string& name = names.emplace_back(node.name);
    if (node.parent == kNone || name.empty() || uses[node.name] < 2) continue;
    for (Id above = node.parent; above != Statechart::kRoot; above = chart.nodes[above].parent) {
      if (!chart.nodes[above].name.empty()) name.insert(0, chart.nodes[above].name + ".");
    }
  }
  return names;
}

bool has_outputs(const Statechart& chart) {
  bool found = false;
  const auto look = [&](const Statechart::Action& action) {
    found = found || action.kind == Statechart::Action::Kind::kOutput;
  };
  each_action(chart, look);
  return found;
}

}  // namespace misstep
