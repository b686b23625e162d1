#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/check/check.hpp"
#include "misstep/report/html/machine_page.hpp"

namespace misstep {
namespace {

std::string allowed_text(const Violation& violation) {
  std::vector<std::string> allowed = violation.allowed;
  if (violation.others_allowed) allowed.emplace_back(allowed.empty() ? "another answer" : "some others");
  return allowed.empty() ? "no answer at all" : join(allowed, " or ");
}

Id add_violating_run(MachinePage& page, const Violation& violation, const Names& inputs) {
  std::vector<Course> courses(2, seen_course(violation.observed));
  if (!violation.loop && !violation.inputs.empty()) courses[0].outputs.back() = allowed_text(violation);
  page.add_lane({"the property", "allows"});
  page.add_lane({"the system"});
  page.add_legend("taken", "what the system did");
  page.add_legend("wrong", violation.loop ? "what breaks the property" : "what the property allows");
  page.add_legend("instead", "what the system answered");
  return page.add_run("The violating run", inputs.spell(violation.inputs), std::move(courses),
                      violation.loop ? std::optional(violation.loop->start) : std::nullopt);
}

std::vector<std::string> rules_of(const Specification& property, const std::string& title) {
  if (property.formula() == nullptr) return {title};
  std::vector<std::string> rules;
  for (const Formula::Conjunct& conjunct : property.formula()->conjuncts) rules.push_back(conjunct.text);
  return rules;
}

}  // namespace

PageBody learning_page(const Learning& learning) {
  if (!learning.has_model()) return {};
  MachinePage page;
  page.add_picture("the learned model", outline_of(learning.model()));
  return page.body();
}

PageBody check_page(const Specification& property, const std::string& title, const CheckResult& result) {
  MachinePage page;
  if (result.passed()) page.add_picture("the learned model", outline_of(result.learning.model()));
  const Id run =
      result.violation ? add_violating_run(page, *result.violation, result.learning.input_names) : kNone;
  std::vector<MachinePage::Entry> entries;
  for (const std::string& rule : rules_of(property, title)) {
    const bool broken = result.violation && (property.formula() == nullptr || rule == result.violation->rule);
    const char* const standing = broken            ? "The run breaks it."
                                 : result.passed() ? "It holds."
                                                   : "It is not decided.";
    entries.insert(broken ? entries.begin() : entries.end(),
                   {{{rule, broken ? run : kNone}}, {{"", standing}}});
  }
  if (const Model* model = property.model()) {
    const Outline outline = outline_of(*model);
    entries.push_back({{{.text = "As a machine",
                         .node = outline.start,
                         .picture = page.add_picture("the property", outline)}}});
  }
  page.add_list("The property", std::move(entries));
  return page.body();
}

}  // namespace misstep
