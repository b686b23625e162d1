#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "misstep/model/word.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// All that a running chart remembers between two inputs. Unless the chart has JavaScript, it also fits an
/// edited copy that has the same nodes and variables.
struct ChartState {
  struct Timer {
    std::string event;
    Milliseconds delay = 0;
    Milliseconds left = 0;  ///< less than `delay` only under `Statechart::clock`
    Id node = kNone;        ///< whose arrows wait for it; none if it is a delayed event
    std::string id;
    std::string data;

    bool operator==(const Timer&) const = default;
  };

  std::vector<Id> active;                  ///< the innermost nodes, in the order of the file
  std::vector<std::pair<Id, Id>> history;  ///< a history node, and a node that it remembers; sorted
  Values values;
  std::string data;           ///< of JavaScript
  std::vector<Timer> timers;  ///< that run, the oldest first

  bool operator==(const ChartState&) const = default;

  struct Hash {
    [[nodiscard]] std::size_t operator()(const ChartState& state) const;
  };
};

/// What one input does, up to where the chart has settled.
struct ChartStep {
  enum class Kind : std::uint8_t {
    kTaken,
    kUndrawn,     ///< no arrow takes the event here, and `to` is the state before
    kImpossible,  ///< never to be sent here: a timer that cannot fire, or a choice that has no way on
    kOverflow,    ///< a counter without a declared range grew past what it can hold
  };

  /// A guard that was read, or an assignment that was made.
  struct Note {
    const std::string* guard = nullptr;
    bool held = false;
    const Statechart::Action* assignment = nullptr;
    Values values;  ///< as the guard read them, if it was evaluated
  };

  Kind kind = Kind::kTaken;
  ChartState to;
  std::string output;      ///< the actions joined by "; ", or `kNoOutput`
  std::vector<Id> arrows;  ///< that were taken, in order, with those from `[*]`, choices and history nodes
  /// The input names a condition that nothing asked for, so a shorter name does the same.
  bool redundant = false;
  std::vector<std::string> asked;  ///< conditions that the step looked for after the input's last one
  Milliseconds waited = 0;         ///< under `Statechart::clock`
  std::vector<Note> notes;         ///< unless guards are merely `kEvaluated`
};

/// As `Stimulus::delay` under `Statechart::clock`: wait until a timer fires, however long that is.
inline constexpr Milliseconds kUntilDue = std::numeric_limits<Milliseconds>::max();

/// Runs a chart by the algorithm in appendix D of the W3C's "State Chart XML" (2015). Beyond it, a choice is
/// a state that must be left at once, and each free choice of a diagram gives a step of its own.
///
/// Building one takes time linear in the chart, and a step looks only at the active states and their arrows.
/// Throws `InputError` for a guard that does not compile, and for a step that never settles. Not safe to
/// share between threads.
class Interpreter {
 public:
  enum class Guards : std::uint8_t {
    kEvaluated,
    kNoted,  ///< and a step has `notes` of them
    kOpen,   ///< variables are not followed: each guard may hold or fail, and `notes` has assignments too
  };

  /// The chart must outlive this, unchanged. Only an arrow's targets may change between steps, and not to or
  /// from a
  /// join, nor to a history node from inside its parent.
  explicit Interpreter(const Statechart& chart, Guards guards = Guards::kEvaluated);
  Interpreter(Interpreter&&) noexcept;
  Interpreter& operator=(Interpreter&&) noexcept;
  ~Interpreter();

  [[nodiscard]] const Statechart& chart() const;

  /// Enters the chart and lets it settle. No test sees this step's output. It is `kImpossible` if there is a
  /// choice, which readers rule out.
  [[nodiscard]] ChartStep start();

  /// Every way to take one of `Statechart::inputs`: several if there is a choice, and then all are `kTaken`.
  /// Never empty.
  [[nodiscard]] std::vector<ChartStep> step(const ChartState& from, Input input);
  /// The same for any event.
  [[nodiscard]] std::vector<ChartStep> step(const ChartState& from, const Statechart::Stimulus& stimulus);

  /// The inputs that an arrow or a timer may take in `state`, in order; `kNone` is the silent one. No other
  /// gives a `kTaken` step.
  [[nodiscard]] std::vector<Input> offered(const ChartState& state);

  /// By variable, the least and the greatest value that it has had in any step so far.
  [[nodiscard]] const std::vector<ValueType>& ranges() const;

  /// Whether the root is complete, so that a run may end here.
  [[nodiscard]] bool is_complete(const ChartState& state) const;
  /// The names of the active innermost states, sorted.
  [[nodiscard]] std::vector<std::string> active_names(const ChartState& state);
  /// The same joined by ",": the reply of a system that answers with its state.
  [[nodiscard]] std::string observed(const ChartState& state);
  /// With history, data and timers: "idle,loud [n=2]".
  [[nodiscard]] std::string spell(const ChartState& state);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace misstep
