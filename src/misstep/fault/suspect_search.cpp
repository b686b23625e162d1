#include "misstep/fault/suspect_search.hpp"

#include <algorithm>
#include <iterator>

#include <utility>

namespace misstep {
namespace {

constexpr std::size_t kSampledRuns = 30;

bool is_same_step(const Mutants::Step& a, const Mutants::Step& b) {
  return a.output == b.output && a.to == b.to && a.open == b.open;
}

bool is_likelier(const SuspectSearch::Suspect& a, const SuspectSearch::Suspect& b) {
  return a.rank() < b.rank();
}

}  // namespace

SuspectSearch::SuspectSearch(Mutants& mutants, const RunTree& seen, const Names& outputs,
                             const Options& options, const Budget& budget)
    : mutants_(mutants), seen_(seen), outputs_(outputs), options_(options), budget_(budget) {
  std::vector<RunTree::Node> leaves;
  for (RunTree::Node node = 1; node < seen.size(); ++node) {
    if (seen.is_leaf(node)) leaves.push_back(node);
  }
  for (std::size_t at = 0; at < leaves.size(); at += 1 + leaves.size() / kSampledRuns)
    witnesses_.push_back(with_own_numbers(seen.run_to(leaves[at])));
}

Output SuspectSearch::own_number(Output output) {
  while (own_numbers_.size() <= output)
    own_numbers_.push_back(mutants_.output_named(outputs_[static_cast<Id>(own_numbers_.size())]));
  return own_numbers_[output];
}

Run SuspectSearch::with_own_numbers(Run run) {
  for (Output& output : run.outputs) output = own_number(output);
  return run;
}

Id SuspectSearch::follow(const Mutants::Step& step, Output seen, OpenAnswers& answers) const {
  const bool foreign = seen >= options_.drawn_outputs;
  SuspectFit fit = SuspectFit::kExact;
  const bool ends = std::ranges::count(options_.last, seen) > 0;
  if (step.open && (options_.lenient || ends || mutants_.name_same_states(seen, step.output))) {
    if (answers.first == kNone) answers.first = seen;
    answers.mixed = answers.mixed || seen != answers.first;
    fit = seen == step.output || foreign || options_.lenient ? SuspectFit::kRefusing : SuspectFit::kBorrowing;
  } else if (seen != step.output && !(options_.refusals && foreign && step.taken->empty())) {
    fit = SuspectFit::kNot;
  }
  answers.fit = std::max(answers.fit, fit);
  if (answers.fit == SuspectFit::kBorrowing && answers.mixed) answers.fit = SuspectFit::kNot;
  return ends || (step.open && options_.lenient) ? kNone : step.to;
}

SuspectFit SuspectSearch::replay(FaultView faults, const Run& run, Trace* trace) {
  OpenAnswers answers;
  Id now = mutants_.start(faults);
  for (std::size_t at = 0; at < run.outputs.size() && now != kNone && answers.fit != SuspectFit::kNot; ++at) {
    const Mutants::Step step = mutants_.step(faults, now, run.inputs[at]);
    if (trace != nullptr) {
      trace->configurations.push_back(now);
      trace->steps.push_back(step);
    }
    now = follow(step, run.outputs[at], answers);
  }

  return answers.fit;
}

SuspectFit SuspectSearch::fit(FaultView faults, const Run& run) {
  return replay(faults, with_own_numbers(run));
}

SuspectFit SuspectSearch::fit_of_witnesses(FaultView faults) {
  SuspectFit worst = SuspectFit::kExact;
  for (auto run = witnesses_.rbegin(); run != witnesses_.rend() && worst != SuspectFit::kNot; ++run)
    worst = std::max(worst, replay(faults, *run));
  return worst;
}

SuspectFit SuspectSearch::fit(FaultView faults) {
  budget_.check();
  if (fit_of_witnesses(faults) == SuspectFit::kNot) return SuspectFit::kNot;
  OpenAnswers answers;
  configurations_.assign(1, mutants_.start(faults));
  for (RunTree::Node node = 1; node < seen_.size(); ++node) {
    const Id before = configurations_[seen_.parent(node)];
    configurations_.push_back(before == kNone ? kNone
                                              : follow(mutants_.step(faults, before, seen_.input(node)),
                                                       own_number(seen_.output(node)), answers));
    if (answers.fit != SuspectFit::kNot) continue;
    Run refutation = with_own_numbers(seen_.run_to(node));
    if (replay(faults, refutation) == SuspectFit::kNot) witnesses_.push_back(std::move(refutation));
    break;
  }
  return answers.fit;
}

std::optional<Run> SuspectSearch::refutation(FaultView faults) {
  if (fit(faults) != SuspectFit::kNot) return std::nullopt;
  std::optional<WordView> shortest;
  for (const Run& run : witnesses_) {
    Trace trace;
    if (replay(faults, run, &trace) == SuspectFit::kNot &&
        (!shortest || trace.steps.size() < shortest->size()))
      shortest = WordView(run.inputs).first(trace.steps.size());
  }
  return shortest ? std::optional(seen_.run_to(seen_.find(*shortest))) : std::nullopt;
}

// The faults that can change `trace`, those of its later steps first. Local ones must be of `only`, if given.
Faults SuspectSearch::faults_on(const Faults& base, const Run& run, const Trace& trace, const Word* only) {
  const std::size_t last = trace.steps.size() - 1;
  Faults faults =
      mutants_.output_faults(base, trace.configurations[last], run.inputs[last], run.outputs[last]);
  std::ranges::copy(mutants_.global_faults(), std::back_inserter(faults));
  std::set<Id> listed;
  for (auto step = trace.steps.rbegin(); step != trace.steps.rend(); ++step) {
    for (const Id arrow : *step->bearing) {
      if ((only == nullptr || std::ranges::binary_search(*only, arrow)) && listed.insert(arrow).second)
        std::ranges::copy(mutants_.local_faults(arrow, Mutants::Scope::kAll), std::back_inserter(faults));
    }
  }
  std::erase_if(faults, [&](const Fault& fault) {
    return (options_.lenient && mutants_.removes_arrow(fault)) ||
           (fault.arrow != kNone && std::ranges::count(base, fault.arrow, &Fault::arrow) > 0);
  });
  return faults;
}

void SuspectSearch::extend(const Faults& base, std::size_t more) {
  const Run* shortest = nullptr;
  Trace trace;
  std::optional<Word> common;  // the arrows that bear on all the wrong runs
  const auto look_at = [&](const Run& run) {
    Trace next;
    if (replay(base, run, &next) != SuspectFit::kNot) return;
    std::set<Id> arrows;
    for (const Mutants::Step& step : next.steps) arrows.insert(step.bearing->begin(), step.bearing->end());
    if (!common) common.emplace(arrows.begin(), arrows.end());
    std::erase_if(*common, [&](Id arrow) { return !arrows.contains(arrow); });
    if (shortest != nullptr && next.steps.size() >= trace.steps.size()) return;
    shortest = &run;
    trace = std::move(next);
  };
  std::ranges::for_each(witnesses_, look_at);
  if (shortest == nullptr && fit(base) == SuspectFit::kNot) look_at(witnesses_.back());
  if (shortest == nullptr) return;
  for (const Fault& fault : faults_on(base, *shortest, trace, more == 1 ? &*common : nullptr)) {
    if (static_cast<double>(mutants_.work()) > work_limit_) return;
    try_with(base, fault, *shortest, trace, more);
  }
}

// Of the faults on a run, the first to show is chosen first. So the run must be right up to that step.
void SuspectSearch::try_with(const Faults& base, const Fault& fault, const Run& run, const Trace& before,
                             std::size_t more) {
  budget_.check();
  Faults with = base;
  with.push_back(fault);
  Trace trace;
  if (replay(with, run, &trace) == SuspectFit::kNot) {
    const std::size_t last = trace.steps.size() - 1;
    const auto takes_arrow = [&](const Mutants::Step& step) {
      return std::ranges::binary_search(*step.taken, fault.arrow);
    };
    if (fault.output == kNone && std::ranges::find_if(trace.steps, takes_arrow) == trace.steps.end() - 1) {
      for (const Fault& other :
           mutants_.output_faults(with, trace.configurations[last], run.inputs[last], run.outputs[last])) {
        if (other.arrow == fault.arrow)
          try_with(base, {fault.arrow, fault.to, other.output, fault.edit}, run, before, more);
      }
    }
    const auto right = static_cast<std::ptrdiff_t>(std::min(last, before.steps.size()));
    const bool shows_earlier =
        trace.configurations[0] != before.configurations[0] ||
        !std::equal(trace.steps.begin(), trace.steps.begin() + right, before.steps.begin(), is_same_step);
    if (more == 1 || !shows_earlier) return;
  }
  const SuspectFit fit = more == 1 ? fit_of_witnesses(with) : SuspectFit::kExact;
  Faults sorted = with;
  std::ranges::sort(sorted);
  if (fit == SuspectFit::kNot || !tried_.insert(std::move(sorted)).second) return;
  if (more > 1) return extend(with, more - 1);
  found_.push_back(suspect(std::move(with), fit));
}

SuspectSearch::Suspect SuspectSearch::suspect(Faults faults, SuspectFit fit) const {
  Suspect result{.faults = std::move(faults), .fit = fit, .size = fit == SuspectFit::kExact ? 0 : 1};
  for (const Fault& fault : result.faults) {
    result.size +=
        8 * fault.parts() + (mutants_.can_be_drawn(fault) ? 0 : 4) + (mutants_.is_unusual(fault) ? 2 : 0);
    if (mutants_.removes_arrow(fault) && fit == SuspectFit::kRefusing) result.fit = SuspectFit::kExact;
  }
  return result;
}

std::optional<std::vector<Faults>> SuspectSearch::candidates(std::size_t size, double most_work) {
  work_limit_ = static_cast<double>(mutants_.work()) + most_work;
  tried_.clear();
  found_.clear();
  extend({}, size);
  if (static_cast<double>(mutants_.work()) > work_limit_) return std::nullopt;
  std::ranges::stable_sort(found_, is_likelier);
  std::vector<Faults> all;
  all.reserve(found_.size());
  for (Suspect& each : found_) all.push_back(std::move(each.faults));
  return all;
}

std::vector<SuspectSearch::Suspect> SuspectSearch::suspects(std::vector<Faults>& candidates,
                                                            std::size_t most) {
  std::vector<Suspect> fitting;
  std::erase_if(candidates, [&](const Faults& faults) {
    if (fitting.size() == most) return false;
    const SuspectFit whole = fit(faults);
    if (whole == SuspectFit::kNot) return true;
    fitting.push_back(suspect(faults, whole));
    if (options_.lenient)
      fitting.back().unexplained = static_cast<Id>(std::ranges::count(configurations_, kNone));
    return false;
  });
  std::ranges::stable_sort(fitting, is_likelier);
  return fitting;
}

}  // namespace misstep
