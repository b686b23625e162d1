cmake_minimum_required(VERSION 3.25)
project(turnstile LANGUAGES CXX)

# With -DMISSTEP_REPOSITORY=URL -DMISSTEP_COMMIT=HASH, misstep is fetched and built. Without, an installed copy is used.
if(MISSTEP_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(misstep GIT_REPOSITORY ${MISSTEP_REPOSITORY} GIT_TAG ${MISSTEP_COMMIT})
  FetchContent_MakeAvailable(misstep)
else()
  find_package(misstep REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(turnstile_test turnstile_test.cpp)
target_link_libraries(turnstile_test PRIVATE misstep::misstep GTest::gtest_main)
