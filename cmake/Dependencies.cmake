# What Shaderkiln is built with. Each is a target of the parent project, or else installed, or else fetched. The compiler
# and the optimizer need only headers. Each of the other libraries adds a feature, and is fetched only on request.

set(shaderkiln_features packs shared-cache spirv-optimizer translation validation)
set(SHADERKILN_FETCH "" CACHE STRING "The features whose libraries are fetched if they are missing: ${shaderkiln_features}")
foreach(feature IN LISTS SHADERKILN_FETCH)
  if(NOT feature IN_LIST shaderkiln_features)
    list(JOIN shaderkiln_features ", " known)
    message(FATAL_ERROR "SHADERKILN_FETCH has \"${feature}\", but the features are ${known}.")
  endif()
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/Pins.cmake")

# Sets <variable> to the first of the targets that exists. Without any, it tries find_package() with the arguments after
# PACKAGE, and then calls the function FETCH, if there is no FEATURE or that has been asked for.
#
# shaderkiln_depend(<variable> TARGETS <target>... PACKAGE <argument>... [FETCH <function>] [FEATURE <pattern>])
macro(shaderkiln_depend variable)
  cmake_parse_arguments(wanted "" "FETCH;FEATURE" "TARGETS;PACKAGE" ${ARGN})
  shaderkiln_first_target(${variable} ${wanted_TARGETS})
  if(NOT ${variable})
    find_package(${wanted_PACKAGE} QUIET)
    shaderkiln_first_target(${variable} ${wanted_TARGETS})
  endif()
  if(NOT ${variable} AND wanted_FETCH AND (NOT wanted_FEATURE OR SHADERKILN_FETCH MATCHES "${wanted_FEATURE}"))
    cmake_language(CALL ${wanted_FETCH})
    shaderkiln_first_target(${variable} ${wanted_TARGETS})
  endif()
endmacro()

