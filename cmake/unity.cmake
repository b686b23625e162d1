# Compiles the files of each folder of a target together. Most of the time for a small file goes into the
# standard headers, so a whole build is several times quicker this way.
# These small subfolders are compiled with their parents.
set(misstep_joined_folders calls cases models options picture plans times)
# Under sanitizers, optimising these would take longer than it saves their tests.
set(misstep_unoptimised_folders adapter cli cluster code diagram edit html import jobs nusmv program report)

function(misstep_unite target)
  if(NOT MISSTEP_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(group IN_LIST misstep_joined_folders)
      cmake_path(GET folder PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
    endif()
    if(NOT group IN_LIST MISSTEP_APART)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  if(MISSTEP_SANITIZE AND NOT MISSTEP_FUZZ)
    list(TRANSFORM misstep_unoptimised_folders REPLACE ".+"
         "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_\\0_cxx.cxx" OUTPUT_VARIABLE units)
    set_source_files_properties(${units} PROPERTIES COMPILE_OPTIONS -O0)
  endif()
endfunction()
