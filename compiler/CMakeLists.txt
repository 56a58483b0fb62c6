add_subdirectory(lang)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp opt/*/*.cpp sema/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/compiler/api/[^/]+$")
# fmt is header-only, because the executables are linked statically and Debian's is a shared library.
shaderkiln_add_library(shaderkiln_compiler SOURCES ${sources} PUBLIC fmt::fmt-header-only)
shaderkiln_optimize(shaderkiln_compiler 3 1)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT SHADERKILN_QUICK_BUILD)
  # Its time goes to many small functions, and to loops of a few rounds. GCC's usual budget for inlining runs out long
  # before the end of a group of sources.
  target_compile_options(shaderkiln_compiler PRIVATE
    "$<${shaderkiln_is_optimized}:--param=inline-unit-growth=150;-fno-tree-loop-vectorize>")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    # GCC would clear and copy a declaration with `rep`, which takes longer to start than the vectors take to finish.
    set(strategy vector_loop:512:noalign,libcall:-1:noalign)
    target_compile_options(shaderkiln_compiler PRIVATE
      "$<${shaderkiln_is_optimized}:-mmemset-strategy=${strategy};-mmemcpy-strategy=${strategy}>")
  endif()
endif()
add_dependencies(shaderkiln_compiler shaderkiln_tables)
set(reflection_headers "${CMAKE_CURRENT_SOURCE_DIR}/reflect/include")
target_include_directories(shaderkiln_compiler PUBLIC
  "$<BUILD_INTERFACE:${Shaderkiln_BINARY_DIR}>" "$<BUILD_INTERFACE:${reflection_headers}>")
option(SHADERKILN_CHECKS "Check the compiler's invariants in an optimized build too" OFF)
target_compile_definitions(shaderkiln_compiler PUBLIC $<$<BOOL:${SHADERKILN_CHECKS}>:SHADERKILN_CHECKS>)
shaderkiln_group_sources(shaderkiln_compiler
  "base|diag|lang|preprocess|parse" "fold|ast|sema|sema/[a-z]+" "analysis|spirv" "link|lint|reflect|compat" "opt|opt/[a-z]+")
set_source_files_properties(compilation.cpp PROPERTIES UNITY_GROUP link_lint_reflect_compat)

if(SHADERKILN_CXX_LIBRARIES)
  add_subdirectory(api)
endif()
