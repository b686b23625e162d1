#include "misstep/box/adapter/secrets.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "box/rig.hpp"
#include "misstep/base/random.hpp"
#include "misstep/box/adapter/template.hpp"

namespace misstep {
namespace {

using adapter::Secrets;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Secrets, NoSliceOfATextShowsAByteOfAKey) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::string key;
    for (std::size_t size = 8 + random.below(20); key.size() < size;) key += "AB+/\"<&"[random.below(7)];
    Secrets secrets;
    secrets.add(key, "#");
    const std::vector<std::string> forms = adapter::encodings(key);
    const std::string& form = forms[random.below(forms.size())];
    const std::string text = "---" + form + "...";
    const std::size_t begin = random.below(text.size());
    const std::size_t end = begin + 1 + random.below(text.size() - begin);

    std::string expected;
    for (std::size_t at = begin; at < end; ++at) {
      const bool is_key = at >= 3 && at < 3 + form.size();
      if (!is_key || !expected.ends_with('#')) expected += is_key ? '#' : text[at];
    }
    EXPECT_EQ(secrets.masked(text, begin, end), expected) << text;
  }
}

TEST(Secrets, KnowsPiecesAndLinesButLeavesShortValues) {
  Secrets secrets;
  secrets.add("BEGIN\nline-of-a-key\nEND", "#");
  secrets.add("0123456789abcdefghij", "%");
  secrets.add("short", "!");
  EXPECT_EQ(secrets.masked("a line-of-a-key\r\n, 0123456789abc..., short"), "a #\r\n, %..., short");
  EXPECT_EQ(secrets.quoted("\xff\t\x01"), R"("\xff\t\x01")");
}

class Keys : public testing::Test {
 protected:
  BoxOptions with_key(const char* key, const std::string& script, const std::string& rest) {
    setenv("MISSTEP_KEY", key, 1);
    files_.add("system.sh", script);
    return {.adapter = files_.add(
                "a.toml", "command = ['sh', 'system.sh']\nenvironment.K = '${env.MISSTEP_KEY}'\n" + rest)};
  }

  Files files_;
};

TEST_F(Keys, AreMaskedBeforeARuleCutsThemButAreCapturedWhole) {
  Rig system(with_key(
      "s3same-open+sesame", R"sh(while read x; do [ "$x" = "$K" ] && echo same || echo "got $K"; done)sh",
      "outputs = ['got \\w+']\ncapture.key = 'got (.*)'\ninputs = { a = 'a', '*' = '${key}' }"));
  EXPECT_EQ(system.run("ab"), "got ${env.MISSTEP_KEY} same");
}

TEST_F(Keys, AreMaskedBeforeAMessageOrALogIsCut) {
  const char* const key = "s3same0123456789abcdefghijklmnopqrstuv";
  const BoxOptions chatty = with_key(key, R"sh(read x; printf 'ok\n%72s%s\n' '' $K; cat)sh", "");
  // The adapter's folder has a random name, which may hold any two letters.
  EXPECT_THAT(replace_all(objection(chatty, "a"), chatty.adapter, ""),
              AllOf(HasSubstr("outside any reply"), Not(HasSubstr("s3"))));
  Rig system(with_key(key, R"sh(printf '%s%2040s.' $K '' >&2; cat)sh", ""));
  system.run("a");
  EXPECT_THAT(system.diagnostics(), AllOf(HasSubstr("standard error"), Not(HasSubstr("uv"))));
}

TEST_F(Keys, AreMaskedOverSeveralLines) {
  const char* const key = "BEGIN\ns3same-open-sesame\nEND";
  Rig system(with_key(key, R"sh(echo "$K" >&2; read x; echo "$K"; cat)sh", "reply.until = 'END'"));
  EXPECT_EQ(system.run("a"), "BEGIN+${env.MISSTEP_KEY}+END");
  EXPECT_THAT(system.diagnostics(), Not(HasSubstr("s3same")));
  EXPECT_THAT(objection(with_key(key, "cat", "inputs.'*' = '${env.MISSTEP_KEY}'"), "a"),
              AllOf(HasSubstr("would break out"), Not(HasSubstr("s3same"))));
}

}  // namespace
}  // namespace misstep
