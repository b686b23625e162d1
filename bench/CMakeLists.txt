# bench/NAME.cpp becomes the target bench_NAME, built only when asked for.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE test_support)
endforeach()

# OpenFst 1.7 does not compile as C++20, so it gets a program of its own.
add_executable(fst_distance EXCLUDE_FROM_ALL peers/fst_distance.cpp)
set_target_properties(fst_distance PROPERTIES CXX_STANDARD 17)
target_link_libraries(fst_distance PRIVATE fst ${CMAKE_DL_LIBS})
target_compile_definitions(bench_explain PRIVATE MISSTEP_FST_DISTANCE="$<TARGET_FILE:fst_distance>")
add_dependencies(bench_explain fst_distance program)

target_link_libraries(bench_cover PRIVATE ${MISSTEP_LIB_lemon})
