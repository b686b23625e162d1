#include <gtest/gtest.h>

#include <misstep/box/function_box.hpp>
#include <misstep/conform/test.hpp>
#include <misstep/formats/model_file.hpp>
#include <misstep/report/test_report.hpp>
#include <utility>

class Turnstile {
 public:
  std::string coin() { return std::exchange(paid_, true) ? "returned" : "thanks"; }
  std::string push() { return std::exchange(paid_, false) ? "turns" : "locked"; }

 private:
  bool paid_ = false;
};

TEST(Turnstile, DoesWhatItsModelSays) {
  const misstep::Model model = misstep::parse_model(R"(digraph {
    __start -> locked
    locked -> open   [label="coin / thanks"]
    locked -> locked [label="push / locked"]
    open -> open     [label="coin / returned"]
    open -> locked   [label="push / turns"]
  })",
                                                    "turnstile.dot");

  Turnstile turnstile;
  misstep::FunctionBox box(
      model.inputs, [&] { turnstile = Turnstile(); },
      [&](const std::string& input) { return input == "coin" ? turnstile.coin() : turnstile.push(); });

  const misstep::TestResult result = misstep::test_model(model, box);
  EXPECT_EQ(result.verdict, misstep::Verdict::kPass) << misstep::test_text(model, result);
}
