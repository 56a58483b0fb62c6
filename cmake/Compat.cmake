# The compatibility prefix: a folder shaped like a Vulkan SDK, both in the build folder and in an installation.

# Not CMAKE_INSTALL_LIBDIR, so that the path is the same on every system.
set(shaderkiln_compat_prefix lib/shaderkiln/compat)
set(built_prefix "${PROJECT_BINARY_DIR}/${shaderkiln_compat_prefix}")

add_subdirectory(plugin/compat/shaderc)

file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/plugin/compat/shaderc/include/shaderc/*")
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  configure_file("${header}" "${built_prefix}/include/shaderc/${name}" COPYONLY)
endforeach()

set(name shaderc)
set(link -lshaderc_shared)
configure_file(cmake/shaderc.pc.in "${built_prefix}/lib/pkgconfig/${name}.pc" @ONLY)

# A program in C needs the C++ runtime too.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(TRANSFORM runtime PREPEND -l)
list(JOIN runtime " " runtime)
set(link "-lshaderc_combined ${runtime}")
foreach(name IN ITEMS shaderc_combined shaderc_static)
  configure_file(cmake/shaderc.pc.in "${built_prefix}/lib/pkgconfig/${name}.pc" @ONLY)
endforeach()

install(DIRECTORY "${built_prefix}/include" DESTINATION ${shaderkiln_compat_prefix})
install(DIRECTORY "${built_prefix}/lib/pkgconfig" DESTINATION ${shaderkiln_compat_prefix}/lib)
install(TARGETS shaderkiln_shaderc shaderkiln_shaderc_shared shaderkiln_shaderc_combined
  LIBRARY DESTINATION ${shaderkiln_compat_prefix}/lib
  ARCHIVE DESTINATION ${shaderkiln_compat_prefix}/lib
  RUNTIME DESTINATION ${shaderkiln_compat_prefix}/bin)

# Puts a program into the prefix under other names: as links, or on Windows as copies.
function(shaderkiln_add_to_compat_prefix target)
  file(RELATIVE_PATH to_programs "${CMAKE_INSTALL_PREFIX}/${shaderkiln_compat_prefix}/bin" "${CMAKE_INSTALL_FULL_BINDIR}")
  set(links "${PROJECT_BINARY_DIR}/compat-links")
  file(MAKE_DIRECTORY "${built_prefix}/bin" "${links}")
  set(commands "")
  foreach(name IN LISTS ARGN)
    if(WIN32)
      list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:${target}>" "${built_prefix}/bin/${name}.exe")
      install(PROGRAMS "$<TARGET_FILE:${target}>" DESTINATION ${shaderkiln_compat_prefix}/bin RENAME ${name}.exe)
    else()
      list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE:${target}>" "${built_prefix}/bin/${name}")
      file(CREATE_LINK "${to_programs}/${target}" "${links}/${name}" SYMBOLIC)
      install(FILES "${links}/${name}" DESTINATION ${shaderkiln_compat_prefix}/bin)
    endif()
  endforeach()
  set(stamp "${links}/${target}.stamp")
  add_custom_command(OUTPUT "${stamp}" ${commands} COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}" DEPENDS ${target} VERBATIM)
  target_sources(shaderkiln_compat PRIVATE "${stamp}")
endfunction()

add_custom_target(shaderkiln_compat ALL)
add_dependencies(shaderkiln_compat shaderkiln_shaderc shaderkiln_shaderc_shared shaderkiln_shaderc_combined)
shaderkiln_add_to_compat_prefix(shaderkiln-glslc glslc)
shaderkiln_add_to_compat_prefix(shaderkiln-glslang glslang glslangValidator)
if(WIN32)
  # A copy looks for its helper beside itself.
  shaderkiln_add_to_compat_prefix(shaderkiln-spirv shaderkiln-spirv)
endif()
