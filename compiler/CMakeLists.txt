find_package(fmt REQUIRED)

add_subdirectory(lang)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/api/compile.cpp")
add_library(shaderkiln_compiler STATIC ${sources})
shaderkiln_configure_target(shaderkiln_compiler)
add_dependencies(shaderkiln_compiler shaderkiln_tables)
target_include_directories(shaderkiln_compiler PUBLIC "$<BUILD_INTERFACE:${Shaderkiln_BINARY_DIR}>")
# Header-only, because the executables are linked statically and Debian's fmt is a shared library.
target_link_libraries(shaderkiln_compiler PUBLIC fmt::fmt-header-only)
target_precompile_headers(shaderkiln_compiler PRIVATE
  <algorithm> <deque> <fmt/format.h> <map> <memory_resource> <optional> <ranges> <span> <string> <unordered_map>
  <variant> <vector>)

add_subdirectory(api)
