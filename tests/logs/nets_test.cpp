#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/explain/cases.hpp"
#include "misstep/explain/subsets.hpp"
#include "misstep/formats/nets/net_file.hpp"
#include "misstep/formats/specification_file.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using Language = std::set<std::string>;

/// The words of up to `longest` events, which are written without blanks.
Language language_of(const PetriNet& net, std::size_t longest = 4) {
  NetSpace space(net);
  Subsets subsets(space);
  Language words;
  const auto extend = [&](const auto& self, Id set, const std::string& word) -> void {
    if (subsets.may_end(set, false, Budget())) words.insert(word);
    for (Id event = 0; set != kNone && word.size() < longest && event < net.events.size(); ++event)
      self(self, subsets.after(set, event), word + net.events[event]);
  };
  extend(extend, subsets.start(), "");
  return words;
}

PetriNet net_in(const std::string& name, const std::string& text, const NetOptions& options = {}) {
  const Files files;
  return read_net(files.add(name, text), options);
}

/// `a` takes a token from p to r, and `b` one from q.
std::string pnml_with(const std::string& more) {
  return R"(<pnml><net><page>
<place id="p"><initialMarking><text>1</text></initialMarking></place><place id="r"><name><text>done</text></name></place>
<place id="q"><initialMarking><value>Default,1</value></initialMarking></place>
<transition id="t"><name><text>a</text></name></transition><transition id="u"><name><value>b</value></name></transition>
<arc source="p" target="t"/><arc source="t" target="r"/><arc source="q" target="u"/>
)" + more +
         "</page></net></pnml>";
}

PetriNet net_with(const std::string& more, const NetOptions& options = {}) {
  return net_in("a.pnml", pnml_with(more), options);
}

TEST(Pnml, ReadsWeightsAndAssumesTheOnlySinkAsFinal) {
  const PetriNet net = net_with("<arc source='u' target='p'><inscription><text>2</text></inscription></arc>");
  EXPECT_EQ(net.transitions.at(1).gives.at(0).weight, 2U);
  EXPECT_EQ(net.finals, (std::vector<PetriNet::Marking>{{0, 1, 0}}));
  EXPECT_THAT(net.notes.at(0), EndsWith("assuming one token in \"r\""));
}

TEST(Pnml, HonoursASpecialArcInEachSpelling) {
  EXPECT_EQ(language_of(net_with("")), (Language{"ab", "ba"}));
  for (const char* const spelling :
       {"<arc source='q' target='t' type='{}'/>", "<arc source='q' target='t'><type value='{}'/></arc>",
        "<arc source='q' target='t'><type><text>{}</text></type></arc>",
        "<arc source='t' target='q'><arctype>{}</arctype></arc>",
        "<arc source='q' target='t'><toolspecific><arctype><text>{}</text></arctype></toolspecific></arc>",
        "<{}Arc source='q' target='t'/>"}) {
    const auto language = [&](const char* type) {
      return language_of(net_with(fmt::format(fmt::runtime(spelling), type)));
    };
    EXPECT_EQ(language("inhibitor"), Language{"ba"}) << spelling;
    EXPECT_EQ(language("Reset"), (Language{"a", "ba"})) << spelling;
    EXPECT_EQ(language("read"), Language{"ab"}) << spelling;
    EXPECT_THAT(error_of([&] { language("transport"); }), HasSubstr(":6: an arc of type \"transport\""))
        << spelling;
  }
}

