shaderkiln_add_library(shaderkiln_spirv_jobs SOURCES ../build/spirv/tools.cpp PUBLIC shaderkiln_spirv)
if(shaderkiln_spirv_optimizer)
  target_sources(shaderkiln_spirv_jobs PRIVATE ../build/spirv/tools_optimizer.cpp)
  target_link_libraries(shaderkiln_spirv_jobs PRIVATE SPIRV-Tools-opt)
else()
  target_sources(shaderkiln_spirv_jobs PRIVATE ../build/spirv/absent/optimizer.cpp)
endif()
shaderkiln_add_executable(shaderkiln-spirv ${shaderkiln_pipeline_linkage} SOURCES helpers/spirv_main.cpp LIBRARIES shaderkiln_spirv_jobs)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(command_line|main|syntax)[.]cpp$")
shaderkiln_add_library(shaderkiln_commands JOINS shaderkiln_cache SOURCES ${sources} PUBLIC shaderkiln_engine shaderkiln_lsp)

# CLI11 takes as long to optimize as all the commands.
shaderkiln_add_library(shaderkiln_command_line SOURCES command_line.cpp syntax.cpp
  PUBLIC shaderkiln_commands PRIVATE CLI11::CLI11)
shaderkiln_optimize(shaderkiln_command_line 1 0)

shaderkiln_add_executable(shaderkiln ${shaderkiln_pipeline_linkage} SOURCES main.cpp LIBRARIES shaderkiln_command_line)
add_dependencies(shaderkiln shaderkiln-spirv)

if(shaderkiln_spirv_cross)
  file(GLOB cross CONFIGURE_DEPENDS ../emit/translate/cross/*.cpp ../emit/translate/lower/*.cpp)
  shaderkiln_add_executable(shaderkiln-translate DYNAMIC
    SOURCES helpers/translate_main.cpp ${cross}
    LIBRARIES shaderkiln_pipeline ${shaderkiln_spirv_cross})
  set_target_properties(shaderkiln-translate PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_dependencies(shaderkiln shaderkiln-translate)
  shaderkiln_optimize(shaderkiln-translate 2 0)
endif()

if(shaderkiln_curl)
  shaderkiln_add_executable(shaderkiln-http DYNAMIC SOURCES helpers/http_main.cpp LIBRARIES shaderkiln_base CURL::libcurl)
  add_dependencies(shaderkiln shaderkiln-http)
endif()
