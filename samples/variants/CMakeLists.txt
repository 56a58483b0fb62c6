# Named and sparse variants. shaderkiln.json declares the same two programs without CMake.

cmake_minimum_required(VERSION 3.22)
project(Variants LANGUAGES CXX)

find_package(Shaderkiln REQUIRED)

# One file holds both stages. Of the 3 x 2 x 2 combinations, those that sample a map without coordinates cannot
# compile, and the depth pass has no use for a normal map. That leaves 8.
add_shader_program(surface
  SOURCES
    shaders/surface.glsl --stage=vert -DVERTEX_STAGE
    shaders/surface.glsl --stage=frag
  NAMED_VARIANTS
    opaque
    blended -DBLENDED
    depth -DDEPTH_ONLY
  PERMUTATIONS HAS_UV NORMAL_MAP
  EXCLUDE_VARIANTS NORMAL_MAP,!HAS_UV NORMAL_MAP,DEPTH_ONLY
  EMBED)

# Without axes, each variant has a file of its own name: shaders/reduce/reduce.subgroup.comp.spv.
add_shader_program(reduce
  SOURCES shaders/reduce.comp
  NAMED_VARIANTS
    portable
    subgroup -DUSE_SUBGROUPS --target-env=vulkan1.1)

add_executable(choose choose.cpp)
target_link_libraries(choose PRIVATE surface)
