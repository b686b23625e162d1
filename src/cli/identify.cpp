#include "misstep/identify/identify.hpp"

#include <algorithm>
#include <limits>

#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "cli/options/result_output.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/report/models/identification.hpp"

namespace misstep::cli {
namespace {

// In the order of `IdentifyBy`.
std::vector<std::string> kinds() { return {"adaptive", "preset", "homing", "sync", "uio"}; }

class Identify final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "A deterministic machine, in an unknown state");
    options.choice(
        "--by KIND", by_, kinds(),
        "adaptive (default) or preset: tell the state at the start; homing: tell the one at the end; "
        "sync: force one; uio: confirm a given one");
    options.add("--state STATE", state_, "With --by uio: only this state");
    options.add("--max-work N", max_work_,
                "Steps that a search may take (default 200000000, or no limit with --time-limit)");
    options.add("-o,--output FILE", output_,
                "Write the result here; .svg, .png, .pdf or .dot draws the adaptive tree");
  }

  Status run(const Context& context) override {
    const std::vector<std::string> names = kinds();
    IdentifyOptions options{
        .by = static_cast<IdentifyBy>(std::find(names.begin(), names.end(), by_) - names.begin())};
    if (state_ && options.by != IdentifyBy::kUio) throw UsageError("--state goes with --by uio");
    if (names_a_drawing(output_) && options.by != IdentifyBy::kAdaptive)
      throw UsageError("only --by adaptive gives a tree to draw");
    options.max_work = max_work_.value_or(context.time_limit ? std::numeric_limits<std::uint64_t>::max()
                                                             : kDefaultSearchWork);

    PlainModel model = load_finite_model(model_, context.budget);
    const bool states_have_outputs = model.kind != Model::Kind::kMealy;
    if (!model.has_outputs() && options.by != IdentifyBy::kSync) model = plain_model(with_outputs(model));
    if (state_) options.state = model.state_named(*state_);
    Identification result = identify(to_mealy(model), options, context.budget);
    // Such states may answer every input alike and yet differ in their own output, which no experiment sees.
    if (states_have_outputs) result.confused_are_equivalent = false;
    front().offer_text([&] { return identification_text(model, result); });
    write_result(
        output_, (context.json ? identification_json : identification_text)(model, result),
        [&] { return adaptive_drawing(model, result.tree); }, context.budget);
    if (result.exists.has_value()) return Status::kClean;
    note(context.budget.spent() ? context.budget.reason()
                                : "the search reached its limit; see --max-work and --time-limit");
    return Status::kNoVerdict;
  }

 private:
  std::string model_;
  std::string by_ = "adaptive";
  std::optional<std::string> state_;
  std::optional<std::uint64_t> max_work_;
  std::string output_;
};

const Registered<Identify> kIdentify(
    {.name = "identify",
     .summary = "Find inputs that reveal, confirm or force a machine's state",
     .example = "misstep identify model.dot --by adaptive -o tree.svg\n"
                "misstep identify model.dot --by uio --state idle"});

}  // namespace
}  // namespace misstep::cli
