# A bindless renderer for Vulkan 1.3, without a window and without a line of layout code. Two programs share set 0, which
# is bound once, and the structure Material. They come from a pack, and are loaded again when it changes: run the target
# shaderkiln_watch beside the program, and edit a shader. The generated headers give the types that the game was built for.

cmake_minimum_required(VERSION 3.22)
project(Bindless LANGUAGES CXX)

find_package(Shaderkiln REQUIRED)
find_package(Vulkan REQUIRED)

foreach(name IN ITEMS backdrop tiles)
  add_shader_program(${name}
    SOURCES shaders/${name}.vert shaders/${name}.frag
    TARGET_ENV vulkan1.3
    SHARED_SET 0
    EMBED
    EMBED_TYPE "vec4=std::array<float,4>"
    EMBED_INCLUDE array)
endforeach()
add_shader_pack(game PROGRAMS backdrop tiles)

# The rest of Vulkan is the same as in that sample.
set(renderer ../renderer)
add_executable(bindless main.cpp ${renderer}/gpu.cpp ${renderer}/program.cpp ${renderer}/render.cpp)
target_include_directories(bindless PRIVATE ${renderer})
target_compile_features(bindless PRIVATE cxx_std_20)
target_link_libraries(bindless PRIVATE backdrop tiles Shaderkiln::loader Vulkan::Vulkan)
