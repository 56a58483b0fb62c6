# The drop-ins. cmake/Compat.cmake adds the libraries, where Shaderkiln is to be installed.

# The two flag tables use the same private names.
set_source_files_properties(dropin/glslang_command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

shaderkiln_add_library(shaderkiln_dropin
  SOURCES
    dropin/common.cpp dropin/flags.cpp dropin/glslang_command.cpp dropin/glslang_values.cpp dropin/glslc_command.cpp
    glslang_library/text.cpp
  PUBLIC shaderkiln_spirv_helper)

foreach(original IN ITEMS glslang glslc)
  shaderkiln_add_executable(shaderkiln-${original} SOURCES dropin/${original}_main.cpp LIBRARIES shaderkiln_dropin)
  add_dependencies(shaderkiln-${original} shaderkiln-spirv)
endforeach()
