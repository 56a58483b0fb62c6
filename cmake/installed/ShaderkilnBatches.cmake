# The commands. The calls of a directory that wait for the same things form a batch, which one command builds. Each
# call's own target only fails if the batch has left an error for it. plugin/build/engine/cmake_build.hpp has the reasons.

# Sets `executable`, which must run on this machine, whatever the project is built for.
macro(_shaderkiln_find_executable)
  set(executable Shaderkiln::shaderkiln)
  if(SHADERKILN_EXECUTABLE)
    set(executable "${SHADERKILN_EXECUTABLE}")
  elseif(TARGET shaderkiln_on_host)
    set(executable "$<TARGET_FILE:shaderkiln_on_host>")
  elseif(CMAKE_CROSSCOMPILING)
    # In a cross build, CMake does not promise to resolve a command that is a target's name.
    set(executable "$<TARGET_FILE:Shaderkiln::shaderkiln>")
  endif()
endmacro()

# Sets `extras` for a command of <target> that writes a depfile for Make. CMake copies that without its escapes, and
# only ever adds to its copy, where a deleted header would rerun the command for ever.
function(_shaderkiln_adapt_to_make target)
  set(extras --wildcards COMMAND "${CMAKE_COMMAND}" -E rm -f
    "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal" PARENT_SCOPE)
endfunction()

# Adds the target that stands for the caller's call, and notes the call for its batch.
function(_shaderkiln_add_builder builder)
  _shaderkiln_find_executable()
  get_property(has_builders DIRECTORY PROPERTY _SHADERKILN_HAS_BUILDERS)
  if(NOT has_builders)
    set_property(DIRECTORY PROPERTY _SHADERKILN_HAS_BUILDERS ON)
    cmake_language(DEFER CALL _shaderkiln_add_batches)
    _shaderkiln_add_project_targets()
  endif()
  set_property(DIRECTORY APPEND PROPERTY _SHADERKILN_BUILDERS ${builder})

  # A target cannot list a source that something else is yet to generate.
  set(awaited "${arg_DEPENDS}")
  foreach(source IN LISTS sources)
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${source}" is_generated)
    if(NOT EXISTS "${source}" OR (is_generated AND NOT CMAKE_BINARY_DIR STREQUAL CMAKE_SOURCE_DIR))
      list(APPEND awaited "${source}")
    endif()
    if(EXISTS "${source}")
      list(APPEND shown "${source}")
    endif()
  endforeach()

  set(status "${private}/${name}.status")
  add_custom_command(OUTPUT "${private}/${name}.stamp"
    COMMAND "${executable}" cmake-status "${status}" "${private}/${name}.stamp"
    DEPENDS "${status}"
    COMMENT "Checking shader target ${name}"
    VERBATIM)
  add_custom_target(${builder} ALL DEPENDS "${private}/${name}.stamp" SOURCES ${shown})
  if(arg_LIBRARIES)
    add_dependencies(${builder} ${arg_LIBRARIES})
  endif()
  if(DEFINED arg_SHARED_SET)
    list(POP_BACK arg_SHARED_SET_GROUP group)
    string(MAKE_C_IDENTIFIER "shaderkiln_shared_inputs_${group}" shared_inputs)
    set_property(TARGET ${builder} PROPERTY _SHADERKILN_SHARED_INPUTS ${shared_inputs})
  endif()
  string(ASCII 30 end)
  set_target_properties(${builder} PROPERTIES
    _SHADERKILN_CALL "${words};_SHADERKILN_PACK;$<GENEX_EVAL:$<TARGET_PROPERTY:${name},SHADER_PACK>>\
;_SHADERKILN_INSTALLED;$<TARGET_PROPERTY:${name},_SHADERKILN_INSTALLED>${end}"
    _SHADERKILN_AWAITED "${awaited}"
    _SHADERKILN_INPUTS "${sources};${arg_DEPENDS}"
    _SHADERKILN_OUTPUTS "${status};${declared}")
