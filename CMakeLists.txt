cmake_minimum_required(VERSION 3.25)
project(misstep VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Tests a program against a state machine, and names the wrong transition")

option(MISSTEP_TESTS "Build the tests and benchmarks" OFF)
option(MISSTEP_PYTHON "Build the Python module" OFF)
option(MISSTEP_FUZZ "Build the fuzzer" OFF)
option(MISSTEP_UNITY "Compile the files of each folder together" ON)
option(MISSTEP_WERROR "Treat warnings as errors" $ENV{MISSTEP_WERROR})
set(MISSTEP_APART "" CACHE STRING "Folders to compile file by file all the same, for quick rebuilds")
set(MISSTEP_SANITIZE "" CACHE STRING "The value for -fsanitize=")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/unity.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/misstep/*.cpp)
add_library(misstep STATIC ${library_sources})
add_library(misstep::misstep ALIAS misstep)
target_compile_features(misstep PUBLIC cxx_std_20)
target_include_directories(misstep PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_link_libraries(misstep PUBLIC ${misstep_public_dependencies} PRIVATE ${misstep_private_dependencies})
misstep_unite(misstep)
file(GLOB page_sources src/misstep/report/html/*.js src/misstep/report/html/*.css)
misstep_embed(${page_sources} ${PROJECT_SOURCE_DIR}/src/misstep/statechart/data_model.js)
include(cmake/duktape.cmake)

# The commands, which the program and the Python module both run.
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cpp src/cli/options/*.cpp)
add_library(misstep_commands OBJECT EXCLUDE_FROM_ALL ${command_sources})
target_link_libraries(misstep_commands PUBLIC misstep)
misstep_unite(misstep_commands)

if(MISSTEP_PYTHON)
  add_subdirectory(python)
endif()

# A project that fetches this one gets the library alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

find_package(CLI11 REQUIRED)
file(GLOB program_sources CONFIGURE_DEPENDS src/cli/program/*.cpp)
add_executable(program ${program_sources})
set_target_properties(program PROPERTIES OUTPUT_NAME misstep)
set_source_files_properties(src/cli/program/command_line.cpp src/cli/program/manual.cpp PROPERTIES
                            COMPILE_DEFINITIONS MISSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(program PRIVATE misstep_commands CLI11::CLI11)
misstep_unite(program)

include(cmake/install.cmake)

if(MISSTEP_TESTS OR MISSTEP_FUZZ)
  add_subdirectory(fuzz)
endif()
if(MISSTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
