#include "misstep/report/picture/labels.hpp"

#include <gmock/gmock.h>

#include <set>

#include "misstep/base/random.hpp"

namespace misstep {
namespace {

TEST(Labels, AreCutWhereTheyAgree) {
  const std::string same(40, '-');
  const std::vector<std::string> rivals{same + "closed" + same};
  EXPECT_EQ(abbreviated(same + "öffnet" + same, rivals, 20), "…--------öffnet--------…");
  EXPECT_EQ(abbreviated("short", rivals, 20), "short");
}

TEST(Labels, NoTwoLookAlikeOnceCut) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    std::set<std::string> distinct;
    while (distinct.size() < 8) {
      std::string name;
      for (int client = 0; client < 8; ++client)
        name += "c" + std::to_string(client) + (random.chance(0.1) ? "_Ack__" : "_Closed__");
      distinct.insert(name);
    }
    const std::vector<std::string> shown = abbreviations(std::vector(distinct.begin(), distinct.end()), 24);
    ASSERT_EQ(std::set(shown.begin(), shown.end()).size(), distinct.size()) << "seed " << seed;
  }
}

TEST(Labels, BreakBetweenWordsAndNeverInsideACharacter) {
  EXPECT_THAT(wrapped("go / ServerHelloDone", 12), testing::ElementsAre("go /", "ServerHello", "Done"));
  EXPECT_THAT(wrapped("ééééé", 2), testing::ElementsAre("éé", "éé", "é"));
}

}  // namespace
}  // namespace misstep
