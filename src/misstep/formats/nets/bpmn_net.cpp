#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/nets/bpmn.hpp"

namespace misstep {
namespace {

/// Each subset of that many flows is a transition.
constexpr std::size_t kMostChoices = 8;
constexpr std::size_t kMostTransitions = 200'000;
constexpr std::size_t kMostSpecialArcs = 20'000'000;
/// The bytes and the tries of a transition that go into the search for a subprocess that starts again while
/// it runs.
constexpr std::size_t kEffortSearched = 20'000'000;

class NetBuilder {
 public:
  explicit NetBuilder(const BpmnProcess& process)
      : process_(process),
        nodes_(process.nodes),
        parts_(nodes_.size() + 1),
        place_of_(process.flows.size()) {}

  PetriNet build() {
    for (Id flow = 0; flow < process_.flows.size(); ++flow) {
      parts_[process_.flows[flow].from].outgoing.push_back(flow);
      parts_[process_.flows[flow].to].incoming.push_back(flow);
    }
    for (Id node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].host != kNone) parts_[nodes_[node].host].boundaries.push_back(node);
    }
    for (Id node = 0; node < nodes_.size(); ++node) add_places(node);
    parts_.back().first = static_cast<Id>(net_.initial.size());
    net_.finals = {net_.initial};
    net_.initial[parts_[0].first] = 1;
    for (const Word& tokens : starts_of(0)) add(0, {parts_[0].first}, tokens);
    for (Id node = 1; node < nodes_.size(); ++node) add_transitions(node);
    if (net_.events.empty()) throw InputError({process_.file}, "the process has no task with a name");
    refuse_overlap();
    return std::move(net_);
  }

 private:
  using Kind = BpmnProcess::Kind;
  using Condition = BpmnProcess::Condition;

  /// A node's places are numbered on from `first`, where a token waits for it, and those of the nodes within
  /// it follow.
  struct Part {
    Word incoming;
    Word outgoing;
    Word boundaries;
    Id first = 0;
    Word after_rounds;  ///< for an activity that counts them: by the number of rounds done, from 0
    Word in_round;      ///< for a subprocess
  };

  [[noreturn]] void fail(Id node, std::string_view cause) const {
    throw InputError({process_.file, nodes_[node].line},
                     fmt::format("{} {}", excerpt(nodes_[node].title), cause));
  }

  Id add_place() {
    net_.initial.push_back(0);
    return static_cast<Id>(net_.initial.size() - 1);
  }

  void add_places(Id node) {
    const BpmnProcess::Node& drawn = nodes_[node];
    Part& part = parts_[node];
    part.first = add_place();
    const bool joins = drawn.kind == Kind::kParallel || drawn.kind == Kind::kInclusive;
    for (const Id flow : part.incoming)
      place_of_[flow] = joins && flow != part.incoming[0] ? add_place() : part.first;
    const bool is_scope = drawn.kind == Kind::kScope && node > 0;
    if (!is_scope && drawn.least == 1 && drawn.most == 1U && part.boundaries.empty()) return;
    part.after_rounds = {part.first};
    for (Id round = 0; round < drawn.most.value_or(1); ++round) part.after_rounds.push_back(add_place());
    for (std::size_t round = 0; is_scope && round < part.after_rounds.size(); ++round)
      part.in_round.push_back(add_place());
  }

  /// The places of the nodes from `first` to before `end`.
  [[nodiscard]] Word places_of(Id first, Id end) const {
    Word places(parts_[end].first - parts_[first].first);
    std::iota(places.begin(), places.end(), parts_[first].first);
    return places;
  }
  [[nodiscard]] Word places_within(Id scope) const { return places_of(scope + 1, nodes_[scope].end); }

  PetriNet::Transition& add(Id node, const Word& takes, const Word& gives) {
    if (!net_.transitions.empty())
      arcs_ += net_.transitions.back().inhibitors.size() + net_.transitions.back().resets.size();
    if (net_.transitions.size() == kMostTransitions || arcs_ > kMostSpecialArcs)
      fail(node, "makes the process too large to check");
    PetriNet::Transition& transition = net_.transitions.emplace_back();
    transition.name = nodes_[node].title;
    for (const Id place : takes) add_arc(transition.takes, {place});
    for (const Id place : gives) add_arc(transition.gives, {place});
    return transition;
  }

  void add_task(Id node, Id from, const Word& gives) {
    add(node, {from}, gives).event = nodes_[node].name.empty() ? kNone : net_.events.add(nodes_[node].name);
  }

