#include <algorithm>
#include <map>
#include <numeric>

#include "misstep/formats/json.hpp"
#include "misstep/report/explanation.hpp"
#include "misstep/report/html/pages.hpp"

namespace misstep {
namespace {

constexpr std::string_view kLogScript =
#include "embedded/log.js.inc"
    ;

constexpr Id kEventsAroundAnEdit = 12;
constexpr std::size_t kMostEditsOfATrace = 500;
constexpr std::size_t kMostPiecesOfAPage = 3'000'000;
constexpr std::size_t kMostNamesOfAPage = 1'000'000;

// Writes a trace as pieces: an event's number; minus the length of a stretch that is left out; or an edit, as
// [deviation, line] with the file after it if there are several.
class TraceWriter {
 public:
  TraceWriter(const Inquiry& inquiry, const std::vector<Deviation>& deviations) : inquiry_(inquiry) {
    for (const Deviation& each : deviations)
      numbers_.try_emplace({each.op, each.event, each.context}, numbers_.size());
  }

  [[nodiscard]] Json pieces(const Log::Case& of, std::span<const Edit> edits) const {
    Json all = Json::array();
    Id next = 0;
    for (const Edit& edit : edits.first(std::min(edits.size(), kMostEditsOfATrace))) {
      add_events(all, of, next, edit.at);
      all.push_back(edit_piece(of, edit));
      next = edit.op == EditOp::kInsert ? edit.at : edit.at + 1;
    }
    if (edits.size() <= kMostEditsOfATrace) add_events(all, of, next, of.size);
    return all;
  }

  [[nodiscard]] std::size_t deviation(const Log::Case& of, const Edit& edit) const {
    return numbers_.at({edit.op, edit.event, context_of(inquiry_, of, edit)});
  }

 private:
  [[nodiscard]] Json edit_piece(const Log::Case& of, const Edit& edit) const {
    const Log& log = inquiry_.log();
    const Location where = log.where(log.line_of(of, edit.at));
    Json piece{deviation(of, edit), where.line};
    if (log.files.size() > 1) piece.push_back(where.file);
    return piece;
  }

  void add_events(Json& all, const Log::Case& of, Id begin, Id end) const {
    for (Id at = begin; at < end; ++at) {
      if (at == begin + kEventsAroundAnEdit && end - at > 2 * kEventsAroundAnEdit) {
        all.push_back(-std::int64_t{end - kEventsAroundAnEdit - at});
        at = end - kEventsAroundAnEdit;
      }
      all.push_back(inquiry_.event_at(of, at));
    }
  }

  const Inquiry& inquiry_;
  std::map<std::tuple<EditOp, Id, Id>, std::size_t> numbers_;
};

Json ranked_deviations(const Inquiry& inquiry, const std::vector<Deviation>& deviations) {
  Json all = Json::array();
  for (const Deviation& each : deviations) {
    all.push_back({{"text", deviation_text(inquiry, each)},
                   {"cases", each.cases},
                   {"times", each.times},
                   {"op", kEditNames[static_cast<std::size_t>(each.op)]},
                   {"event", each.event},
                   {"context", each.context}});
  }
  return all;
}

// Those that deviate come first, and then the most frequent.
std::vector<Id> variants_in_order(const ExplainedCases& result) {
  std::vector<Id> order(result.variants.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](Id each) {
    return std::pair(result.variants[each].conformance() != Conformance::kConforms,
                     result.variants[each].cases);
  });
  return order;
}

std::string standing(const Variant& variant) {
  if (variant.conformance() == Conformance::kConforms) return "conforms";
  if (!variant.distance()) return variant.optimal ? "no edits can help" : "not explained within the limits";
  return (variant.optimal ? "distance " : "distance at most ") + std::to_string(*variant.distance());
}

}  // namespace

PageBody log_page(const Inquiry& inquiry, const ExplainedCases& result) {
  const Log& log = inquiry.log();
  std::vector<std::vector<std::string_view>> names(result.variants.size());
  for (Id number = 0; number < log.cases.size(); ++number) {
    auto& own = names[result.variant_of[number]];
    if (own.empty() || number < kMostNamesOfAPage) own.emplace_back(log.cases[number].name);
  }
  const std::vector<Deviation> deviations = recurring_deviations(inquiry, result);
  const TraceWriter writer(inquiry, deviations);

  // As text, since a tree of JSON values for them all would take many times the memory.
  std::string traces;
  std::size_t pieces = 0;
  for (const Id number : variants_in_order(result)) {
    if (pieces > kMostPiecesOfAPage) break;
    const Variant& variant = result.variants[number];
    const Log::Case& of = log.cases[variant.first_case];
    const auto edits = variant.explanations.empty() ? std::span<const Edit>() : variant.explanations[0].edits;
    Json trace{{"cases", variant.cases},
               {"names", names[number]},
               {"standing", standing(variant)},
               {"pieces", writer.pieces(of, edits)}};
    for (std::size_t at = kMostEditsOfATrace; at < edits.size(); ++at)
      trace["further"].push_back(writer.deviation(of, edits[at]));
    pieces += trace["pieces"].size();
    traces += (traces.empty() ? "" : ",") + json_text(trace);
  }
  std::string data = json_text({{"cases", log.cases.size()},
                                {"events", inquiry.events().all()},
                                {"deviations", ranked_deviations(inquiry, deviations)}});
  data.pop_back();
  return {R"(<main class="log"><section id="deviations"></section><section id="traces"></section></main>)",
          data + R"(,"traces":[)" + traces + "]}", kLogScript};
}

}  // namespace misstep
