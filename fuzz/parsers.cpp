#include "parsers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <tuple>

#include "misstep/base/descriptor.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/model_box.hpp"
#include "misstep/cluster/shards.hpp"
#include "misstep/formats/dimacs.hpp"
#include "misstep/formats/dot/reader.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/formats/input_list.hpp"
#include "misstep/formats/log/log_file.hpp"
#include "misstep/formats/log/times/timestamp.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/mscgen.hpp"
#include "misstep/formats/nets/net_file.hpp"
#include "misstep/formats/nusmv/smv.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/oracle/answer_cache.hpp"
#include "misstep/reduce/reduce.hpp"
#include "misstep/spec/expression.hpp"
#include "misstep/spec/formula.hpp"
#include "misstep/spec/regex.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep::fuzz {
namespace {

/// The path of a file in memory that holds `bytes` until the next call with the same `slot`, 0 or 1.
std::string as_file(std::string_view bytes, std::size_t slot = 0) {
  static const std::array kFiles{Descriptor(memfd_create("input", MFD_CLOEXEC)),
                                 Descriptor(memfd_create("input", MFD_CLOEXEC))};
  const Descriptor& file = kFiles.at(slot);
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

std::vector<std::string> spelled_edges(const Model& model) {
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

/// A chart is laid out too, which runs its interpreter and its scripts.
Parser model_named(const char* file) {
  constexpr Id kMostStates = 100;
  return of_text([file](std::string_view text) {
    const Model model = parse_model(text, file);
    if (!model.has_modules()) std::ignore = Stepper(model);
    expect_reads_back(write_dot(model), spelled_edges(model),
                      [](const std::string& dot) { return spelled_edges(read_dot(dot, "written")); });
    if (model.statechart)
      std::ignore = prepare(model, {.observe = Observe::kAsDrawn, .max_states = kMostStates});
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

/// The first line, and the rest.
std::pair<std::string, std::string> head_and_body(std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  if (end == std::string_view::npos) throw UsageError("expected two lines");
  return {std::string(bytes.substr(0, end)), std::string(bytes.substr(end + 1))};
}

/// A pattern, and a log.
void read_with_pattern(std::string_view bytes) {
  const auto [pattern, log] = head_and_body(bytes);
  log_with({.pattern = pattern})(log);
}

/// A file's name, and its content. Candidates are interesting by chance, so that every pass gets its turn.
void reduce_by_chance(std::string_view bytes) {
  constexpr int kMostRuns = 200;
  const auto [name, content] = head_and_body(bytes);
  int runs = 0;
  const Reduction reduced = reduce(content, name, [&](std::string_view candidate, const std::atomic<bool>&) {
    if (++runs > kMostRuns) throw OutOfBudget("enough runs");
    return runs == 1 || std::hash<std::string_view>()(candidate) % 16 == 0 ? Interest::kYes : Interest::kNo;
  });
  if (reduced.content == content) return;
  expect_reads_back(reduced.content, true, [&](const std::string& text) {
    if (reduced.format == ReduceFormat::kDimacs) std::ignore = parse_dimacs(text, name);
    if (reduced.format == ReduceFormat::kSmv) std::ignore = smv::parse(text, name);
    return true;
  });
}

void load_cache(std::string_view bytes) {
  static const Model kModel = read_dot("digraph { __start -> s; s -> s [label=\"a/x\"] }", "model");
  const std::unique_ptr<Box> box = model_box(kModel, kModel.inputs);
  Pool pool(*box, kModel.outputs);
  std::ignore = AnswerCache(as_file(bytes), "box", kModel.inputs, pool).sample(3, 0);
}

/// A result on each line.
void merge_results(std::string_view bytes) {
  const auto [first, second] = head_and_body(bytes);
  std::ignore = merge_shards({as_file(first), as_file(second, 1)});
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
    const std::optional<Timestamp> time = reader.read(line);
    if (!time) return;
    std::ignore = time->key(reader.orders().at(0));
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
      {"cache", load_cache},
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
      {"markdown", model_named("file.md")},
      {"mermaid", model_named("file.mmd")},
      {"mscgen", round_trip(read_mscgen, write_mscgen)},
      {"pattern", read_with_pattern},
      {"plantuml", model_named("file.puml")},
      {"pnml", [](auto bytes) { std::ignore = read_net(as_file(bytes)); }},
      {"reduce", reduce_by_chance},
      {"regex", of_text([](auto text) { std::ignore = parse_regex(text, {"file"}); })},
      {"runs", read_all_runs},
      {"scxml", model_named("file.scxml")},
      {"shards", merge_results},
      {"smv", round_trip(smv::parse, [](const smv::Program& program) { return smv::print(program); })},
      {"strace", log_with({.format = "strace"})},
      {"time", of_text(read_times)},
      {"xes", log_with({.format = "xes"})},
      {"xstate", model_named("file.json")},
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