  /// The ways to begin a scope: at one of its start events, or without any at all nodes that no flow enters.
  [[nodiscard]] std::vector<Word> starts_of(Id scope) const {
    std::vector<Word> starts;
    Word sources;
    for (Id node = scope + 1; node < nodes_[scope].end; node = nodes_[node].end) {
      if (nodes_[node].kind == Kind::kStart) {
        starts.push_back({parts_[node].first});
      } else if (parts_[node].incoming.empty() && nodes_[node].kind != Kind::kBoundary) {
        sources.push_back(node);
      }
    }
    if (!starts.empty() && !sources.empty()) fail(sources[0], "can never run: no flow leads to it");
    if (!starts.empty()) return starts;
    if (sources.empty()) fail(scope, "has nothing to begin with; add a start event");
    for (Id& source : sources) source = parts_[source].first;
    return {sources};
  }

  /// The sets of places that may get a token when `node` is done.
  [[nodiscard]] std::vector<Word> exits_of(Id node) const {
    std::array<Word, 3> places;  // by condition
    for (const Id flow : parts_[node].outgoing) {
      const Condition condition =
          nodes_[node].kind == Kind::kParallel ? Condition::kAlways : process_.flows[flow].condition;
      places[static_cast<std::size_t>(condition)].push_back(place_of_[flow]);
    }
    const auto& [always, sometimes, otherwise] = places;
    if (sometimes.size() > kMostChoices)
      fail(node, fmt::format("has over {} conditional flows", kMostChoices));
    std::vector<Word> exits;
    for (Id subset = 0; subset < 1U << sometimes.size(); ++subset) {
      Word tokens = always;
      for (std::size_t at = 0; at < sometimes.size(); ++at) {
        if ((subset >> at & 1) != 0) tokens.push_back(sometimes[at]);
      }
      if (subset == 0) tokens.insert(tokens.end(), otherwise.begin(), otherwise.end());
      if (!tokens.empty() || sometimes.empty()) exits.push_back(std::move(tokens));
    }
    return exits;
  }

  void add_activity(Id node) {
    const Part& part = parts_[node];
    if (nodes_[node].kind == Kind::kTask && nodes_[node].name.empty())
      net_.notes.push_back(
          fmt::format("{}:{}: this task has no name, so it is silent", process_.file, nodes_[node].line));
    for (const Word& tokens : exits_of(node)) {
      if (part.after_rounds.empty()) add_task(node, part.first, tokens);
      for (Id round = nodes_[node].least; round < part.after_rounds.size(); ++round)
        add(node, {part.after_rounds[round]}, tokens).name += " ends";
    }
    for (Id round = 0; round < part.after_rounds.size() && round != nodes_[node].most; ++round) {
      const Id next = part.after_rounds[std::min<std::size_t>(round + 1, part.after_rounds.size() - 1)];
      if (nodes_[node].kind == Kind::kTask) {
        add_task(node, part.after_rounds[round], {next});
        continue;
      }
      for (Word& tokens : starts_of(node)) {
        tokens.push_back(part.in_round[round]);
        PetriNet::Transition& begin = add(node, {part.after_rounds[round]}, tokens);
        begin.name += " begins";
        for (const Id place : part.in_round) begin.inhibitors.push_back({place});
      }
      PetriNet::Transition& done = add(node, {part.in_round[round]}, {next});
      done.name += " is done";
      for (const Id place : places_within(node)) done.inhibitors.push_back({place});
    }
  }

  /// The boundary event that catches what `node` throws, or `kNone`.
  [[nodiscard]] Id catcher_of(Id node) const {
    for (Id scope = nodes_[node].parent; scope != kNone; scope = nodes_[scope].parent) {
      for (const std::string& error : {nodes_[node].error.value_or(""), std::string()}) {
        for (const Id boundary : parts_[scope].boundaries) {
          if (nodes_[boundary].error == error) return boundary;
        }
      }
    }
    return kNone;
  }

  /// A boundary event that an error end event is drawn for comes only from there. Any other may come at any
  /// moment; so an interrupted task may be in the log or not.
  void add_boundary(Id node) {
    const Id host = nodes_[node].host;
    Word throwers;
    for (Id inner = host + 1; inner < nodes_[host].end; ++inner) {
      if (nodes_[inner].kind == Kind::kThrowError && catcher_of(inner) == node) throwers.push_back(inner);
    }
    const bool in_task = nodes_[host].kind == Kind::kTask;
    for (const Id running : in_task ? parts_[host].after_rounds : parts_[host].in_round) {
      for (const Word& tokens : exits_of(node)) {
        if (throwers.empty()) add(node, {running}, tokens).resets = places_within(host);
        for (const Id thrower : throwers)
          add(node, {running, parts_[thrower].first}, tokens).resets = places_within(host);
      }
    }
  }

