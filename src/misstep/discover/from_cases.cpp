#include "misstep/discover/from_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "misstep/discover/alergia.hpp"
#include "misstep/discover/local_search.hpp"
#include "misstep/discover/noise.hpp"

namespace misstep::discovery {
namespace {

/// A series of acceptors for one sample. The first is the directly-follows graph, which is the best guess for
/// a handful of cases. The second has the shortest code, and the others pay ever more for each state.
class Series {
 public:
  Series(const Sample& sample, bool keep_noise, const Budget& budget)
      : sample_(sample),
        keep_noise_(keep_noise),
        budget_(budget),
        tree_(tree_of_cases(sample)),
        spoiled_(sample),
        acceptor_(std::in_place, tree_, directly_follows(sample.alphabet + 1)) {}
  Series(const Series&) = delete;
  Series& operator=(const Series&) = delete;

  void advance() {
    constexpr double kFirstPrice = 2;
    constexpr double kPriceFactor = 3;
    if (!price_) {
      price_ = 0;
      acceptor_.emplace(shortest_code(tree_, sample_.alphabet + 1, budget_));
    } else {
      price_ = std::max(kFirstPrice, *price_ * kPriceFactor);
      if (!improve(*acceptor_, *price_, budget_)) return;
    }
    model_.reset();
  }

  const Mealy& model() {
    if (!model_) {
      const Mealy table = acceptor_->table();
      model_ = keep_noise_ ? with_noise(table, sample_) : without_noise(table, sample_, spoiled_);
    }
    return *model_;
  }

  /// How badly each event is predicted from those before it.
  [[nodiscard]] double nats_for_event() const {
    double events = 0;
    for (State state = 0; state < acceptor_->state_count(); ++state)
      events += static_cast<double>(acceptor_->total(state));
    return acceptor_->length() / events;
  }

 private:
  const Sample& sample_;
  bool keep_noise_;
  const Budget& budget_;
  PrefixTree tree_;
  SpoiledCases spoiled_;
  std::optional<CountedAcceptor> acceptor_;
  std::optional<Mealy> model_;
  std::optional<double> price_;  // in nats
};

/// In accuracy. A state is worth reading if it puts one case in 5,000 right. Past three states for each
/// event, they get hard to tell apart, and must do ten times as much.
double cost_of_reading(const Mealy& acceptor) {
  constexpr double kWorthOfState = 0.0002;
  const double states = acceptor.state_count();
  const double easy = std::min(states, 3.0 * (acceptor.input_count() - 1));
  return kWorthOfState * (easy + 10 * (states - easy));
}

struct Choice {
  int position = 0;
  double score = -std::numeric_limits<double>::infinity();
  double fit = 0;
};

/// The position in the series at which the acceptors best tell held-back cases from spoiled ones.
Choice choose(const std::vector<Split>& splits, bool keep_noise, const Budget& budget) {
  // Once the score is so far below its best, smaller acceptors will not bring it back.
  constexpr double kClearlyWorse = 0.01;
  // Single edits do not show that an acceptor lets in a whole wrong branch. Its predictions do.
  constexpr double kWorthOfNat = 0.1;
  constexpr int kLastPosition = 15;
  std::deque<Series> series;
  std::vector<SpoiledCases> spoiled;
  for (const Split& split : splits) {
    series.emplace_back(split.training, keep_noise, budget);
    spoiled.emplace_back(split.held_back);
  }
  const double share = 1 / static_cast<double>(splits.size());
  Choice best;
  double peak = best.score;  // without the directly-follows graph
  for (int position = 0; position <= kLastPosition; ++position) {
    Choice choice{position, 0, 0};
    for (std::size_t part = 0; part < splits.size(); ++part) {
      if (position > 0) series[part].advance();
      const Mealy& model = series[part].model();
      budget.progress(
          [&] { return fmt::format("trying {} states on held-back cases", model.state_count()); });
      const double taken = share_taken(model, splits[part].held_back);
      const double accuracy = (taken + share_refused(model, spoiled[part])) / 2;
      choice.fit += share * taken;
      choice.score +=
          share * (accuracy - cost_of_reading(model) - kWorthOfNat * series[part].nats_for_event());
    }
    if (choice.score > best.score) best = choice;
    if (choice.score < peak - kClearlyWorse) break;
    if (position > 0) peak = std::max(peak, choice.score);
  }
  return best;
}

}  // namespace

Guess acceptor_from_cases(const Sample& sample, bool keep_noise, const Budget& budget) {
  const bool single = sample.cases() == 1;
  const Choice choice =
      choose(single ? std::vector<Split>{{sample, sample}} : splits_of(sample), keep_noise, budget);
  budget.progress([] { return "fitting all the cases"; });
  Series series(sample, keep_noise, budget);
  for (int position = 0; position < choice.position; ++position) series.advance();
  return {series.model(), single ? std::nullopt : std::optional(choice.fit)};
}

}  // namespace misstep::discovery
