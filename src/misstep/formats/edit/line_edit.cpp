#include "misstep/formats/edit/line_edit.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {
namespace {

class LineEditor {
 public:
  LineEditor(const std::string& text, const Model& model)
      : model_(model), diagram_line_(is_diagram(text, model.file) ? model.edges[0].line : 0) {
    for (const std::string_view line : split(text, '\n')) lines_.push_back({std::string(line)});
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> all;
    for (const std::vector<std::string>& group : lines_) all.insert(all.end(), group.begin(), group.end());
    return join(all, "\n");
  }

  [[nodiscard]] bool reads_as_wanted() const {
    try {
      return same_machine(parse_model(text(), model_.file, {}, diagram_line_), mended(model_, made_));
    } catch (const InputError&) {
      return false;
    }
  }

  bool make(const EdgeChange& change) {
    constexpr std::array kFields = {&EdgeChange::input, &EdgeChange::state, &EdgeChange::output,
                                    &EdgeChange::to, &EdgeChange::update};
    const Id edge = change.edge == kNone ? neighbour(change.state) : change.edge;
    const std::size_t number = model_.edges[edge].line;
    if (number == 0 || number > lines_.size()) return false;
    std::vector<std::string>& group = lines_[number - 1];
    if (change.edge == kNone) group.push_back(group.front());
    std::string& line = change.edge == kNone ? group.back() : group.front();
    EdgeChange& now = made_.emplace_back(as_written(model_, edge));
    now.edge = change.edge;
    for (const auto field : kFields) {
      if (now.*field != change.*field &&
          !replace(line, std::exchange(now.*field, change.*field), change.*field))
        return false;
    }
    return now == change;
  }

 private:
  // The last edge that leaves `state`, or else the last of all.
  [[nodiscard]] Id neighbour(const std::string& state) const {
    for (auto edge = static_cast<Id>(model_.edges.size()); edge-- > 0;) {
      if (model_.states[model_.edges[edge].from] == state) return edge;
    }
    return static_cast<Id>(model_.edges.size() - 1);
  }

  bool replace(std::string& line, const std::string& from, const std::string& to) const {
    const std::string before = line;
    for (std::size_t at = before.find(from); !from.empty() && at != std::string::npos;
         at = before.find(from, at + 1)) {
      line = before.substr(0, at) + to + before.substr(at + from.size());
      if (reads_as_wanted()) return true;
    }
    return false;
  }

  const Model& model_;
  std::size_t diagram_line_;                     // picks it from a page
  std::vector<std::vector<std::string>> lines_;  // each line of the file, and those added below it
  EdgeChanges made_;
};

}  // namespace

std::optional<std::string> edit_lines(const std::string& text, const Model& model,
                                      std::span<const EdgeChange> changes) {
  constexpr std::size_t kMostChanges = 100;
  if (model.edges.empty() || changes.size() > kMostChanges) return std::nullopt;
  LineEditor editor(text, model);
  // Additions go first, while the lines that they copy are as written.
  for (const bool added : {true, false}) {
    for (const EdgeChange& change : changes) {
      if ((change.edge == kNone) == added && !editor.make(change)) return std::nullopt;
    }
  }
  return editor.reads_as_wanted() ? std::optional(editor.text()) : std::nullopt;
}

}  // namespace misstep
