#include "misstep/model/trail.hpp"

#include <algorithm>

namespace misstep {

Word Trail::word(Id node) const {
  Word letters;
  for (; links_[node].first != kNone; node = links_[node].first) letters.push_back(links_[node].second);
  std::reverse(letters.begin(), letters.end());
  return letters;
}

Word Trail::word(Id node, Id last) const {
  Word letters = word(node);
  letters.push_back(last);
  return letters;
}

}  // namespace misstep
