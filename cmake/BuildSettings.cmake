# How Shaderkiln's own targets are compiled.

include(CheckCXXSourceCompiles)
include(CMakePushCheckState)

option(SHADERKILN_WERROR "Treat compiler warnings as errors" OFF)
option(SHADERKILN_STATIC "Link the executables statically where the toolchain can" ON)

include(CMakeDependentOption)
cmake_dependent_option(SHADERKILN_QUICK_BUILD "Optimize less, for a quicker first build" ON "NOT PROJECT_IS_TOP_LEVEL"
  "${SHADERKILN_QUICK_BUILD}")

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The executables and the shared libraries are made of the same objects. Hidden symbols keep those as fast as ever.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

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
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj $<$<COMPILE_LANGUAGE:CXX>:/Zc:preprocessor>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
  else()
    # Designated initializers leave fields to their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
    # A fused operation would fold a constant to other bits than elsewhere.
    target_compile_options(${target} PRIVATE -ffp-contract=off $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees overlapping and oversized copies in `"text" + std::string`.
    target_compile_options(${target} PRIVATE
      -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
  endif()
endfunction()

# In an optimized build, compiles the target at that level of GCC's and Clang's, or at the second in a quick build. -O3
# takes far longer to compile, and pays only in the compiler.
function(shaderkiln_optimize target level quick_level)
  if(SHADERKILN_QUICK_BUILD)
    set(level ${quick_level})
  endif()
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release,RelWithDebInfo>:-O${level}>")
  endif()
endfunction()

# Small files spend most of their build in the headers, so each group of folders is compiled as one file. A group is a
# regular expression for the folders, relative to the current one.
function(shaderkiln_group_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(folders IN LISTS ARGN)
    set(files ${sources})
    list(FILTER files INCLUDE REGEX "(^|/)(${folders})/[^/]+$")
    string(MAKE_C_IDENTIFIER "${folders}" group)
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# MinGW's runtime libraries are on no user's machine.
function(shaderkiln_link_runtime target)
  if(MINGW)
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()

# On Windows, gives an executable UTF-8 and long paths, and the stack that it has elsewhere.
function(shaderkiln_configure_program target)
  if(MSVC)
    target_sources(${target} PRIVATE "${Shaderkiln_SOURCE_DIR}/plugin/base/system/utf8.manifest")
    target_link_options(${target} PRIVATE /STACK:8388608)
  elseif(MINGW)
    target_sources(${target} PRIVATE "${Shaderkiln_SOURCE_DIR}/plugin/base/system/manifest.rc")
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
    shaderkiln_link_runtime(${target})
  endif()
endfunction()

# shaderkiln_add_library(<name> SOURCES <file>... [PUBLIC <library>...] [PRIVATE <library>...])
function(shaderkiln_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  shaderkiln_configure_target(${name})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  shaderkiln_optimize(${name} 2 1)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXCLUDE_FROM_ALL ON)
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
  shaderkiln_optimize(${name} 2 1)
  # Another project builds only what it uses.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT SHADERKILN_INSTALL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  shaderkiln_configure_program(${name})
  if(shaderkiln_link_statically AND NOT arg_DYNAMIC)
    # Fewer pages to map.
    target_link_options(${name} PRIVATE -static LINKER:--gc-sections)
  endif()
endfunction()

# Has a shared library export only what matches one of the patterns that follow its name.
function(shaderkiln_export_only target)
  # Hidden visibility reaches neither the standard library's templates nor SPIRV-Tools.
  if(APPLE)
    list(TRANSFORM ARGN PREPEND "LINKER:-exported_symbol,_" OUTPUT_VARIABLE options)
    target_link_options(${target} PRIVATE ${options})
  elseif(NOT WIN32)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.exports")
    file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  endif()
endfunction()

# shaderkiln_add_shared_library(<name> OUTPUT_NAME <file> EXPORTS <pattern> SOURCES <file>... LIBRARIES <library>...)
# A library of the product, which users link as Shaderkiln::<name>. Its headers are in include/ beside the caller, and
# <pattern> matches the linker's names for all that it exports.
function(shaderkiln_add_shared_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_NAME;EXPORTS" "SOURCES;LIBRARIES")
  set(target shaderkiln_shared_${name})
  set(headers "${CMAKE_CURRENT_SOURCE_DIR}/include")
  add_library(${target} SHARED ${arg_SOURCES})
  add_library(Shaderkiln::${name} ALIAS ${target})
  shaderkiln_configure_target(${target})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  target_include_directories(${target} PRIVATE "${headers}")
  target_compile_definitions(${target} PRIVATE SHADERKILN_BUILDING)
  set_target_properties(${target} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${headers}>"
    INTERFACE_COMPILE_FEATURES ""
    EXPORT_NAME ${name}
    OUTPUT_NAME ${arg_OUTPUT_NAME}
    # The plugin has the program's name, and lies beside it.
    PDB_NAME shaderkiln-${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY "${Shaderkiln_BINARY_DIR}/bin"
    RUNTIME_OUTPUT_DIRECTORY "${Shaderkiln_BINARY_DIR}/bin")
  set_property(GLOBAL APPEND PROPERTY SHADERKILN_LIBRARIES ${target})
  shaderkiln_export_only(${target} ${arg_EXPORTS})
  shaderkiln_link_runtime(${target})
  shaderkiln_optimize(${target} 2 1)
  if(WIN32)
    # The same name from every toolchain, for LoadLibrary.
    set_target_properties(${target} PROPERTIES PREFIX "")
  endif()

  if(SHADERKILN_INSTALL)
    install(DIRECTORY "${headers}/" TYPE INCLUDE)
  else()
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()
