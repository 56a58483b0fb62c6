# Reading a call. shaderkiln gets all its words, checks them and knows what they mean. CMake looks only at those that
# decide targets, dependencies and the names of files. These functions read and set the caller's variables.

# In the cache, so that the functions see them from any folder.
set(_SHADERKILN_STAGES "vert|tesc|tese|geom|task|mesh|frag|comp|rgen|rint|rahit|rchit|rmiss|rcall" CACHE INTERNAL "")
get_property(_shaderkiln_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
set(_SHADERKILN_MULTI_CONFIG "${_shaderkiln_multi_config}" CACHE INTERNAL "")
unset(_shaderkiln_multi_config)
define_property(DIRECTORY PROPERTY _SHADERKILN_DEFAULTS INHERITED
  BRIEF_DOCS "The words of set_shader_defaults()" FULL_DOCS "Those of this directory, after those of the ones above")

function(_shaderkiln_refuse)
  string(CONCAT problem ${ARGN})
  message(FATAL_ERROR "${function}(${name}): ${problem}")
endfunction()

# Sets <result> to the keyword's last value as an absolute path, or to nothing. Outputs start in the build folder.
function(_shaderkiln_last_path result keyword)
  set(base "${CMAKE_CURRENT_BINARY_DIR}")
  if(keyword STREQUAL "SOURCE_ROOT")
    set(base "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  list(POP_BACK arg_${keyword} path)
  if(NOT "${path}" MATCHES "^$|^\\$<|^@source_dir@")
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}" NORMALIZE)
    string(REGEX REPLACE "(.)/$" "\\1" path "${path}")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Sets `pack` to where the keyword wants one. Configurations that shared it would rewrite it at every switch.
function(_shaderkiln_place_pack keyword)
  _shaderkiln_last_path(file ${keyword})
  if(_SHADERKILN_MULTI_CONFIG AND NOT file MATCHES "\\$<")
    string(REGEX REPLACE "/[^/]*$" "/$<CONFIG>\\0" file "${file}")
  endif()
  set(pack "${file}" PARENT_SCOPE)
endfunction()

# Sets `arg_<keyword>` of a switch to its last condition, or to ON where it has none.
function(_shaderkiln_read_switch keyword)
  set(condition ON)
  if(words MATCHES "^.*;${keyword};([^;]*)" AND CMAKE_MATCH_1 IN_LIST arg_${keyword})
    set(condition "${CMAKE_MATCH_1}")
  endif()
  if(condition MATCHES "\\$<" AND keyword MATCHES "^EMBED")
    _shaderkiln_refuse("${keyword} decides what kind of target this is, so it cannot have a generator expression.")
  endif()
  set(arg_${keyword} "${condition}" PARENT_SCOPE)
endfunction()

# Sets `arg_*`; the paths `output`, `module_file`, `pack` and `private`; and the `words` for shaderkiln. The caller has
# its arguments in `words`, and passes the keywords that only it has.
macro(_shaderkiln_read_call)
  get_property(defaults DIRECTORY PROPERTY _SHADERKILN_DEFAULTS)
  set(words "${defaults};_SHADERKILN_FOLDER;${CMAKE_CURRENT_SOURCE_DIR};${words};")
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES;DEPENDS;_SHADERKILN_FOLDER;${_SHADERKILN_OPTIONS};${ARGN}" ${words})
  foreach(keyword IN ITEMS EMBED EMBED_C FLAT_OUTPUT SINGLE)
    if(DEFINED arg_${keyword} OR keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      _shaderkiln_read_switch(${keyword})
    endif()
  endforeach()

  set(private "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/shaderkiln")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/shaders")
  set(module_file "")
  set(pack "")
  if(DEFINED arg_OUTPUT_DIRECTORY)
    _shaderkiln_last_path(output OUTPUT_DIRECTORY)
  elseif(DEFINED arg_MODULE_FILE)
    # Nothing but the modules is to lie where a project looks for them.
    set(output "${private}/${name}.programs")
  endif()
  # Configurations that shared an output would rebuild it at every switch.
  if(_SHADERKILN_MULTI_CONFIG)
    string(APPEND private "/$<CONFIG>")
    if(NOT output MATCHES "[$]<")
      string(APPEND output "/$<CONFIG>")
    endif()
  endif()

  set(first "${function};${name};SOURCE_ROOT;${CMAKE_CURRENT_SOURCE_DIR};SPIRV_VAL;${SHADERKILN_SPIRV_VAL}")
  string(APPEND first ";DEFAULT_OPTIMIZE;$<$<CONFIG:Release,RelWithDebInfo>:performance>$<$<CONFIG:MinSizeRel>:size>")
  set(last "OUTPUT_DIRECTORY;${output}")
  if(DEFINED arg_MODULE_FILE)
    _shaderkiln_last_path(module_file MODULE_FILE)
    string(APPEND last ";MODULE_FILE;${module_file}")
  endif()
  if(DEFINED arg_PACK_FILE)
    _shaderkiln_place_pack(PACK_FILE)
    string(APPEND last ";PACK_FILE;${pack}")
  endif()
  foreach(library IN LISTS arg_LIBRARIES)
    string(APPEND first ";DEFINES;$<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>")
    string(APPEND last ";INCLUDE_DIRECTORIES;$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>")
  endforeach()
  set(words "${first}${words}${last}")
endmacro()
