# The CMake package, both installed and within the build folder.

include(CMakePackageConfigHelpers)

get_property(executables GLOBAL PROPERTY SHADERKILN_EXECUTABLES)
set(package_files cmake/AddShaderProgram.cmake cmake/ShaderkilnConfig.cmake)
set(version_file "${PROJECT_BINARY_DIR}/ShaderkilnConfigVersion.cmake")
# The package holds only tools, which serve a project of any architecture.
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

export(TARGETS ${executables} NAMESPACE Shaderkiln:: FILE "${PROJECT_BINARY_DIR}/ShaderkilnTargets.cmake")
foreach(file IN LISTS package_files)
  configure_file(${file} "${PROJECT_BINARY_DIR}" COPYONLY)
endforeach()

option(SHADERKILN_INSTALL "Give Shaderkiln install rules" ${PROJECT_IS_TOP_LEVEL})
if(SHADERKILN_INSTALL)
  include(GNUInstallDirs)
  # Under share/, a project that has enabled no language finds it too.
  set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/Shaderkiln")
  install(TARGETS ${executables} EXPORT Shaderkiln RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
  install(EXPORT Shaderkiln NAMESPACE Shaderkiln:: FILE ShaderkilnTargets.cmake DESTINATION "${package_folder}")
  install(FILES ${package_files} "${version_file}" DESTINATION "${package_folder}")
  install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/shaderkiln")
endif()