  /// The places from which a token can get to `flow` without passing its target.
  [[nodiscard]] std::set<Id> upstream_of(Id flow) const {
    std::set<Id> places;
    std::set<Id> seen{process_.flows[flow].to};
    for (Word waiting{process_.flows[flow].from}; !waiting.empty();) {
      const Id node = waiting.back();
      waiting.pop_back();
      if (!seen.insert(node).second) continue;
      for (const Id place : places_of(node, nodes_[node].end)) places.insert(place);
      for (const Id before : parts_[node].incoming) waiting.push_back(process_.flows[before].from);
      if (nodes_[node].host != kNone) waiting.push_back(nodes_[node].host);
    }
    return places;
  }

  /// As BPMN 2.0 has it: the gateway waits for every token that can still get to one of its empty flows,
  /// unless that token can also get to a full one.
  void add_inclusive(Id node) {
    const Word& flows = parts_[node].incoming;
    if (flows.size() > kMostChoices) fail(node, fmt::format("joins over {} flows", kMostChoices));
    std::vector<std::set<Id>> upstream;
    for (const Id flow : flows) upstream.push_back(upstream_of(flow));
    for (Id subset = 1; subset < 1U << flows.size(); ++subset) {
      Word takes;
      std::set<Id> awaited;
      for (std::size_t at = 0; at < flows.size(); ++at) {
        if ((subset >> at & 1) != 0) continue;
        awaited.insert(place_of_[flows[at]]);
        awaited.insert(upstream[at].begin(), upstream[at].end());
      }
      for (std::size_t at = 0; at < flows.size(); ++at) {
        if ((subset >> at & 1) == 0) continue;
        takes.push_back(place_of_[flows[at]]);
        std::erase_if(awaited, [&](Id place) { return upstream[at].contains(place); });
      }
      for (const Word& tokens : exits_of(node)) {
        PetriNet::Transition& transition = add(node, takes, tokens);
        for (const Id place : awaited) transition.inhibitors.push_back({place});
      }
    }
  }

  void add_transitions(Id node) {
    const Part& part = parts_[node];
    const Kind kind = nodes_[node].kind;
    if (kind == Kind::kTask || kind == Kind::kScope) return add_activity(node);
    if (kind == Kind::kBoundary) return add_boundary(node);
    if (kind == Kind::kInclusive && !part.incoming.empty()) return add_inclusive(node);
    if (kind == Kind::kTerminate) {
      add(node, {part.first}, {}).resets = places_within(nodes_[node].parent);
    } else if (kind == Kind::kThrowError) {
      if (catcher_of(node) == kNone) add(node, {part.first}, {}).resets = places_within(0);
    } else if (kind == Kind::kExclusive && !part.outgoing.empty()) {
      for (const Id flow : part.outgoing)
        add(node, {part.first}, {place_of_[flow]}).name += " → " + nodes_[process_.flows[flow].to].title;
    } else {
      for (const Word& tokens : exits_of(node)) add(node, places_of(node, node + 1), tokens);
    }
  }

  /// The tokens of two runs of one subprocess would mix.
  void refuse_overlap() {
    Word scopes;
    for (Id node = 1; node < nodes_.size(); ++node) {
      if (nodes_[node].kind == Kind::kScope) scopes.push_back(node);
    }
    if (scopes.empty()) return;
    NetSpace space(net_);
    std::vector<StateSpace::Move> moves;
    for (State state = space.start(), last = state; state <= last; ++state) {
      if (space.bytes() + state * net_.transitions.size() > kEffortSearched) {
        return net_.notes.push_back(process_.file +
                                    ":1: assuming that no subprocess starts again while it runs");
      }
      for (const Id scope : scopes) {
        const auto marked = [&](Id place) { return space.marking(state)[place] > 0; };
        if (std::ranges::any_of(parts_[scope].in_round, marked) && marked(parts_[scope].first))
          fail(scope, "cannot be checked: it can start again while it runs");
      }
      space.moves(state, moves);
      for (const StateSpace::Move& move : moves) last = std::max(last, move.to);
    }
  }

  const BpmnProcess& process_;
  const std::vector<BpmnProcess::Node>& nodes_;
  std::vector<Part> parts_;  // by node, and one more that only has a `first`
  Word place_of_;            // by flow
  PetriNet net_;
  std::size_t arcs_ = 0;  // that inhibit or reset
};

}  // namespace

PetriNet net_of_process(const BpmnProcess& process) { return NetBuilder(process).build(); }

}  // namespace misstep
