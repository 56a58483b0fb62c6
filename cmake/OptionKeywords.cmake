# Writes ShaderkilnOptions.cmake, which lists the keyword of each row in the table of options. The package's functions
# need those only to see where the values of a keyword end.

function(shaderkiln_write_option_keywords file)
  set(table "${PROJECT_SOURCE_DIR}/plugin/model/option_table.cpp")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
  file(READ "${table}" text)
  string(REGEX MATCHALL "[.](name|byDefault|keyword) = \"[^\"]*\"" members "${text}")
  set(keywords "")
  set(negations "")
  foreach(member IN LISTS members)
    string(REGEX MATCH "[.](.*) = \"(.*)\"" member "${member}")
    if(CMAKE_MATCH_1 STREQUAL "name")
      string(TOUPPER "${CMAKE_MATCH_2}" name)
      list(APPEND keywords ${name})
    elseif(CMAKE_MATCH_1 STREQUAL "keyword")
      list(POP_BACK keywords)
      list(APPEND keywords ${CMAKE_MATCH_2})
    elseif(CMAKE_MATCH_2 STREQUAL "true")
      list(APPEND negations NO_${name})
    endif()
  endforeach()
  # In add_shader_program(), that word may be a macro.
  list(REMOVE_ITEM keywords SINGLE)
  # In the cache, so that the functions see them from any folder.
  file(CONFIGURE OUTPUT "${file}" CONTENT "set(_SHADERKILN_OPTIONS \"@keywords@;@negations@\" CACHE INTERNAL \"\")\n" @ONLY)
endfunction()

shaderkiln_write_option_keywords("${PROJECT_BINARY_DIR}/ShaderkilnOptions.cmake")
include("${PROJECT_BINARY_DIR}/ShaderkilnOptions.cmake")
