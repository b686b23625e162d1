#include "misstep/explain/cases.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <unordered_map>

#include "misstep/base/text.hpp"
#include "misstep/explain/best_first/conjuncts.hpp"
#include "misstep/explain/event_names.hpp"
#include "misstep/explain/make_search.hpp"
#include "misstep/explain/pricing.hpp"

namespace misstep {
namespace {

/// Explains variants, one at a time, with a search of its own.
class VariantExplainer {
 public:
  VariantExplainer(const Inquiry& inquiry, const Pricing& pricing, const ExplainOptions& options,
                   const Budget& budget)
      : inquiry_(inquiry),
        pricing_(pricing),
        options_(options),
        budget_(budget),
        by_inputs_(inquiry.specification().match == Match::kOutputs),
        search_(make_search(pricing.specification(), {pricing.rules(), by_inputs_, options.max_work})) {
    if (const Formula* formula = pricing.specification().formula();
        formula != nullptr && !options.rules.midway)
      conjuncts_.emplace(*formula, options.rules.prefix);
    if (options.show_silent) silent_.emplace(inquiry.specification(), options.rules);
  }

  void explain(Variant& variant) {
    const Log::Case& of = inquiry_.log().cases[variant.first_case];
    const WordView trace = pricing_.searched(of, copy_);
    skips_events_ = trace.size() < of.size;
    const auto spelled = [&](const Explanation& explanation) { return spell(of, explanation); };
    static_cast<Explained&>(variant) =
        options_.legal ? first_legal(*search_, trace, options_.top, options_.max_candidates, spelled,
                                     options_.legal, budget_)
                       : search_->explain(trace, options_.top, budget_);
    if (variant.optimal && variant.distance()) variant.lower_bound = *variant.distance();
    if (conjuncts_) name_conjuncts(trace, variant);
    if (silent_) find_runs(trace, variant);
    for (Explanation& explanation : variant.explanations) place_in_case(of, explanation.edits);
  }

 private:
  void name_conjuncts(WordView trace, Variant& variant) {
    try {
      for (const Explanation& each : variant.explanations)
        variant.serves.push_back(conjuncts_->served(trace, each.edits, budget_));
    } catch (const OutOfBudget&) {
      variant.serves.clear();
    }
  }

  void find_runs(WordView trace, Variant& variant) {
    try {
      for (const Explanation& each : variant.explanations)
        variant.runs.push_back(silent_->run_of(corrected(trace, each.edits), options_.max_work, budget_));
    } catch (const OutOfBudget&) {
      variant.runs.clear();
    }
  }

  /// From the places and numbers of the searched trace to those of the case.
  void place_in_case(const Log::Case& of, std::vector<Edit>& edits) const {
    Id at = 0;
    Id searched = 0;
    for (Edit& edit : edits) {
      if (!skips_events_) at = searched = edit.at;
      for (; at < of.size; ++at) {
        if (inquiry_.as_searched(inquiry_.event_at(of, at)) == kNone) continue;
        if (searched == edit.at) break;
        ++searched;
      }
      edit.at = at;
      edit.event = edit.op == EditOp::kDelete ? inquiry_.event_at(of, at) : pricing_.original(edit.event);
    }
  }

  [[nodiscard]] std::vector<std::string> spell(const Log::Case& of, Explanation explanation) const {
    if (by_inputs_) return inquiry_.specification().model()->inputs.spell(explanation.inputs);
    place_in_case(of, explanation.edits);
    return inquiry_.events().spell(corrected(inquiry_.log().trace(of), explanation.edits));
  }

