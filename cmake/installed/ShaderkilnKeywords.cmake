# Reading a call. shaderkiln gets all its words, checks them and knows what they mean. CMake looks only at those that
# decide targets, dependencies and the names of files. These functions read and set the caller's variables.

# In the cache, so that the functions see them from any folder.
set(_SHADERKILN_STAGES "vert|tesc|tese|geom|task|mesh|frag|comp|rgen|rint|rahit|rchit|rmiss|rcall" CACHE INTERNAL "")
get_property(_shaderkiln_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
set(_SHADERKILN_MULTI_CONFIG "${_shaderkiln_multi_config}" CACHE INTERNAL "")
unset(_shaderkiln_multi_config)

function(_shaderkiln_refuse)
  string(CONCAT problem ${ARGN})
  message(FATAL_ERROR "${function}(${name}): ${problem}")
endfunction()

# Sets <result> to the last of a keyword's values as an absolute path, or to nothing. It starts in the build folder.
function(_shaderkiln_output_path result values)
  list(POP_BACK values path)
  if(NOT "${path}" MATCHES "^$|^\\$<")
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Sets `pack` to where the user wants one. Configurations that shared it would rewrite it at every switch.
function(_shaderkiln_place_pack file)
  _shaderkiln_output_path(file "${file}")
  if(_SHADERKILN_MULTI_CONFIG AND NOT file MATCHES "^$|\\$<")
    string(REGEX REPLACE "/[^/]*$" "/$<CONFIG>\\0" file "${file}")
  endif()
  set(pack "${file}" PARENT_SCOPE)
endfunction()

# Sets `arg_*`, the folders `output` and `private`, and the `words` for shaderkiln. The caller has its arguments in
# `words`, and passes the keywords that only it has.
macro(_shaderkiln_read_call)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES;DEPENDS;${_SHADERKILN_OPTIONS};${ARGN}" ${words})
  foreach(keyword IN LISTS arg_KEYWORDS_MISSING_VALUES)
    if(keyword MATCHES "^(EMBED|EMBED_C|FLAT_OUTPUT|SINGLE)$")
      set(arg_${keyword} ON)
    endif()
  endforeach()

  set(private "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/shaderkiln")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/shaders")
  if(DEFINED arg_OUTPUT_DIRECTORY)
    _shaderkiln_output_path(output "${arg_OUTPUT_DIRECTORY}")
  endif()
  # Configurations that shared an output would rebuild it at every switch.
  if(_SHADERKILN_MULTI_CONFIG)
    string(APPEND private "/$<CONFIG>")
    if(NOT output MATCHES "[$]<")
      string(APPEND output "/$<CONFIG>")
    endif()
  endif()

  set(first "${function};${name};SOURCE_DIRECTORY;${CMAKE_CURRENT_SOURCE_DIR};SPIRV_VAL;${SHADERKILN_SPIRV_VAL}")
  string(APPEND first ";DEFAULT_OPTIMIZE;$<$<CONFIG:Release,RelWithDebInfo>:performance>$<$<CONFIG:MinSizeRel>:size>")
  set(last "OUTPUT_DIRECTORY;${output}")
  foreach(library IN LISTS arg_LIBRARIES)
    string(APPEND first ";DEFINES;$<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>")
    string(APPEND last ";INCLUDE_DIRECTORIES;$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>")
  endforeach()
  set(words "${first};SOURCE_DIRECTORY;${CMAKE_CURRENT_SOURCE_DIR};${words};${last}")
endmacro()
