# The command behind add_shader_program() and add_shader_programs(). These functions read the caller's variables.
#
# A project may have thousands of programs, and each line that runs for one shows in its configure time. So what few
# programs use is in functions of its own.

# The program that compiles shaders must run on this machine, whatever the project is built for.
function(_shaderkiln_find_host_executable)
  get_target_property(installed Shaderkiln::shaderkiln IMPORTED)
  if(NOT installed)
    _shaderkiln_refuse("this is a cross build. Set SHADERKILN_EXECUTABLE to a shaderkiln for this machine.")
  endif()
  # In a cross build, CMake does not promise to resolve a command that is a target's name.
  set(executable "$<TARGET_FILE:Shaderkiln::shaderkiln>" PARENT_SCOPE)
endfunction()

# Adds to `flags` for the keywords that most programs do without.
function(_shaderkiln_add_rare_flags)
  foreach(keyword IN LISTS arg_KEYWORDS_MISSING_VALUES)
    if(keyword MATCHES "^(DEBUG_INFO|WARNINGS_AS_ERRORS|REQUIRE_VALIDATION)$")
      set(arg_${keyword} ON)
    elseif(keyword IN_LIST values)
      _shaderkiln_refuse("${keyword} needs a value.")
    endif()
  endforeach()
  if(DEFINED arg_TARGET_SPV)
    _shaderkiln_check_value(TARGET_SPV "(spv|spirv)?1[.][0-6]" "spv1.0 to spv1.6")
  endif()
  if(NOT DEFINED arg_SPIRV_VAL AND SHADERKILN_SPIRV_VAL)
    set(arg_SPIRV_VAL "${SHADERKILN_SPIRV_VAL}")
  endif()

  foreach(pair IN ITEMS DEBUG_INFO=debug-info WARNINGS_AS_ERRORS=warnings-as-errors REQUIRE_VALIDATION=require-validation)
    string(REGEX MATCH "(.*)=(.*)" pair ${pair})
    if(DEFINED arg_${CMAKE_MATCH_1})
      list(APPEND flags "--${CMAKE_MATCH_2}=$<IF:$<BOOL:${arg_${CMAKE_MATCH_1}}>,true,false>")
    endif()
  endforeach()
  foreach(pair IN ITEMS NO_VALIDATE=no-validate FLAT_OUTPUT=flat)
    string(REGEX MATCH "(.*)=(.*)" pair ${pair})
    if(arg_${CMAKE_MATCH_1})
      list(APPEND flags --${CMAKE_MATCH_2})
    endif()
  endforeach()
  foreach(pair IN ITEMS TARGET_SPV=target-spv SPIRV_VAL=spirv-val SOURCE_STAGE=stage NAMED_VARIANTS=variant-list
      EXCLUDE_VARIANTS=exclude-list SEVERITIES=severity-list)
    string(REGEX MATCH "(.*)=(.*)" pair ${pair})
    if(DEFINED arg_${CMAKE_MATCH_1})
      string(REPLACE "\\;" ";" value "${arg_${CMAKE_MATCH_1}}")
      string(REPLACE ";" "$<SEMICOLON>" value "${value}")
      list(APPEND flags "--${CMAKE_MATCH_2}=${value}")
    endif()
  endforeach()
  set(flags "${flags}" PARENT_SCOPE)
endfunction()

# Sets `output` and `private`. Configurations that share an output would rebuild it at every switch.
function(_shaderkiln_choose_folders)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/shaders")
  if(arg_OUTPUT_DIRECTORY MATCHES "^\\$<")
    set(output "${arg_OUTPUT_DIRECTORY}")
  elseif(DEFINED arg_OUTPUT_DIRECTORY)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
  endif()
  if(multi_config)
    set(private "${private}/$<CONFIG>" PARENT_SCOPE)
    if(NOT output MATCHES "\\$<")
      string(APPEND output "/$<CONFIG>")
    endif()
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