  const Inquiry& inquiry_;
  const Pricing& pricing_;
  const ExplainOptions& options_;
  const Budget& budget_;
  bool by_inputs_;
  std::unique_ptr<EditSearch> search_;
  std::optional<Conjuncts> conjuncts_;
  std::optional<SilentSteps> silent_;
  Word copy_;
  bool skips_events_ = false;  // in the case at hand
};

void find_variants(const Log& log, ExplainedCases& result) {
  const auto hash = [&](Id of) { return log.cases.size() == 1 ? 0 : hash_word(log.trace(log.cases[of])); };
  const auto same = [&](Id a, Id b) {
    return std::ranges::equal(log.trace(log.cases[a]), log.trace(log.cases[b]));
  };
  std::unordered_map<Id, Id, decltype(hash), decltype(same)> numbers(0, hash, same);
  for (Id of = 0; of < log.cases.size(); ++of) {
    const auto [entry, fresh] = numbers.try_emplace(of, static_cast<Id>(result.variants.size()));
    if (fresh) result.variants.emplace_back().first_case = of;
    ++result.variants[entry->second].cases;
    result.variant_of.push_back(entry->second);
  }
}

/// A search remembers earlier traces, which can sway a tie. So that the same call gives the same answer, each
/// job has a fixed share of them.
void explain_variants(const Inquiry& inquiry, const Pricing& pricing, const ExplainOptions& options,
                      const Budget& budget, std::vector<Variant>& variants) {
  const std::size_t jobs = std::max<std::size_t>(1, std::min<std::size_t>(options.jobs, variants.size()));
  const Budget share = budget.shared_by(jobs);
  std::atomic<bool> failed = false;
  const auto work = [&](std::size_t job) {
    try {
      VariantExplainer explainer(inquiry, pricing, options, share);
      for (std::size_t at = job; at < variants.size() && !failed; at += jobs) {
        if (job == 0)
          budget.progress([&] { return grouped(at) + " of " + counted(variants.size(), "distinct trace"); });
        explainer.explain(variants[at]);
      }
    } catch (...) {
      failed = true;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < jobs)
    helpers.push_back(std::async(std::launch::async, work, helpers.size() + 1));
  work(0);
  for (std::future<void>& helper : helpers) helper.get();
}

std::vector<Id> cheapest_to_mend(const ExplainedCases& result, std::uint64_t count) {
  const auto distance = [&](Id of) { return result.variants[result.variant_of[of]].distance().value_or(0); };
  std::vector<Id> cases;
  for (Id of = 0; of < result.variant_of.size(); ++of) {
    if (distance(of) > 0) cases.push_back(of);
  }
  std::ranges::stable_sort(cases, {}, distance);
  cases.resize(cases.size() < count ? 0 : count);
  return cases;
}

double fitness_of(const Inquiry& inquiry, const Pricing& pricing, const std::vector<Variant>& variants) {
  // An event of the log counts for what it costs to be rid of it.
  const EditOp removal = pricing.rules().price(EditOp::kDelete) ? EditOp::kDelete : EditOp::kSubstitute;
  double kept = 0;
  double edited = 0;
  for (const Variant& variant : variants) {
    const Log::Case& of = inquiry.log().cases[variant.first_case];
    double all = of.size;
    if (!pricing.rules().event_prices.empty()) {
      for (const Id event : inquiry.log().trace(of)) all += pricing.weight(removal, event) - 1;
    }
    (variant.explanations.empty() ? edited : kept) += all * variant.cases;
    if (variant.explanations.empty()) continue;
    for (const Edit& edit : variant.explanations[0].edits) {
      const Id found = edit.op == EditOp::kInsert ? edit.event : inquiry.event_at(of, edit.at);
      edited += std::max(pricing.weight(edit.op, edit.event), pricing.weight(edit.op, found)) * variant.cases;
      if (edit.op != EditOp::kInsert) kept -= pricing.weight(removal, found) * variant.cases;
    }
  }
  return edited == 0 ? 1 : std::max(kept, 0.0) / (kept + edited);
}

void sum_up(const ExplainOptions& options, ExplainedCases& result) {
  for (const Variant& variant : result.variants) {
    if (!variant.distance()) result.distance.reset();
    if (result.distance) *result.distance += *variant.distance() * variant.cases;
    result.optimal &= variant.optimal;
    result.lower_bound += variant.lower_bound * variant.cases;
    if (variant.conformance() == Conformance::kConforms) result.conforming += variant.cases;
    if (variant.conformance() == Conformance::kUndecided) result.undecided += variant.cases;
  }
  const std::uint64_t least = options.at_least.value_or(options.at_most ? 0 : result.variant_of.size());
  const std::uint64_t most = options.at_most.value_or(result.variant_of.size());
  const std::uint64_t possible = result.conforming + result.undecided;
  if (possible < least || result.conforming > most) {
    result.verdict = Conformance::kDeviates;
  } else if (result.conforming < least || possible > most) {
    result.verdict = Conformance::kUndecided;
  }
  if (options.at_least && result.conforming < least) {
    result.cheapest_to_mend = cheapest_to_mend(result, least - result.conforming);
  }
}

}  // namespace

std::optional<std::uint64_t> Variant::distance() const {
  return explanations.empty() ? std::nullopt : std::optional(explanations[0].cost);
}

Conformance Variant::conformance() const {
  if (distance() == 0U) return Conformance::kConforms;
  return optimal || lower_bound > 0 ? Conformance::kDeviates : Conformance::kUndecided;
}

void check_options(const ExplainOptions& options) {
  if (options.top == 0) throw UsageError("`top` must be at least 1");
  if (options.at_most && options.at_least > options.at_most)
    throw UsageError("`at_least` is above `at_most`");
  if (!std::ranges::max(options.rules.prices)) throw UsageError("allow at least one kind of edit");
  std::vector<std::optional<Cost>> prices(options.rules.prices.begin(), options.rules.prices.end());
  for (const EditRules::NamedPrice& named : options.rules.named_prices) prices.emplace_back(named.price);
  for (const std::optional<Cost> price : prices) {
    if (price == 0U || price > EditRules::kMaxPrice) {
      throw UsageError("the price of an edit must be from 1 to " + grouped(EditRules::kMaxPrice));
    }
  }
}

void check_can_end(const Specification& specification, bool prefix, const Budget& budget) {
  const PetriNet* const net = specification.net();
  if (net == nullptr) return;
  if (net->finals.empty() && !prefix) {
    throw InputError(
        {specification.name},
        "the net has no final marking, and no single place that no arc leaves; give one as in `final "
        "done`, or `prefix` to let a case stop anywhere");
  }
  NetSpace space(*net);
  try {
    if (Liveness(space).can_finish(space.start(), budget)) return;
  } catch (const OutOfBudget&) {
    return;  // the searches say so, if it matters
  }
  throw InputError(
      {specification.name},
      "no run can come to its end, so no log could conform; look for a join that waits for ever, or for "
      "tokens that the final marking leaves over");
}

ExplainedCases explain_cases(const Inquiry& inquiry, const ExplainOptions& options, const Budget& budget) {
  check_options(options);
  check_can_end(inquiry.specification(), options.rules.prefix, budget);
  const Pricing pricing(inquiry, options.rules);
  ExplainedCases result;
  find_variants(inquiry.log(), result);
  explain_variants(inquiry, pricing, options, budget, result.variants);
  sum_up(options, result);
  result.fitness = fitness_of(inquiry, pricing, result.variants);
  if (result.verdict == Conformance::kConforms && !options.allow_absent)
    refuse_near_misses(inquiry.misspelt_events(), inquiry.log().files.front().path);
  return result;
}

}  // namespace misstep
