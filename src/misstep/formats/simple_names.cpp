#include "misstep/formats/simple_names.hpp"

#include <string>
#include <string_view>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {
namespace {

std::string simplified(std::string_view name) {
  std::string simple;
  char gap = 0;
  for (const char c : replace_all(name, "=-", "=minus")) {
    if (!is_word(c)) {
      gap = gap != '.' && (c == '=' || c == ' ' || c == '-') ? '_' : '.';
      continue;
    }
    if (const char before = std::exchange(gap, 0); before != 0 && !simple.empty()) simple += before;
    simple += c;
  }
  return simple.empty() ? "s" : simple;
}

}  // namespace

Names given_names(const Model& drawn) {
  if (drawn.statechart == nullptr) return drawn.states;
  Names given;
  for (const std::string& name : node_names(*drawn.statechart)) given.add(name);
  return given;
}

Model with_simple_names(Model model, const Names& given) {
  Names names;
  for (const std::string& name : model.states.all()) {
    const std::string simple = given.find(name) == kNone ? simplified(name) : name;
    std::string unique = simple;
    while (unique != name && (names.find(unique) != kNone || model.states.find(unique) != kNone))
      unique += '_' + std::to_string(names.size());
    names.add(unique);
  }
  model.states = std::move(names);
  return model;
}

}  // namespace misstep
