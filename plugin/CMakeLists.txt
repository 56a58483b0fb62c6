find_package(nlohmann_json 3.10 CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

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

shaderkiln_add_library(shaderkiln_system
  SOURCES
    spirv/spirv_helper.cpp support/option_values.cpp support/workers.cpp system/console.cpp system/files.cpp
    system/helper.cpp system/os_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp system/process.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/version.cpp"
  PUBLIC shaderkiln_depscan Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(shaderkiln_system shaderkiln_version)

shaderkiln_add_library(shaderkiln_cache
  SOURCES
    cache/action_result.cpp cache/cache.cpp cache/cache_settings.cpp cache/digest.cpp cache/entry.cpp
    cache/local_store.cpp cache/shared_store.cpp
  PUBLIC shaderkiln_system)
target_include_directories(shaderkiln_cache SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")

shaderkiln_add_library(shaderkiln_spirv
  SOURCES
    spirv/assembly.cpp spirv/cached_tools.cpp spirv/external_validator.cpp spirv/linked_validator.cpp spirv/tools.cpp
    spirv/validation.cpp
  PUBLIC shaderkiln_cache SPIRV-Tools-opt)

# A static program needs zstd's archive, which some systems do not build for use in a shared library.
set(zstd_for_libraries zstd::libzstd_static)
if(TARGET zstd::libzstd_shared)
  set(zstd_for_libraries zstd::libzstd_shared)
endif()
set(zstd_for_programs ${zstd_for_libraries})
if(shaderkiln_link_statically AND TARGET zstd::libzstd_static)
  set(zstd_for_programs zstd::libzstd_static)
endif()
add_library(shaderkiln_zstd INTERFACE)
target_link_libraries(shaderkiln_zstd INTERFACE
  "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,${zstd_for_libraries},${zstd_for_programs}>")

add_subdirectory(loader)

set(variant_header_path "${CMAKE_CURRENT_SOURCE_DIR}/loader/include/shaderkiln/variant.h")
file(READ "${variant_header_path}" variant_header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${variant_header_path}")
configure_file(embed/shared_types.hpp.in embed/shared_types.hpp @ONLY)

shaderkiln_add_library(shaderkiln_pipeline
  SOURCES
    checks/check.cpp checks/handovers.cpp checks/layouts.cpp
    embed/block_struct.cpp embed/cpp_text.cpp embed/definitions.cpp embed/embed_header.cpp embed/embed_source.cpp
    embed/spelling.cpp
    outputs/built_folder.cpp outputs/files.cpp outputs/shipped_program.cpp
    pack/parts.cpp pack/reader.cpp pack/writer.cpp
    pipeline/assemble.cpp pipeline/build_system.cpp pipeline/compile.cpp pipeline/cook.cpp pipeline/editions.cpp
    pipeline/fingerprint.cpp pipeline/finish.cpp pipeline/message.cpp pipeline/option_set.cpp pipeline/output_folder.cpp
    pipeline/project_file.cpp pipeline/project_writer.cpp pipeline/recipe.cpp pipeline/recorded_files.cpp
    pipeline/snapshot.cpp pipeline/sources.cpp pipeline/translations.cpp pipeline/variants.cpp
    reflect/numeric_type.cpp reflect/program_reflection.cpp reflect/reflection_json.cpp reflect/spirv_module.cpp
    reflect/spirv_reflection.cpp reflect/spirv_types.cpp
    support/json.cpp
    translate/language.cpp translate/translator.cpp
  PUBLIC shaderkiln_loader shaderkiln_spirv nlohmann_json::nlohmann_json)
# Small files spend most of their build in the JSON library's header, so each folder is compiled as one.
set_target_properties(shaderkiln_pipeline PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(pipeline_sources shaderkiln_pipeline SOURCES)
foreach(folders "checks|embed" "outputs|pack|translate" "pipeline" "reflect|support")
  set(files ${pipeline_sources})
  list(FILTER files INCLUDE REGEX "^(${folders})/")
  string(MAKE_C_IDENTIFIER "${folders}" group)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_subdirectory(cli)
add_subdirectory(capi)
