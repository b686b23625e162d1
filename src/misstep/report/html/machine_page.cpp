#include "misstep/report/html/machine_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/models/diff_report.hpp"
#include "misstep/report/models/difference_report.hpp"
#include "misstep/report/picture/folding.hpp"

namespace misstep {
namespace {

constexpr std::string_view kRailScript =
#include "embedded/rail.js.inc"
    ;
constexpr std::string_view kPicturesScript =
#include "embedded/pictures.js.inc"
    ;
constexpr std::string_view kMachineScript =
#include "embedded/machine.js.inc"
    ;

constexpr std::size_t kMostStepsOfARun = 2000;
constexpr std::size_t kMostStepsOfAPage = 200'000;
/// A larger model is read a state or a run at a time.
constexpr std::ptrdiff_t kMostStatesDrawnWhole = 150;
constexpr double kSecondsToDraw = 20;

std::string arrow_key(const Outline& outline, const Outline::Arrow& arrow, WordView nodes) {
  std::string key =
      outline.label(arrow) + '\n' + std::to_string(nodes.empty() ? arrow.from : nodes[arrow.from]);
  for (const Id to : arrow.to) key += ' ' + std::to_string(nodes.empty() ? to : nodes[to]);
  return key;
}

/// By node of `version`, its namesake in `outline`, which gains those that it lacks.
Word merge_nodes(Outline& outline, const Outline& version) {
  std::map<std::string, Id> numbers;
  for (const Outline::Node& node : outline.nodes)
    numbers.try_emplace(node.name, &node - outline.nodes.data());
  const Id own = outline.nodes.size();
  Word nodes;
  for (const Outline::Node& node : version.nodes) {
    nodes.push_back(numbers.try_emplace(node.name, outline.nodes.size()).first->second);
    if (nodes.back() == outline.nodes.size()) outline.nodes.push_back(node);
  }
  for (Id added = own; added < outline.nodes.size(); ++added) {
    Id& parent = outline.nodes[added].parent;
    if (parent == kNone) continue;
    parent = nodes[parent];
    outline.nodes[parent].nests = true;
  }
  return nodes;
}

template <class Item>
void keep_part(std::vector<Item>& items, std::size_t first, std::size_t count) {
  items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(std::min(first, items.size())));
  items.resize(std::min(count, items.size()));
}

void renumber_in(Word& word, WordView numbers) {
  for (Id& each : word) each = numbers.empty() ? each : numbers[each];
}

Json optional_id(Id id) { return id == kNone ? Json() : Json(id); }

Json outline_json(const Outline& outline, const std::vector<Mark>& marks) {
  Json nodes = Json::array();
  for (const Outline::Node& node : outline.nodes) {
    nodes.push_back({{"name", node.name},
                     {"title", node.title},
                     {"parent", optional_id(node.parent)},
                     {"isState", node.is_state()}});
  }
  Names texts = outline.texts;
  const std::vector<Fold> folds = folds_of(outline);
  Json arrows = Json::array();
  for (Id number = 0; number < outline.arrows.size(); ++number) {
    const Outline::Arrow& arrow = outline.arrows[number];
    arrows.push_back({arrow.from, arrow.to, texts.add(outline.trigger(arrow)), arrow.output, arrow.effect,
                      arrow.file, arrow.line, folds[number], marks[number]});
  }
  return {{"start", outline.start},
          {"nodes", std::move(nodes)},
          {"arrows", std::move(arrows)},
          {"texts", texts.all()}};
}

Json course_json(const Course& course) {
  Json json{{"outputs", Json::array()}, {"places", Json::array()}, {"arrows", course.arrows}};
  for (const auto& output : course.outputs) json["outputs"].push_back(output ? Json(*output) : Json());
  for (const Course::Place& place : course.places)
    json["places"].push_back(Json::array({place.name, place.nodes}));
  return json;
}

Json entry_json(const MachinePage::Entry& entry) {
  Json json{{"links", Json::array()}, {"lines", Json::array()}};
  for (const MachinePage::Link& link : entry.links) {
    Json& own = json["links"].emplace_back(Json{{"text", link.text}});
    if (link.run != kNone) own["run"] = link.run;
    if (link.node != kNone) own.update({{"side", link.picture}, {"node", link.node}});
  }
  for (const auto& [who, what] : entry.lines) json["lines"].push_back(Json::array({who, what}));
  return json;
}

/// The whole picture as a template for the script, or a remark on why there is none. Adds its `captions` to
/// `side`.
std::string whole_markup(const Outline& outline, const std::vector<Mark>& marks, std::size_t number,
                         Json& side) {
  if (std::ranges::count_if(outline.nodes, &Outline::Node::is_state) > kMostStatesDrawnWhole) return "";
  try {
    const Drawing drawing = draw_outline(outline, {.marks = marks, .max_states = kMostStatesDrawnWhole});
    const std::string svg = render(drawing.dot, "svg", Budget(kSecondsToDraw));
    side["captions"] = drawing.texts;
    return fmt::format(R"(<template id="whole{}">{}</template>)", number, svg.substr(svg.find("<svg")));
  } catch (const std::runtime_error& error) {
    return fmt::format("<small>No picture of the whole: {}</small>", escape_markup(error.what()));
  }
}

}  // namespace

