#include "parsers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "misstep/base/descriptor.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/adapter/adapter.hpp"
#include "misstep/formats/dimacs.hpp"
#include "misstep/formats/dot_reader.hpp"
#include "misstep/formats/dot_writer.hpp"
#include "misstep/formats/input_list.hpp"
#include "misstep/formats/log/log_file.hpp"
#include "misstep/formats/log/timestamp.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/mscgen.hpp"
#include "misstep/formats/pnml.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/formats/smv.hpp"
#include "misstep/spec/expression.hpp"
#include "misstep/spec/formula.hpp"
#include "misstep/spec/regex.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep::fuzz {
namespace {

/// The path of a file in memory that holds `bytes` until the next call.
std::string as_file(std::string_view bytes) {
  static const Descriptor file(memfd_create("input", MFD_CLOEXEC));
  if (ftruncate(file.get(), 0) != 0 || lseek(file.get(), 0, SEEK_SET) != 0 || !write_all(file.get(), bytes))
    throw std::runtime_error("cannot make a file in memory");
  return "/proc/self/fd/" + std::to_string(file.get());
}

/// A parser of text only ever sees what the decoder lets through. ASCII skips that slow step.
Parser of_text(Parser parser) {
  return [parse = std::move(parser)](std::string_view bytes) {
    if (std::ranges::all_of(bytes, [](char byte) { return (byte & 0x80) == 0; })) return parse(bytes);
    parse(read_text(as_file(bytes)));
  };
}

/// `reread` turns what a writer wrote into something, such as the same text, that must equal `expected`.
template <class Expected, class Reread>
void expect_reads_back(const std::string& written, const Expected& expected, Reread reread) {
  try {
    if (reread(written) == expected) return;
  } catch (const UsageError& error) {
    throw std::logic_error(std::string(error.what()) + " in:\n" + written);
  }
  throw std::logic_error("this reads back as something else:\n" + written);
}

std::vector<std::string> transitions_of(const Model& model) {
  const auto name = [](const Names& names, Id id) { return id == kNone ? "" : "=" + names[id]; };
  std::vector<std::string> all;
  all.reserve(model.edges.size());
  for (const Model::Edge& edge : model.edges) {
    all.push_back(join(std::vector{model.states[edge.from], name(model.inputs, edge.input),
                                   name(model.outputs, edge.output), model.states[edge.to]},
                       "\n"));
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

Parser model_named(const char* file) {
  return of_text([file](std::string_view text) {
    const Model model = parse_model(text, file);
    if (!model.has_modules()) std::ignore = Stepper(model);
    expect_reads_back(write_dot(model), transitions_of(model),
                      [](const std::string& dot) { return transitions_of(read_dot(dot, "written")); });
  });
}

/// For a format that is written in one way only.
template <class Read, class Write>
Parser round_trip(Read read, Write write) {
  return of_text([=](std::string_view text) {
    const std::string written = write(read(text, "file"));
    expect_reads_back(written, written,
                      [&](const std::string& again) { return write(read(again, "written")); });
  });
}

Parser log_with(LogOptions options) {
  return [given = std::move(options)](std::string_view bytes) {
    std::ignore = read_log(std::vector{as_file(bytes)}, given);
  };
}

/// Declarations, a guard and an update, a line each.
void run_expressions(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  if (lines.size() < 3) throw UsageError("expected three lines");
  const Variables variables = parse_variables(lines[0], {"file"});
  const Expression guard = parse_guard(lines[1], variables, {"file"});
  const Update update = parse_update(lines[2], variables, {"file"});
  Values values = variables.initial;
  for (int step = 0; step < 4; ++step) {
    for (const Expression& atom : guard.atoms()) std::ignore = atom.holds(values);
    std::ignore = guard.holds(values);
    if (!apply(update, variables, values)) break;
  }
}

void read_times(std::string_view text) {
  TimeReader reader("");
  for (const std::string_view line : split(text, '\n')) {
    if (const auto time = reader.read(line)) std::ignore = time->key(true);
  }
}

void read_all_runs(std::string_view bytes) {
  Names inputs;
  Names outputs;
  read_runs(as_file(bytes), inputs, outputs, [](const Run&, std::size_t) { return true; });
}

void split_frames(std::string_view bytes) {
  using namespace adapter;
  std::vector<Framing> framings{Resp{}};
  for (const std::string_view name : split(LengthField::kNames, ','))
    framings.emplace_back(LengthPrefix{*LengthField::named(trim(name)), 1, -2});
  for (const Framing& framing : framings) {
    if (frame_size(framing, bytes) > bytes.size()) throw std::logic_error("a frame ends after the bytes");
  }
  std::ignore = as_name(bytes);
}

}  // namespace

const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> kAll{
      {"adapter", of_text([](auto text) { std::ignore = adapter::parse_adapter(text, "file"); })},
      {"csv", log_with({.format = "csv"})},
      {"dimacs", round_trip(parse_dimacs, print_dimacs)},
      {"dot", model_named("file.dot")},
      {"events", log_with({.format = "sequences"})},
      {"expression", of_text(run_expressions)},
      {"frames", split_frames},
      {"graphml", model_named("file.graphml")},
      {"graphwalker", model_named("file.json")},
      {"inputs", [](auto text) { std::ignore = parse_input_list(text); }},
      {"jsonl", log_with({.format = "jsonl"})},
      {"kiss", model_named("file.kiss2")},
      {"ltl", of_text([](auto text) { std::ignore = parse_formula(text, {"file"}); })},
      {"mermaid", model_named("file.mmd")},
      {"mscgen", round_trip(read_mscgen, write_mscgen)},
      {"plantuml", model_named("file.puml")},
      {"pnml", [](auto bytes) { std::ignore = read_pnml(as_file(bytes)); }},
      {"regex", of_text([](auto text) { std::ignore = parse_regex(text, {"file"}); })},
      {"runs", read_all_runs},
      {"scxml", model_named("file.scxml")},
      {"smv", round_trip(smv::parse, [](const smv::Module& module) { return smv::print(module); })},
      {"strace", log_with({.format = "strace"})},
      {"time", of_text(read_times)},
      {"xes", log_with({.format = "xes"})},
  };
  return kAll;
}

bool accepts(const Parser& parser, std::string_view bytes) {
  try {
    parser(bytes);
    return true;
  } catch (const UsageError&) {
    return false;
  } catch (const NoVerdict&) {
    return false;
  }
}

}  // namespace misstep::fuzz
