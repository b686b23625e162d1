#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/cases/explanation.hpp"
#include "misstep/report/html/pages.hpp"

namespace misstep {
namespace {

constexpr std::string_view kLogScript =
#include "embedded/log.js.inc"
    ;

// These keep a page to some tens of megabytes, which a browser opens in a second or two.
constexpr std::size_t kMostNumbersOfAPage = 5'000'000;
constexpr std::size_t kMostNamesOfAPage = 1'000'000;
constexpr std::size_t kMostEditsOfATrace = 10'000;
constexpr std::size_t kMostLinesOfATrace = 500'000;
/// Of a longer trace, only the events near an edit are on the page.
constexpr Id kLongestWholeTrace = 200'000;
constexpr Id kEventsAroundAnEdit = 12;  // as in log.js
constexpr std::size_t kMostInputsOfARun = 200;

std::span<const Edit> edits_on_page(const Explanation& explanation) {
  return std::span(explanation.edits).first(std::min(explanation.edits.size(), kMostEditsOfATrace));
}

std::string standing(const Variant& variant) {
  if (variant.conformance() == Conformance::kConforms) return "conforms";
  if (!variant.distance()) return variant.optimal ? "no edits can help" : "not explained within the limits";
  return (variant.optimal ? "distance " : "distance at most ") + std::to_string(*variant.distance());
}

/// Writes distinct traces for log.js.
class TraceWriter {
 public:
  TraceWriter(const Inquiry& inquiry, const std::vector<Deviation>& deviations)
      : inquiry_(inquiry), log_(inquiry.log()) {
    for (const Deviation& each : deviations)
      numbers_.try_emplace({each.op, each.event, each.context}, numbers_.size());
  }

  [[nodiscard]] bool page_is_full() const { return written_ > kMostNumbersOfAPage; }

  /// `cases` are those of `variant` that the page names.
  Json trace(const Variant& variant, WordView cases) {
    Json json{{"cases", variant.cases}, {"standing", standing(variant)}, {"explanations", Json::array()}};
    for (const Id number : cases) {
      const Log::Case& of = log_.cases[number];
      json["names"].push_back(of.name.empty() ? log_.file_of(of.line).path : of.name);
    }
    add_events(json, variant);
    for (const Explanation& each : variant.explanations)
      json["explanations"].push_back(explanation(each, &each == variant.explanations.data(), cases));
    return json;
  }

 private:
  /// A negative number stands for so many events that are left out. `also` has their kinds, for the search.
  void add_events(Json& json, const Variant& variant) {
    const Log::Case& of = log_.cases[variant.first_case];
    std::vector<bool> kept(of.size, of.size <= kLongestWholeTrace);
    const auto keep_around = [&](Id at) {
      std::fill(kept.begin() + (at - std::min(at, kEventsAroundAnEdit)),
                kept.begin() + std::min(of.size, at + kEventsAroundAnEdit + 1), true);
    };
    keep_around(0);
    keep_around(of.size);
    for (const Explanation& each : variant.explanations) {
      for (const Edit& edit : edits_on_page(each)) keep_around(edit.at);
    }
    std::vector<std::int64_t> events;
    std::set<Id> also;
    for (Id at = 0; at < of.size; ++at) {
      if (kept[at]) {
        events.push_back(inquiry_.event_at(of, at));
        continue;
      }
      if (kept[at - 1]) events.push_back(0);
      --events.back();
      also.insert(inquiry_.event_at(of, at));
    }
    written_ += events.size();
    json["events"] = events;
    if (!also.empty()) json["also"] = also;
  }

  /// An edit is [op, at, event, deviation]; only those of the `best` explanation count as deviations.
  Json explanation(const Explanation& explanation, bool best, WordView cases) {
    const Log::Case& of = log_.cases[cases[0]];
    const auto deviation = [&](const Edit& edit) {
      return best ? Json(numbers_.at({edit.op, edit.event, context_of(inquiry_, of, edit)})) : Json();
    };
    const std::span<const Edit> edits = edits_on_page(explanation);
    Json json{{"cost", explanation.cost}, {"edits", Json::array()}};
    for (const Edit& edit : edits) {
      json["edits"].push_back(
          {kEditNames[static_cast<std::size_t>(edit.op)], edit.at, edit.event, deviation(edit)});
    }
    for (const Edit& edit : std::span(explanation.edits).subspan(edits.size()))
      json["further"].push_back(deviation(edit));
    if (inquiry_.specification().match == Match::kOutputs) {
      json["inputs"] =
          list_some(inquiry_.specification().model()->inputs.spell(explanation.inputs), kMostInputsOfARun);
    }
    if (edits.empty()) return json;
    for (const Id number : cases.first(std::min(cases.size(), kMostLinesOfATrace / edits.size())))
      json["lines"].push_back(lines(log_.cases[number], edits));
    written_ += (4 + json["lines"].size()) * edits.size();
    return json;
  }

  /// A missing event has the line of the one before it, as in the text for a terminal.
  [[nodiscard]] Json lines(const Log::Case& of, std::span<const Edit> edits) const {
    Json all = Json::array();
    for (const Edit& edit : edits)
      all.push_back(log_.line_of(of, edit.op == EditOp::kInsert && edit.at > 0 ? edit.at - 1 : edit.at));
    return all;
  }

  const Inquiry& inquiry_;
  const Log& log_;
  std::map<std::tuple<EditOp, Id, Id>, std::size_t> numbers_;
  std::size_t written_ = 0;
};

/// Those that deviate come first, and then the most frequent.
std::vector<Id> variants_in_order(const ExplainedCases& result) {
  std::vector<Id> order(result.variants.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](Id each) {
    return std::pair(result.variants[each].conformance() != Conformance::kConforms,
                     result.variants[each].cases);
  });
  return order;
}

Json log_overview(const Inquiry& inquiry, const std::vector<Deviation>& deviations) {
  Json json{{"cases", inquiry.log().cases.size()},
            {"events", inquiry.events().all()},
            {"deviations", Json::array()}};
  for (const Log::File& file : inquiry.log().files) json["files"].push_back({file.path, file.lines_before});
  for (const Deviation& each : deviations) {
    json["deviations"].push_back({{"text", replace_all(deviation_text(inquiry, each), "`", "")},
                                  {"cases", each.cases},
                                  {"times", each.times}});
  }
  return json;
}

}  // namespace

PageBody log_page(const Inquiry& inquiry, const ExplainedCases& result) {
  std::vector<Word> cases(result.variants.size());
  for (Id number = 0; number < inquiry.log().cases.size(); ++number) {
    Word& own = cases[result.variant_of[number]];
    if (own.empty() || number < kMostNamesOfAPage) own.push_back(number);
  }
  const std::vector<Deviation> deviations = recurring_deviations(inquiry, result);
  TraceWriter writer(inquiry, deviations);

  // As text, since a tree of JSON values for them all would take many times the memory.
  std::string traces;
  for (const Id number : variants_in_order(result)) {
    if (writer.page_is_full()) break;
    traces += (traces.empty() ? "" : ",") + json_text(writer.trace(result.variants[number], cases[number]));
  }
  std::string data = json_text(log_overview(inquiry, deviations));
  data.pop_back();
  return {R"(<main class="log"><section id="deviations"></section><section id="traces"></section></main>)",
          data + R"(,"traces":[)" + traces + "]}", std::string(kLogScript)};
}

}  // namespace misstep
