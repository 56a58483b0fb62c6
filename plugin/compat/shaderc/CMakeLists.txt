# libshaderc's interface in its three forms. They are built into the compatibility prefix, which cmake/Compat.cmake
# completes.

set(spirv_tools ${shaderkiln_spirv_tools})
set(assembly ../../build/spirv/absent/assembly.cpp)
if(spirv_tools)
  set(assembly ../../build/spirv/assembly.cpp)
endif()
set(libraries "${PROJECT_BINARY_DIR}/${shaderkiln_compat_prefix}/lib")

add_library(shaderkiln_shaderc_objects OBJECT compile.cpp enums.cpp includer.cpp options.cpp results.cpp ${assembly})
set_target_properties(shaderkiln_shaderc_objects PROPERTIES UNITY_BUILD ON)
shaderkiln_optimize(shaderkiln_shaderc_objects 2 1)
shaderkiln_configure_target(shaderkiln_shaderc_objects)
target_include_directories(shaderkiln_shaderc_objects PUBLIC include)
target_compile_definitions(shaderkiln_shaderc_objects PRIVATE SHADERC_SHAREDLIB SHADERC_IMPLEMENTATION)
target_link_libraries(shaderkiln_shaderc_objects PUBLIC shaderkiln_compiler ${spirv_tools})

set(objects $<TARGET_OBJECTS:shaderkiln_shaderc_objects> ${shaderkiln_source_for_xcode})

# Distributions have the first name, and the Vulkan SDK has the second.
foreach(name IN ITEMS shaderc shaderc_shared)
  add_library(shaderkiln_${name} SHARED ${objects})
  target_link_libraries(shaderkiln_${name} PRIVATE shaderkiln_compiler ${spirv_tools})
  target_include_directories(shaderkiln_${name} INTERFACE include)
  shaderkiln_export_only(shaderkiln_${name} shaderc_*)
  shaderkiln_link_runtime(shaderkiln_${name})
  # A generator expression keeps a multi-config generator from adding a folder.
  set_target_properties(shaderkiln_${name} PROPERTIES
    OUTPUT_NAME ${name}
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "$<1:${libraries}>"
    ARCHIVE_OUTPUT_DIRECTORY "$<1:${libraries}>"
    RUNTIME_OUTPUT_DIRECTORY "$<1:${libraries}/../bin>")
endforeach()
if(WIN32)
  # As in the Vulkan SDK.
  set_target_properties(shaderkiln_shaderc_shared PROPERTIES PREFIX "")
endif()
shaderkiln_add_libraries_to_compat_prefix(shaderkiln_shaderc shaderkiln_shaderc_shared)
set(version 2026.3.1)
shaderkiln_write_pkg_config(shaderc libshaderc ${version} -lshaderc_shared)

if(NOT SHADERKILN_CXX_LIBRARIES)
  return()
endif()

add_library(shaderkiln_shaderc_combined STATIC ${objects} $<TARGET_OBJECTS:shaderkiln_compiler>)
set_target_properties(shaderkiln_shaderc_combined PROPERTIES
  OUTPUT_NAME shaderc_combined
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${libraries}>")
set(link -lshaderc_combined)
if(spirv_tools)
  get_target_property(spirv_tools_type ${spirv_tools} TYPE)
endif()
if(spirv_tools_type STREQUAL "SHARED_LIBRARY")
  string(APPEND link " -lSPIRV-Tools")
elseif(spirv_tools)
  add_custom_command(TARGET shaderkiln_shaderc_combined POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DAR=${CMAKE_AR}" "-DMSVC=${MSVC}" "-DARCHIVE=$<TARGET_FILE:shaderkiln_shaderc_combined>"
      "-DLIBRARY=$<TARGET_FILE:${spirv_tools}>" -P "${PROJECT_SOURCE_DIR}/cmake/MergeArchive.cmake"
    VERBATIM)
endif()
shaderkiln_add_libraries_to_compat_prefix(shaderkiln_shaderc_combined)
foreach(name IN ITEMS shaderc_combined shaderc_static)
  shaderkiln_write_pkg_config(${name} libshaderc ${version} "${link} ${runtime}")
endforeach()
