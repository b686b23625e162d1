// Files that version 0.1.0 wrote open in this one.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

class FirstVersion : public testing::Test {
 protected:
  FirstVersion() {
    files_.add("lamp", "#!/bin/sh\nexec sed -u s/.*/on/\n");
    files_.add("wrap", "#!/bin/sh\nexec ./lamp\n");
    files_.add("a.toml", "command = ['./lamp']\n");
  }

  /// Runs `before` and then `learn`, with a cache that has this fingerprint.
  Outcome resume(const std::string& fingerprint, const std::string& system, const std::string& before = ":") {
    files_.add("cache",
               replace_all(R"({"misstep_cache":1,"box":"BOX","alphabet":["a"],"inputs":[],"outputs":[]}
{"inputs":["a"],"outputs":["on"]}
)",
                           "BOX", fingerprint));
    return run_command(
        {"sh", "-c", "cd \"$1\" && " + before + " && \"$0\" learn --inputs a --cache cache --json " + system,
         misstep_program(), files_.path("")});
  }

  Files files_;
};

TEST_F(FirstVersion, ACacheOfAProgramOrAdapterIsResumed) {
  EXPECT_GT(resume("0b7d259301f00097", "-- ./lamp").number("/cache/old"), 0);
  EXPECT_GT(resume("e11120a0052b7dcd", "--adapter a.toml").number("/cache/old"), 0);
  EXPECT_GT(resume("67abb1e504a94a63", "-- ./wrap").number("/cache/old"), 0);
}

TEST_F(FirstVersion, ACacheDoesNotVouchForAProgramThatWasRebuiltBehindAWrapper) {
  EXPECT_THAT(resume("67abb1e504a94a63", "-- ./wrap", "touch -d '+1 minute' lamp").err,
              testing::HasSubstr("another program, build"));
}

}  // namespace
}  // namespace misstep
