# A project that was written for glslc, and knows nothing of Shaderkiln. One variable switches it over:
#
#   cmake -B build -DVulkan_GLSLC_EXECUTABLE="$(command -v shaderkiln-glslc)"

cmake_minimum_required(VERSION 3.22)
project(Triangle LANGUAGES C)

find_package(Vulkan REQUIRED)
if(NOT TARGET Vulkan::glslc)
  message(FATAL_ERROR "There is no glslc. Set Vulkan_GLSLC_EXECUTABLE.")
endif()

foreach(shader IN ITEMS triangle.vert triangle.frag)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}")
  set(module "${CMAKE_CURRENT_BINARY_DIR}/${shader}.spv")
  add_custom_command(OUTPUT "${module}"
    COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -MD -MF "${module}.d" "${source}" -o "${module}"
    DEPENDS "${source}"
    DEPFILE "${module}.d"
    VERBATIM)
  list(APPEND modules "${module}")
endforeach()
add_custom_target(shaders ALL DEPENDS ${modules})
