// The native half of the Python package. Each job returns its JSON and its text, and `misstep/__init__.py`
// makes typed results of them.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <thread>

#include "interruptible.hpp"
#include "misstep/box/function_box.hpp"
#include "misstep/conform/test.hpp"
#include "misstep/explain/edit_rules.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/specification_file.hpp"
#include "misstep/learn/learn.hpp"
#include "misstep/report/drawing.hpp"
#include "misstep/report/explanation.hpp"
#include "misstep/report/learning.hpp"
#include "misstep/report/test_report.hpp"
#include "misstep/spec/regex.hpp"

namespace misstep {
namespace {

namespace py = pybind11;

using Strings = std::vector<std::string>;
using Answer = std::pair<std::string, std::string>;  // JSON, text

// Its methods are called while the interpreter is free for other threads.
FunctionBox box_of(const py::object& system, const Names& inputs) {
  const auto reset = [method = py::object(system.attr("reset"))] {
    const py::gil_scoped_acquire lock;
    method();
  };
  const auto step = [method = py::object(system.attr("step"))](const std::string& input) {
    const py::gil_scoped_acquire lock;
    return std::string(py::str(method(input)));
  };
  return {inputs, reset, step};
}

Answer test_object(const Model& model, const py::object& system, Id extra_states, double reset_cost,
                   std::uint64_t seed, double seconds) {
  FunctionBox box = box_of(system, model.inputs);
  return interruptible([&](const Budget& budget) {
    const TestResult result = test_model(
        model, box, {.suite = {.extra_states = extra_states, .reset_cost = reset_cost, .seed = seed}},
        budget.at_most(seconds));
    return Answer(test_json(model, result), test_text(model, result));
  });
}

std::pair<Answer, std::optional<Model>> learn_object(const py::object& system, const Strings& inputs,
                                                     std::optional<Id> max_states, std::uint64_t seed,
                                                     double seconds) {
  Names names;
  for (const std::string& input : inputs) names.add(input);
  FunctionBox box = box_of(system, names);
  return interruptible([&](const Budget& budget) {
    const Learning learning =
        learn(box, names, {.max_states = max_states, .seed = seed}, budget.at_most(seconds));
    return std::pair(Answer(learning_json(learning), learning_text(learning, "")),
                     learning.has_model() ? std::optional(learning.model()) : std::nullopt);
  });
}

Answer explain_lists(Specification specification, const std::vector<Strings>& cases, const std::string& ops,
                     const Strings& costs, std::optional<Match> match, bool prefix, bool ignore_unknown,
                     std::size_t top, double seconds) {
  return interruptible([&](const Budget& budget) {
    ExplainOptions options{
        .rules = parse_edit_rules(ops, costs, ""), .top = top, .jobs = std::thread::hardware_concurrency()};
    options.rules.prefix = prefix;
    check_options(options);
    specification.match = match;
    const Inquiry inquiry(std::move(specification), make_log(cases), ignore_unknown);
    const ExplainedCases result = explain_cases(inquiry, options, budget.at_most(seconds));
    return Answer(explanation_json(inquiry, result), explanation_text(inquiry, options, result));
  });
}

void add_model(py::module_& module) {
  py::class_<Model>(module, "Model", "A state machine. In a notebook it shows as a picture.")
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
             return interruptible(
                 [&](const Budget& budget) { return render(drawing_of(model), "svg", budget); });
           })
      .def("__repr__", [](const Model& model) {
        return py::str("<misstep.Model: {} states, {} transitions>")
            .format(model.states.size(), model.edges.size());
      });
  module.def("read_model", [](const std::string& path) {
    return interruptible([&](const Budget& /*budget*/) { return read_model(path); });
  });
  module.def("parse_model", [](const std::string& text) { return parse_model(text, "<text>"); });
}

void add_specification(py::module_& module) {
  py::enum_<Match>(module, "Match")
      .value("inputs", Match::kInputs)
      .value("outputs", Match::kOutputs)
      .value("both", Match::kBoth);
  py::class_<Specification>(module, "Specification", "What says which traces are right.")
      .def(py::init([](const Model& model) { return Specification{model.file, model}; }));
  module.def("read_specification", [](const std::string& path) { return read_specification(path); });
  module.def(
      "regex",
      [](const std::string& text) { return Specification{"<regex>", parse_regex(text, {"<regex>", 1})}; },
      py::arg("text"), "A regular expression over event names, such as '(open read* close)*'.");
  module.def(
      "ltl",
      [](const std::string& text) { return Specification{"<ltl>", parse_formula(text, {"<ltl>", 1})}; },
      py::arg("text"), "A formula of LTL on finite traces, such as 'G (open -> F close)'.");
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_exception<UsageError>(module, "UsageError", PyExc_ValueError);
  py::register_exception<NoVerdict>(module, "NoVerdict", PyExc_RuntimeError);
  module.attr("version") = MISSTEP_VERSION;
  add_model(module);
  add_specification(module);
  module.def("test", &test_object);
  module.def("learn", &learn_object);
  module.def("explain", &explain_lists);
}

}  // namespace misstep
