#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "diagram/facts.hpp"
#include "misstep/base/random.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

/// Writes diagrams in every form that a grammar has. Each block starts with a state of its own.
class DiagramWriter {
 public:
  explicit DiagramWriter(std::uint64_t seed) : random_(seed) {}

  std::string mermaid() {
    names_ = {"a",    "b",   "Show",  "left",     "ok?", "on/off", "Wait(1)",
              "v1.0", "été", "notes", "stateful", "end", "P1",     "P2"};
    return pick({"", "%% above\n", "%%{init: {\"theme\": \"dark\"}}%%\n"}) +
           pick({"stateDiagram\n", "stateDiagram-v2\n"}) + mermaid_block(2);
  }

  std::string plantuml() {
    names_ = {"a", "b", "Show", "Hide", "Title", "Note", "Left", "legend", "v1.0", "été", "x", "o"};
    return "@startuml\n!define GO -->\n!define HOP(from, to) from --> to : hop\n" + plantuml_block(2, true) +
           "@enduml\n";
  }

 private:
  std::string pick(std::initializer_list<std::string> all) { return all.begin()[random_.below(all.size())]; }
  std::string name() { return names_[random_.below(names_.size())]; }
  std::string fresh(const char* prefix) { return prefix + std::to_string(++count_); }
  std::string space() { return pick({" ", " ", "", "  ", "\t"}); }

  std::string mermaid_label() {
    return space() + ":" + space() +
           pick({"go", "a: b", "pay [n < 3] / n++", "x #59; y", "#quot;q#quot; #9829; #hearts;",
                 "two<br/>lines", "# 1", "a --> b", "{x}", "100%", "note left of a", "state b"});
  }

  std::string mermaid_statement(int depth) {
    const Id kind = random_.below(12);
    if (kind < 5)
      return name() + pick({"", "", ":::red"}) + space() + "-->" + space() + name() +
             pick({mermaid_label(), mermaid_label(), "", " %% a --> z"});
    if (kind == 5) return name() + " --> [*]" + mermaid_label();
    if (kind == 6) return pick({"a", "b", "Show"}) + mermaid_label();
    if (kind == 7) return pick({name(), "state ok?", "state \"Caption { x\" as " + pick({"a", "b"})});
    if (kind == 8) return "state " + fresh("c") + " " + pick({"<<choice>>", "<<fork>>", "[[join]]"});
    if (kind == 9)
      return "note " + pick({"left", "right"}) + " of " + name() +
             pick({" : a --> z", "\n  say \"a\": z\n  a --> z\n end note"});
    if (kind == 10 || depth == 0)
      return pick({"direction LR", "classDef red fill:#f00", "%% a --> z", "# a --> z", "",
                   "%%{\n  init: {\"theme\": \"dark\"}\n}%%"});
    const std::string id = "P" + std::to_string(++parents_);
    std::string text =
        "state " + pick({id + " ", id, "\"Caption\" as " + id + " "}) + "{\n" + mermaid_block(depth - 1);
    while (random_.chance(0.3)) text += "--\n" + mermaid_block(depth - 1);
    return text + "}";
  }

  std::string mermaid_block(int depth) {
    std::string text = "[*] --> " + fresh("i") + "\n";
    for (Id left = random_.below(4) + 2 * static_cast<Id>(depth); left > 0; --left)
      text += space() + mermaid_statement(depth) + pick({"\n", "\n", "\n\n", "\r\n"});
    return text;
  }

  std::string plantuml_label() {
    return " :" + space() +
           pick({"go", "a: b", "pay [n < 3] / n++; f()", "two\\nlines", "press \\\nbutton", "long\\\n   word",
                 "a --> b", "key/'a'", "it's", "x /' gone '/", "x /' kept '/ y", "\"q\""});
  }

  std::string plantuml_arrow() {
    return " " +
           pick({"-->", "->", "--->", "-up->", "-l->", "-[#red]->", "-down[#blue,dashed]->", "-[hidden]->",
                 "x-->", "-->o", "GO"}) +
           " ";
  }

  std::string plantuml_look() {
    return pick({"title T --> U", "title\n a --> z\nend title", "legend right\n a --> z\nendlegend",
                 "hide empty description", "scale 350 width", "left to right direction",
                 "skinparam state {\n BackgroundColor red\n}",
                 "skinparam {\n state {\n  FontColor red\n }\n}", "' a --> z", "/' a --> z\n b --> z '/",
                 "center footer F", "note \"a --> z\" as " + fresh("N"),
                 "note as " + fresh("N") + "\n a --> z\nend note", "!ifdef NOTHING\na --> z\n!endif"});
  }

