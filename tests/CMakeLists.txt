# One test program per folder: tests/explain/*.cpp becomes explain_test.
# Tests run from the project's root, and find the program through MISSTEP_PROGRAM.

find_package(GTest REQUIRED)
include(GoogleTest)
if(MISSTEP_SANITIZE)
  # Undefined behaviour is looked for in the library and the program, and not in the tests' own code.
  add_compile_options(-O0 -fno-sanitize=undefined)
else()
  add_compile_options(-O1)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC misstep GTest::gmock)
misstep_unite(test_support)

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE test_support GTest::gtest_main)
  misstep_unite(${folder}_test)
  add_dependencies(${folder}_test program)
  gtest_discover_tests(${folder}_test TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       PROPERTIES TIMEOUT 600 ENVIRONMENT MISSTEP_PROGRAM=${PROJECT_BINARY_DIR}/misstep)
endforeach()

# Graphviz's own parser is the oracle for ours.
find_library(MISSTEP_LIB_cgraph cgraph REQUIRED)
target_link_libraries(formats_test PRIVATE ${MISSTEP_LIB_cgraph})

if(MISSTEP_PYTHON)
  find_package(Python REQUIRED)
  add_test(NAME python.module COMMAND Python::Interpreter -m unittest discover -s tests/python
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python.module PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;MISSTEP_PROGRAM=${PROJECT_BINARY_DIR}/misstep")
endif()

# LEMON's network simplex is the oracle for our flows.
find_library(MISSTEP_LIB_lemon lemon REQUIRED)
target_link_libraries(cover_test PRIVATE ${MISSTEP_LIB_lemon})

target_link_libraries(robust_test PRIVATE fuzz_parsers)

if(NOT MISSTEP_SANITIZE)
  include(threads.cmake)
endif()
