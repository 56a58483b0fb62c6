# An asset cooker in C99. It loads the plugin at run time, and serves it sources from memory.

cmake_minimum_required(VERSION 3.22)
project(Cooker LANGUAGES C)

find_package(Shaderkiln REQUIRED)

add_executable(cooker assets.c cooker.c library.c)
set_target_properties(cooker PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
# Only the header and the library's path. To link it instead, name Shaderkiln::plugin as a library.
target_include_directories(cooker PRIVATE $<TARGET_PROPERTY:Shaderkiln::plugin,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(cooker PRIVATE PLUGIN_PATH="$<TARGET_FILE:Shaderkiln::plugin>")
target_link_libraries(cooker PRIVATE ${CMAKE_DL_LIBS})