Id MachinePage::add_picture(std::string name, Outline outline, std::vector<Mark> marks) {
  marks.resize(outline.arrows.size());
  pictures_.push_back({std::move(name), std::move(outline), std::move(marks)});
  return pictures_.size() - 1;
}

void MachinePage::add_lane(Lane lane, Id picture) { lanes_.push_back({std::move(lane), picture}); }

std::vector<MachinePage::Entry> MachinePage::add_version(Lane lane, const Outline& outline,
                                                         std::span<const ArrowChange> changes) {
  Outline& merged = pictures_[0].outline;
  std::vector<Mark>& marks = pictures_[0].marks;
  PlacedLane& placed = lanes_.emplace_back(PlacedLane{std::move(lane), 0, merge_nodes(merged, outline)});
  std::map<std::string, Id> numbers;
  for (Id arrow = 0; arrow < merged.arrows.size(); ++arrow)
    numbers.try_emplace(arrow_key(merged, merged.arrows[arrow], {}), arrow);
  for (Outline::Arrow arrow : outline.arrows) {
    // That is how a change removes an arrow from a chart.
    if (outline.texts[arrow.guard] == "false") {
      placed.arrows.push_back(0);
      continue;
    }
    const auto [entry, added] =
        numbers.try_emplace(arrow_key(outline, arrow, placed.nodes), merged.arrows.size());
    placed.arrows.push_back(entry->second);
    if (!added) continue;
    arrow.from = placed.nodes[arrow.from];
    renumber_in(arrow.to, placed.nodes);
    for (Id* const text : {&arrow.event, &arrow.guard, &arrow.output, &arrow.effect, &arrow.file})
      *text = merged.texts.add(outline.texts[*text]);
    merged.arrows.push_back(std::move(arrow));
    marks.push_back(Mark::kInstead);
  }
  std::vector<Entry> entries;
  for (const ArrowChange& change : changes) {
    if (change.before != kNone) marks[change.before] = Mark::kWrong;
    const Id shown = change.before != kNone ? change.before : placed.arrows[change.after];
    Entry& entry = entries.emplace_back();
    entry.links.push_back({.text = change_kind_name(change), .node = merged.arrows[shown].from});
    if (change.before != kNone) entry.lines.emplace_back(lanes_[0].lane.name, merged.spell(change.before));
    if (change.after != kNone) entry.lines.emplace_back(placed.lane.name, outline.spell(change.after));
  }
  return entries;
}

Id MachinePage::add_run(std::string title, std::vector<std::string> inputs, std::vector<Course> courses,
                        std::optional<std::size_t> loop) {
  if (steps_ > kMostStepsOfAPage) return kNone;
  const auto is_wrong = [&](std::size_t step) {
    return std::ranges::any_of(
        courses, [&](const Course& each) { return each.outputs[step] != courses[0].outputs[step]; });
  };
  std::size_t right = 0;
  while (right < inputs.size() && !is_wrong(right)) ++right;
  const std::size_t hidden = right == inputs.size() || inputs.size() <= kMostStepsOfARun
                                 ? 0
                                 : right - std::min(right, kMostStepsOfARun / 2);
  if (inputs.size() > hidden + kMostStepsOfARun)
    title += fmt::format(" ({} of its {})", grouped(kMostStepsOfARun), counted(inputs.size(), "step"));
  keep_part(inputs, hidden, kMostStepsOfARun);
  for (std::size_t lane = 0; lane < courses.size(); ++lane) {
    Course& course = courses[lane];
    keep_part(course.outputs, hidden, kMostStepsOfARun);
    keep_part(course.arrows, hidden, kMostStepsOfARun);
    keep_part(course.places, hidden, kMostStepsOfARun + 1);
    for (Word& arrows : course.arrows) renumber_in(arrows, lanes_[lane].arrows);
    for (Course::Place& place : course.places) renumber_in(place.nodes, lanes_[lane].nodes);
  }
  std::vector<std::size_t> wrong;
  for (std::size_t step = 0; step < inputs.size(); ++step) {
    if (is_wrong(step)) wrong.push_back(step);
  }
  for (std::size_t lane = 0; lane < courses.size() && !wrong.empty(); ++lane) {
    if (wrong[0] >= courses[lane].arrows.size()) continue;
    for (const Id arrow : courses[lane].arrows[wrong[0]]) {
      Mark& mark = pictures_[lanes_[lane].picture].marks[arrow];
      mark = std::max(mark, Mark::kKept);
    }
  }
  steps_ += inputs.size();
  runs_.push_back({std::move(title), hidden, std::move(inputs), std::move(courses), std::move(wrong), loop});
  return runs_.size() - 1;
}

