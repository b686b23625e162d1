#include "cli/program/swapped_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>
#include <vector>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep::cli {
namespace {

/// By its name. JSON and XML may as well be logs.
bool names_a_model(const std::string& word) {
  constexpr std::array kExtensions{".dot", ".gv",    ".kiss",     ".kiss2", ".mmd",   ".mermaid",
                                   ".md",  ".puml",  ".plantuml", ".pu",    ".scxml", ".graphml",
                                   ".re",  ".regex", ".ltl",      ".ltlf",  ".pnml",  ".bpmn"};
  const std::string path = model_path(word);
  std::error_code ignored;
  return std::ranges::count(kExtensions, extension_of(path)) > 0 && std::filesystem::exists(path, ignored);
}

std::string command_text(const std::vector<std::string>& words) {
  std::string text = "misstep";
  for (const std::string& word : words) text += ' ' + shell_quote(word);
  return printable(text);
}

}  // namespace

std::string swap_hint(std::span<char* const> arguments, const Context& context, std::string_view error) {
  std::vector<std::string> words(arguments.begin(), arguments.end());
  if (words.size() < 2) return "";
  if (names_a_model(words[0]) && std::ranges::count(commands(), words[1], &About::name) > 0) {
    std::swap(words[0], words[1]);
    return "\nThe command comes first: " + command_text(words);
  }
  std::vector<std::string> files;
  for (const Context::Given& given : context.given) {
    if (!given.names.starts_with('-')) files.push_back(given.value);
  }
  if (!context.tail.empty()) files.push_back(context.tail[0]);
  const auto model = std::ranges::find_if(files, names_a_model);
  if (model == files.end() || model == files.begin() || !error.starts_with(files[0] + ':')) return "";
  const auto first = std::find(words.begin() + 1, words.end(), files[0]);
  const auto later = std::find(first, words.end(), *model);
  if (later == words.end()) return "";
  std::iter_swap(first, later);
  return "\nAre the arguments swapped? The model comes first: " + command_text(words);
}

}  // namespace misstep::cli
