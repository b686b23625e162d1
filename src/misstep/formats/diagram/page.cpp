#include "misstep/formats/diagram/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"

namespace misstep {
namespace {

using Language = DiagramSource::Language;

bool is_fence(std::string_view line) {
  return line.starts_with("```") || line.starts_with("~~~") || line == ":::" || line.starts_with("::: ") ||
         line.starts_with(":::mermaid");
}

/// What ends a block of Mermaid in AsciiDoc, HTML and the templates of site generators.
bool ends_block(std::string_view line) {
  return line == "----" || line == "...." || line.starts_with("</pre>") || line.starts_with("</div>") ||
         line.starts_with("{{<") || line.starts_with("{%");
}

/// PlantUML draws anything else as a diagram of another kind.
bool has_states(const DiagramSource& source) {
  return source.language == Language::kMermaid ||
         std::ranges::any_of(source.lines, [](const DiagramLine& line) {
           return line.text.find("[*]") != std::string::npos || lower(line.text.substr(0, 6)) == "state ";
         });
}

class PageReader {
 public:
  std::vector<DiagramSource> read(std::string_view text, bool plantuml) {
    if (plantuml) open_ = {Language::kPlantUml, 1, 0, 1};
    unmarked_ = plantuml;
    while (!text.empty()) {
      ++number_;
      const std::string spaced = replace_all(take_line(text), kNoBreakSpace, " ");
      std::string_view line = trim(spaced);
      const bool quoted = line.starts_with('>') && (fence_ == 0 || quoted_);
      if (quoted) line = trim(line.substr(1));
      if (is_fence(line)) quoted_ = quoted;
      indented_ = !spaced.empty() && is_space(spaced[0]);
      if (!line.empty()) read_line(line);
    }
    close(number_);
    return std::move(found_);
  }

 private:
  void read_line(std::string_view line) {
    const std::string word = lower(line.substr(0, line.find_first_of(" \t;(%")));
    const bool in_plantuml = open_ && open_->language == Language::kPlantUml;
    if (is_fence(line) && (!in_plantuml || fence_ != 0)) return read_fence(line);
    if (word == "@startuml") return begin(Language::kPlantUml);
    if (word == "@enduml" || (open_ && !in_plantuml && fence_ == 0 && ends_block(line) && in_page_))
      return close(number_ + (fence_ != 0 ? 1 : 0));
    if ((word == "statediagram" || word == "statediagram-v2") && !in_plantuml &&
        starts_diagram(line.substr(word.size())))
      begin(Language::kMermaid);
    if (open_) {
      const bool continues = indented_ && !open_->lines.empty() && open_->lines.back().text.ends_with('\\');
      open_->lines.push_back({(continues ? " " : "") + std::string(line), number_});
    } else if (line.starts_with("%%")) {
      comments_.push_back({std::string(line), number_});
    } else if (lower(line).find("mermaid") != std::string::npos) {
      in_page_ = true;
    }
  }

  /// A sentence may start with the keyword, too.
  static bool starts_diagram(std::string_view rest) {
    rest = trim(rest);
    return rest.empty() || !is_word(rest[0]) || rest.starts_with("direction") || rest.starts_with("state ") ||
           rest.find("-->") != std::string_view::npos;
  }

  void read_fence(std::string_view line) {
    const std::string language =
        lower(trim(line.substr(std::min(line.find_first_not_of("`~:{ "), line.size()))));
    close(number_);
    comments_.clear();
    fence_ = fence_ == 0 || !language.empty() ? number_ : 0;
    unmarked_ = language.starts_with("plantuml") || language.starts_with("puml");
    if (unmarked_) open_ = {Language::kPlantUml, number_, 0, number_};
  }

  void begin(Language language) {
    if (std::exchange(unmarked_, false)) open_.reset();
    const bool first_in_fence = fence_ != 0 && (found_.empty() || found_.back().first < fence_) && !open_;
    close(number_ - 1);
    open_ = {language, first_in_fence ? fence_ : number_, 0, number_};
    if (language == Language::kMermaid) open_->lines = std::exchange(comments_, {});
  }

  void close(std::size_t last) {
    if (!open_) return;
    open_->last = last;
    found_.push_back(std::move(*open_));
    open_.reset();
  }

  std::vector<DiagramSource> found_;
  std::optional<DiagramSource> open_;
  std::vector<DiagramLine> comments_;  // above Mermaid's header
  std::size_t number_ = 0;
  std::size_t fence_ = 0;  // the line of the one that is open
  bool indented_ = false;  // the line being read
  bool quoted_ = false;    // that fence is in a block quote
  bool unmarked_ = false;  // `open_` is PlantUML that may yet meet its @startuml
  bool in_page_ = false;   // something other than a fence announced Mermaid
};

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::vector<DiagramSource> find_diagrams(std::string_view text, const std::string& file) {
  const std::string extension = extension_of(file);
  std::vector<DiagramSource> found =
      PageReader().read(text, extension == ".puml" || extension == ".plantuml" || extension == ".pu");
  // If there is no other, the reader says what is wrong with it.
  if (std::ranges::any_of(found, has_states))
    std::erase_if(found, [](const DiagramSource& source) { return !has_states(source); });
  return found;
}

DiagramSource pick_diagram(std::string_view text, const std::string& file, std::size_t line) {
  std::vector<DiagramSource> found = find_diagrams(text, file);
  if (found.empty()) {
    throw InputError(
        {file},
        R"(no line starts with "stateDiagram" or "@startuml"; of Mermaid's diagrams, only those of states are models)");
  }
  std::vector<std::string> places;
  for (DiagramSource& source : found) {
    if (line == 0 ? found.size() == 1 || !has_states(source) : source.first <= line && line <= source.last)
      return std::move(source);
    places.push_back(fmt::format("{}:{}", file, source.header));
  }
  constexpr std::size_t kMostListed = 30;
  if (line != 0)
    throw InputError({file, line},
                     "this line is in no state diagram; there is one at " + list_some(places, kMostListed));
  throw InputError({file, found[1].header},
                   fmt::format("there are {} state diagrams here; name one as the model: {}", found.size(),
                               list_some(places, kMostListed)));
}

}  // namespace misstep
