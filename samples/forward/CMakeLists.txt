# The shaders of a small forward renderer: four programs that share headers, one of them embedded in a C++ program.

cmake_minimum_required(VERSION 3.22)
project(Forward LANGUAGES CXX)

find_package(Shaderkiln REQUIRED)

add_library(shader_headers INTERFACE)
target_include_directories(shader_headers INTERFACE include)
target_compile_definitions(shader_headers INTERFACE MAX_LIGHTS=8)

add_shader_program(lit
  SOURCES shaders/lit.vert shaders/lit.frag
  LIBRARIES shader_headers
  PERMUTATIONS SHADOWS=0,1 QUALITY=LOW,HIGH
  TARGET_ENV vulkan1.3
  EMBED)
add_shader_program(sky SOURCES shaders/fullscreen.vert shaders/sky.frag LIBRARIES shader_headers)
add_shader_program(tonemap SOURCES shaders/fullscreen.vert shaders/tonemap.frag LIBRARIES shader_headers)
add_shader_program(particles SOURCES shaders/particles.comp)

add_executable(describe describe.cpp)
target_link_libraries(describe PRIVATE lit)

install_shader_program(sky tonemap particles DESTINATION share/forward)
