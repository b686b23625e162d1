#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <tuple>

#include "misstep/base/random.hpp"
#include "misstep/formats/json.hpp"
#include "statechart/played.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

/// A random machine with regions, history, final states, actions, raised events, wildcards and guards.
class RandomMachine {
 public:
  explicit RandomMachine(std::uint64_t seed) : random_(seed) {
    config = {{"id", "n0"}};
    grow(Json::json_pointer(), 3, false);
    for (std::size_t source = 0; source < states_.size(); ++source) add_arrows(source);
  }

  Json config;

 private:
  struct Place {
    Json::json_pointer path;
    std::string id;
  };

  Json action() { return {{"type", fmt::format("do_{}", random_.below(50))}}; }

  void grow(const Json::json_pointer& path, int depth, bool is_region) {
    const std::string id = config[path]["id"];
    states_.push_back({path, id});
    for (const char* key : {"entry", "exit"}) {
      if (random_.chance(0.6)) config[path][key] = action();
    }
    if (depth == 0 || (!path.empty() && !is_region && random_.chance(0.45))) return;
    const bool parallel = depth > 1 && random_.chance(0.3);
    if (parallel) config[path]["type"] = "parallel";
    for (auto left = 2 + random_.below(2); left > 0; --left) {
      const Json::json_pointer child = add_child(path);
      if (!parallel && !config[path].contains("initial")) config[path]["initial"] = child.back();
      grow(child, depth - 1, parallel);
    }
    if (path.empty()) return;
    for (const char* type : {"history", "final"}) {
      if (!random_.chance(0.4) || (parallel && type[0] == 'f')) continue;
      const Json::json_pointer child = add_child(path);
      config[child]["type"] = type;
      if (type[0] == 'h') config[child]["history"] = random_.chance(0.5) ? "deep" : "shallow";
      marks_.push_back({child, child.back()});
    }
  }

  Json::json_pointer add_child(const Json::json_pointer& parent) {
    const std::string name = fmt::format("n{}", ++count_);
    config[parent]["states"][name] = {{"id", name}};
    return parent / "states" / name;
  }

  // XState enters active states again if an arrow leads to the history of a state that it does not leave.
  std::string target_for(const Place& source) {
    if (!marks_.empty() && random_.chance(0.3)) {
      const Place& mark = marks_[random_.below(marks_.size())];
      const std::string parent = mark.path.parent_pointer().parent_pointer().to_string() + "/";
      if (config[mark.path]["type"] == "final" || !(source.path.to_string() + "/").starts_with(parent))
        return "#" + mark.id;
    }
    return "#" + states_[1 + random_.below(states_.size() - 1)].id;
  }

  Json transition(const Place& source, bool may_raise) {
    Json arrow = {{"actions", Json::array({action()})}};
    if (random_.chance(0.85)) arrow["target"] = target_for(source);
    if (!source.path.empty() && random_.chance(0.2)) arrow["reenter"] = true;
    if (may_raise && random_.chance(0.2))
      arrow["actions"].push_back({{"type", "xstate.raise"}, {"event", {{"type", "r"}}}});
    return arrow;
  }

  void add_arrows(std::size_t number) {
    const Place source = states_[number];
    for (const std::string event : {"a", "b", "c.d", "c.*", "r"}) {
      if (!random_.chance(0.3)) continue;
      Json& arrows = config[source.path]["on"][event] = Json::array({transition(source, event != "r")});
      if (!random_.chance(0.3)) continue;
      arrows[0]["guard"] = random_.chance(0.5) ? "g" : "h";
      if (random_.chance(0.5)) arrows.push_back(transition(source, false));
    }
    // These lead out to a state that has neither, so that every step settles.
    const Place& first = states_[1];
    if (number < 2 || source.path.to_string().starts_with(first.path.to_string() + "/") ||
        config.contains("type"))
      return;
    for (const std::string key : {"onDone", "always"}) {
      if (random_.chance(key == "always" ? 0.08 : 0.6))
        config[source.path][key] = {{"target", "#" + first.id}, {"actions", action()}};
    }
  }

  Random random_;
  int count_ = 0;
  std::vector<Place> states_;
  std::vector<Place> marks_;
};

TEST(XState, RandomMachinesRunAsXStateItselfRunsThem) {
  constexpr int kSteps = 30;
  std::vector<std::string> jobs;
  std::vector<std::string> ours;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const Json config = RandomMachine(seed).config;
    const Model model = parse_model(config.dump(), "a.json");
    Interpreter interpreter(*model.statechart);
    ChartState now = interpreter.start().to;
    Random random(seed);
    std::vector<std::string> inputs;
    while (inputs.size() < kSteps) {
      const Input input = random.below(model.inputs.size());
      const std::vector<ChartStep> steps = interpreter.step(now, input);
      ASSERT_EQ(steps.size(), 1);
      now = steps[0].to;
      inputs.push_back(model.inputs[input]);
      ours.push_back(steps[0].output + " @ " + interpreter.observed(now));
    }
    jobs.push_back(Json{{"machine", config}, {"inputs", inputs}}.dump());
  }
  const Outcome real = run_command({"node", "tests/statechart/xstate_oracle.cjs"}, join(jobs, "\n"));
  const std::vector<std::string_view> theirs = split(trim(real.out), '\n');
  ASSERT_EQ(theirs.size(), ours.size()) << real.err;
  for (std::size_t at = 0; at < ours.size(); ++at)
    ASSERT_EQ(ours[at], theirs[at]) << "step " << at % kSteps << " of " << jobs[at / kSteps];
  EXPECT_GT(std::ranges::count_if(
                ours, [](const std::string& step) { return step.find(',') != std::string::npos; }),
            500);
}

TEST(XState, ReadsTargetsTimersAndSharedNames) {
  const Model model = parse_model(R"({"id": "m", "initial": "off", "states": {
      "off": {"initial": "idle", "states": {"idle": {}}, "on": {"start": "on.busy"}},
      "on": {"initial": "idle", "after": {"400": "#m.off"}, "on": {"rest": ".idle"}, "states": {"idle": {}, "busy": {}}}}})",
                                  "a.json");
  EXPECT_EQ(model.undrawn, Undrawn::kIgnored);
  EXPECT_EQ(states_after(model, "start|rest|unknown|after(400ms)"), "busy|on.idle|on.idle|off.idle");
}

TEST(XState, RefusesByNameAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("invoke": {"src": "load"})", "cannot honour an invoked service"},
      {R"("on": {"e": {"gaurd": "g"}})", "the key \"gaurd\""},
      {R"("on": {"e": "nowhere"})", "the target \"nowhere\" names no state"},
      {R"("entry": {"type": "xstate.sendTo"})", "the action \"xstate.sendTo\""},
      {R"("states": {"b": {}})", "no \"initial\""},
  };
  for (const auto& [fields, cause] : cases) {
    const std::string text = "{\"initial\": \"a\", \"states\": {\n\"a\": {" + fields + "}}}";
    EXPECT_THAT(error_of([&] { std::ignore = parse_model(text, "a.json"); }),
                testing::AllOf(testing::StartsWith("a.json:2: "), testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace misstep
