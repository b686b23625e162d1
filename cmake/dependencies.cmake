# Every dependency is a Debian 12 package; scripts/packages lists them.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(CURL REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
foreach(name IN ITEMS re2 csv cadical)
  find_library(MISSTEP_LIB_${name} ${name} REQUIRED)
endforeach()

set(misstep_public_dependencies Threads::Threads fmt::fmt nlohmann_json::nlohmann_json)
set(misstep_private_dependencies
    ICU::uc LibArchive::LibArchive LibXml2::LibXml2 CURL::libcurl simdjson::simdjson tomlplusplus::tomlplusplus
    ${MISSTEP_LIB_re2} ${MISSTEP_LIB_csv} ${MISSTEP_LIB_cadical})
