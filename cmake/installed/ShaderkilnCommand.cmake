# The command behind add_shader_program() and add_shader_programs(). These functions read the caller's variables.

# The program that compiles shaders must run on this machine, whatever the project is built for.
function(_shaderkiln_find_host_executable)
  if(SHADERKILN_EXECUTABLE)
    set(executable "${SHADERKILN_EXECUTABLE}" PARENT_SCOPE)
    return()
  endif()
  # Built from source for this machine, or else installed.
  set(tool Shaderkiln::shaderkiln)
  if(TARGET shaderkiln_on_host)
    set(tool shaderkiln_on_host)
  endif()
  # In a cross build, CMake does not promise to resolve a command that is a target's name.
  set(executable "$<TARGET_FILE:${tool}>" PARENT_SCOPE)
endfunction()

# Make does not miss a byproduct, so the depfile lists them all. And CMake only ever adds to its own copy of the
# depfile, where a deleted header would rerun the command for ever.
function(_shaderkiln_adapt_to_make)
  set(declared "" PARENT_SCOPE)
  set(extras --depfile-wildcards COMMAND "${CMAKE_COMMAND}" -E rm -f
    "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${builder}.dir/compiler_depend.internal" PARENT_SCOPE)
endfunction()

# What generates headers comes before a build, and before a watch.
function(_shaderkiln_add_dependencies)
  if(arg_LIBRARIES)
    add_dependencies(${builder} ${arg_LIBRARIES})
  endif()
  foreach(dependency IN LISTS arg_LIBRARIES arg_DEPENDS)
    if(TARGET "${dependency}")
      add_dependencies(shaderkiln_watch ${dependency})
    endif()
  endforeach()
endfunction()

# Adds the target <builder>, which runs `shaderkiln build` with the caller's `flags`. The source files follow.
function(_shaderkiln_add_command builder comment)
  set(executable Shaderkiln::shaderkiln)
  if(SHADERKILN_EXECUTABLE OR CMAKE_CROSSCOMPILING)
    _shaderkiln_find_host_executable()
  endif()

  get_property(has_calls DIRECTORY PROPERTY _SHADERKILN_HAS_CALLS)
  if(NOT has_calls)
    _shaderkiln_start_calls()
  endif()
  string(ASCII 30 end)
  set_property(DIRECTORY APPEND_STRING PROPERTY _SHADERKILN_CALLS
    "${words};PACK_FILE;$<GENEX_EVAL:$<TARGET_PROPERTY:${name},SHADER_PACK>>${end}")

  # A target cannot list a source that something else is yet to generate.
  set(absent "")
  set(present "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    if(EXISTS "${source}")
      list(APPEND present "${source}")
    else()
      list(APPEND absent "${source}")
    endif()
  endforeach()

  set(stamp "${private}/${name}.stamp")
  cmake_policy(GET CMP0116 depfile_policy)
  if(depfile_policy STREQUAL "OLD")
    cmake_path(RELATIVE_PATH stamp BASE_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE extras)
    string(PREPEND extras --depfile-target=)
  elseif(CMAKE_GENERATOR MATCHES "Make")
    _shaderkiln_adapt_to_make()
  else()
    set(extras "")
  endif()

  # The stamp is touched by every run, and the real outputs only when they change.
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${executable}" build --quiet "--cmake-call=${words}" ${flags}
      "--stamp=${stamp}" "--depfile=${stamp}.d" "--declared-outputs=${declared}" ${extras}
    DEPENDS "${executable}" ${present} ${absent} ${arg_DEPENDS}
    DEPFILE "${stamp}.d"
    BYPRODUCTS ${byproducts}
    COMMENT "${comment}"
    VERBATIM)
  add_custom_target(${builder} ALL DEPENDS "${stamp}" SOURCES ${present})
  if(arg_LIBRARIES OR arg_DEPENDS)
    _shaderkiln_add_dependencies()
  endif()
endfunction()

# Adds the target `name`, which writes `pack` from the folders that follow.
function(_shaderkiln_add_pack_command)
  set(executable Shaderkiln::shaderkiln)
  if(SHADERKILN_EXECUTABLE OR CMAKE_CROSSCOMPILING)
    _shaderkiln_find_host_executable()
  endif()
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/shaderkiln/${name}-$<CONFIG>.stamp")
  set(extras "")
  if(CMAKE_GENERATOR MATCHES "Make")
    set(builder ${name})
    _shaderkiln_adapt_to_make()
    list(APPEND extras DEPFILE "${stamp}.d")
  else()
    # A manifest changes exactly when its program's bytes do.
    list(TRANSFORM ARGN APPEND /manifest.json OUTPUT_VARIABLE manifests)
    list(APPEND extras DEPENDS ${manifests})
  endif()
  # A command on Windows may have 8,191 characters.
  set(folders ${ARGN})
  if(ARGC GREATER 16)
    list(JOIN folders "\"\n\"" lines)
    file(GENERATE OUTPUT "${stamp}.rsp" CONTENT "\"${lines}\"\n")
    set(folders "@${stamp}.rsp")
    list(APPEND extras DEPENDS "${stamp}.rsp")
  endif()
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${executable}" pack ${folders}  "--output=${pack}" "--stamp=${stamp}" "--depfile=${stamp}.d" ${extras}
    DEPENDS "${executable}"
    BYPRODUCTS "${pack}"
    COMMENT "Writing shader pack ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stamp}")
endfunction()
