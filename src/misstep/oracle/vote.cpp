#include "misstep/oracle/vote.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace misstep {
namespace {

/// After this many runs for each vote of the margin, a vote is given up.
constexpr std::size_t kMostRunsPerMargin = 10;

struct Tally {
  Output leader = kNone;
  std::size_t lead = 0;  // over all other outputs together; 0 without a majority
  bool unanimous = true;
};

Tally tally(const std::vector<Word>& runs, std::size_t at) {
  std::map<Output, std::size_t> votes;
  std::size_t cast = 0;
  for (const Word& run : runs) {
    if (at >= run.size()) continue;
    ++votes[run[at]];
    ++cast;
  }
  for (const auto& [output, count] : votes) {
    if (2 * count > cast) return {output, 2 * count - cast, count == cast};
  }
  return {.unanimous = cast == 0};
}

}  // namespace

Word vote(Pool& pool, WordView inputs, WordView expected, Margins margins, std::vector<Word> runs,
          std::vector<Disagreement>& outvoted) {
  Word settled;
  bool noise = !outvoted.empty();
  while (settled.size() < inputs.size()) {
    const std::size_t at = settled.size();
    const Tally votes = tally(runs, at);
    noise = noise || !votes.unanimous;
    const bool as_expected = at < expected.size() && (votes.leader == expected[at] || runs.empty());
    const std::size_t margin = as_expected ? margins.if_expected
                               : noise     ? margins.otherwise_after_noise
                                           : margins.otherwise;
    if (votes.lead >= margin) {
      settled.push_back(votes.leader);
      if (at < expected.size() && !as_expected) break;
    } else if (runs.size() < kMostRunsPerMargin * margins.otherwise_after_noise || votes.unanimous) {
      const std::vector<Query> more(margin - votes.lead, {{inputs.begin(), inputs.end()}, {}});
      pool.run_all(more, false, [&](std::size_t, const Word& outputs) { runs.push_back(outputs); });
    } else {
      const Word& last = runs.back();
      throw Contradiction(inputs,
                          *std::ranges::find_if(
                              runs, [&](const Word& run) { return at < run.size() && run[at] != last[at]; }),
                          last);
    }
  }
  for (const Word& run : runs) {
    if (surprises(run, settled)) outvoted.push_back(disagreement(inputs, settled, run));
  }
  return settled;
}

}  // namespace misstep
