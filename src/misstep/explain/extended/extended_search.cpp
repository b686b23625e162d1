#include "misstep/explain/extended/extended_search.hpp"

#include <array>
#include <functional>
#include <memory>

#include "misstep/base/error.hpp"
#include "misstep/explain/extended/sat_search.hpp"
#include "misstep/explain/extended/summaries.hpp"

namespace misstep {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;
constexpr std::uint64_t kFirstTurn = kSecond / 500;
constexpr std::uint64_t kLongestTurn = kSecond;
constexpr unsigned kMostHalvings = 7;
/// SAT joins in when this many controls have been met.
constexpr Id kManyControls = 2000;
/// With this many, and over `kManyControls` for each event, the other searches leave it most of the time.
constexpr Id kCrowdOfControls = 200'000;
/// Controls are kept from one trace to the next while they take less than this.
constexpr std::size_t kKeptBytes = std::size_t{64} << 20;
/// On a longer trace the cubic search seldom wins, and gets less of each turn.
constexpr std::size_t kLongTrace = 2000;

// An attempt that is made when its first turn comes, and dropped when it can do no more.
struct Player {
  std::function<std::unique_ptr<Attempt>()> make;  // may give null, to wait
  std::uint64_t weight = 1;                        // its share of a turn, in sixteenths
  std::unique_ptr<Attempt> attempt;

  // Returns the effort that it was given.
  std::uint64_t play(DistanceBounds& bounds, std::uint64_t turn) {
    try {
      if (make && !attempt) attempt = make();
      if (attempt) attempt->work(bounds, turn / 16 * weight);
    } catch (const OutOfBudget&) {
      make = nullptr;
      attempt.reset();
    }
    return attempt ? turn / 16 * weight : 0;
  }
};

}  // namespace

ExtendedSearch::ExtendedSearch(const Model& model, Match match, const SearchOptions& options)
    : stepper_(model),
      events_(edge_events(model, match)),
      options_(options),
      outline_(stepper_, events_, false) {}

void ExtendedSearch::settle(DistanceBounds& bounds, WordView trace, std::span<const Word> avoided,
                            const Budget& budget) {
  std::optional<AvoidingPushdown> rest;
  if (!avoided.empty()) rest.emplace(*space_, avoided, options_.by_inputs);
  const StackProblem problem{rest ? static_cast<PushdownSpace&>(*rest) : *space_, trace, options_.rules};
  const Budget share = budget.shared_by(4);
  const Model& model = stepper_.model();
  const auto summaries = [&] {
    return std::make_unique<SummarySearch>(problem, problem.space.start(), Word(), share);
  };
  const auto columns = [&] {
    if (!stretches_)
      stretches_ = faulty_stretches({outline_, trace, options_.rules}, model.states.size(), share);
    return std::make_unique<FewErrorsSearch>(problem, *stretches_, share);
  };
  const auto formula = [&]() -> std::unique_ptr<Attempt> {
    if (!model.has_variables() || space_->control_count() < kManyControls) return nullptr;
    return std::make_unique<SatSearch>(ModelProblem{stepper_, events_, trace, options_, avoided}, share);
  };
  std::array<Player, 3> players = {
      {{summaries, trace.size() > kLongTrace ? 1U : 16U}, {columns, 16}, {formula, 64}}};
  std::uint64_t patience =
      budget.limited() ? UINT64_MAX : kPatience * kSecond >> std::min(failures_, kMostHalvings);
  for (std::uint64_t turn = kFirstTurn, given = 1; given > 0 && patience > 0;
       turn = std::min(2 * turn, kLongestTurn)) {
    given = 0;
    const bool crowded =
        players[2].attempt &&
        space_->control_count() > std::max<std::size_t>(kCrowdOfControls, kManyControls * trace.size());
    for (Player& player : players) {
      if (bounds.met() || budget.spent()) return;
      given += player.play(bounds, crowded && &player != &players[2] ? turn / 8 : turn);
    }
    patience -= std::min(patience, given);
  }
}

Explained ExtendedSearch::explain(WordView trace, std::size_t top, const Budget& budget) {
  if (!space_ || space_->bytes() > kKeptBytes) space_.emplace(stepper_, events_, true);
  stretches_.reset();
  Explained result;
  std::vector<Word> found;
  while (result.optimal && found.size() < top) {
    DistanceBounds bounds{.lower = found.empty() ? 0 : result.explanations.back().cost};
    settle(bounds, trace, found, budget);
    result.optimal = bounds.met();
    failures_ += result.optimal ? 0 : 1;
    if (found.empty() && bounds.lower != DistanceBounds::kNoExplanation) result.lower_bound = bounds.lower;
    if (!bounds.best) break;
    found.push_back(options_.by_inputs ? bounds.best->inputs : corrected(trace, bounds.best->edits));
    result.explanations.push_back(std::move(*bounds.best));
  }
  return result;
}

}  // namespace misstep