TEST(Pnml, KnowsASilentTransitionInEachSpelling) {
  const auto is_silent = [](const std::string& rest) {
    return net_with("<transition id='v'" + rest + "</transition>").transitions.at(2).event == kNone;
  };
  const std::string name = "<name><text>c</text></name>";
  EXPECT_FALSE(is_silent(">" + name));
  EXPECT_FALSE(is_silent(" invisible='false'>" + name));
  EXPECT_FALSE(is_silent("><name><text>tau protein</text></name>"));
  for (const std::string& rest :
       {std::string(">"), std::string("><name><text>tau_3</text></name>"),
        std::string("><name><text>τ</text></name>"), " invisible='true'>" + name,
        "><toolspecific activity='$invisible$'/>" + name,
        "><toolspecific><property key='invisible'>true</property></toolspecific>" + name,
        "><toolspecific><logevent><name>$invisible$</name></logevent></toolspecific>" + name}) {
    EXPECT_TRUE(is_silent(rest)) << rest;
  }
}

TEST(Pnml, TakesMarkingsAndSilentNamesFromOptions) {
  EXPECT_EQ(language_of(net_with("", {.initial = "p=2", .finals = {"done=2", "p,r"}})),
            (Language{"a", "aa"}));
  EXPECT_EQ(language_of(net_with("", {.silent = {"b*"}})), Language{"a"});
  EXPECT_THAT(error_of([] { net_with("", {.finals = {"end"}}); }), EndsWith("the places are p, r, q"));
  EXPECT_THAT(error_of([] { net_with("", {.silent = {"c"}}); }), EndsWith("the transitions are a, b"));
}

TEST(Pnml, ErrorsNameTheLineAndTheCause) {
  const auto error = [](const char* more) { return error_of([&] { net_with(more); }); };
  EXPECT_THAT(error("<arc source='p' target='q'/>"),
              EndsWith(":6: the arc from \"p\" to \"q\" does not join a place and a transition"));
  EXPECT_THAT(error("<place id='s'><capacity><value>1</value></capacity></place>"),
              HasSubstr(":6: a place's capacity"));
}

TEST(Pnml, IsAtFaultIfItCannotEnd) {
  const auto error = [](const char* more, bool prefix) {
    const Files files;
    const Inquiry inquiry(read_specification(files.add("net.xml", pnml_with(more))), make_log({{"a"}}));
    return error_of([&] { EXPECT_EQ(explain_cases(inquiry, {.rules = {.prefix = prefix}}).distance, 0U); });
  };
  EXPECT_THAT(error("<arc source='u' target='r'/>", false),
              HasSubstr("net.xml:1: no run can come to its end"));
  EXPECT_THAT(error("<arc source='r' target='u'/>", false),
              HasSubstr("net.xml:1: the net has no final marking"));
  EXPECT_EQ(error("<arc source='r' target='u'/>", true), "");
}

/// The flows "s>a a>e", and a task for each single letter in them that `elements` does not have as an id.
std::string drawn(const std::string& elements, std::string_view flows) {
  std::string text = elements;
  for (const std::string_view flow : split_words(flows)) {
    const std::vector<std::string_view> ends = split(flow, '>');
    text += fmt::format("<sequenceFlow id='{}-{}' sourceRef='{}' targetRef='{}'/>", ends[0], ends[1], ends[0],
                        ends[1]);
    for (const std::string_view end : ends) {
      if (text.find(fmt::format(" id='{}'", end)) != std::string::npos) continue;
      const char* const kind = end[0] == 'S'   ? "startEvent"
                               : end[0] == 'E' ? "endEvent"
                               : end[0] == 'X' ? "exclusiveGateway"
                               : end[0] == 'P' ? "parallelGateway"
                               : end[0] == 'O' ? "inclusiveGateway"
                                               : "userTask";
      text += fmt::format("<{} id='{}' name='{}'/>", kind, end, end.substr(0, 1));
    }
  }
  return text;
}

PetriNet process_net(const std::string& process, const std::string& beside = "",
                     const NetOptions& options = {}) {
  return net_in("a.bpmn",
                "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'><process id='main'>" +
                    process + "</process>" + beside + "</definitions>",
                options);
}

Language runs_of(const std::string& elements, std::string_view flows) {
  return language_of(process_net(drawn(elements, flows)));
}