endfunction()

# Runs at the end of a directory, when add_dependencies() has had its say.
function(_shaderkiln_add_batches)
  get_property(builders DIRECTORY PROPERTY _SHADERKILN_BUILDERS)
  set_property(DIRECTORY PROPERTY _SHADERKILN_BUILDERS "")
  set_property(DIRECTORY PROPERTY _SHADERKILN_HAS_BUILDERS OFF)
  set(private "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/shaderkiln")
  if(_SHADERKILN_MULTI_CONFIG)
    string(APPEND private "/$<CONFIG>")
  endif()
  file(RELATIVE_PATH directory "${CMAKE_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")

  set(batches "")
  foreach(builder IN LISTS builders)
    get_property(needs TARGET ${builder} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    get_property(awaited TARGET ${builder} PROPERTY _SHADERKILN_AWAITED)
    get_property(shared_inputs TARGET ${builder} PROPERTY _SHADERKILN_SHARED_INPUTS)
    # The name outlasts any change to the other calls, and with it what the batch remembers.
    string(SHA1 hash "${directory} ${needs} ${awaited}${shared_inputs}")
    string(SUBSTRING ${hash} 0 10 hash)
    set(batch shaderkiln_batch_${hash})
    # A call that was itself deferred may come after its batch.
    while(TARGET ${batch})
      string(APPEND batch _)
    endwhile()
    if(NOT DEFINED needs_of_${batch})
      list(APPEND batches ${batch})
      set(needs_of_${batch} "${needs}")
      set(awaited_by_${batch} "${awaited}")
      set(shared_inputs_of_${batch} "${shared_inputs}")
    endif()
    foreach(part IN ITEMS CALL INPUTS OUTPUTS)
      get_property(text TARGET ${builder} PROPERTY _SHADERKILN_${part})
      if(NOT part STREQUAL "CALL")
        string(APPEND text ";")
      endif()
      # Unlike a variable, a property grows without being copied.
      set_property(GLOBAL APPEND_STRING PROPERTY ${batch}_${part} "${text}")
    endforeach()
    set_property(TARGET ${builder} PROPERTY _SHADERKILN_BATCH "${private}/${batch}")
    add_dependencies(${builder} ${batch})
  endforeach()
  foreach(batch IN LISTS batches)
    _shaderkiln_add_batch(${batch})
  endforeach()
endfunction()

# A batch with shared sets reads the sources of all who share them. So each such batch waits for the target <all>, and
# that for whatever any of them needs.
function(_shaderkiln_await_shared_inputs batch all)
  if(NOT TARGET ${all})
    add_custom_target(${all})
  endif()
  add_custom_target(${batch}_inputs DEPENDS ${awaited_by_${batch}})
  if(needs_of_${batch})
    add_dependencies(${batch}_inputs ${needs_of_${batch}})
  endif()
  add_dependencies(${all} ${batch}_inputs)
  add_dependencies(${batch} ${all})
endfunction()

function(_shaderkiln_add_batch batch)
  _shaderkiln_find_executable()
  foreach(part IN ITEMS CALL INPUTS OUTPUTS)
    get_property(${part} GLOBAL PROPERTY ${batch}_${part})
  endforeach()
  set(stem "${private}/${batch}")
  file(GENERATE OUTPUT "${stem}.calls" CONTENT "${CALL}")
  set_property(TARGET shaderkiln_project APPEND PROPERTY _SHADERKILN_CALL_FILES "${stem}.calls")
  get_property(index TARGET shaderkiln_project PROPERTY _SHADERKILN_INDEX)
  set(command "${executable}" cmake-build "${stem}" "${index}" "${CMAKE_SOURCE_DIR}" "${CMAKE_BINARY_DIR}")
  set(byproducts ${OUTPUTS} "${stem}.packed")
  list(REMOVE_DUPLICATES byproducts)
  # The depfile lists the outputs that are not declared. If one came to be, what Ninja remembers would be a cycle.
  string(SHA1 hash "${byproducts}")
  string(SUBSTRING ${hash} 0 10 hash)
  set(built "${stem}-${hash}.stamp")
  set(stamp "${built}")
  set(extras "")

  if(CMAKE_GENERATOR MATCHES "Ninja")
    # From 1.12 on, Ninja runs a command again if it has left a byproduct untouched and a prerequisite has changed since
    # its start, as an undeclared output or its folder has. So the byproducts belong to a second command, which builds
    # only if one of them is missing.
    set(extras "--reconfigure=${CMAKE_BINARY_DIR}/CMakeFiles/shaderkiln/reconfigure")
    set(stamp "${stem}.confirmed")
    file(GENERATE OUTPUT "${stem}.byproducts" CONTENT "${byproducts}")
    add_custom_command(OUTPUT "${stamp}"
      COMMAND ${command} "${stamp}" "--restore=${stem}.byproducts" ${extras}
      DEPENDS "${built}"
      BYPRODUCTS ${byproducts}
      COMMENT "Confirming shaders"
      VERBATIM)
    set(byproducts "")
  elseif(CMAKE_GENERATOR MATCHES "Make")
    _shaderkiln_adapt_to_make(${batch})
  endif()
  add_custom_command(OUTPUT "${built}"
    COMMAND ${command} "${built}" "--depfile=${built}.d" ${extras}
    DEPENDS "${executable}" "${stem}.calls" ${INPUTS}
    DEPFILE "${built}.d"
    BYPRODUCTS ${byproducts}
    COMMENT "Building shaders"
    VERBATIM)
  add_custom_target(${batch} DEPENDS "${stamp}")
  if(needs_of_${batch})
    add_dependencies(${batch} ${needs_of_${batch}})
  endif()
  if(shared_inputs_of_${batch})
    _shaderkiln_await_shared_inputs(${batch} ${shared_inputs_of_${batch}})
  endif()
  # What generates headers also comes before a watch.
  foreach(dependency IN LISTS needs_of_${batch} awaited_by_${batch})
    if(TARGET "${dependency}")
      add_dependencies(shaderkiln_watch ${dependency})
    endif()
  endforeach()
endfunction()

# Adds the target `name`, which writes `pack` from `folders`. One of `changes` changes whenever a program's bytes do.
function(_shaderkiln_add_pack_command)
  _shaderkiln_find_executable()
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/shaderkiln/${name}-$<CONFIG>.stamp")
  # `clean` deletes a declared file. One that is there already is declared only if it is a pack.
  set(declared "${pack}")
  if(EXISTS "${pack}")
    file(READ "${pack}" start LIMIT 8 HEX)
    if(NOT start STREQUAL "894b494c4e0d0a1a")
      set(declared "")
    endif()
  endif()
  set(extras "")
  if(CMAKE_GENERATOR MATCHES "Make")
    # Make does not miss a byproduct, so the depfile lists the pack.
    _shaderkiln_adapt_to_make(${name})
    list(APPEND extras DEPFILE "${stamp}.d")
  endif()
  # A command on Windows may have 8,191 characters.
  list(LENGTH folders count)
  if(count GREATER 16)
    list(JOIN folders "\"\n\"" lines)
    file(GENERATE OUTPUT "${stamp}.rsp" CONTENT "\"${lines}\"\n")
    set(folders "@${stamp}.rsp")
    list(APPEND changes "${stamp}.rsp")
  endif()
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${executable}" pack ${folders} "--output=${pack}" "--stamp=${stamp}" "--depfile=${stamp}.d" ${extras}
    DEPENDS "${executable}" ${changes}
    BYPRODUCTS ${declared}
    COMMENT "Writing shader pack ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stamp}")
endfunction()
