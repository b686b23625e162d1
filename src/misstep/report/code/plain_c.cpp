#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/report/code/languages.hpp"
#include "misstep/report/code/source_text.hpp"

namespace misstep::test_code {
namespace {

constexpr std::string_view kCHead =
    R"(/* Tests in plain C, written by misstep. Do not edit them: write them again when the model changes.
 *
{remarks} * Define misstep_reset and misstep_step in a file of your own. Nothing here uses the heap.
 *
 *   -DMISSTEP_NO_MAIN       leaves out main. Call misstep_run_tests yourself.
 *   -DMISSTEP_PRINT=name    reports through your `void name(const char *text)`. Then no header is needed.
 */

/* Puts the system in its initial state. */
void misstep_reset(void);
/* Gives it one input, and returns its reply, which must last until the next call. */
const char *misstep_step(const char *input);
/* Runs all the tests, reports each failure, and returns how many failed. */
unsigned long misstep_run_tests(void);

#ifdef MISSTEP_PRINT
void MISSTEP_PRINT(const char *text);
#else
#include <stdio.h>
#define MISSTEP_PRINT(text) ((void)fputs(text, stdout))
#endif

enum {{
{input_names}    END
}};
static const char *const inputs[] = {{
{inputs}}};

enum {{
{reply_names}    REFUSED
}};
static const char *const replies[] = {{
{replies}}};

/* Each test is a list of steps: an input, and the reply that it must get. */
static const struct step {{
    {index} input, reply;
}} steps[] = {{
)";

constexpr std::string_view kCTail = R"(};

static int same(const char *first, const char *second)
{
    while (*first != '\0' && *first == *second) {
        ++first;
        ++second;
    }
    return *first == *second;
}

static int fits(const struct step *step, const char *reply)
{
@REFUSAL@    return reply && same(reply, replies[step->reply]);
}

static void print_number(unsigned long number)
{
    char digits[3 * sizeof number + 1];
    char *first = &digits[sizeof digits - 1];
    *first = '\0';
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    MISSTEP_PRINT(first);
}

static void report(unsigned long test, const struct step *first, const struct step *last, const char *reply)
{
    MISSTEP_PRINT("FAIL test ");
    print_number(test);
    MISSTEP_PRINT(":");
    for (; first <= last; ++first) {
        MISSTEP_PRINT(" \"");
        MISSTEP_PRINT(inputs[first->input]);
        MISSTEP_PRINT("\"");
    }
    MISSTEP_PRINT(" got \"");
    MISSTEP_PRINT(reply ? reply : "NULL");
    if (last->reply == REFUSED) {
        MISSTEP_PRINT("\", which is no refusal\n");
    } else {
        MISSTEP_PRINT("\", not \"");
        MISSTEP_PRINT(replies[last->reply]);
        MISSTEP_PRINT("\"\n");
    }
}

unsigned long misstep_run_tests(void)
{
    const struct step *step;
    unsigned long tests = 0, failures = 0;
    for (step = steps; step < steps + sizeof steps / sizeof *steps; ++step) {
        const struct step *const first = step;
        ++tests;
        misstep_reset();
        for (; step->input != END; ++step) {
            const char *const reply = misstep_step(inputs[step->input]);
            if (!fits(step, reply)) {
                report(tests, first, step, reply);
                ++failures;
                break;
            }
        }
        while (step->input != END) ++step;
    }
    print_number(tests - failures);
    MISSTEP_PRINT(" of ");
    print_number(tests);
    MISSTEP_PRINT(" tests passed\n");
    return failures;
}

#ifndef MISSTEP_NO_MAIN
int main(void)
{
    return misstep_run_tests() == 0 ? 0 : 1;
}
#endif
)";

constexpr std::string_view kCRefusalCheck =
    R"(    /* A refusal is any reply that no arrow of the model gives. */
    if (reply && step->reply == REFUSED) {
        unsigned long drawn;
        for (drawn = 0; drawn < sizeof replies / sizeof *replies; ++drawn) {
            if (same(reply, replies[drawn])) return 0;
        }
        return 1;
    }
)";

std::string rows(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += fmt::format("    {},\n", item);
  return text;
}

std::vector<std::string> c_strings(std::vector<std::string> texts) {
  for (std::string& text : texts) text = c_string(text);
  return texts;
}

}  // namespace

Layout c_layout(const Subject& subject) {
  Names replies = subject.outputs;
  if (subject.refusal != kNone) {
    replies = {};
    for (const Output output : subject.drawn) replies.add(subject.outputs[output]);
  }
  const std::vector<std::string> input_names = identifiers("IN_", subject.inputs.all());
  const std::vector<std::string> reply_names = identifiers("OUT_", replies.all());
  const Id most = std::max(subject.inputs.size(), replies.size());
  const std::string_view index = most <= 0xFF     ? "unsigned char"
                                 : most <= 0xFFFF ? "unsigned short"
                                                  : "unsigned long";
  Layout layout{
      .head = fmt::format(kCHead, fmt::arg("remarks", comment(" *", subject.remarks)),
                          fmt::arg("input_names", rows(input_names)),
                          fmt::arg("inputs", rows(c_strings(subject.inputs.all()))),
                          fmt::arg("reply_names", rows(reply_names)),
                          fmt::arg("replies", rows(c_strings(replies.all()))), fmt::arg("index", index)),
      .indent = "    ",
      .open = [](std::size_t number) { return fmt::format("    /* {} */\n    ", number); },
      .close = ", {END, 0},\n",
      .tail = replace_all(kCTail, "@REFUSAL@", subject.refusal == kNone ? "" : kCRefusalCheck)};
  for (const std::string& name : input_names) layout.inputs.push_back("{" + name + ", ");
  for (const std::string& output : subject.outputs.all()) {
    const Id reply = replies.find(output);
    layout.outputs.push_back((reply == kNone ? "REFUSED" : reply_names[reply]) + "},");
  }
  return layout;
}

}  // namespace misstep::test_code