/// Random processes of nested blocks, with the words that each block has by definition.
class Blocks {
 public:
  explicit Blocks(std::uint64_t seed) : random_(seed) {}

  struct Block {
    std::string first;
    std::string last;
    Language words;
  };
  struct Drawing {
    std::string elements;
    std::string flows;
  };

  Block make(int depth, Drawing& in) {
    const std::string number = std::to_string(++count_);
    const Id kind = depth == 0 ? 0 : random_.below(6);
    if (kind == 0) {
      const std::string name(1, static_cast<char>('a' + random_.below(3)));
      return {name + number, name + number, {name}};
    }
    if (kind == 1) {
      Drawing inside;
      const Block body = make(depth - 1, inside);
      in.elements += fmt::format("<subProcess id='u{}'>{}</subProcess>", number,
                                 drawn(inside.elements, fmt::format("{} S{}>{} {}>E{}", inside.flows, number,
                                                                    body.first, body.last, number)));
      return {"u" + number, "u" + number, body.words};
    }
    const Block one = make(depth - 1, in);
    const Block other = make(depth - 1, in);
    Language words;
    for (const std::string& left : one.words) {
      for (const std::string& right : other.words) {
        if (kind == 2) words.insert(left + right);
        if (kind == 3 || kind == 5) words.insert({left, right});
        if (kind >= 4) interleave("", left, right, words);
      }
    }
    if (kind == 2) {
      in.flows += fmt::format(" {}>{}", one.last, other.first);
      return {one.first, other.last, words};
    }
    const std::string split = "XPO"[kind - 3] + number;
    for (const Block* branch : {&one, &other})
      in.flows += fmt::format(" {0}>{1} {2}>{0}j", split, branch->first, branch->last);
    return {split, split + "j", words};
  }

 private:
  static void interleave(const std::string& done, std::string_view left, std::string_view right,
                         Language& words) {
    if (left.empty() && right.empty()) words.insert(done);
    if (!left.empty()) interleave(done + left[0], left.substr(1), right, words);
    if (!right.empty()) interleave(done + right[0], left, right.substr(1), words);
  }

  Random random_;
  int count_ = 0;
};

TEST(Bpmn, HasTheWordsOfItsBlocks) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Blocks::Drawing drawing;
    Blocks::Block whole = Blocks(seed).make(3, drawing);
    std::erase_if(whole.words, [](const std::string& word) { return word.size() > 5; });
    const std::string flows = fmt::format("{} S>{} {}>E", drawing.flows, whole.first, whole.last);
    EXPECT_EQ(language_of(process_net(drawn(drawing.elements, flows)), 5), whole.words) << "seed " << seed;
  }
}

TEST(Bpmn, NeedsNoGatewaysNorEvents) {
  EXPECT_EQ(runs_of("", "a>b a>c"), (Language{"abc", "acb"}));
  EXPECT_EQ(runs_of("", "S>a S2>b a>c b>c"), (Language{"ac", "bc"}));
  EXPECT_EQ(runs_of("", "S>a a>X X>a X>E"), (Language{"a", "aa", "aaa", "aaaa"}));
  EXPECT_EQ(runs_of("<task id='a' name=' a&#10;' default='a-c'/><sequenceFlow sourceRef='a' "
                    "targetRef='b'><conditionExpression/></sequenceFlow>",
                    "a>c b>E"),
            (Language{"ab", "ac"}));
  EXPECT_EQ(
      runs_of("<intermediateThrowEvent id='go'><linkEventDefinition name='L'/></intermediateThrowEvent>"
              "<intermediateCatchEvent id='on'><linkEventDefinition name='L'/></intermediateCatchEvent>",
              "S>a a>go on>b"),
      Language{"ab"});
}

