#include "misstep/formats/specification_file.hpp"

#include "misstep/base/input_file.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/nets/net_file.hpp"
#include "misstep/spec/regex.hpp"

namespace misstep {

Specification read_specification(const std::string& path, const std::vector<std::string>& constants) {
  const std::string extension = extension_of(path);
  if (extension == ".re" || extension == ".regex") return {path, parse_regex(read_text(path), {path, 1})};
  if (extension == ".ltl" || extension == ".ltlf") return {path, parse_formula(read_text(path), {path, 1})};
  if (is_net_file(path)) return {path, read_net(path)};
  return {path, read_model(path, constants)};
}

}  // namespace misstep
