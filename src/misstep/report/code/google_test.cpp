#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/report/code/languages.hpp"
#include "misstep/report/code/source_text.hpp"

namespace misstep::test_code {
namespace {

constexpr std::string_view kGoogleHead =
    R"(// Tests for GoogleTest, written by misstep. Do not edit them: write them again when the model changes.
//
{remarks}// Define the two functions below in a file of your own, and link with gtest and gtest_main.

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <vector>

// Puts the system in its initial state.
void misstep_reset();
// Gives it one input, and returns its reply.
std::string misstep_step(const std::string& input);

namespace {{

struct Step {{
  const char* input;
  const char* reply;
}};

constexpr Step kEnd = {{nullptr, nullptr}};
{refusals}
// Each test is a list of steps: an input, and the reply that it must get.
constexpr Step kSteps[] = {{
)";

constexpr std::string_view kGoogleRefusals = R"(
// The system must refuse the input: it may give any reply that no arrow of the model gives.
constexpr const char* kRefused = nullptr;
const std::vector<std::string> kDrawnReplies = {{
{}}};
)";

// One table and one parameterised test compile much faster than a TEST for each.
constexpr std::string_view kGoogleTail = R"(};

const std::vector<const Step*>& Tests() {
  static const std::vector<const Step*> kTests = [] {
    std::vector<const Step*> starts;
    const Step* start = kSteps;
    for (const Step& step : kSteps) {
      if (step.input != nullptr) continue;
      starts.push_back(start);
      start = &step + 1;
    }
    return starts;
  }();
  return kTests;
}

std::string RunSoFar(const Step* first, const Step* last) {
  std::string text = "at step " + std::to_string(last - first + 1) + " of the inputs";
  for (const Step* step = first; step <= last; ++step) text += std::string(" \"") + step->input + "\"";
  return text;
}

class @NAME@ : public ::testing::TestWithParam<std::size_t> {};

TEST_P(@NAME@, Passes) {
  const Step* const first = Tests()[GetParam() - 1];
  misstep_reset();
  for (const Step* step = first; step->input != nullptr; ++step) {
    const std::string reply = misstep_step(step->input);
@REFUSAL@    const std::string expected = step->reply;
    ASSERT_EQ(reply, expected) << RunSoFar(first, step);
  }
}

INSTANTIATE_TEST_SUITE_P(Misstep, @NAME@, ::testing::Range(std::size_t{1}, Tests().size() + 1),
                         ::testing::PrintToStringParamName());

}  // namespace
)";

constexpr std::string_view kGoogleRefusalCheck = R"(    if (step->reply == kRefused) {
      for (const std::string& drawn : kDrawnReplies) {
        ASSERT_NE(reply, drawn) << "no refusal " << RunSoFar(first, step);
      }
      continue;
    }
)";

}  // namespace

Layout google_test_layout(const Subject& subject) {
  const bool refuses = subject.refusal != kNone;
  std::string drawn;
  for (const Output output : subject.drawn)
    drawn += fmt::format("    {},\n", c_string(subject.outputs[output]));
  const std::string tail = replace_all(kGoogleTail, "@REFUSAL@", refuses ? kGoogleRefusalCheck : "");
  Layout layout{.head = fmt::format(kGoogleHead, fmt::arg("remarks", comment("//", subject.remarks)),
                                    fmt::arg("refusals", refuses ? fmt::format(kGoogleRefusals, drawn) : "")),
                .indent = "    ",
                .open = [](std::size_t number) { return fmt::format("    // {}\n    ", number); },
                .close = ", kEnd,\n",
                .tail = replace_all(tail, "@NAME@", identifier("Model_", subject.name))};
  for (const std::string& input : subject.inputs.all()) layout.inputs.push_back("{" + c_string(input) + ", ");
  for (const std::string& output : subject.outputs.all()) layout.outputs.push_back(c_string(output) + "},");
  if (refuses) layout.outputs[subject.refusal] = "kRefused},";
  return layout;
}

}  // namespace misstep::test_code
