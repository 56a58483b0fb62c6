# How Shaderkiln's own targets are compiled.

include(CheckCXXSourceCompiles)
include(CheckCXXSourceRuns)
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

# Shaders build several times slower with an unoptimized tool, so another project's build type must not decide that. Its
# other flags stay, since they may change the ABI of the libraries.
set(shaderkiln_is_optimized "$<CONFIG:Release,RelWithDebInfo>")
if(NOT PROJECT_IS_TOP_LEVEL)
  set(shaderkiln_is_optimized 1)
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER ${config} config)
    foreach(flags IN ITEMS CMAKE_C_FLAGS_${config} CMAKE_CXX_FLAGS_${config})
      separate_arguments(words NATIVE_COMMAND "${${flags}}")
      list(FILTER words INCLUDE REGEX "^([-/](O.*|RTC.*|ZI)|-g)$")
      foreach(word IN LISTS words)
        string(REPLACE " ${word} " " " ${flags} " ${${flags}} ")
      endforeach()
    endforeach()
  endforeach()
  set(CMAKE_MSVC_RUNTIME_CHECKS "")
  add_compile_options(-O2)
  add_compile_definitions(NDEBUG)
endif()

# Loading the shared C++ runtime takes longer than compiling a typical shader. Sanitizers need the dynamic loader.
set(shaderkiln_link_statically OFF)
if(SHADERKILN_STATIC AND NOT MSVC AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static -pthread)
  # A C++ library that was built for a glibc before 2.34 links, but then cannot start a thread.
  set(source "#include <future>\nint main() { return std::async(std::launch::async, [] { return 0; }).get(); }")
  if(CMAKE_CROSSCOMPILING)
    check_cxx_source_compiles("${source}" SHADERKILN_STATIC_PROGRAMS_WORK)
  else()
    check_cxx_source_runs("${source}" SHADERKILN_STATIC_PROGRAMS_WORK)
  endif()
  cmake_pop_check_state()
  set(shaderkiln_link_statically ${SHADERKILN_STATIC_PROGRAMS_WORK})
endif()

# Xcode builds no library that has only the objects of other targets.
set(shaderkiln_source_for_xcode "")
if(XCODE)
  set(shaderkiln_source_for_xcode "${PROJECT_BINARY_DIR}/empty.cpp")
  file(CONFIGURE OUTPUT "${shaderkiln_source_for_xcode}" CONTENT "")
endif()

function(shaderkiln_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${Shaderkiln_SOURCE_DIR}>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SHADERKILN_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj)
    # The tables take more steps to evaluate than MSVC allows by itself.
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor;/constexpr:steps100000000>")
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
  else()
    # Designated initializers leave fields to their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
    # A fused operation would fold a constant to other bits than elsewhere.
    target_compile_options(${target} PRIVATE -ffp-contract=off $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND SHADERKILN_QUICK_BUILD)
    # GCC spends a tenth of its time collecting garbage.
    target_compile_options(${target} PRIVATE --param=ggc-min-expand=300)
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
  get_target_property(is_joined ${target} ALIASED_TARGET)
  if(is_joined)
    return()
  endif()
  if(SHADERKILN_QUICK_BUILD)
    set(level ${quick_level})
  endif()
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE "$<${shaderkiln_is_optimized}:-O${level}>")
  endif()
endfunction()

# Small files spend most of their build in the headers, so each group of folders is compiled as one file. A group is a
# regular expression for the folders, relative to the current one. A quick build makes one file of all, in this order.
function(shaderkiln_group_sources target)
  get_target_property(is_joined ${target} ALIASED_TARGET)
  if(is_joined)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(folders IN LISTS ARGN)
    set(files ${sources})
    list(FILTER files INCLUDE REGEX "(^|/)(${folders})/[^/]+$")
    string(MAKE_C_IDENTIFIER "${folders}" group)
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
    list(REMOVE_ITEM sources ${files})
    list(APPEND sources ${files})
  endforeach()
  if(SHADERKILN_QUICK_BUILD)
    set_property(TARGET ${target} PROPERTY SOURCES ${sources})
  else()
    set_property(TARGET ${target} PROPERTY UNITY_BUILD_MODE GROUP)
  endif()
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
    # An incremental link of `shaderkiln` would share its state with the plugin of that name.
    target_link_options(${target} PRIVATE /STACK:8388608 /INCREMENTAL:NO)
  elseif(MINGW)
    target_sources(${target} PRIVATE "${Shaderkiln_SOURCE_DIR}/plugin/base/system/manifest.rc")
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
    shaderkiln_link_runtime(${target})
  endif()
