#include "misstep/cover/planning/colour_paths.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>

namespace misstep::cover {
namespace {

constexpr std::size_t kMaxWords = std::size_t{16} << 20;

// For each node, from the end backwards: some paths to the end, and their colours as bits.
class Suffixes {
 public:
  enum class Keep { kMaximal, kLargest };

  Suffixes(const Graph& dag, const Tally& shown, Keep keep)
      : dag_(dag), keep_(keep), bit_of_(dag.palette.colours(), kNone) {
    Id bits = 0;
    for (Id colour = 0; colour < bit_of_.size(); ++colour) {
      if (shown.count(colour) == 0) bit_of_[colour] = bits++;
    }
    width_ = bits / 64 + 1;
  }

  std::optional<std::vector<Path>> from_start(std::size_t& work) {
    const Adjacency leaving(dag_, Direction::kForward);
    first_ = {0};
    for (Id node = 0; node < dag_.nodes; ++node) {
      const bool fits = gather(node, leaving.of(node), work) && select(work);
      if (!fits) {
        work = 0;
        return std::nullopt;
      }
      first_.push_back(static_cast<Id>(kept_.size()));
    }
    std::vector<Path> paths;
    for (Id suffix = first_[dag_.start]; suffix < first_[dag_.start + 1]; ++suffix) {
      Path& path = paths.emplace_back();
      for (Id at = suffix; kept_[at].arc != kNone; at = kept_[at].rest) path.push_back(kept_[at].arc);
    }
    return paths;
  }

 private:
  using Bits = std::span<std::uint64_t>;
  struct Suffix {
    Id arc = kNone;
    Id rest = kNone;
    Id colours = 0;
    Id set = 0;  // in `sets_` once it is kept, and in `drafts_` before
  };

  [[nodiscard]] Bits set_in(std::vector<std::uint64_t>& words, Id set) const {
    return std::span(words).subspan(set * width_, width_);
  }

  static bool includes(Bits large, Bits small) {
    return std::equal(small.begin(), small.end(), large.begin(),
                      [](std::uint64_t part, std::uint64_t whole) { return (part & ~whole) == 0; });
  }

  bool spend(std::size_t& work, std::size_t sets) const {
    const std::size_t words = sets * (width_ + 1);
    if (words > work || sets_.size() + drafts_.size() + 2 * kept_.size() > kMaxWords) return false;
    work -= words;
    return true;
  }

  bool gather(Id node, std::span<const Id> arcs, std::size_t& work) {
    candidates_.assign(node == dag_.end ? 1 : 0, {});
    drafts_.assign(candidates_.size() * width_, 0);
    for (const Id arc : arcs) {
      const Id head = dag_.arcs[arc].to;
      for (Id rest = first_[head]; rest < first_[head + 1]; ++rest) {
        if (!spend(work, 4 + dag_.colours(arc).size() / width_)) return false;
        Suffix longer{arc, rest, kept_[rest].colours, static_cast<Id>(candidates_.size())};
        const Bits shorter = set_in(sets_, kept_[rest].set);
        drafts_.insert(drafts_.end(), shorter.begin(), shorter.end());
        const Bits bits = set_in(drafts_, longer.set);
        for (const Id colour : dag_.colours(arc)) {
          const Id bit = bit_of_[colour];
          if (bit == kNone || (bits[bit / 64] >> bit % 64 & 1) != 0) continue;
          bits[bit / 64] |= std::uint64_t{1} << bit % 64;
          ++longer.colours;
        }
        candidates_.push_back(longer);
      }
    }
    return true;
  }

  bool select(std::size_t& work) {
    std::sort(candidates_.begin(), candidates_.end(), [](const Suffix& a, const Suffix& b) {
      return std::pair(b.colours, a.set) < std::pair(a.colours, b.set);
    });
    const std::size_t first = kept_.size();
    for (const Suffix& candidate : candidates_) {
      if (!spend(work, keep_ == Keep::kMaximal ? kept_.size() - first : 1)) return false;
      if (keep_ == Keep::kMaximal ? is_maximal(candidate, first) : lacks_more(candidate, first))
        keep(candidate);
    }
    return true;
  }

  bool is_maximal(const Suffix& candidate, std::size_t first) {
    return std::none_of(kept_.begin() + static_cast<std::ptrdiff_t>(first), kept_.end(),
                        [&](const Suffix& other) {
                          return includes(set_in(sets_, other.set), set_in(drafts_, candidate.set));
                        });
  }

  // Whether it is one of the largest, and lacks a colour that all those kept so far have.
  bool lacks_more(const Suffix& candidate, std::size_t first) {
    const Bits bits = set_in(drafts_, candidate.set);
    if (kept_.size() == first) {
      common_.assign(bits.begin(), bits.end());
      return true;
    }
    if (candidate.colours < kept_[first].colours || includes(bits, common_)) return false;
    std::transform(bits.begin(), bits.end(), common_.begin(), common_.begin(), std::bit_and<>());
    return true;
  }

  void keep(Suffix suffix) {
    if (suffix.rest != kNone && suffix.colours == kept_[suffix.rest].colours) {
      suffix.set = kept_[suffix.rest].set;
    } else {
      const Bits bits = set_in(drafts_, suffix.set);
      suffix.set = static_cast<Id>(sets_.size() / width_);
      sets_.insert(sets_.end(), bits.begin(), bits.end());
    }
    kept_.push_back(suffix);
  }

  const Graph& dag_;
  Keep keep_;
  std::vector<Id> bit_of_;
  std::size_t width_ = 1;
  std::vector<Id> first_;  // by node, in `kept_`
  std::vector<Suffix> kept_;
  std::vector<Suffix> candidates_;
  std::vector<std::uint64_t> sets_;
  std::vector<std::uint64_t> drafts_;
  std::vector<std::uint64_t> common_;
};

}  // namespace

std::optional<std::vector<Path>> maximal_paths(const Graph& dag, const Tally& shown, std::size_t& work) {
  return Suffixes(dag, shown, Suffixes::Keep::kMaximal).from_start(work);
}

std::optional<Path> colourful_path(const Graph& dag, const Tally& shown, std::size_t& work) {
  auto paths = Suffixes(dag, shown, Suffixes::Keep::kLargest).from_start(work);
  return paths ? std::optional(std::move(paths->front())) : std::nullopt;
}

}  // namespace misstep::cover
