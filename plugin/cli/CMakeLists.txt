# The two flag tables use the same private names.
set_source_files_properties(dropin/glslang_command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

shaderkiln_add_library(shaderkiln_dropin
  SOURCES
    dropin/common.cpp dropin/flags.cpp dropin/glslang_command.cpp dropin/glslang_text.cpp dropin/glslang_values.cpp
    dropin/glslc_command.cpp
  PUBLIC shaderkiln_system)

shaderkiln_add_library(shaderkiln_spirv_jobs SOURCES ../spirv/tools.cpp PUBLIC shaderkiln_spirv)
if(SPIRV-Tools-opt_FOUND)
  target_sources(shaderkiln_spirv_jobs PRIVATE ../spirv/tools_optimizer.cpp)
  target_link_libraries(shaderkiln_spirv_jobs PRIVATE SPIRV-Tools-opt)
else()
  target_sources(shaderkiln_spirv_jobs PRIVATE ../spirv/absent/optimizer.cpp)
endif()
shaderkiln_add_executable(shaderkiln-spirv SOURCES helpers/spirv_main.cpp LIBRARIES shaderkiln_spirv_jobs)

foreach(original IN ITEMS glslang glslc)
  shaderkiln_add_executable(shaderkiln-${original} SOURCES dropin/${original}_main.cpp LIBRARIES shaderkiln_dropin)
  add_dependencies(shaderkiln-${original} shaderkiln-spirv)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS tool/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(command_line|main)[.]cpp$")
shaderkiln_add_library(shaderkiln_tool SOURCES ${sources} PUBLIC shaderkiln_pipeline)

file(GLOB sources CONFIGURE_DEPENDS lsp/*.cpp)
shaderkiln_add_library(shaderkiln_lsp SOURCES ${sources} PUBLIC shaderkiln_editor shaderkiln_tool)
shaderkiln_optimize(shaderkiln_lsp 1 0)

# CLI11 takes as long to optimize as all the commands. A generated project file holds command lines, hence the cycle.
shaderkiln_add_library(shaderkiln_command_line SOURCES tool/command_line.cpp PUBLIC shaderkiln_lsp PRIVATE CLI11::CLI11)
shaderkiln_optimize(shaderkiln_command_line 1 0)
target_link_libraries(shaderkiln_tool PRIVATE shaderkiln_command_line)

shaderkiln_add_executable(shaderkiln SOURCES tool/main.cpp LIBRARIES shaderkiln_command_line)
add_dependencies(shaderkiln shaderkiln-spirv)

if(spirv_cross_c_shared_FOUND)
  set(cross cross_module.cpp features.cpp resources.cpp slots.cpp translate.cpp varyings.cpp)
  list(TRANSFORM cross PREPEND ../translate/cross/)
  shaderkiln_add_executable(shaderkiln-translate DYNAMIC
    SOURCES helpers/translate_main.cpp ${cross}
    LIBRARIES shaderkiln_pipeline spirv-cross-c-shared)
  set_target_properties(shaderkiln-translate PROPERTIES UNITY_BUILD ON)
  add_dependencies(shaderkiln shaderkiln-translate)
  shaderkiln_optimize(shaderkiln-translate 1 0)
endif()

if(CURL_FOUND)
  shaderkiln_add_executable(shaderkiln-http DYNAMIC SOURCES helpers/http_main.cpp LIBRARIES shaderkiln_system CURL::libcurl)
  add_dependencies(shaderkiln shaderkiln-http)
endif()
