# What `cmake --install` copies, and the two Debian packages that `cpack` makes of it.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/misstep.1 ${generated}/misstep ${generated}/_misstep
                   COMMAND program manual -o ${generated}/misstep.1
                   COMMAND program completion bash -o ${generated}/misstep
                   COMMAND program completion zsh -o ${generated}/_misstep
                   DEPENDS program)
add_custom_target(manual ALL DEPENDS ${generated}/misstep.1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS program)
install(FILES ${generated}/misstep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/misstep DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${generated}/_misstep DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
# Duktape is compiled in, and its header holds its licence.
install(FILES ${MISSTEP_DUKTAPE_SOURCE}/duktape.h TYPE DOC RENAME copyright-duktape)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/misstep)
write_basic_package_version_file(misstep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS misstep EXPORT misstep-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/misstep TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(EXPORT misstep-targets NAMESPACE misstep:: DESTINATION ${package_folder})
install(FILES cmake/misstep-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/misstep-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The misstep maintainers")
set(CPACK_PACKAGE_DESCRIPTION "It also explains logs, learns, covers and repairs models, and reduces failing files.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME misstep)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS graphviz)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS mscgen)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS slurm-client)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libmisstep-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "misstep (= ${PROJECT_VERSION})"
       libarchive-dev libcadical-dev libcurl4-openssl-dev libfmt-dev libicu-dev libre2-dev
       libsimdjson-dev libssl-dev libwslay-dev libtomlplusplus-dev libxml2-dev nlohmann-json3-dev)
include(CPack)
