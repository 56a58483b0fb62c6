find_package(fmt REQUIRED)

add_subdirectory(lang)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp opt/*/*.cpp sema/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/compiler/api/[^/]+$")
add_library(shaderkiln_compiler STATIC ${sources})
shaderkiln_configure_target(shaderkiln_compiler)
add_dependencies(shaderkiln_compiler shaderkiln_tables)
target_include_directories(shaderkiln_compiler PUBLIC "$<BUILD_INTERFACE:${Shaderkiln_BINARY_DIR}>")
# Header-only, because the executables are linked statically and Debian's fmt is a shared library.
target_link_libraries(shaderkiln_compiler PUBLIC fmt::fmt-header-only)
option(SHADERKILN_CHECKS "Check the compiler's invariants in an optimized build too" OFF)
target_compile_definitions(shaderkiln_compiler PUBLIC $<$<BOOL:${SHADERKILN_CHECKS}>:SHADERKILN_CHECKS>)
# Small files spend most of their build in the headers, so each phase is compiled as one.
set_target_properties(shaderkiln_compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(phase "base|diag|lang|preprocess|parse" "fold|ast|sema|sema/(core|qualifiers|declarations)"
    "sema/(types|expressions|calls)" "analysis|spirv" "link|reflect|dump" "opt|opt/[a-z]+")
  set(files ${sources})
  list(FILTER files INCLUDE REGEX "/(${phase})/[^/]+$")
  string(MAKE_C_IDENTIFIER "${phase}" group)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_subdirectory(api)
