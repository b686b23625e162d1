# The entry points of the parsers. The fuzzer drives them, and the tests replay fuzz/inputs through them.

add_library(fuzz_parsers STATIC parsers.cpp)
target_include_directories(fuzz_parsers PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_parsers PUBLIC misstep)

if(MISSTEP_FUZZ)
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_parsers)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
