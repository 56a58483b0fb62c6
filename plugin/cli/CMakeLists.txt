shaderkiln_add_library(shaderkiln_dropin
  SOURCES dropin/common.cpp dropin/flags.cpp dropin/glslang_command.cpp dropin/glslc_command.cpp
  PUBLIC shaderkiln_system)

shaderkiln_add_executable(shaderkiln-spirv SOURCES helpers/spirv_main.cpp LIBRARIES shaderkiln_spirv)

foreach(original IN ITEMS glslang glslc)
  shaderkiln_add_executable(shaderkiln-${original} SOURCES dropin/${original}_main.cpp LIBRARIES shaderkiln_dropin)
  add_dependencies(shaderkiln-${original} shaderkiln-spirv)
endforeach()
