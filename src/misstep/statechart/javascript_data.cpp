#include <fmt/core.h>

#include <unordered_map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/data_model.hpp"
#include "misstep/statechart/javascript.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep {
namespace {

constexpr std::string_view kDataModelScript =
#include "embedded/data_model.js.inc"
    ;
/// Each configuration holds a copy.
constexpr std::size_t kMostDataBytes = 100'000;

class JavaScriptData final : public DataModel {
 public:
  JavaScriptData(const Statechart& chart, std::function<bool(std::string_view)> is_active)
      : chart_(chart), engine_(std::move(is_active)) {
    evaluate(kDataModelScript, 0);
    evaluate(fmt::format("__chart.setName({})", script_string(chart.nodes[Statechart::kRoot].name)), 0);
  }

  // SCXML declares all its data before it gives any a value.
  void reset() override {
    declarations_.clear();
    each_action_in(chart_.setup, [&](const Statechart::Action& action) {
      if (action.kind == Statechart::Action::Kind::kAssign) declarations_ += action.name + "=undefined;";
    });
    restore(declarations_);
    bring_up_to_date();
  }

  void load(const ChartState& state) override { restore(state.data); }

  void save(ChartState& state) override {
    state.data = wanted_ != nullptr ? *wanted_ : evaluate("__chart.save()", line_, kDataModelScript.data());
    if (state.data.size() <= kMostDataBytes) return;
    throw InputError(chart_.where(line_),
                     fmt::format("the chart's data has grown past {} bytes", grouped(kMostDataBytes)));
  }

  bool holds(const std::string& guard, std::size_t line) override {
    return call(script_of_guard(guard), line, &guard) == "true";
  }

  Outcome run(const Statechart::Action& action) override {
    call(script_of_action(action), action.line, &action);
    return Outcome::kDone;
  }

  void set_event(const QueuedEvent& event) override {
    event_ = event;
    is_event_set_ = false;
  }

  QueuedEvent event_of(const Statechart::Action& action) override {
    if (!action.computed) return DataModel::event_of(action);
    if (action.kind == Statechart::Action::Kind::kCancel)
      return {.name = call(action.text, action.line, &action)};
    const std::string text = call("__chart.describe(" + action.text + ")", action.line, &action);
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::optional<Milliseconds> delay = lines.size() > 3 ? parse_delay(lines[3]) : std::nullopt;
    if (!delay) throw ScriptFailure(chart_.where(action.line), "the delay is no time such as 5s");
    return {std::string(lines[1]),
            lines[0] == "internal" ? QueuedEvent::Origin::kRaised : QueuedEvent::Origin::kSent,
            lines.size() > 4 ? std::string(lines[4]) : "", std::string(lines[2]), *delay};
  }

  std::string data_of(const std::string& expression, std::size_t line) override {
    return call("__chart.saveData(" + expression + ")", line, &expression);
  }

 private:
  // Many steps run no script, so the engine is told only when one does.
  void restore(const std::string& data) {
    engine_.restart_clock();
    wanted_ = &data;
    set_event({});
  }

  void bring_up_to_date() {
    if (wanted_ != nullptr) evaluate("__chart.clear();" + *std::exchange(wanted_, nullptr), line_);
  }

  std::string call(const std::string& source, std::size_t line, const void* key) {
    line_ = line;
    bring_up_to_date();
    if (!std::exchange(is_event_set_, true)) {
      using Origin = QueuedEvent::Origin;
      const char* const type = event_.origin == Origin::kRaised     ? "internal"
                               : event_.origin == Origin::kPlatform ? "platform"
                                                                    : "external";
      evaluate(event_.name.empty()
                   ? "__chart.setEvent()"
                   : fmt::format("(function(data){{{};__chart.setEvent({},'{}',{},{},data)}})()", event_.data,
                                 script_string(event_.name), type, script_string(event_.id),
                                 event_.origin == Origin::kSent),
               line);
    }
    return evaluate(source, line, key);
  }

  std::string evaluate(std::string_view source, std::size_t line, const void* key = nullptr) {
    const Id number =
        key == nullptr ? kNone : keys_.emplace(key, static_cast<Id>(keys_.size())).first->second;
    JavaScript::Result result = engine_.run(source, number);
    if (result.kind == JavaScript::Result::Kind::kValue) return std::move(result.text);
    const Location where = chart_.where(line);
    if (result.kind == JavaScript::Result::Kind::kOverLimit)
      throw InputError(where, "this script needs more than " + result.text);
    if (const std::size_t at = result.text.find("cannot honour"); at != std::string::npos)
      throw InputError(where, printable(result.text.substr(at)));
    // A newer engine might have the method, so this is not the chart's own error.
    if (result.text.find("not callable") != std::string::npos ||
        result.text.find(" limit") != std::string::npos)
      throw InputError(where, "cannot honour this script, in ECMAScript 5: " + printable(result.text));
    throw ScriptFailure(where, "this script fails: " + printable(result.text));
  }

  const Statechart& chart_;
  JavaScript engine_;
  std::unordered_map<const void*, Id> keys_;
  std::string declarations_;
  const std::string* wanted_ = nullptr;
  QueuedEvent event_;
  bool is_event_set_ = false;
  std::size_t line_ = 0;
};

}  // namespace

std::unique_ptr<DataModel> javascript_data_model(const Statechart& chart,
                                                 std::function<bool(std::string_view)> is_active) {
  return std::make_unique<JavaScriptData>(chart, std::move(is_active));
}

}  // namespace misstep
