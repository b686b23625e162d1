#pragma once

#include <string>
#include <utility>
#include <vector>

#include "misstep/box/box.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// Plays a complete table with the outputs of `named`, and notes what it is sent.
class TableBox : public Box {
 public:
  explicit TableBox(Mealy machine) : machine_(std::move(machine)) {}

  void reset() override {
    state_ = machine_.initial();
    received.emplace_back();
  }

  std::string_view step(Input input) override {
    received.back().push_back(input);
    const Mealy::Move move = machine_.move(state_, input);
    state_ = move.to;
    return answer_ = "o" + std::to_string(move.output);
  }

  std::vector<Word> received;

 private:
  Mealy machine_;
  State state_ = 0;
  std::string answer_;
};

}  // namespace misstep