TEST(Bpmn, RepeatsAnActivityAsItsMarkerSays) {
  const auto runs = [](const std::string& marker) {
    return runs_of("<task id='a' name='a'>" + marker + "</task>", "a>b");
  };
  EXPECT_EQ(runs("<standardLoopCharacteristics/>"), (Language{"ab", "aab", "aaab"}));
  EXPECT_EQ(runs("<standardLoopCharacteristics testBefore='true' loopMaximum='2'/>"),
            (Language{"b", "ab", "aab"}));
  EXPECT_EQ(runs("<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></"
                 "multiInstanceLoopCharacteristics>"),
            Language{"aab"});
  EXPECT_EQ(runs_of("<subProcess id='u'><standardLoopCharacteristics/>" + drawn("", "a>b") + "</subProcess>",
                    "S>u"),
            (Language{"ab", "abab"}));
}

TEST(Bpmn, InterruptsAndTerminates) {
  const auto boundary = [](const char* host, const char* trigger) {
    return fmt::format("<boundaryEvent id='on' attachedToRef='{}'><{}EventDefinition/></boundaryEvent>", host,
                       trigger);
  };
  const auto inside = [](const std::string& elements, const char* flows) {
    return "<subProcess id='u'>" + drawn(elements, flows) + "</subProcess>";
  };
  EXPECT_EQ(runs_of(boundary("a", "timer"), "S>a a>b on>c"), (Language{"ab", "c", "ac"}));
  EXPECT_EQ(runs_of(inside("", "a>b") + boundary("u", "timer"), "S>u u>c on>d"),
            (Language{"abc", "d", "ad", "abd"}));
  EXPECT_EQ(
      runs_of(inside("<endEvent id='err'><errorEventDefinition errorRef='x'/></endEvent>", "a>X X>b X>err") +
                  boundary("u", "error"),
              "S>u u>c on>d"),
      (Language{"abc", "ad"}));
  EXPECT_EQ(
      runs_of(inside("<endEvent id='stop'><terminateEventDefinition/></endEvent>", "a>stop b>E1"), "S>u u>c"),
      (Language{"ac", "abc", "bac"}));
}

TEST(Bpmn, FollowsCallsAndAsksAmongPools) {
  const std::string other = "<process id='other' name='Bank'>" + drawn("", "b>c") + "</process>";
  EXPECT_EQ(language_of(process_net(drawn("<callActivity id='u' calledElement='other'/>", "a>u"), other)),
            Language{"abc"});
  EXPECT_THAT(error_of([&] { process_net(drawn("", "S>a"), other); }),
              EndsWith("choose one with `process`: main, Bank"));
  EXPECT_EQ(language_of(process_net(drawn("", "S>a"), other, {.process = "Bank"})), Language{"bc"});
}

TEST(Bpmn, RefusesByNameWhatItCannotHonour) {
  const auto error = [](const std::string& element, const char* flows = "S>u u>a") {
    return error_of([&] { runs_of(element, flows); });
  };
  EXPECT_THAT(error("<complexGateway id='u' name='Vote'/>"),
              HasSubstr("the complexGateway \"Vote\" cannot be checked"));
  EXPECT_THAT(error("<adHocSubProcess id='u'/>"), HasSubstr("adHocSubProcess is not supported"));
  EXPECT_THAT(error("<subProcess id='u' triggeredByEvent='true'/>"), HasSubstr("an event subprocess"));
  EXPECT_THAT(error("<endEvent id='u'><compensateEventDefinition/></endEvent>"),
              HasSubstr("compensateEventDefinition"));
  EXPECT_THAT(error("<boundaryEvent id='u' attachedToRef='a' cancelActivity='false'/>"),
              HasSubstr("non-interrupting"));
  EXPECT_THAT(error("<callActivity id='u' calledElement='main'/>"), HasSubstr("calls itself"));
  EXPECT_THAT(error("<subProcess id='u'>" + drawn("", "c>d") + "</subProcess>", "a>u b>u"),
              HasSubstr("can start again while it runs"));
  EXPECT_THAT(error("", "S>a b>a"), HasSubstr("\"b\" can never run"));
}

}  // namespace
}  // namespace misstep
