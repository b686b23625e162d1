#include "misstep/formats/model_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/mermaid_writer.hpp"
#include "misstep/formats/diagram/page.hpp"
#include "misstep/formats/dot/reader.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/formats/import/diagram.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/formats/import/scxml.hpp"
#include "misstep/formats/import/xstate.hpp"
#include "misstep/formats/kiss.hpp"
#include "misstep/formats/mscgen.hpp"

namespace misstep {
namespace {

enum class Format { kUnknown, kDot, kKiss, kMermaid, kPlantUml, kPage, kJson, kXml, kMscgen };

Format format_by_name(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".dot" || extension == ".gv") return Format::kDot;
  if (extension == ".kiss" || extension == ".kiss2") return Format::kKiss;
  if (extension == ".msc" || extension == ".mscgen" || extension == ".mscin") return Format::kMscgen;
  if (extension == ".mmd" || extension == ".mermaid") return Format::kMermaid;
  if (extension == ".puml" || extension == ".plantuml" || extension == ".pu") return Format::kPlantUml;
  if (extension == ".scxml" || extension == ".graphml" || extension == ".xml") return Format::kXml;
  return extension == ".json" ? Format::kJson : Format::kUnknown;
}

Format format_of(std::string_view text, const std::string& file) {
  if (const Format named = format_by_name(file); named != Format::kUnknown) return named;
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  const bool may_hold_one =
      mentions("stateDiagram") || mentions("@startuml") || mentions("plantuml") || mentions("puml");
  if ((may_hold_one && !find_diagrams(text, file).empty()) || extension_of(file) == ".md")
    return Format::kPage;
  text = trim(text);
  return text.starts_with('<') ? Format::kXml : text.starts_with('{') ? Format::kJson : Format::kDot;
}

Model read_xml_model(std::string_view bytes, const std::string& path) {
  const import::XmlElement root = import::parse_xml(bytes, path);
  if (root.name == "scxml") return import::read_scxml(root, path);
  if (root.name == "graphml")
    return import::join_graphs(std::vector{import::read_walker_graphml(root, path)}, path);
  throw InputError({path, root.line}, fmt::format("a model in XML starts with <scxml> or <graphml>, not <{}>",
                                                  printable(root.name)));
}

/// GraphWalker's models that share states are often one file each.
Model read_walker_folder(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) paths.push_back(entry.path());
  std::sort(paths.begin(), paths.end());
  std::vector<import::WalkerGraph> graphs;
  for (const std::string& path : paths) {
    if (extension_of(path) == ".graphml") {
      graphs.push_back(import::read_walker_graphml(import::parse_xml(read_bytes(path), path), path));
    } else if (extension_of(path) == ".json") {
      for (import::WalkerGraph& graph : import::read_walker_json(read_text(path), path))
        graphs.push_back(std::move(graph));
    }
  }
  if (graphs.empty())
    throw InputError({folder}, "this is a folder, and it holds no GraphWalker models (.graphml, .json)");
  return import::join_graphs(graphs, folder);
}

}  // namespace

bool is_diagram(std::string_view text, const std::string& file) {
  const Format format = format_of(text, file);
  return format == Format::kMermaid || format == Format::kPlantUml || format == Format::kPage;
}

std::string model_path(const std::string& name) {
  const std::size_t colon = name.rfind(':');
  const bool has_line =
      colon != std::string::npos && colon > 0 && parse_integer(name.substr(colon + 1)).value_or(0) > 0;
  std::error_code ignored;
  return has_line && !std::filesystem::exists(name, ignored) ? name.substr(0, colon) : name;
}

Model parse_model(std::string_view text, const std::string& file, const std::vector<std::string>& constants,
                  std::size_t line) {
  if (line != 0 && !is_diagram(text, file))
    throw InputError(
        {file, line},
        "a line picks a diagram of Mermaid or PlantUML, and this file has none; name the file alone");
  switch (format_of(text, file)) {
    case Format::kKiss:
      return read_kiss(text, file);
    case Format::kMermaid:
    case Format::kPlantUml:
    case Format::kPage: {
      Model model{.file = file};
      Diagram diagram = parse_diagram(text, model, line);
      return import::model_of_diagram(std::move(diagram), std::move(model), constants);
    }
    case Format::kJson:
      return import::read_json_model(text, file, constants);
    case Format::kMscgen:
      return model_of_chart(read_mscgen(text, file), file);
    case Format::kXml:
      return read_xml_model(text, file);
    default: {
      Model model = read_dot(text, file, constants);
      model.constants = constants;
      return model;
    }
  }
}

// XML says itself which encoding it has.
std::string model_text(const std::string& path) {
  return format_by_name(path) == Format::kXml ? read_bytes(path) : read_text(path);
}

Model read_model(const std::string& name, const std::vector<std::string>& constants) {
  const std::string path = model_path(name);
  const auto line =
      static_cast<std::size_t>(path == name ? 0 : parse_integer(name.substr(path.size() + 1)).value_or(0));
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return read_walker_folder(path);
  return parse_model(model_text(path), path, constants, line);
}

bool is_written_as_dot(const std::string& path) {
  const Format format = format_by_name(path);
  static constexpr std::array kOthers{".md", ".svg", ".png", ".pdf", ".html", ".pnml", ".re", ".ltl"};
  return format == Format::kDot ||
         (format == Format::kUnknown && std::ranges::count(kOthers, extension_of(path)) == 0);
}

void check_model_output(const std::string& path) {
  if (!lower(path).ends_with(extension_of(path)))
    throw UsageError(fmt::format("cannot write the packed file {}; write a plain one, and pack that", path));
  if (is_written_as_dot(path) || format_by_name(path) == Format::kMermaid || extension_of(path) == ".md")
    return;
  throw UsageError(
      fmt::format("cannot write {} files; write DOT (.dot) or Mermaid (.mmd, .md)", extension_of(path)));
}

void check_dot_output(const std::string& path) {
  if (is_written_as_dot(path)) return check_model_output(path);
  throw UsageError(fmt::format("this command writes DOT, not {}; name a .dot file, and see `misstep convert`",
                               extension_of(path)));
}

void write_model(const Model& model, const std::string& path, const ModelRemarks& remarks) {
  check_model_output(path);
  if (is_written_as_dot(path)) return write_file(path, write_dot(model, remarks));
  const std::string diagram = write_mermaid(model, remarks);
  write_file(path, extension_of(path) == ".md" ? "```mermaid\n" + diagram + "```\n" : diagram);
}

}  // namespace misstep
