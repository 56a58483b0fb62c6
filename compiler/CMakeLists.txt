find_package(fmt REQUIRED)

add_subdirectory(lang)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp opt/*/*.cpp)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/api/compile.cpp")
add_library(shaderkiln_compiler STATIC ${sources})
shaderkiln_configure_target(shaderkiln_compiler)
add_dependencies(shaderkiln_compiler shaderkiln_tables)
target_include_directories(shaderkiln_compiler PUBLIC "$<BUILD_INTERFACE:${Shaderkiln_BINARY_DIR}>")
# Header-only, because the executables are linked statically and Debian's fmt is a shared library.
target_link_libraries(shaderkiln_compiler PUBLIC fmt::fmt-header-only)
# Small files spend most of their build in the headers, so each phase is compiled as one.
set_target_properties(shaderkiln_compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(phase "base|diag|lang|preprocess|parse" "fold|ast|sema" "analysis|spirv" "link|reflect|dump"
    "opt|opt/[a-z]+")
  set(files ${sources})
  list(FILTER files INCLUDE REGEX "/(${phase})/[^/]+$")
  string(MAKE_C_IDENTIFIER "${phase}" group)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_subdirectory(api)
