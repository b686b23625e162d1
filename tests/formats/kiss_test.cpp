#include "misstep/formats/kiss.hpp"

#include <gtest/gtest.h>

#include "support/program.hpp"

namespace misstep {
namespace {

TEST(Kiss, SpellsOutOpenBitsAndAnyState) {
  const Model model = read_kiss(
      ".i 2\r\n.o 1\r\n.r b\r\n0- a b 1 # note\r\n\r\n0- b a 0\r\n11 * a -\r\n01 a b 1\r\n.e\r\n", "m.kiss2");
  EXPECT_EQ(model.inputs.all(), (std::vector<std::string>{"00", "01", "11"}));
  EXPECT_EQ(model.states[model.initial], "b");
  EXPECT_EQ(model.edges.size(), 6);
  EXPECT_TRUE(is_deterministic(model));
}

TEST(Kiss, NamesTheLineOfAFault) {
  EXPECT_EQ(error_of([] { (void)read_kiss("0 a b 1\n00 b a 1\n", "m"); }),
            "m:2: this row has 2 input bits, but line 1 has 1");
  EXPECT_EQ(error_of([] { (void)read_kiss(".r c\n0 a b 1\n", "m"); }),
            "m:1: no row has the reset state \"c\"");
  EXPECT_EQ(error_of([] { (void)read_kiss(std::string(70, '-') + " a b 1\n", "m"); }),
            "m:1: with each \"-\" spelled out, there are more than 20,000,000 transitions");
}

}  // namespace
}  // namespace misstep
