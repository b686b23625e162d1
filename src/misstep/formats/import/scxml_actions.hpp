#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "misstep/formats/import/xml.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep::import {

/// Reads SCXML's executable content and data, as actions in JavaScript.
class ScxmlActions {
 public:
  /// `space` is the namespace of the document's own elements.
  ScxmlActions(std::string file, std::string space) : file_(std::move(file)), space_(std::move(space)) {}

  /// Of the children of `element`.
  [[nodiscard]] Statechart::Actions inside(const XmlElement& element);
  void add(const XmlElement& element, Statechart::Actions& actions);
  /// Sets the variable of a `<data>`.
  [[nodiscard]] Statechart::Action data(const XmlElement& element) const;
  /// The expression for the `<param>`s or `<content>` of an element; empty if there are none.
  [[nodiscard]] std::string payload(const XmlElement& element) const;

  [[noreturn]] void refuse(const XmlElement& element, std::string_view construct) const;
  /// Refuses an attribute that is not among the words of `known`, since it may be a misspelled one.
  void check_attributes(const XmlElement& element, std::string_view known) const;

 private:
  [[nodiscard]] std::string value_of(const XmlElement& element) const;
  [[nodiscard]] Statechart::Action conditional(const XmlElement& element);
  [[nodiscard]] Statechart::Action send(const XmlElement& element);
  void add_loop(const XmlElement& element, Statechart::Actions& actions);

  std::string file_;
  std::string space_;
  std::size_t made_up_ = 0;  // names
};

}  // namespace misstep::import
