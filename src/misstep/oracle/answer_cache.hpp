#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "misstep/base/descriptor.hpp"
#include "misstep/model/run_tree.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

/// Every answer of a box, in a file of JSON lines: a header that gives the format's version, the box and the
/// alphabet, and then runs. Each run is appended by one write as soon as it is known, so a process that is
/// killed leaves at worst half a line, which the next one drops.
class AnswerCache {
 public:
  /// Opens or creates `path`, and numbers its outputs in `pool`. `box` names the system and its build.
  /// Throws `InputError` if the file is no cache, is in use, or was made with another box or alphabet.
  AnswerCache(std::string path, const std::string& box, const Names& inputs, Pool& pool);

  /// The runs that the file held at first.
  [[nodiscard]] const RunTree& old() const { return old_; }
  /// The outputs that the file held at first for the longest prefix of `inputs`.
  [[nodiscard]] Word recall(WordView inputs) const;
  void record(WordView inputs, WordView outputs);
  /// Takes the last answer to `inputs`, and all that followed it, out of the file.
  void forget(WordView inputs);
  /// Takes every answer out of the file that only one run gave.
  void forget_unconfirmed();
  /// Throws `InputError` if `outputs` contradict an old answer.
  void expect_same(WordView inputs, WordView outputs) const;

  /// How many of the old runs are no prefix of another.
  [[nodiscard]] std::size_t old_runs() const { return ends_.size(); }
  /// At most `count` of those, at random.
  [[nodiscard]] std::vector<Run> sample(std::size_t count, std::uint64_t seed) const;

 private:
  void check_header(const std::string& line, const std::string& box) const;
  [[nodiscard]] RunTree load(const Budget& budget) const;
  void rewrite(const RunTree& runs);
  [[nodiscard]] std::string line_for(WordView inputs, WordView outputs) const;
  void append(const std::string& line);

  std::string path_;
  const Names& inputs_;
  Pool& pool_;
  std::string header_;
  Descriptor file_;
  RunTree old_;
  std::vector<RunTree::Node> ends_;
};

}  // namespace misstep
