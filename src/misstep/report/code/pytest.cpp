#include <fmt/core.h>

#include "misstep/report/code/languages.hpp"
#include "misstep/report/code/source_text.hpp"

namespace misstep::test_code {
namespace {

// Python looks for an encoding in the first two lines, so no text of the user's stands there.
constexpr std::string_view kPytestHead =
    R"(# Tests for pytest, written by misstep. Do not edit them: write them again when the model changes.
#
{remarks}# Supply a fixture called `system`, in conftest.py, with two methods:
#
#     reset()        puts the system in its initial state
#     step(input)    gives it one input, and returns its reply; both are strings

import pytest
{refusals}
# Each test is a list of steps: an input, and the reply that it must get.
TESTS = [
)";

constexpr std::string_view kPytestRefusals = R"(
# The system must refuse the input: it may give any reply that no arrow of the model gives.
REFUSED = object()
DRAWN_REPLIES = [
{}]
)";

constexpr std::string_view kPytestTail = R"(]


def run_so_far(steps, count):
    return f"at step {{count}} of the inputs {{[given for given, _ in steps[:count]]}}"


@pytest.mark.parametrize("number", range(1, len(TESTS) + 1))
def {name}(system, number):
    steps = TESTS[number - 1]
    system.reset()
    for count, (given, expected) in enumerate(steps, start=1):
        reply = system.step(given)
{check}
)";

constexpr std::string_view kPytestCheck = "        assert reply == expected, run_so_far(steps, count)";
constexpr std::string_view kPytestCheckWithRefusals = R"(        if expected is REFUSED:
            assert isinstance(reply, str), run_so_far(steps, count)
            assert reply not in DRAWN_REPLIES, f"no refusal {run_so_far(steps, count)}"
        else:
            assert reply == expected, run_so_far(steps, count))";

}  // namespace

Layout pytest_layout(const Subject& subject) {
  const bool refuses = subject.refusal != kNone;
  std::string drawn;
  for (const Output output : subject.drawn)
    drawn += fmt::format("    {},\n", python_string(subject.outputs[output]));
  Layout layout{.head = fmt::format(kPytestHead, fmt::arg("remarks", comment("#", subject.remarks)),
                                    fmt::arg("refusals", refuses ? fmt::format(kPytestRefusals, drawn) : "")),
                .indent = "     ",
                .open = [](std::size_t number) { return fmt::format("    # {}\n    [", number); },
                .close = "],\n",
                .tail = fmt::format(kPytestTail, fmt::arg("name", identifier("test_", subject.name)),
                                    fmt::arg("check", refuses ? kPytestCheckWithRefusals : kPytestCheck))};
  for (const std::string& input : subject.inputs.all())
    layout.inputs.push_back("(" + python_string(input) + ", ");
  for (const std::string& output : subject.outputs.all())
    layout.outputs.push_back(python_string(output) + "),");
  if (refuses) layout.outputs[subject.refusal] = "REFUSED),";
  return layout;
}

}  // namespace misstep::test_code