endfunction()

# shaderkiln_add_library(<name> [JOINS <library>] SOURCES <file>... [PUBLIC <library>...] [PRIVATE <library>...])
# In a quick build, it becomes a part of the library that it joins. Half of the time for separate files goes into
# instantiating the same templates again.
function(shaderkiln_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" JOINS "SOURCES;PUBLIC;PRIVATE")
  if(arg_JOINS AND SHADERKILN_QUICK_BUILD)
    add_library(${name} ALIAS ${arg_JOINS})
    set_property(TARGET ${arg_JOINS} APPEND PROPERTY SHADERKILN_PARTS ${name})
    get_target_property(parts ${arg_JOINS} SHADERKILN_PARTS)
    list(REMOVE_ITEM arg_PUBLIC ${arg_JOINS} ${parts})
    target_sources(${arg_JOINS} PRIVATE ${arg_SOURCES})
    target_link_libraries(${arg_JOINS} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    return()
  endif()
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
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
      target_sources(${name} PRIVATE "${Shaderkiln_SOURCE_DIR}/plugin/base/system/block_cache.cpp")
    endif()
  endif()
endfunction()

# Has a shared library export only what matches one of the patterns that follow its name.
function(shaderkiln_export_only target)
  # Hidden visibility reaches neither the standard library's templates nor SPIRV-Tools.
  if(APPLE AND ZIG_TARGET)
    # Zig's linker has no such option.
  elseif(APPLE)
    list(TRANSFORM ARGN PREPEND "LINKER:-exported_symbol,_" OUTPUT_VARIABLE options)
    target_link_options(${target} PRIVATE ${options})
  elseif(NOT WIN32)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.exports")
    file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script,${script}")
  endif()
endfunction()

# Lets users link the target as Shaderkiln::<name>, with the headers in include/ beside the caller.
function(shaderkiln_offer_library target name)
  set(headers "${CMAKE_CURRENT_SOURCE_DIR}/include")
  add_library(Shaderkiln::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${headers}>"
    INTERFACE_COMPILE_FEATURES ""
    EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY SHADERKILN_LIBRARIES ${target})
  if(SHADERKILN_INSTALL)
    install(DIRECTORY "${headers}/" TYPE INCLUDE)
  else()
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# shaderkiln_add_shared_library(<name> OUTPUT_NAME <file> EXPORTS <pattern> SOURCES <file>... LIBRARIES <library>...)
# A library that is offered as <name>. <pattern> matches the linker's names for all that it exports.
function(shaderkiln_add_shared_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_NAME;EXPORTS" "SOURCES;LIBRARIES")
  set(target shaderkiln_shared_${name})
  add_library(${target} SHARED ${arg_SOURCES})
  shaderkiln_configure_target(${target})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  target_include_directories(${target} PRIVATE include)
  target_compile_definitions(${target} PRIVATE SHADERKILN_BUILDING)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${arg_OUTPUT_NAME}
    # The plugin has the program's name, and lies beside it.
    PDB_NAME shaderkiln-${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY "${Shaderkiln_BINARY_DIR}/bin"
    RUNTIME_OUTPUT_DIRECTORY "${Shaderkiln_BINARY_DIR}/bin")
  shaderkiln_export_only(${target} ${arg_EXPORTS})
  shaderkiln_link_runtime(${target})
  shaderkiln_optimize(${target} 2 1)
  if(WIN32)
    # The same name from every toolchain, for LoadLibrary.
    set_target_properties(${target} PROPERTIES PREFIX "")
  endif()
  shaderkiln_offer_library(${target} ${name})
endfunction()
