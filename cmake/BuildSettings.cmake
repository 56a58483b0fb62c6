# How Shaderkiln's own targets are compiled.

option(SHADERKILN_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)

function(shaderkiln_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${Shaderkiln_SOURCE_DIR}>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SHADERKILN_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj)
  else()
    # Designated initializers leave fields to their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  endif()
endfunction()
