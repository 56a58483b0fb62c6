# <shaderkiln/variant.h> and <shaderkiln/vulkan.h>, which need no library.
add_library(shaderkiln_vulkan INTERFACE)
add_library(Shaderkiln::vulkan ALIAS shaderkiln_vulkan)
target_include_directories(shaderkiln_vulkan INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
set_target_properties(shaderkiln_vulkan PROPERTIES EXPORT_NAME vulkan)
set_property(GLOBAL APPEND PROPERTY SHADERKILN_LIBRARIES shaderkiln_vulkan)
if(SHADERKILN_INSTALL)
  install(DIRECTORY include/ TYPE INCLUDE)
endif()

# Embedded C starts with the text of the first.
file(READ include/shaderkiln/variant.h variant_header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/shaderkiln/variant.h)
configure_file(embed/shared_types.hpp.in embed/shared_types.hpp @ONLY)
