#include "parsers.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "misstep/base/input_file.hpp"

namespace misstep {
namespace {

// An input whose name starts with "bad-" must be refused as the user's mistake, and any other must be read.
TEST(Parsers, ReadOrRefuseEachSavedInput) {
  for (const auto& [name, parser] : fuzz::parsers()) {
    int inputs = 0;
    for (const auto& entry : std::filesystem::directory_iterator("fuzz/inputs/" + name)) {
      SCOPED_TRACE(entry.path().string());
      const bool bad = entry.path().filename().string().starts_with("bad-");
      EXPECT_EQ(fuzz::accepts(parser, read_bytes(entry.path())), !bad);
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << name;
  }
}

TEST(Parsers, SurviveTheirSampleCutOffAnywhere) {
  for (const auto& [name, parser] : fuzz::parsers()) {
    const std::string sample = read_bytes("fuzz/inputs/" + name + "/sample");
    for (std::size_t size = 0; size < sample.size(); ++size) {
      EXPECT_NO_THROW(fuzz::accepts(parser, sample.substr(0, size))) << name << " cut at " << size;
    }
  }
}

}  // namespace
}  // namespace misstep
