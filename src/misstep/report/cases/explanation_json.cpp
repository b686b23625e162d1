#include <fmt/core.h>

#include <array>

#include "misstep/formats/json.hpp"
#include "misstep/report/cases/explanation.hpp"

namespace misstep {
namespace {

constexpr std::array kVerdicts{"pass", "fail", "inconclusive"};  // by Conformance

std::vector<std::string> as_json(const Names& names) {
  std::vector<std::string> texts;
  for (const std::string& name : names.all()) texts.push_back(json_text(name));
  return texts;
}

Json head(Conformance verdict, std::optional<std::uint64_t> distance, bool optimal,
          std::uint64_t lower_bound) {
  Json json{{"distance", distance ? Json(*distance) : Json()}, {"optimal", optimal}};
  if (!optimal) json["lower_bound"] = lower_bound;
  json["verdict"] = kVerdicts[static_cast<std::size_t>(verdict)];
  return json;
}

Json deviations_json(const Inquiry& inquiry, const ExplainedCases& result) {
  Json all = Json::array();
  for (const Deviation& deviation : recurring_deviations(inquiry, result)) {
    all.push_back({{"op", kEditNames[static_cast<std::size_t>(deviation.op)]},
                   {"event", inquiry.events()[deviation.event]},
                   {deviation.op == EditOp::kSubstitute ? "instead_of" : "after",
                    deviation.context == kNone ? Json() : Json(inquiry.events()[deviation.context])},
                   {"cases", deviation.cases},
                   {"times", deviation.times}});
  }
  return all;
}

/// Writes the cases as text at once: as a tree of JSON values, millions would take many times the memory.
class CaseWriter {
 public:
  CaseWriter(const Inquiry& inquiry, std::string& out)
      : inquiry_(inquiry), log_(inquiry.log()), out_(out), events_(as_json(inquiry.events())) {
    if (inquiry.specification().match) inputs_ = as_json(inquiry.specification().model()->inputs);
  }

  void write(const Log::Case& of, const Variant& variant) {
    put(R"({{"case":{},"events":{},"distance":{},"optimal":{},)", json_text(of.name), of.size,
        variant.distance() ? std::to_string(*variant.distance()) : "null", variant.optimal);
    if (!variant.optimal) put(R"("lower_bound":{},)", variant.lower_bound);
    out_ += R"("explanations":)";
    list(variant.explanations.size(), [&](std::size_t rank) { write_explanation(of, variant, rank); });
    out_ += '}';
  }

  template <class Write>
  void list(std::size_t count, const Write& write_item) {
    out_ += '[';
    for (std::size_t at = 0; at < count; ++at) {
      if (at > 0) out_ += ',';
      write_item(at);
    }
    out_ += ']';
  }

 private:
  template <class... Values>
  void put(fmt::format_string<Values...> format, Values&&... values) {
    // Not `format_to`: clang 19 mangles its name otherwise than the GCC that built libfmt.
    out_ += fmt::format(format, std::forward<Values>(values)...);
  }

  void write_explanation(const Log::Case& of, const Variant& variant, std::size_t rank) {
    const Explanation& explanation = variant.explanations[rank];
    put(R"({{"cost":{},"edits":)", explanation.cost);
    list(explanation.edits.size(), [&](std::size_t at) {
      write_edit(of, explanation.edits[at], variant.serves.empty() ? nullptr : &variant.serves[rank][at]);
    });
    if (!variant.runs.empty()) {
      out_ += R"(,"run":)";
      list(variant.runs[rank].size(), [&](std::size_t at) {
        const NamedStep& step = variant.runs[rank][at];
        put(R"({{"{}":{}}})", step.event == kNone ? "silent" : "event",
            step.event == kNone ? json_text(step.silent) : events_[step.event]);
      });
    }
    if (inquiry_.specification().match) {
      out_ += R"(,"inputs":)";
      list(explanation.inputs.size(), [&](std::size_t at) { out_ += inputs_[explanation.inputs[at]]; });
    }
    out_ += '}';
  }

  void write_edit(const Log::Case& of, const Edit& edit, const Word* serves) {
    const Location where = log_.where(log_.line_of(of, edit.at));
    put(R"({{"op":"{}","at":{},"event":{},"line":{})", kEditNames[static_cast<std::size_t>(edit.op)], edit.at,
        events_[edit.event], where.line);
    if (log_.files.size() > 1) put(R"(,"file":{})", json_text(where.file));
    if (edit.op == EditOp::kSubstitute) put(R"(,"instead_of":{})", events_[inquiry_.event_at(of, edit.at)]);
    if (serves != nullptr) {
      const auto& conjuncts = inquiry_.specification().formula()->conjuncts;
      out_ += R"(,"serves":)";
      list(serves->size(), [&](std::size_t at) { out_ += json_text(conjuncts[(*serves)[at]].text); });
    }
    out_ += '}';
  }

  const Inquiry& inquiry_;
  const Log& log_;
  std::string& out_;
  std::vector<std::string> events_;
  std::vector<std::string> inputs_;
};

}  // namespace

std::string explanation_json(const Inquiry& inquiry, const ExplainedCases& result) {
  const Log& log = inquiry.log();
  Json json = head(result.verdict, result.distance, result.optimal, result.lower_bound);
  json["events"] = log.events.size();
  json["skipped_lines"] = log.skipped_lines;
  json["conforming"] = result.conforming;
  json["fitness"] = result.fitness;
  if (!inquiry.absent_events().empty()) json["absent_events"] = inquiry.absent_events();
  for (const Id of : result.cheapest_to_mend) json["cheapest_to_mend"].push_back(log.cases[of].name);
  json["deviations"] = deviations_json(inquiry, result);

  std::string out = json_text(json);
  out.replace(out.size() - 1, 1, R"(,"cases":)");
  CaseWriter writer(inquiry, out);
  writer.list(log.cases.size(),
              [&](std::size_t of) { writer.write(log.cases[of], result.variants[result.variant_of[of]]); });
  out += "}\n";
  return out;
}

std::string by_label_json(const Inquiry& inquiry, const ExplainedByLabel& result) {
  const auto distance = result.costs.empty() ? std::nullopt : std::optional(result.costs[0]);
  Json json = head(result.verdict(), distance, result.plans.proved, result.plans.lower_bound);
  json["explanations"] = Json::array();
  for (std::size_t rank = 0; rank < result.costs.size(); ++rank) {
    Json edits = Json::array();
    for (const PointEdit& edit : result.plans.best[rank]) {
      const LabelledProgram::Point& point = result.points[edit.point];
      edits.push_back({{"op", kPointEditNames[static_cast<std::size_t>(edit.op)]},
                       {"label", inquiry.log().labels[point.label]},
                       {"event", inquiry.events()[edit.op == PointOp::kDelete ? point.event : edit.event]},
                       {"at_event", inquiry.events()[point.event]},
                       {"times", point.times},
                       {"line", inquiry.log().where(point.line).line}});
    }
    json["explanations"].push_back({{"cost", result.costs[rank]}, {"edits", std::move(edits)}});
  }
  return json_line(json);
}

}  // namespace misstep
