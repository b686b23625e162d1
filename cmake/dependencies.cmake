# Every dependency is a Debian 12 package; scripts/packages lists them.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
foreach(name IN ITEMS re2 cadical wslay)
  find_library(MISSTEP_LIB_${name} ${name} REQUIRED)
endforeach()

set(misstep_public_dependencies Threads::Threads fmt::fmt nlohmann_json::nlohmann_json)
set(misstep_private_dependencies
    ICU::uc ICU::i18n LibArchive::LibArchive LibXml2::LibXml2 CURL::libcurl OpenSSL::SSL simdjson::simdjson
    tomlplusplus::tomlplusplus ${MISSTEP_LIB_re2} ${MISSTEP_LIB_cadical} ${MISSTEP_LIB_wslay})
