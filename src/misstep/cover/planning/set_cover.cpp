#include "misstep/cover/planning/set_cover.hpp"

#include <algorithm>
#include <utility>

namespace misstep::cover {
namespace {

class Brancher {
 public:
  Brancher(std::span<const std::vector<Id>> sets, Id elements, std::size_t work)
      : sets_(sets), holders_(elements), counts_(elements), barred_(sets.size()), allowed_(work) {
    for (Id set = 0; set < sets.size(); ++set) {
      gains_.push_back(static_cast<Id>(sets[set].size()));
      for (const Id element : sets[set]) holders_[element].push_back(set);
    }
    for (Id element = 0; element < elements; ++element) {
      if (!holders_[element].empty()) rarest_first_.push_back(element);
    }
    std::stable_sort(rarest_first_.begin(), rarest_first_.end(),
                     [this](Id a, Id b) { return holders_[a].size() < holders_[b].size(); });
    left_ = rarest_first_.size();
  }

  SetCover solve() {
    const std::size_t bound = still_needed();
    while (left_ > 0)
      choose(static_cast<Id>(std::max_element(gains_.begin(), gains_.end()) - gains_.begin()));
    best_ = chosen_;
    while (!chosen_.empty()) take_back();
    const bool finished = branch();
    return {best_, finished ? best_.size() : bound};
  }

 private:
  void choose(Id set) {
    chosen_.push_back(set);
    for (const Id element : sets_[set]) {
      if (counts_[element]++ > 0) continue;
      --left_;
      for (const Id holder : holders_[element]) --gains_[holder];
      work_ += holders_[element].size();
    }
  }

  void take_back() {
    for (const Id element : sets_[chosen_.back()]) {
      if (--counts_[element] > 0) continue;
      ++left_;
      for (const Id holder : holders_[element]) ++gains_[holder];
    }
    chosen_.pop_back();
  }

  // A set takes at most a whole of the elements' shares, if each has one over the largest gain that holds it.
  // And elements of which no two are in one set need a set each.
  std::size_t still_needed() {
    double shares = 0;
    std::size_t apart = 0;
    std::vector<bool> taken(sets_.size());
    for (const Id element : rarest_first_) {
      if (counts_[element] > 0) continue;
      Id largest = 0;
      bool alone = true;
      for (const Id holder : holders_[element]) {
        if (!barred_[holder]) largest = std::max(largest, gains_[holder]);
        alone = alone && (barred_[holder] || !taken[holder]);
      }
      work_ += holders_[element].size();
      if (largest == 0) return sets_.size();
      shares += 1.0 / largest;
      if (!alone) continue;
      ++apart;
      for (const Id holder : holders_[element]) taken[holder] = true;
    }
    work_ += rarest_first_.size();
    return std::max(apart, static_cast<std::size_t>(shares + 0.999));
  }

  // Returns false if the work ran out. The depth is below the size of the greedy cover, and the root of the
  // work.
  bool branch() {
    if (chosen_.size() + still_needed() >= best_.size()) return true;
    if (left_ == 0) {
      best_ = chosen_;
      return true;
    }
    if (work_ > allowed_) return false;
    std::vector<Id> options = holders_[*std::find_if(rarest_first_.begin(), rarest_first_.end(),
                                                     [this](Id e) { return counts_[e] == 0; })];
    std::erase_if(options, [this](Id set) { return barred_[set]; });
    std::stable_sort(options.begin(), options.end(), [this](Id a, Id b) { return gains_[a] > gains_[b]; });
    for (const Id set : options) {
      choose(set);
      if (!branch() || work_ > allowed_) return false;
      take_back();
      barred_[set] = true;
    }
    for (const Id set : options) barred_[set] = false;
    return true;
  }

  std::span<const std::vector<Id>> sets_;
  std::vector<std::vector<Id>> holders_;  // by element
  std::vector<Id> counts_;                // by element: the chosen sets that hold it
  std::vector<Id> gains_;                 // by set
  std::vector<bool> barred_;              // by set: all covers with it have been tried
  std::vector<Id> rarest_first_;
  std::vector<Id> chosen_;
  std::vector<Id> best_;
  std::size_t left_ = 0;
  std::size_t work_ = 0;
  std::size_t allowed_;
};

}  // namespace

SetCover least_set_cover(std::span<const std::vector<Id>> sets, Id elements, std::size_t work) {
  return Brancher(sets, elements, work).solve();
}

}  // namespace misstep::cover
