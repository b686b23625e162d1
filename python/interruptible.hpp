#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <csignal>

#include "misstep/base/budget.hpp"
#include "misstep/base/error.hpp"

namespace misstep {

/// While it lives, Ctrl-C cancels the work under a supervisor before it goes on to Python's handler, which
/// alone would wait for the native code to end. Make and destroy it while holding the interpreter's lock.
class InterruptRelay {
 public:
  explicit InterruptRelay(Supervisor& supervisor) {
    const pybind11::module_ threading = pybind11::module_::import("threading");
    if (!threading.attr("current_thread")().is(threading.attr("main_thread")())) return;
    const PyOS_sighandler_t current = PyOS_getsig(SIGINT);
    relaying_ = current != SIG_IGN && current != SIG_DFL && current != relay;
    if (!relaying_) return;
    pythons = current;
    active = &supervisor;
    PyOS_setsig(SIGINT, relay);
  }
  InterruptRelay(const InterruptRelay&) = delete;
  InterruptRelay& operator=(const InterruptRelay&) = delete;

  ~InterruptRelay() {
    if (!relaying_) return;
    if (PyOS_getsig(SIGINT) == relay) PyOS_setsig(SIGINT, pythons);
    active = nullptr;
  }

 private:
  static void relay(int signal) {
    if (Supervisor* const supervisor = active) supervisor->cancel();
    pythons(signal);
  }

  static inline PyOS_sighandler_t pythons = nullptr;
  static inline std::atomic<Supervisor*> active = nullptr;
  bool relaying_ = false;
};

/// Runs `work` with the interpreter free for other threads. Ctrl-C ends it with `KeyboardInterrupt`.
template <class Work>
auto interruptible(Supervisor& supervisor, const Work& work) {
  const auto raise_pending = [] {
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
  };
  const InterruptRelay relay(supervisor);
  try {
    auto result = [&] {
      const pybind11::gil_scoped_release unlocked;
      return work();
    }();
    raise_pending();
    return result;
  } catch (const NoVerdict&) {
    raise_pending();
    throw;
  }
}

}  // namespace misstep
