#include "misstep/report/code/test_code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/machine/player.hpp"
#include "misstep/model/unfolding.hpp"
#include "misstep/report/code/languages.hpp"

namespace misstep {
namespace {

using test_code::Layout;
using test_code::Subject;

const std::map<std::string, TestLanguage>& languages_by_name() {
  using enum TestLanguage;
  static const std::map<std::string, TestLanguage> kLanguages{
      {"pytest", kPytest}, {"gtest", kGoogleTest}, {"c", kC}};
  return kLanguages;
}

Subject subject_of(const Model& model, bool observes_states, const TestCodeOptions& options) {
  const std::filesystem::path file = model.file == "-" ? "model" : model.file;
  Subject subject{file.stem(), {fmt::format("The model is {}.", file.filename().string())}, model.inputs};
  subject.remarks.insert(subject.remarks.end(), options.claim.begin(), options.claim.end());
  if (observes_states) {
    subject.remarks.emplace_back(
        "A reply is the name of the state after the step. Several are sorted and joined by commas.");
  } else if (!model.has_outputs()) {
    subject.remarks.emplace_back("A reply is 1 if the state after the step is accepting, and otherwise 0.");
  } else if (model.statechart || model.outputs.find(kIgnoredOutput) != kNone) {
    subject.remarks.push_back(
        fmt::format("A reply is the output of the step, which is {} if it has none.", kIgnoredOutput));
  }
  return subject;
}

/// Writes tests in the layout of a language, with several steps to a line.
class TestWriter {
 public:
  TestWriter(const Subject& subject, const TestCodeOptions& options, std::string file)
      : sink_(options.sink), file_(std::move(file)) {
    for (const Names* names : {&subject.inputs, &subject.outputs}) {
      for (const std::string& name : names->all()) {
        if (options.language != TestLanguage::kPytest && name.find('\0') != std::string::npos)
          throw InputError({file_},
                           fmt::format("the name {} holds a NUL, which would end it in C", excerpt(name)));
      }
    }
    layout_ = options.language == TestLanguage::kPytest ? test_code::pytest_layout(subject)
              : options.language == TestLanguage::kC    ? test_code::c_layout(subject)
                                                        : test_code::google_test_layout(subject);
  }

  void write(WordView inputs, WordView outputs) {
    constexpr std::size_t kWidth = 100;
    if (inputs.empty()) return;
    if (++tests_ == 1) sink_(layout_.head);
    std::string text = layout_.open(tests_);
    std::size_t column = layout_.indent.size();
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      const std::string step = layout_.inputs[inputs[at]] + layout_.outputs[outputs[at]];
      const bool wraps = at > 0 && column + step.size() >= kWidth;
      if (at > 0) text += wraps ? "\n" + layout_.indent : " ";
      column = (wraps ? layout_.indent.size() : column + 1) + step.size();
      text += step;
    }
    text.pop_back();  // the last comma
    sink_(text + layout_.close);
  }

  void finish() {
    if (tests_ == 0)
      throw InputError({file_}, "there is no test with an input, so the code would check nothing");
    sink_(layout_.tail);
  }

 private:
  const std::function<void(std::string_view)>& sink_;
  std::string file_;
  Layout layout_;
  std::size_t tests_ = 0;
};

/// The refusal, if some edge that the user did not draw has it, and the outputs of those that they drew.
void find_refusal(const Machine& machine, Subject& subject) {
  const Model& flat = machine.flat();
  std::vector<bool> drawn(flat.outputs.size());
  for (Id edge = 0; edge < flat.edges.size(); ++edge) {
    const Output output = flat.edges[edge].output;
    if (!machine.arrows(edge).empty()) {
      drawn[output] = true;
    } else if (flat.outputs[output] == kRefusedOutput) {
      subject.refusal = output;
    }
  }
  for (Output output = 0; output < drawn.size(); ++output) {
    if (drawn[output]) subject.drawn.push_back(output);
  }
}

}  // namespace

std::vector<std::string> with_test_languages(std::vector<std::string> others) {
  for (const auto& [name, language] : languages_by_name()) others.push_back(name);
  return others;
}

std::optional<TestLanguage> test_language(const std::string& format, const std::string& path) {
  static const std::map<std::string, std::string> kByExtension{
      {".py", "pytest"}, {".c", "c"}, {".cpp", "gtest"}, {".cc", "gtest"}, {".cxx", "gtest"}};
  const auto by_extension = kByExtension.find(extension_of(path));
  const auto found = languages_by_name().find(
      format.empty() && by_extension != kByExtension.end() ? by_extension->second : format);
  return found == languages_by_name().end() ? std::nullopt : std::optional(found->second);
}

void write_test_code(const Machine& machine, const Suite& suite, const TestCodeOptions& options,
                     const Budget& budget) {
  const Mealy& table = machine.table();
  Subject subject = subject_of(machine.drawn(), machine.options().observe == Observe::kStates, options);
  subject.inputs = machine.flat().inputs;
  subject.outputs = machine.flat().outputs;
  find_refusal(machine, subject);
  TestWriter writer(subject, options, machine.drawn().file);
  suite.for_each([&](WordView test) {
    budget.check();
    writer.write(test, table.run(test));
    return true;
  });
  writer.finish();
}

void write_test_code(const Hierarchy& model, const Cover& cover, bool observe_states,
                     const TestCodeOptions& options, const Budget& budget) {
  const std::string& file = model[model.top()].file;
  observe_states |= !cover.model.has_outputs();
  ModelPlayer player(model.size() == 1 ? model[0] : flatten(model).model, {.observe_states = observe_states});
  Subject subject = subject_of(player.model(), observe_states, options);
  subject.inputs = cover.model.inputs;
  std::vector<Run> runs;
  for (const Word& test : cover.tests) {
    budget.check();
    Run& run = runs.emplace_back(Run{run_of(cover, test).inputs, {}});
    player.reset();
    for (const Input input : run.inputs) {
      const std::optional<std::string_view> reply = player.step(subject.inputs[input]);
      if (!reply || player.has_chosen()) {
        throw InputError(
            {file}, fmt::format("at step {} of test {} the model has a choice for {}, and code that expects "
                                "one reply could fail a right system; write text or JSON lines",
                                run.outputs.size() + 1, runs.size(), excerpt(subject.inputs[input])));
      }
      run.outputs.push_back(subject.outputs.add(*reply));
    }
  }
  TestWriter writer(subject, options, file);
  for (const Run& run : runs) writer.write(run.inputs, run.outputs);
  writer.finish();
}

}  // namespace misstep