  std::string plantuml_statement(int depth, bool may_split) {
    const Id kind = random_.below(12);
    if (kind < 4)
      return name() + plantuml_arrow() + name() + pick({"", "", " #red", " <<warm>>"}) +
             pick({plantuml_label(), plantuml_label(), ""});
    if (kind == 4)
      return pick({name() + " --> [*]" + plantuml_label(), "HOP(" + name() + ", " + name() + ")"});
    if (kind == 5) return name() + pick({" : entry / f()", ":a --> z"});
    if (kind == 6)
      return "state " +
             pick({fresh("d"), "\"Caption: x\" as " + fresh("d"), fresh("d") + " as \"Caption\""}) +
             pick({"", " #pink", " <<choice>>", "<<fork>>", " <<warm>> #red ##[dashed]blue", " : text"});
    if (kind == 7) return pick({name() + " --> [H]", "==" + fresh("bar") + "== --> " + name()});
    if (kind == 8) {
      const std::string id = name();
      return id + " -> " + id + "\nnote " +
             pick({"left of " + id, "top of " + id + " #back:red", "on link"}) +
             pick({" : a --> z", "\n say \"a\": z\n a --> z\nend note"});
    }
    if (kind < 11 || depth == 0) return plantuml_look();
    return plantuml_parent(depth, may_split && random_.chance(0.5));
  }

  /// PlantUML lets no arrow leave a region, so each has names of its own.
  std::string plantuml_parent(int depth, bool has_regions) {
    const std::vector<std::string> outer = names_;
    std::string text = pick({"state ", "State "}) + fresh("P") + pick({" {\n", " #pink{\n", " begin\n"});
    for (int region = has_regions ? 2 : 1; region > 0; --region) {
      if (has_regions) names_ = {fresh("r"), fresh("r")};
      text += plantuml_block(has_regions ? 0 : depth - 1, !has_regions) +
              (region > 1 ? pick({"--\n", "||\n"}) : "");
    }
    names_ = outer;
    return text + pick({"}", "end state"});
  }

  std::string plantuml_block(int depth, bool may_split) {
    std::string text = "[*] -> " + fresh("i") + "\n";
    for (Id left = random_.below(4) + 3 * static_cast<Id>(depth); left > 0; --left)
      text += space() + plantuml_statement(depth, may_split) + "\n";
    return text;
  }

  Random random_;
  std::vector<std::string> names_;
  int count_ = 0;
  int parents_ = 0;
};

/// Returns how many of the diagrams the tool takes.
std::size_t compare_with(const std::vector<std::string>& oracle, const std::vector<std::string>& diagrams,
                         const std::string& file) {
  const Outcome outcome = run_command(oracle, join(diagrams, "\f"));
  const std::vector<std::string_view> answers = split(outcome.out, '\f');
  EXPECT_EQ(answers.size(), diagrams.size()) << outcome.err;
  std::size_t taken = 0;
  for (std::size_t index = 0; index < answers.size() && !testing::Test::HasFailure(); ++index) {
    if (answers[index] == "refused") continue;
    SCOPED_TRACE(diagrams[index]);
    const std::vector<std::string_view> drawn = split(answers[index], '\n');
    Facts ours;
    EXPECT_EQ(error_of([&] { ours = facts_of(diagrams[index], file); }), "");
    EXPECT_THAT(ours, testing::UnorderedElementsAreArray(Facts(drawn.begin(), drawn.end())));
    ++taken;
  }
  return taken;
}

TEST(DiagramOracle, ReadsWhatMermaidReads) {
  std::vector<std::string> diagrams;
  for (std::uint64_t seed = 0; seed < 400; ++seed) diagrams.push_back(DiagramWriter(seed).mermaid());
  EXPECT_GT(compare_with({"node", "tests/diagram/mermaid_oracle.mjs"}, diagrams, "a.mmd"), 350);
}

TEST(DiagramOracle, ReadsWhatPlantUmlReads) {
  std::vector<std::string> diagrams;
  for (std::uint64_t seed = 0; seed < 200; ++seed) diagrams.push_back(DiagramWriter(seed).plantuml());
  const std::vector<std::string> oracle{"java",
                                        "-XX:TieredStopAtLevel=1",
                                        "-XX:+UseSerialGC",
                                        "-Djava.awt.headless=true",
                                        "-cp",
                                        "/usr/share/plantuml/plantuml.jar",
                                        "tests/diagram/PlantUmlOracle.java"};
  EXPECT_GT(compare_with(oracle, diagrams, "a.puml"), 170);
}

}  // namespace
}  // namespace misstep