# Adds the target <builder>, which runs `shaderkiln build` with the caller's `flags`.
function(_shaderkiln_add_command builder)
  set(executable Shaderkiln::shaderkiln)
  if(SHADERKILN_EXECUTABLE)
    set(executable "${SHADERKILN_EXECUTABLE}")
  elseif(CMAKE_CROSSCOMPILING)
    _shaderkiln_find_host_executable()
  endif()

  if(DEFINED arg_KEYWORDS_MISSING_VALUES OR DEFINED arg_DEBUG_INFO OR DEFINED arg_WARNINGS_AS_ERRORS OR
     DEFINED arg_SEVERITIES OR DEFINED arg_TARGET_SPV OR DEFINED arg_SOURCE_STAGE OR DEFINED arg_NAMED_VARIANTS OR
     DEFINED arg_EXCLUDE_VARIANTS OR DEFINED arg_REQUIRE_VALIDATION OR DEFINED arg_SPIRV_VAL OR SHADERKILN_SPIRV_VAL OR
     arg_NO_VALIDATE OR arg_FLAT_OUTPUT)
    _shaderkiln_add_rare_flags()
  endif()
  foreach(library IN LISTS arg_LIBRARIES)
    list(APPEND arg_INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>")
    string(PREPEND arg_DEFINES "$<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>;")
  endforeach()
  if(DEFINED arg_TARGET_ENV)
    _shaderkiln_check_value(TARGET_ENV "vulkan(1[.][0-4])?|opengl(4[.]5)?" "vulkan1.0 to vulkan1.4, or opengl")
    list(APPEND flags "--target-env=${arg_TARGET_ENV}")
  endif()
  set(optimize "--default-optimize=$<$<CONFIG:Release,RelWithDebInfo>:performance>$<$<CONFIG:MinSizeRel>:size>")
  if(DEFINED arg_OPTIMIZE)
    _shaderkiln_check_value(OPTIMIZE "none|performance|size" "none, performance or size")
    set(optimize "--optimize=${arg_OPTIMIZE}")
  endif()

  get_property(has_calls DIRECTORY PROPERTY _SHADERKILN_HAS_CALLS)
  if(NOT has_calls)
    _shaderkiln_start_calls("${executable}" "${multi_config}")
  endif()
  string(REPLACE ";" "\n" lines "${flags}")
  set_property(DIRECTORY APPEND_STRING PROPERTY _SHADERKILN_CALLS "--source-directory=${CMAKE_CURRENT_SOURCE_DIR}
--source-list=${arg_SOURCES}\n--include-list=${arg_INCLUDE_DIRECTORIES}\n--define-list=${arg_DEFINES}
--permute-list=${arg_PERMUTATIONS}\n${optimize}\n--output=${output}\n${lines}\n\n")

  set(stamp "${private}/${name}.stamp")
  set(afterwards "")
  cmake_policy(GET CMP0116 depfile_policy)
  if(depfile_policy STREQUAL "OLD")
    cmake_path(RELATIVE_PATH stamp BASE_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE depfile_target)
    list(APPEND flags "--depfile-target=${depfile_target}")
  elseif(CMAKE_GENERATOR MATCHES "Make")
    # Make does not miss a byproduct, so the depfile lists them all. And CMake only ever adds to its own copy of the
    # depfile, where a deleted header would rerun the command for ever.
    set(declared "")
    list(APPEND flags --depfile-wildcards)
    set(afterwards COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${builder}.dir/compiler_depend.internal")
  endif()

  # The stamp is touched by every run, and the real outputs only when they change.
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${executable}" build --quiet "--source-directory=${CMAKE_CURRENT_SOURCE_DIR}"
      "--source-list=${arg_SOURCES}" "--include-list=${arg_INCLUDE_DIRECTORIES}" "--define-list=${arg_DEFINES}"
      "--permute-list=${arg_PERMUTATIONS}" "${optimize}" ${flags}
      "--output=${output}" "--stamp=${stamp}" "--depfile=${stamp}.d" "--declared-outputs=${declared}"
    ${afterwards}
    DEPENDS "${executable}" ${inputs} ${arg_DEPENDS}
    DEPFILE "${stamp}.d"
    BYPRODUCTS ${byproducts}
    COMMENT "${comment}"
    VERBATIM)
  add_custom_target(${builder} ALL DEPENDS "${stamp}" SOURCES ${shown})
  if(arg_LIBRARIES)
    add_dependencies(${builder} ${arg_LIBRARIES})
  endif()
  foreach(dependency IN LISTS arg_LIBRARIES arg_DEPENDS)
    if(TARGET "${dependency}")
      add_dependencies(shaderkiln_watch ${dependency})
    endif()
  endforeach()
endfunction()
