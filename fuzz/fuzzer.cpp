// libFuzzer's entry point. MISSTEP_PARSER names the parser; scripts/fuzz sets it.

#include <cstdint>
#include <cstdlib>

#include "parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("MISSTEP_PARSER");
  static const misstep::fuzz::Parser& parser = misstep::fuzz::parsers().at(name != nullptr ? name : "dot");
  misstep::fuzz::accepts(parser, {reinterpret_cast<const char*>(data), size});
  return 0;
}
