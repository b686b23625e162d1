# Flags for the project's own targets. They stay inside this directory scope.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1")
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these inside correct uses of std::string, std::vector and std::optional.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow
                      -Wno-stringop-overread)
endif()
if(MISSTEP_WERROR)
  add_compile_options(-Werror)
endif()
if(MISSTEP_SANITIZE)
  # AddressSanitizer finds null pointers and overruns too, and their second checks are slow to compile.
  add_compile_options(-fsanitize=${MISSTEP_SANITIZE} -fno-sanitize=null,object-size -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MISSTEP_SANITIZE})
endif()

find_program(MISSTEP_CCACHE ccache)
if(MISSTEP_CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${MISSTEP_CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${MISSTEP_CCACHE})
endif()
find_program(MISSTEP_MOLD mold)
if(MISSTEP_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)
