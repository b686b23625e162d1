#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/adapter/setting.hpp"

namespace misstep::adapter {

inline constexpr std::array kBuiltInValues{"port", "scratch", "token", "run_token", "input"};
[[nodiscard]] bool is_built_in(std::string_view name);

[[nodiscard]] Pattern read_pattern(const Setting& setting);

/// Reads the messages of one adapter file, each on top of what the file says for all of them.
class MessageReader {
 public:
  enum class Role { kInput, kProbe, kReset };

  /// `adapter` is the one being read, and must outlive this.
  MessageReader(const Setting& root, const Adapter& adapter);

  [[nodiscard]] Message message(const Setting& setting, Role role);
  [[nodiscard]] Template text(const Setting& setting);
  [[nodiscard]] Templates table(const Setting& setting);
  [[nodiscard]] const Message& common() const { return common_; }

  /// Adds the names that were captured or taken from the environment to `variables`, and refuses a hole that
  /// nothing fills. Returns the names of all holes. To be called last.
  [[nodiscard]] Names bind_holes(Bindings& variables) const;

 private:
  Template noted(Template read);
  Payload payload(const Setting& given);
  void read_action(const Setting& setting, Message& message);
  void read_shape(const Setting& setting, ReplyShape& shape);
  void read_request(const Setting& setting, Message& message);
  void read_body(const Setting& setting, Message& message);
  void read_shared_keys(const Setting& setting, Message& message);
  [[nodiscard]] Selector selector(const Setting& setting, std::string_view other_keys) const;
  [[nodiscard]] OutputRule rule(const Setting& setting) const;

  const Adapter& adapter_;
  bool http_;
  std::string newline_;
  Message common_;
  std::vector<Template> templates_;
  std::set<std::string> captured_;
};

}  // namespace misstep::adapter
