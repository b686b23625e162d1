// OpenFst's side of bench_explain: the edit distance by composition and a shortest path.
// Usage: fst_distance eager|lazy EDGES TRACE. An edge is "FROM TO EVENT"; state 0 is initial, and all accept.

#include <fst/arcsort.h>
#include <fst/compose.h>
#include <fst/shortest-path.h>
#include <fst/vector-fst.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

using Arc = fst::StdArc;
using Machine = fst::StdVectorFst;

/// Numbers events from 1; 0 is the empty word.
struct Labels {
  std::unordered_map<std::string, int> numbers;

  [[nodiscard]] int count() const { return static_cast<int>(numbers.size()); }
  int of(const std::string& name) { return numbers.try_emplace(name, count() + 1).first->second; }
};

Machine read_property(const char* path, Labels& labels) {
  Machine property;
  std::ifstream file(path);
  std::string name;
  for (int from = 0, to = 0; file >> from >> to >> name;) {
    while (property.NumStates() <= std::max(from, to)) property.SetFinal(property.AddState(), 0);
    property.AddArc(from, Arc(labels.of(name), labels.of(name), 0, to));
  }
  property.SetStart(0);
  fst::ArcSort(&property, fst::ILabelCompare<Arc>());
  return property;
}

Machine read_trace(const char* path, Labels& labels) {
  Machine trace;
  trace.SetStart(trace.AddState());
  std::ifstream file(path);
  for (std::string name; file >> name;) {
    const int label = labels.of(name);
    const int next = trace.AddState();
    trace.AddArc(next - 1, Arc(label, label, 0, next));
  }
  trace.SetFinal(trace.NumStates() - 1, 0);
  return trace;
}

Machine all_edits(int labels) {
  Machine edits;
  edits.SetStart(edits.AddState());
  edits.SetFinal(0, 0);
  for (int found = 0; found <= labels; ++found) {
    for (int meant = found == 0 ? 1 : 0; meant <= labels; ++meant)
      edits.AddArc(0, Arc(found, meant, found == meant ? 0 : 1, 0));
  }
  return edits;
}

/// Builds the whole product, or if `lazy` as much of it as the search needs.
Machine shortest_path(const Machine& trace, const Machine& language, bool lazy) {
  Machine path;
  if (lazy) {
    using Queue = fst::NaturalShortestFirstQueue<int, Arc::Weight>;
    std::vector<Arc::Weight> distances;
    Queue queue(distances);
    fst::ShortestPathOptions<Arc, Queue, fst::AnyArcFilter<Arc>> options(&queue, {});
    options.first_path = true;
    fst::ShortestPath(fst::ComposeFst<Arc>(trace, language), &path, &distances, options);
  } else {
    Machine product;
    fst::Compose(trace, language, &product);
    fst::ShortestPath(product, &path);
  }
  return path;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  Labels labels;
  const Machine property = read_property(argv[2], labels);
  const Machine trace = read_trace(argv[3], labels);
  Machine language;
  fst::Compose(all_edits(labels.count()), property, &language);
  fst::ArcSort(&language, fst::ILabelCompare<Arc>());
  const Machine path = shortest_path(trace, language, std::string(argv[1]) == "lazy");
  std::cout << static_cast<int>(fst::ShortestDistance(path).Value());
}
