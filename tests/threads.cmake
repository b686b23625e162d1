# The tests that start threads, once more under ThreadSanitizer. Only the folders whose code runs on several threads are
# compiled again; the linker takes the rest from the library.

set(threaded_folders base box box/adapter box/link explain explain/best_first explain/by_table formats/log
                     formats/log/calls formats/log/times oracle reduce reduce/interest)
list(TRANSFORM threaded_folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/misstep/\\0/*.cpp")
file(GLOB threaded_sources CONFIGURE_DEPENDS ${threaded_folders})
add_library(threaded OBJECT EXCLUDE_FROM_ALL ${threaded_sources})
target_compile_options(threaded PRIVATE -fsanitize=thread -g1 -w)
target_link_options(threaded INTERFACE -fsanitize=thread)
target_link_libraries(threaded PUBLIC misstep ${misstep_private_dependencies})
misstep_unite(threaded)

add_executable(program_tsan EXCLUDE_FROM_ALL $<TARGET_OBJECTS:program>)
target_link_libraries(program_tsan PRIVATE threaded misstep_commands)
set_target_properties(program_tsan PROPERTIES LINKER_LANGUAGE CXX OUTPUT_NAME misstep RUNTIME_OUTPUT_DIRECTORY tsan)
add_custom_target(tsan)

foreach(folder IN ITEMS box conform explain learn logs reduce)
  add_executable(${folder}_tsan EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${folder}_test>)
  target_link_libraries(${folder}_tsan PRIVATE threaded test_support GTest::gtest_main)
  set_target_properties(${folder}_tsan PROPERTIES LINKER_LANGUAGE CXX)
  add_dependencies(tsan ${folder}_tsan program_tsan)
  add_test(NAME tsan.${folder} CONFIGURATIONS tsan WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${folder}_tsan --gtest_filter=*Copies*:*Jobs*:*Thread*:*APassStatesItsBound:Lines.*)
  set_tests_properties(tsan.${folder} PROPERTIES TIMEOUT 600
                       ENVIRONMENT MISSTEP_PROGRAM=${CMAKE_CURRENT_BINARY_DIR}/tsan/misstep)
endforeach()
