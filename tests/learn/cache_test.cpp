#include <fmt/core.h>
#include <gmock/gmock.h>

#include "learn/boxes.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

class Cache : public testing::Test {
 protected:
  [[nodiscard]] std::string refusal(const Mealy& machine) const {
    return error_of([&] { learn_machine(machine, options_); });
  }

  Files files_;
  Mealy machine_ = minimize(random_mealy({.states = 10, .inputs = 3}, 5)).machine;
  LearnOptions options_{.cache = files_.path("cache.jsonl"), .fingerprint = "build 1"};
};

TEST_F(Cache, ResumesFromAFileCutAtAnyByte) {
  const Learning whole = learn_machine(machine_, options_);
  EXPECT_EQ(whole.cache->recalled, 0);
  const std::string text = read_bytes(options_.cache);
  for (std::size_t length = 0; length < text.size(); length += 1 + length) {
    SCOPED_TRACE(fmt::format("cut at {}", length));
    files_.add("cache.jsonl", text.substr(0, length));
    const Learning resumed = learn_machine(machine_, options_);
    ASSERT_EQ(resumed.machine, whole.machine);
    ASSERT_TRUE(read_bytes(options_.cache) == text) << "an answer was lost, or asked for twice";
  }
  const Learning again = learn_machine(machine_, options_);
  EXPECT_EQ(again.cache->recalled, again.cache->work);
  EXPECT_EQ(again.resets, again.cache->retried);
  EXPECT_LT(2 * again.inputs, whole.inputs);
}

TEST_F(Cache, ResumesFromAFileThatWasSavedAgain) {
  learn_machine(machine_, options_);
  const std::string reordered =
      replace_all(read_bytes(options_.cache), R"("misstep_cache":1,"box":"build 1")",
                  R"("box": "build 1", "misstep_cache": 1)");
  ASSERT_TRUE(reordered.starts_with(R"({"box")"));
  files_.add("cache.jsonl", "\xEF\xBB\xBF" + replace_all(reordered, "\n", "\r\n"));
  const Learning again = learn_machine(machine_, options_);
  EXPECT_EQ(again.cache->recalled, again.cache->work);
}

TEST_F(Cache, NoticesEveryChangedTransition) {
  learn_machine(machine_, options_);
  for (State state = 0; state < machine_.state_count(); ++state) {
    for (Input input = 0; input < machine_.input_count(); ++input) {
      Mealy build = machine_;
      build.set(state, input,
                {build.move(state, input).output, (build.move(state, input).to + 1) % build.state_count()});
      EXPECT_THAT(refusal(build), HasSubstr("the system has changed since the cache was made"));
    }
  }
}

TEST_F(Cache, RefusesAnotherProgramAlphabetOrVersionAndLeavesTheFileAlone) {
  learn_machine(machine_, options_);
  const std::string text = read_bytes(options_.cache);
  EXPECT_THAT(refusal(random_mealy({.inputs = 2}, 1)),
              HasSubstr("cache.jsonl:1: the cache was made with other inputs"));
  options_.fingerprint = "build 2";
  EXPECT_THAT(refusal(machine_), HasSubstr("cache.jsonl:1: the cache was made with another program"));
  EXPECT_TRUE(read_bytes(options_.cache) == text);

  files_.add("cache.jsonl", replace_all(text, R"("misstep_cache":1)", R"("misstep_cache":2)"));
  EXPECT_THAT(refusal(machine_), HasSubstr("the cache has version 2, and this program reads version 1"));
  const std::string with_cr = replace_all(text, "\n", "\r");
  files_.add("cache.jsonl", with_cr);
  EXPECT_THAT(refusal(machine_), HasSubstr("the lines of this cache end in CR"));
  EXPECT_TRUE(read_bytes(options_.cache) == with_cr);
  files_.add("cache.jsonl", text.substr(text.find('\n') + 1));
  EXPECT_THAT(refusal(machine_), HasSubstr("this is not a cache"));
  files_.add("cache.jsonl", "a precious line without an end");
  EXPECT_THAT(refusal(machine_), HasSubstr("this is not a cache"));
  EXPECT_EQ(read_bytes(options_.cache), "a precious line without an end");
}

TEST_F(Cache, NamesADamagedLine) {
  learn_machine(machine_, options_);
  const std::string text = read_bytes(options_.cache);
  const std::string start =
      text.substr(0, text.find('\n') + 1) + R"({"inputs":["i0"],"outputs":["o0"]})" + '\n';
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"inputs":["i0"],"outputs":["o1"]})", "this run contradicts an earlier one"},
           {R"({"inputs":["i7"],"outputs":["o1"]})", "\"i7\" is not among the inputs"},
           {R"({"inputs":["i0"]})", "this run has no outputs"},
           {"nonsense", ""}}) {
    files_.add("cache.jsonl", start + line + '\n');
    EXPECT_THAT(refusal(machine_), HasSubstr("cache.jsonl:3: " + cause));
  }
}

TEST_F(Cache, KeepsNoAnswerThatWasOutvoted) {
  for (const std::uint64_t when : {3, 40, 170, 900, 2000}) {
    SCOPED_TRACE(fmt::format("reply {}", when));
    files_.add("cache.jsonl", "");
    TallyingBox box(with_glitch(machine_, when, "o7"));
    ASSERT_TRUE(is_exact(learn(box, named(machine_).inputs, options_), machine_));
    ASSERT_THAT(read_bytes(options_.cache), testing::Not(HasSubstr("o7")));
    ASSERT_TRUE(is_exact(learn_machine(machine_, options_), machine_));
  }
}

TEST_F(Cache, CanBeUsedAfterAFlakyEnd) {
  for (Id seed = 0; seed < seed_count(10U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    files_.add("cache.jsonl", "");
    TallyingBox box(with_noise(machine_, 0.05, seed));
    ASSERT_TRUE(learn(box, named(machine_).inputs, options_).flaky);
    ASSERT_TRUE(is_exact(learn_machine(machine_, options_), machine_));
  }
}

}  // namespace
}  // namespace misstep
