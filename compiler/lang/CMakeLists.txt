# Generates the language's tables from the definition files.

find_package(nlohmann_json REQUIRED)
find_path(SHADERKILN_SPIRV_GRAMMAR_DIR spirv.core.grammar.json PATH_SUFFIXES spirv/unified1 REQUIRED
  DOC "The folder of SPIRV-Headers that holds the JSON grammars")

add_executable(shaderkiln_generator
  ../base/format.cpp
  generator/functions.cpp
  generator/grammar.cpp
  generator/language.cpp
  generator/lines.cpp
  generator/main.cpp
  generator/output.cpp
  generator/type_names.cpp
  generator/variables.cpp)
shaderkiln_configure_target(shaderkiln_generator)
target_link_libraries(shaderkiln_generator PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json)
set_target_properties(shaderkiln_generator PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# In order: a file may use the `let` variables and the records of those before it.
set(definitions
  features words limits stages math textures memory compatibility
  extensions/arb
  extensions/es
  extensions/syntax
  extensions/buffers
  extensions/sized_types
  extensions/microscaling
  extensions/subgroups
  extensions/sampling
  extensions/rasterization
  extensions/mesh
  extensions/ray_tracing
  extensions/cooperative_matrix
  extensions/vectors
  extensions/amd
  extensions/arm
  extensions/intel
  extensions/nvidia
  extensions/nvidia_mesh
  extensions/nvidia_rays
  extensions/qualcomm)
list(TRANSFORM definitions REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/definitions/\\0.def")
list(PREPEND definitions "${CMAKE_CURRENT_SOURCE_DIR}/definitions/spirv_additions.json")

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_custom_command(
  OUTPUT "${generated}/tables.inc" "${generated}/enums.hpp" "${generated}/spirv.hpp"
  COMMAND shaderkiln_generator "${generated}" "${SHADERKILN_SPIRV_GRAMMAR_DIR}" ${definitions}
  DEPENDS shaderkiln_generator ${definitions} "${SHADERKILN_SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json"
  COMMENT "Generating the language tables"
  VERBATIM)
add_custom_target(shaderkiln_tables DEPENDS "${generated}/tables.inc")
