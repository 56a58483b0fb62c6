# The two flag tables use the same private names.
set_source_files_properties(dropin/glslang_command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

shaderkiln_add_library(shaderkiln_dropin
  SOURCES
    dropin/common.cpp dropin/flags.cpp dropin/glslang_command.cpp dropin/glslang_text.cpp dropin/glslang_values.cpp
    dropin/glslc_command.cpp
  PUBLIC shaderkiln_system)

shaderkiln_add_executable(shaderkiln-spirv SOURCES helpers/spirv_main.cpp LIBRARIES shaderkiln_spirv)

foreach(original IN ITEMS glslang glslc)
  shaderkiln_add_executable(shaderkiln-${original} SOURCES dropin/${original}_main.cpp LIBRARIES shaderkiln_dropin)
  add_dependencies(shaderkiln-${original} shaderkiln-spirv)
endforeach()

find_package(CLI11 CONFIG REQUIRED)
shaderkiln_add_executable(shaderkiln
  SOURCES
    tool/aftermath.cpp tool/build_command.cpp tool/cache_command.cpp tool/command_line.cpp tool/item_lists.cpp
    tool/main.cpp tool/message_formats.cpp tool/outcome.cpp tool/ownership.cpp tool/pack_commands.cpp
    tool/program_finder.cpp tool/project_command.cpp tool/reflect_command.cpp tool/reflection_table.cpp
    tool/reporter.cpp tool/scan_command.cpp tool/selection.cpp tool/watch.cpp
  LIBRARIES shaderkiln_pipeline CLI11::CLI11)
add_dependencies(shaderkiln shaderkiln-spirv)
set_target_properties(shaderkiln PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# CLI11 takes as long to compile as all the rest.
set_source_files_properties(tool/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_package(spirv_cross_c_shared CONFIG QUIET)
if(spirv_cross_c_shared_FOUND)
  set(cross cross_module.cpp features.cpp resources.cpp slots.cpp translate.cpp varyings.cpp)
  list(TRANSFORM cross PREPEND ../translate/cross/)
  shaderkiln_add_executable(shaderkiln-translate DYNAMIC
    SOURCES helpers/translate_main.cpp ${cross}
    LIBRARIES shaderkiln_pipeline spirv-cross-c-shared)
  set_target_properties(shaderkiln-translate PROPERTIES UNITY_BUILD ON)
  add_dependencies(shaderkiln shaderkiln-translate)
else()
  message(STATUS "Shaderkiln: without SPIRV-Cross, there is no translation to other languages")
endif()

find_package(CURL 7.61)
if(CURL_FOUND)
  shaderkiln_add_executable(shaderkiln-http DYNAMIC SOURCES helpers/http_main.cpp LIBRARIES shaderkiln_system CURL::libcurl)
  add_dependencies(shaderkiln shaderkiln-http)
else()
  message(STATUS "Shaderkiln: without libcurl, there is no shared cache")
endif()
