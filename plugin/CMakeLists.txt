# The build id covers every source that can change an output.
file(GLOB_RECURSE product_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/compiler/*" "${PROJECT_SOURCE_DIR}/depscan/*" "${PROJECT_SOURCE_DIR}/plugin/*")
list(FILTER product_sources EXCLUDE REGEX "/[.#]|~$")
set(source_list "${CMAKE_CURRENT_BINARY_DIR}/product_sources.txt")
list(JOIN product_sources "\n" lines)
file(CONFIGURE OUTPUT "${source_list}" CONTENT "${lines}" @ONLY)
list(TRANSFORM product_sources PREPEND "${PROJECT_SOURCE_DIR}/")
add_custom_command(OUTPUT version.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DLIST=${source_list}" "-DVERSION=${PROJECT_VERSION}"
    -DOUTPUT=version.cpp -P "${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake"
  DEPENDS ${product_sources} "${source_list}" "${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake"
  VERBATIM)
add_custom_target(shaderkiln_version DEPENDS version.cpp)

set(system posix)
if(WIN32)
  set(system windows)
endif()
shaderkiln_add_library(shaderkiln_system
  SOURCES
    spirv/spirv_helper.cpp support/option_values.cpp support/workers.cpp system/console.cpp system/files.cpp
    system/helper.cpp system/os_${system}.cpp system/os_files_${system}.cpp system/process.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/version.cpp"
  PUBLIC shaderkiln_depscan Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(shaderkiln_system shaderkiln_version)
# The first changes with every edit, and the macros of windows.h must reach no other file.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/version.cpp" system/os_windows.cpp system/os_files_windows.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

shaderkiln_add_library(shaderkiln_cache
  SOURCES
    cache/action_result.cpp cache/cache.cpp cache/cache_settings.cpp cache/digest.cpp cache/entry.cpp
    cache/local_store.cpp cache/shared_store.cpp
  PUBLIC shaderkiln_system)
target_include_directories(shaderkiln_cache SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")

set(tools_sources spirv/absent/assembly.cpp spirv/absent/linked_validator.cpp)
if(SPIRV-Tools_FOUND)
  set(tools_sources spirv/assembly.cpp spirv/linked_validator.cpp)
endif()
shaderkiln_add_library(shaderkiln_spirv
  SOURCES spirv/cached_tools.cpp spirv/external_validator.cpp spirv/validation.cpp spirv/verdicts.cpp ${tools_sources}
  PUBLIC shaderkiln_cache ${shaderkiln_spirv_tools})

# A file in a folder `absent` stands in for what a library that was not found would give.
set(pack_sources pack/absent/pack.cpp)
if(zstd_FOUND)
  set(pack_sources pack/parts.cpp pack/reader.cpp pack/writer.cpp)
  add_subdirectory(loader)
endif()

set(variant_header_path "${CMAKE_CURRENT_SOURCE_DIR}/loader/include/shaderkiln/variant.h")
file(READ "${variant_header_path}" variant_header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${variant_header_path}")
configure_file(embed/shared_types.hpp.in embed/shared_types.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS checks/*.cpp embed/*.cpp outputs/*.cpp pipeline/*.cpp reflect/*.cpp translate/*.cpp)
shaderkiln_add_library(shaderkiln_pipeline
  SOURCES ${sources} ${pack_sources} support/json.cpp
  PUBLIC $<TARGET_NAME_IF_EXISTS:shaderkiln_loader> shaderkiln_spirv nlohmann_json::nlohmann_json)
shaderkiln_group_sources(shaderkiln_pipeline "checks|embed|outputs|pack|absent|translate|reflect|support" pipeline)

file(GLOB sources CONFIGURE_DEPENDS editor/*.cpp)
shaderkiln_add_library(shaderkiln_editor SOURCES ${sources} PUBLIC shaderkiln_pipeline)
shaderkiln_optimize(shaderkiln_editor 1 0)

add_subdirectory(cli)
add_subdirectory(capi)
