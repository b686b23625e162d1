#include "misstep/oracle/answer_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/oracle/pruning.hpp"

namespace misstep {
namespace {

constexpr int kVersion = 1;
constexpr std::string_view kMark = R"({"misstep_cache":)";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoCache =
    "this is not a cache of answers, or no longer the plain UTF-8 that was written; name another file";
constexpr std::string_view kAdvice = "delete it, or name another file";

std::vector<std::string> sorted(std::vector<std::string> names) {
  std::sort(names.begin(), names.end());
  return names;
}

/// The length of the file without a last line that has no end.
off_t whole_lines(int file) {
  std::array<char, 4096> block{};
  for (off_t end = lseek(file, 0, SEEK_END); end > 0;) {
    const off_t start = std::max<off_t>(0, end - static_cast<off_t>(block.size()));
    const ssize_t got = std::max<ssize_t>(0, pread(file, block.data(), end - start, start));
    const std::size_t last = std::string_view(block.data(), got).rfind('\n');
    if (last != std::string_view::npos) return start + static_cast<off_t>(last) + 1;
    end = start;
  }
  return 0;
}

/// Whether the file starts with `mark`, a prefix of `kMark`, as far as it goes.
bool has_mark(int file, std::string_view mark) {
  std::array<char, kByteOrderMark.size() + kMark.size()> bytes{};
  const ssize_t got = pread(file, bytes.data(), bytes.size(), 0);
  if (got < 0) return false;
  std::string_view start(bytes.data(), got);
  if (start.starts_with(kByteOrderMark)) start.remove_prefix(kByteOrderMark.size());
  return mark.starts_with(start.substr(0, mark.size()));
}

bool has_second_line(const std::string& path) {
  LineReader lines(path);
  std::string_view line;
  return lines.next(line) && lines.next(line);
}

Descriptor open_cache(const std::string& path) {
  if (path == "-") throw UsageError("`cache` needs the name of a file");
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file) throw InputError({path}, "cannot open the cache: " + system_message(errno));
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0)
    throw InputError({path}, "another process is using this cache");
  return file;
}

}  // namespace

AnswerCache::AnswerCache(std::string path, const std::string& box, const Names& inputs, Pool& pool)
    : path_(std::move(path)),
      inputs_(inputs),
      pool_(pool),
      // With its empty run, the header passes wherever a file of runs is read.
      header_(json_line({{"misstep_cache", kVersion},
                         {"box", box},
                         {"alphabet", sorted(inputs.all())},
                         {"inputs", Json::array()},
                         {"outputs", Json::array()}})),
      file_(open_cache(path_)),
      old_(inputs.size()) {
  const off_t length = whole_lines(file_.get());
  // A whole header may have its fields in any order. Half a header is dropped, so it must be one of ours.
  if (!has_mark(file_.get(), length > 0 ? kMark.substr(0, 2) : kMark)) throw InputError({path_}, kNoCache);
  if (length > 0) {
    LineReader lines(path_);
    std::string_view header;
    lines.next(header);
    check_header(std::string(header), box);
  } else if (has_second_line(path_)) {
    throw InputError({path_}, "the lines of this cache end in CR; save it with LF or CRLF");
  }
  if (ftruncate(file_.get(), length) != 0)
    throw InputError({path_}, "cannot write: " + system_message(errno));
  if (length == 0) {
    append(header_);
    return;
  }
  old_ = load(pool.budget());
  for (RunTree::Node node = 1; node < old_.size(); ++node) {
    if (old_.is_leaf(node)) ends_.push_back(node);
  }
}

void AnswerCache::check_header(const std::string& line, const std::string& box) const {
  Json header = parse_json(line, {path_, 1});
  const auto refuse = [&](const std::string& cause) {
    throw InputError({path_}, fmt::format("{}; {}", cause, kAdvice));
  };
  if (!header.contains("misstep_cache")) throw InputError({path_}, kNoCache);
  if (header["misstep_cache"] != kVersion) {
    refuse(fmt::format("the cache has version {}, and this program reads version {}",
                       printable(header["misstep_cache"].dump().substr(0, 20)), kVersion));
  }
  if (json_line(header["alphabet"]) != json_line(sorted(inputs_.all())))
    refuse("the cache was made with other inputs");
  if (json_line(header["box"]) != json_line(box)) {
    refuse("the cache was made with another program, build or adapter");
  }
}

