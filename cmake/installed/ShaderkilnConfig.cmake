# What find_package(Shaderkiln) loads. It enables no language and looks for no library.

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(Shaderkiln_FOUND FALSE)
  set(Shaderkiln_NOT_FOUND_MESSAGE "Shaderkiln needs CMake 3.22 or newer.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ShaderkilnTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ShaderkilnOptions.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddShaderProgram.cmake")

# A cross build for a system without shared libraries may not even declare them.
get_property(_shaderkiln_can_link GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(_shaderkiln_can_link)
  include("${CMAKE_CURRENT_LIST_DIR}/ShaderkilnLibraries.cmake")
endif()
unset(_shaderkiln_can_link)
