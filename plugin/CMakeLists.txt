find_package(SPIRV-Tools-opt CONFIG REQUIRED)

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

shaderkiln_add_library(shaderkiln_system
  SOURCES
    support/option_values.cpp system/console.cpp system/files.cpp system/helper.cpp
    system/os_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp "${CMAKE_CURRENT_BINARY_DIR}/version.cpp"
  PUBLIC shaderkiln_depscan)

shaderkiln_add_library(shaderkiln_spirv
  SOURCES spirv/tools.cpp
  PUBLIC shaderkiln_system
  PRIVATE SPIRV-Tools-opt)

add_subdirectory(cli)
