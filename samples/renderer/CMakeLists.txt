# A Vulkan 1.3 program without a window. It draws a lit scene to a PNG, and checks a compute pass over the picture.
# Its shaders are embedded, and its features and layouts come from their reflection.

cmake_minimum_required(VERSION 3.22)
project(Renderer LANGUAGES CXX)

find_package(Shaderkiln REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)

add_library(shader_headers INTERFACE)
target_include_directories(shader_headers INTERFACE include)

add_shader_program(lit
  SOURCES shaders/lit.vert shaders/lit.frag
  LIBRARIES shader_headers
  PERMUTATIONS SHAPE=SPHERE,FLOOR SHADOWS=0,1
  TARGET_ENV vulkan1.3
  EMBED)
add_shader_program(histogram SOURCES shaders/histogram.comp LIBRARIES shader_headers TARGET_ENV vulkan1.3 EMBED)

add_executable(renderer gpu.cpp main.cpp measure.cpp program.cpp render.cpp scene.cpp)
target_compile_features(renderer PRIVATE cxx_std_20)
target_link_libraries(renderer PRIVATE histogram lit PNG::PNG Shaderkiln::vulkan Vulkan::Vulkan)
