// The native half of the Python package. It runs the program's own commands, and `misstep/__init__.py` makes
// typed results of their JSON.

#include <fmt/core.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <tuple>

#include "cli/command.hpp"
#include "interruptible.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/report/picture/drawing.hpp"
#include "misstep/spec/regex.hpp"
#include "python_front.hpp"

namespace misstep {
namespace {

namespace py = pybind11;

using Strings = std::vector<std::string>;
/// An option by its keyword, such as "extra_states", or "" for the arguments; and its values.
using Settings = std::map<std::string, Strings>;

std::string keyword_of(const cli::Options::Entry& entry) {
  return replace_all(entry.names.substr(entry.names.rfind("--") + 2), "-", "_");
}

void set_arguments(const cli::Options& options, std::span<const std::string> values, cli::Context& context) {
  for (const cli::Options::Entry& entry : options.entries()) {
    if (!entry.is_argument()) continue;
    if (entry.required && values.empty()) throw UsageError(lower(entry.names) + " is missing");
    const std::size_t count = entry.repeats ? values.size() : std::min<std::size_t>(values.size(), 1);
    for (const std::string& value : values.first(count)) context.set(entry, value);
    values = values.subspan(count);
  }
}

void set_option(const cli::Options& options, const std::string& keyword, const Strings& values,
                cli::Context& context) {
  Strings keywords;
  for (const cli::Options::Entry& entry : options.entries()) {
    if (entry.is_argument() || keywords.emplace_back(keyword_of(entry)) != keyword) continue;
    // True has no value, and a flag no other.
    if (entry.is_flag() != values.empty())
      throw py::type_error(
          fmt::format("{} takes {}", keyword, entry.is_flag() ? "True or False" : "a value"));
    if (!entry.repeats) return context.set(entry, join(values, ","));
    for (const std::string& value : values) context.set(entry, value);
    return;
  }
  throw py::type_error(
      fmt::format("there is no option {}; the options are {}", keyword, join(keywords, ", ")));
}

/// The exit status, what was printed, the answer for people, and the notes.
std::tuple<int, std::string, std::string, Strings> run_command(const std::string& name,
                                                               const Settings& settings, const Strings& tail,
                                                               PythonFront::Held held,
                                                               std::vector<py::handle> systems,
                                                               py::handle listener) {
  PythonFront front(std::move(held), std::move(systems), listener);
  const cli::Front::Scope scope(front);
  const cli::About& about = cli::command_named(name);
  const std::unique_ptr<cli::Command> command = about.make();
  cli::Options options;
  cli::Context context;
  context.json = true;
  context.tail = tail;
  command->declare_all(options);
  context.declare(options);
  for (const auto& [keyword, values] : settings)
    keyword.empty() ? set_arguments(options, values, context) : set_option(options, keyword, values, context);

  struct Unwatch {
    ~Unwatch() { watch_reading(nullptr); }
  } const unwatch;
  context.start(about, options);
  const cli::Status status = interruptible(front, [&] { return command->run(context); });
  return {static_cast<int>(status), front.printed, front.text, front.notes};
}

void add_model(py::module_& module) {
  py::class_<Model>(module, "Model", py::dynamic_attr(),
                    "A state machine. In a notebook it shows as a picture.")
      .def_readonly("file", &Model::file)
      .def_property_readonly("states", [](const Model& model) { return model.states.all(); })
      .def_property_readonly("inputs", [](const Model& model) { return model.inputs.all(); })
      .def_property_readonly("outputs", [](const Model& model) { return model.outputs.all(); })
      .def_property_readonly("initial", [](const Model& model) { return model.states[model.initial]; })
      .def_readonly("notes", &Model::notes, "What the reader had to assume.")
      .def("to_dot", [](const Model& model) { return write_dot(model); })
      .def(
          "save",
          [](const Model& model, const py::object& path) {
            write_model(model, py::module_::import("os").attr("fsencode")(path).cast<std::string>());
          },
          py::arg("path"), "Writes DOT or Mermaid, by the extension.")
      .def("_repr_svg_",
           [](const Model& model) {
             Supervisor user;
             return interruptible(user,
                                  [&] { return render(drawing_of(model), "svg", Budget().under(user)); });
           })
      .def("__repr__", [](const Model& model) {
        return py::str("<misstep.Model: {} states, {} transitions>")
            .format(model.states.size(), model.edges.size());
      });
  const py::call_guard<py::gil_scoped_release> unlocked;
  module.def("read_model", &read_model, unlocked);
  module.def("parse_model", &parse_model, unlocked);
  module.def("model_path", [](const std::string& name) { return py::bytes(model_path(name)); });
  module.def("model_text", [](const std::string& path) { return py::bytes(model_text(path)); });
  module.def("alphabet", [](const Strings& inputs) {
    Model model;
    for (const std::string& input : inputs) model.inputs.add(input);
    return model;
  });
}

void add_specification(py::module_& module) {
  py::class_<Specification>(module, "Specification", "What says which traces are right.")
      .def(py::init([](const Model& model) { return Specification{model.file, model}; }));
  module.def(
      "regex",
      [](const std::string& text) { return Specification{"<regex>", parse_regex(text, {"<regex>", 1})}; },
      py::arg("text"), "A regular expression over event names, such as '(open read* close)*'.");
  module.def(
      "ltl",
      [](const std::string& text) { return Specification{"<ltl>", parse_formula(text, {"<ltl>", 1})}; },
      py::arg("text"), "A formula of LTL on finite traces, such as 'G (open -> F close)'.");
  py::class_<Log>(module, "Log").def(py::init([](const std::vector<Strings>& cases) {
    return make_log(cases);
  }));
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_exception<UsageError>(module, "UsageError", PyExc_ValueError);
  py::register_exception<NoVerdict>(module, "NoVerdict", PyExc_RuntimeError);
  module.attr("version") = MISSTEP_VERSION;
  add_model(module);
  add_specification(module);
  module.def("run", &run_command);
}

}  // namespace misstep
