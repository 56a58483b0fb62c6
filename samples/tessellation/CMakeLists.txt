# The five classic stages in OpenGL 4.5 with GL_ARB_gl_spirv, without a window. They turn an octahedron into a hilly
# planet, and transform feedback captures its triangles. The program checks that `precise` has left no crack.

cmake_minimum_required(VERSION 3.22)
project(Tessellation LANGUAGES CXX)

find_package(Shaderkiln REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_shader_program(planet
  SOURCES shaders/planet.vert shaders/planet.tesc shaders/planet.tese shaders/planet.geom shaders/planet.frag
  TARGET_ENV opengl
  EMBED)

add_executable(tessellation context.cpp main.cpp)
target_compile_definitions(tessellation PRIVATE GL_GLEXT_PROTOTYPES)
target_link_libraries(tessellation PRIVATE planet OpenGL::EGL OpenGL::OpenGL)