RunTree AnswerCache::load(const Budget& budget) const {
  RunTree runs(inputs_.size());
  Names inputs = inputs_;
  Names outputs;
  read_runs(path_, inputs, outputs, [&](const Run& run, std::size_t line) {
    budget.check();
    if (inputs.size() > inputs_.size()) {
      throw InputError({path_, line},
                       fmt::format("{} is not among the inputs", excerpt(inputs[inputs_.size()])));
    }
    if (run.outputs.size() != run.inputs.size()) throw InputError({path_, line}, "this run has no outputs");
    Word answers;
    for (const Output output : run.outputs) answers.push_back(pool_.output_named(outputs[output]));
    if (runs.add(run.inputs, answers)) {
      throw InputError({path_, line}, fmt::format("this run contradicts an earlier one; {}", kAdvice));
    }
    if (runs.bytes() > budget.memory()) throw OutOfBudget("the cache does not fit in memory");
    return true;
  });
  return runs;
}

void AnswerCache::forget(WordView inputs) {
  const RunTree runs = load(Budget());
  const RunTree::Node wrong = runs.find(inputs);
  if (wrong != kNone) rewrite(pruned(runs, [&](RunTree::Node node) { return node == wrong; }));
}

void AnswerCache::forget_unconfirmed() {
  const RunTree runs = load(Budget());
  rewrite(pruned(runs, [&](RunTree::Node node) { return !seen_twice(runs, node); }));
}

void AnswerCache::rewrite(const RunTree& runs) {
  OutputFile file(path_);
  file.write(header_);
  for (RunTree::Node node = 1; node < runs.size(); ++node) {
    if (!runs.is_leaf(node)) continue;
    const Run run = runs.run_to(node);
    file.write(line_for(run.inputs, run.outputs));
  }
  file.commit();
  file_ = open_cache(path_);
}

std::string AnswerCache::line_for(WordView inputs, WordView outputs) const {
  return json_line({{"inputs", inputs_.spell(inputs)}, {"outputs", pool_.outputs().spell(outputs)}});
}

Word AnswerCache::recall(WordView inputs) const {
  Word outputs;
  RunTree::Node node = RunTree::kRoot;
  for (const Input input : inputs) {
    node = old_.child(node, input);
    if (node == kNone) break;
    outputs.push_back(old_.output(node));
  }
  return outputs;
}

void AnswerCache::expect_same(WordView inputs, WordView outputs) const {
  const Word old = recall(inputs);
  const std::size_t at = agreement(old, outputs);
  if (at == std::min(old.size(), outputs.size())) return;
  throw InputError(
      {path_},
      fmt::format("the system has changed since the cache was made, or is flaky: it answered "
                  "the last of {} with {}, and now with {}; {}",
                  list_some(inputs_.spell(inputs.first(at + 1)), 40), excerpt(pool_.outputs()[old[at]]),
                  excerpt(pool_.outputs()[outputs[at]]), kAdvice));
}

void AnswerCache::record(WordView inputs, WordView outputs) { append(line_for(inputs, outputs)); }

void AnswerCache::append(const std::string& line) {
  if (!write_all(file_.get(), line)) {
    const int error = errno;
    [[maybe_unused]] const int cut = ftruncate(file_.get(), whole_lines(file_.get()));
    throw NoVerdict(fmt::format("cannot write to {}: {}", printable(path_), system_message(error)));
  }
}

std::vector<Run> AnswerCache::sample(std::size_t count, std::uint64_t seed) const {
  std::vector<RunTree::Node> ends = ends_;
  Random(seed).shuffle(ends);
  ends.resize(std::min(count, ends.size()));
  std::vector<Run> runs;
  runs.reserve(ends.size());
  for (const RunTree::Node end : ends) runs.push_back(old_.run_to(end));
  return runs;
}

}  // namespace misstep
