#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/statechart/interpreter.hpp"

namespace misstep {

/// An event on one of a chart's queues.
struct QueuedEvent {
  enum class Origin : std::uint8_t { kOutside, kSent, kRaised, kPlatform };

  std::string name;
  Origin origin = Origin::kOutside;
  std::string data;  ///< as `DataModel::data_of` gives it
  std::string id;
  Milliseconds delay = 0;
};

/// A script threw. SCXML turns that into the event `error.execution`.
class ScriptFailure : public InputError {
 public:
  using InputError::InputError;
};

/// What guards read and actions change. Texts and actions are those of the chart: they are compiled when
/// first met, and then known by their address.
class DataModel {
 public:
  enum class Outcome : std::uint8_t { kDone, kDisabled, kOverflow };

  DataModel() = default;
  DataModel(const DataModel&) = delete;
  DataModel& operator=(const DataModel&) = delete;
  virtual ~DataModel() = default;

  /// Goes back to before the chart's setup.
  virtual void reset() = 0;
  /// `state` must stay as it is until `save`.
  virtual void load(const ChartState& state) = 0;
  virtual void save(ChartState& state) = 0;

  [[nodiscard]] virtual bool holds(const std::string& guard, std::size_t line) = 0;
  /// Runs a `kAssign` or a `kScript`.
  [[nodiscard]] virtual Outcome run(const Statechart::Action& action) = 0;

  virtual void set_event(const QueuedEvent& /*event*/) {}
  /// The event of a `kSend` or a `kRaise`; for a `kCancel`, the name is the one to cancel.
  [[nodiscard]] virtual QueuedEvent event_of(const Statechart::Action& action);
  /// The value of an expression, as text that `set_event` can read back.
  [[nodiscard]] virtual std::string data_of(const std::string& /*expression*/, std::size_t /*line*/) {
    return "";
  }

  /// These are empty under JavaScript.
  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] const std::vector<ValueType>& ranges() const { return ranges_; }

 protected:
  Values values_;
  std::vector<ValueType> ranges_;
};

/// For a chart without JavaScript.
[[nodiscard]] std::unique_ptr<DataModel> variable_data_model(const Statechart& chart);
/// Compiles each guard and assignment of such a chart, and throws `InputError` at the first mistake.
void check_expressions(const Statechart& chart);

/// `is_active` answers `In()`.
[[nodiscard]] std::unique_ptr<DataModel> javascript_data_model(
    const Statechart& chart, std::function<bool(std::string_view)> is_active);

}  // namespace misstep