function(shaderkiln_first_target variable)
  set(${variable} "" PARENT_SCOPE)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      set(${variable} ${target} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

find_package(Threads REQUIRED)
shaderkiln_depend(shaderkiln_fmt TARGETS fmt::fmt-header-only PACKAGE fmt 9 CONFIG FETCH shaderkiln_fetch_fmt)
shaderkiln_depend(shaderkiln_json TARGETS nlohmann_json::nlohmann_json PACKAGE nlohmann_json 3.10 CONFIG
  FETCH shaderkiln_fetch_json)
shaderkiln_depend(shaderkiln_cli11 TARGETS CLI11::CLI11 PACKAGE CLI11 CONFIG FETCH shaderkiln_fetch_cli11)

# Only its header is used, and distributions have no package for it.
if(NOT TARGET xxHash::xxhash)
  find_path(XXHASH_INCLUDE_DIR xxhash.h)
  if(NOT XXHASH_INCLUDE_DIR)
    shaderkiln_fetch_xxhash()
  endif()
endif()
if(TARGET xxHash::xxhash)
  set(XXHASH_INCLUDE_DIR "$<TARGET_PROPERTY:xxHash::xxhash,INTERFACE_INCLUDE_DIRECTORIES>")
endif()

function(shaderkiln_fetch_spirv)
  if(NOT TARGET SPIRV-Headers)
    shaderkiln_fetch_spirv_headers()
  endif()
  shaderkiln_fetch_spirv_tools()
endfunction()
shaderkiln_depend(shaderkiln_spirv_tools TARGETS SPIRV-Tools-static SPIRV-Tools PACKAGE SPIRV-Tools CONFIG
  FETCH shaderkiln_fetch_spirv FEATURE "validation|spirv-optimizer")
get_property(fetched GLOBAL PROPERTY SHADERKILN_FETCHED)
set(shaderkiln_spirv_optimizer "")
# The optimizer takes longer to build than all the rest together.
if(shaderkiln_spirv_tools AND (NOT fetched MATCHES "(^|;)SPIRV-Tools=" OR "spirv-optimizer" IN_LIST SHADERKILN_FETCH))
  shaderkiln_depend(shaderkiln_spirv_optimizer TARGETS SPIRV-Tools-opt PACKAGE SPIRV-Tools-opt CONFIG)
endif()

# Of SPIRV-Headers, only the JSON grammars are read.
if(NOT TARGET SPIRV-Headers)
  find_path(SHADERKILN_SPIRV_GRAMMAR_DIR spirv.core.grammar.json PATH_SUFFIXES spirv/unified1
    DOC "The folder of SPIRV-Headers that holds the JSON grammars")
  if(NOT SHADERKILN_SPIRV_GRAMMAR_DIR)
    shaderkiln_fetch_spirv_headers()
  endif()
endif()
if(TARGET SPIRV-Headers AND NOT SHADERKILN_SPIRV_GRAMMAR_DIR)
  get_target_property(headers SPIRV-Headers SOURCE_DIR)
  set(SHADERKILN_SPIRV_GRAMMAR_DIR "${headers}/include/spirv/unified1")
endif()

# A static program needs zstd's archive, which some systems do not build for use in a shared library.
shaderkiln_depend(shaderkiln_zstd_for_libraries
  TARGETS zstd::libzstd_shared zstd::libzstd_static libzstd_static libzstd_shared
  PACKAGE zstd CONFIG FETCH shaderkiln_fetch_zstd FEATURE packs)
set(shaderkiln_zstd_for_programs ${shaderkiln_zstd_for_libraries})
if(shaderkiln_link_statically AND TARGET zstd::libzstd_static)
  set(shaderkiln_zstd_for_programs zstd::libzstd_static)
endif()

# Many systems have these only as shared libraries. The programs that use them cannot be static then.
set(shaderkiln_pipeline_linkage "")
foreach(library IN ITEMS ${shaderkiln_spirv_tools} ${shaderkiln_spirv_optimizer} ${shaderkiln_zstd_for_programs})
  get_target_property(type ${library} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    set(shaderkiln_pipeline_linkage DYNAMIC)
  endif()
endforeach()

shaderkiln_depend(shaderkiln_curl TARGETS CURL::libcurl PACKAGE CURL 7.68 FETCH shaderkiln_fetch_curl FEATURE shared-cache)

# The static library has a package for each of its parts.
shaderkiln_depend(shaderkiln_spirv_cross TARGETS spirv-cross-c-shared spirv-cross-c PACKAGE spirv_cross_c_shared CONFIG)
if(NOT shaderkiln_spirv_cross)
  foreach(part IN ITEMS core glsl hlsl msl cpp reflect)
    find_package(spirv_cross_${part} CONFIG QUIET)
  endforeach()
  shaderkiln_depend(shaderkiln_spirv_cross TARGETS spirv-cross-c PACKAGE spirv_cross_c CONFIG
    FETCH shaderkiln_fetch_spirv_cross FEATURE translation)
endif()

function(shaderkiln_report_missing target name feature consequence)
  if(NOT target)
    message(STATUS "Shaderkiln: without ${name}, ${consequence} (SHADERKILN_FETCH=${feature} adds it)")
  endif()
endfunction()

shaderkiln_report_missing("${shaderkiln_spirv_tools}" SPIRV-Tools validation
  "modules are validated only by a spirv-val that you name, and there is no SPIR-V assembly")
shaderkiln_report_missing("${shaderkiln_spirv_optimizer}" "SPIRV-Tools' optimizer" spirv-optimizer
  "there is only Shaderkiln's own")
shaderkiln_report_missing("${shaderkiln_zstd_for_libraries}" zstd packs "there are no packs")
shaderkiln_report_missing("${shaderkiln_curl}" libcurl shared-cache "a shared cache can only be a folder")
shaderkiln_report_missing("${shaderkiln_spirv_cross}" SPIRV-Cross translation "there is no translation to other languages")
