#pragma once

#include <pybind11/pybind11.h>

#include <map>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "cli/front.hpp"
#include "misstep/box/function_box.hpp"
#include "misstep/box/open_box.hpp"
#include "misstep/model/log.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep {

/// Keeps what a command says, and gives it Python's objects in place of files and processes.
class PythonFront final : public cli::Front {
 public:
  using Held = std::map<std::string, std::variant<const Model*, const Specification*, const Log*>>;

  /// What they point to must outlive this. `systems` have `reset` and `step`. `listener`, unless it is None,
  /// is called with each text that the command prints, which is then not kept.
  PythonFront(Held held, std::vector<pybind11::handle> systems, pybind11::handle listener)
      : held_(std::move(held)), systems_(std::move(systems)), listener_(listener) {}

  void print(std::string_view more) override {
    if (listener_.is_none()) {
      printed += more;
    } else {
      const pybind11::gil_scoped_acquire lock;
      listener_(more);
    }
  }
  void offer_text(const std::function<std::string()>& make) override { text = make(); }
  void note(const std::string& remark) override {
    const std::lock_guard lock(mutex_);
    notes.push_back(remark);
  }

  [[nodiscard]] const Model* model(const std::string& name) const override { return find<Model>(name); }
  [[nodiscard]] const Specification* specification(const std::string& name) const override {
    return find<Specification>(name);
  }
  [[nodiscard]] const Log* log(const std::string& name) const override { return find<Log>(name); }

  // The methods are called while the interpreter is free for other threads.
  void add_system(BoxOptions& options) const override {
    for (const pybind11::handle system : systems_) {
      const auto reset = [system] {
        const pybind11::gil_scoped_acquire lock;
        system.attr("reset")();
      };
      const auto step = [system](const std::string& input) {
        const pybind11::gil_scoped_acquire lock;
        return std::string(pybind11::str(system.attr("step")(input)));
      };
      options.functions.emplace_back(reset, step);
    }
  }

  std::string printed;
  std::string text;
  std::vector<std::string> notes;

 private:
  template <class Kind>
  [[nodiscard]] const Kind* find(const std::string& name) const {
    const auto found = held_.find(name);
    const auto* const pointer = found == held_.end() ? nullptr : std::get_if<const Kind*>(&found->second);
    return pointer == nullptr ? nullptr : *pointer;
  }

  Held held_;
  std::vector<pybind11::handle> systems_;
  pybind11::handle listener_;
  std::mutex mutex_;
};

}  // namespace misstep
