# How Shaderkiln's own targets are compiled.

include(CheckCXXSourceCompiles)
include(CMakePushCheckState)

option(SHADERKILN_WERROR "Treat compiler warnings as errors" OFF)
option(SHADERKILN_STATIC "Link the executables statically where the toolchain can" ON)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Loading the shared C++ runtime takes longer than compiling a typical shader. Sanitizers need the dynamic loader.
set(shaderkiln_link_statically OFF)
if(SHADERKILN_STATIC AND NOT MSVC AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static)
  check_cxx_source_compiles("#include <string>\nint main() { return std::stoi(\"0\"); }" SHADERKILN_CAN_LINK_STATICALLY)
  cmake_pop_check_state()
  set(shaderkiln_link_statically ${SHADERKILN_CAN_LINK_STATICALLY})
endif()

function(shaderkiln_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${Shaderkiln_SOURCE_DIR}>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SHADERKILN_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
  else()
    # Designated initializers leave fields to their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees overlapping and oversized copies in `"text" + std::string`.
    target_compile_options(${target} PRIVATE
      -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
  endif()
endfunction()

# shaderkiln_add_library(<name> SOURCES <file>... [PUBLIC <library>...] [PRIVATE <library>...])
function(shaderkiln_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  shaderkiln_configure_target(${name})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# shaderkiln_add_executable(<name> [DYNAMIC] SOURCES <file>... LIBRARIES <library>...)
# A program of the product. All of them share one folder, because they find their helpers beside themselves.
function(shaderkiln_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DYNAMIC" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  add_executable(Shaderkiln::${name} ALIAS ${name})
  shaderkiln_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${Shaderkiln_BINARY_DIR}/bin")
  set_property(GLOBAL APPEND PROPERTY SHADERKILN_EXECUTABLES ${name})
  if(MSVC)
    target_sources(${name} PRIVATE "${Shaderkiln_SOURCE_DIR}/plugin/system/utf8.manifest")
    target_link_options(${name} PRIVATE /STACK:8388608)
  elseif(shaderkiln_link_statically AND NOT arg_DYNAMIC)
    target_link_options(${name} PRIVATE -static)
  endif()
endfunction()
