# The targets shaderkiln_project and shaderkiln_watch, which cover every shader program of the build tree.
#
# Generator expressions can yield any text, and CMake cannot escape it for JSON. So each folder lists the arguments of
# its programs, one a line, and shaderkiln makes the project file of them.

# Runs at the end of a folder, whose imported targets the generator expressions may name.
function(_shaderkiln_write_calls)
  get_property(calls DIRECTORY PROPERTY _SHADERKILN_CALLS)
  set_property(DIRECTORY PROPERTY _SHADERKILN_CALLS)
  set_property(DIRECTORY PROPERTY _SHADERKILN_HAS_CALLS OFF)
  get_property(files TARGET shaderkiln_project PROPERTY _SHADERKILN_CALL_FILES)
  list(LENGTH files number)
  set(file "${CMAKE_BINARY_DIR}/CMakeFiles/shaderkiln/calls-${number}-$<CONFIG>.txt")
  set_property(TARGET shaderkiln_project APPEND PROPERTY _SHADERKILN_CALL_FILES "${file}")
  file(GENERATE OUTPUT "${file}" CONTENT "${calls}")
endfunction()

# The first program of a folder calls this, and has set `executable`.
function(_shaderkiln_start_calls)
  set_property(DIRECTORY PROPERTY _SHADERKILN_HAS_CALLS ON)
  cmake_language(DEFER CALL _shaderkiln_write_calls)
  if(TARGET shaderkiln_project)
    return()
  endif()

  # Not shaderkiln.json, which in an in-source build may be the user's.
  set(project "${CMAKE_BINARY_DIR}/shaderkiln-project.json")
  if(_SHADERKILN_MULTI_CONFIG)
    set(project "${CMAKE_BINARY_DIR}/shaderkiln-project-$<CONFIG>.json")
  endif()
  set(files "$<GENEX_EVAL:$<TARGET_PROPERTY:shaderkiln_project,_SHADERKILN_CALL_FILES>>")
  add_custom_command(OUTPUT "${project}"
    COMMAND "${executable}" project "--output=${project}" "${files}"
    DEPENDS "${executable}" "${files}"
    COMMENT "Writing the shaders' project file"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(shaderkiln_project ALL DEPENDS "${project}")
  add_custom_target(shaderkiln_watch COMMAND "${executable}" build --watch "--project=${project}"
    USES_TERMINAL VERBATIM)
  add_dependencies(shaderkiln_watch shaderkiln_project)
endfunction()
