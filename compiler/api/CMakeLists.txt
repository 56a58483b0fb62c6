# Shared, so that users need neither fmt nor the compiler's own headers. The pattern is the namespace shaderkiln::glsl.
shaderkiln_add_shared_library(compiler OUTPUT_NAME shaderkiln-compiler EXPORTS _ZN10shaderkiln4glsl*
  SOURCES compile.cpp settings.cpp
  LIBRARIES shaderkiln_compiler)
set_target_properties(shaderkiln_shared_compiler PROPERTIES UNITY_BUILD ON)
target_compile_features(shaderkiln_shared_compiler INTERFACE cxx_std_17)
target_include_directories(shaderkiln_shared_compiler INTERFACE "$<BUILD_INTERFACE:${reflection_headers}>")
if(SHADERKILN_INSTALL)
  install(DIRECTORY "${reflection_headers}/" TYPE INCLUDE)
endif()