Word MachinePage::add_differences(const Differences& differences,
                                  std::span<const std::unique_ptr<CourseFinder>> finders) {
  Word runs;
  for (const Difference& difference : differences.found) {
    std::vector<Course> courses;
    for (std::size_t lane = 0; lane < finders.size(); ++lane) {
      std::vector<std::string> outputs = difference.agreed;
      outputs.resize(difference.witness.size());
      outputs.back() = difference.outputs[lane].value_or("");
      Course& course =
          courses.emplace_back(finders[lane] ? finders[lane]->follow(difference.witness, outputs) : Course());
      course.outputs.assign(outputs.begin(), outputs.end());
      course.outputs.back() = difference.outputs[lane];
    }
    runs.push_back(add_run("The witness for " + difference.input, difference.witness, std::move(courses)));
  }
  std::vector<Entry> entries;
  for (const DifferenceRow& row : difference_rows(differences)) {
    Entry& entry = entries.emplace_back();
    for (const std::size_t number : row)
      entry.links.push_back({differences.found[number].input, runs[number]});
    for (std::size_t lane = 0; lane < finders.size(); ++lane)
      entry.lines.emplace_back(lanes_[lane].lane.name,
                               differences.found[row[0]].outputs[lane].value_or("(no transition)"));
  }
  add_list(counted(differences.found.size(), "difference") + (differences.searched_length ? ", or more" : ""),
           std::move(entries));
  return runs;
}

void MachinePage::add_list(std::string heading, std::vector<Entry> entries) {
  if (!entries.empty()) lists_.emplace_back(std::move(heading), std::move(entries));
}

void MachinePage::add_legend(std::string colour, std::string meaning) {
  legend_.emplace_back(std::move(colour), std::move(meaning));
}

PageBody MachinePage::body() const {
  Json data{{"firstRun", first_run_ < runs_.size() ? first_run_ : 0}};
  for (const char* const key : {"sides", "lanes", "runs", "lists", "legend"}) data[key] = Json::array();
  std::string wholes;
  for (const auto& [name, outline, marks] : pictures_) {
    Json side = outline_json(outline, marks);
    side["name"] = name;
    wholes += whole_markup(outline, marks, data["sides"].size(), side);
    data["sides"].push_back(std::move(side));
  }
  for (const PlacedLane& each : lanes_)
    data["lanes"].push_back(
        {{"name", each.lane.name}, {"says", each.lane.says}, {"side", optional_id(each.picture)}});
  for (const PageRun& run : runs_) {
    Json& json = data["runs"].emplace_back(
        Json{{"title", run.title}, {"hidden", run.hidden}, {"inputs", run.inputs}, {"wrong", run.wrong}});
    if (run.loop) json["loop"] = *run.loop;
    for (const Course& course : run.courses) json["lanes"].push_back(course_json(course));
  }
  for (const auto& [heading, entries] : lists_) {
    Json& json = data["lists"].emplace_back(Json{{"heading", heading}});
    for (const Entry& entry : entries) json["items"].push_back(entry_json(entry));
  }
  for (const auto& [colour, meaning] : legend_) data["legend"].push_back(Json::array({colour, meaning}));
  return {fmt::format(R"(<main class="machine">
<section id="entries" class="scroll"></section>
<section id="figure"><div id="tools" class="bar"></div><p id="status" role="status"></p>
<div id="picture" tabindex="0"></div><div id="legend"></div>{}</section>
<section id="details"><div id="steps" class="scroll"></div><div id="state"></div><div id="transitions" class="scroll"></div></section>
</main>)",
                      wholes),
          json_text(data), fmt::format("{}{}{}", kRailScript, kPicturesScript, kMachineScript)};
}

}  // namespace misstep
