# add_shader_program() and install_shader_program(). docs/cmake.md is their manual.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...3.25)

# Under the new policy, each command with a depfile also starts CMake to rewrite it, which takes several times as long
# as the compile. The old one is silent until 3.28.
if(CMAKE_GENERATOR MATCHES "Ninja" AND CMAKE_VERSION VERSION_LESS 3.28)
  cmake_policy(SET CMP0116 OLD)
endif()

function(_shaderkiln_refuse name)
  string(CONCAT problem ${ARGN})
  message(FATAL_ERROR "add_shader_program(${name}): ${problem}")
endfunction()

# A misspelled keyword becomes one more value of the keyword before it.
function(_shaderkiln_check_keywords name)
  set(capitals ${arg_SOURCES} ${arg_PERMUTATIONS} ${arg_DEBUG_INFO} ${arg_WARNINGS_AS_ERRORS}
    ${arg_REQUIRE_VALIDATION})
  list(FILTER capitals INCLUDE REGEX "^[A-Z_]+$")
  list(REMOVE_ITEM capitals ON OFF TRUE FALSE YES NO)
  set(strays ${arg_UNPARSED_ARGUMENTS} ${capitals})
  # Capitals are fine for a macro, a folder or a target, so among those only a near miss of a keyword is suspect.
  foreach(word IN LISTS arg_DEFINES arg_INCLUDE_DIRECTORIES arg_LIBRARIES arg_DEPENDS)
    if(word MATCHES "^(SOURCE|INCLUDES|INCLUDE_DIR(S|ECTORY)?|DEFINE|(COMPILE_)?DEFINITIONS|PERMUTATION|PERMUTE)$" OR
       word MATCHES "^(TARGET_?ENV(IRONMENT)?|OPTIMISE|OPTIMIZATION|OUTPUT_DIR|LINK_LIBRARIES|DEPENDENCIES|EMBEDD)$")
      list(APPEND strays "${word}")
    endif()
  endforeach()
  foreach(stray IN LISTS strays)
    _shaderkiln_refuse(${name} "unknown keyword \"${stray}\". The keywords are SOURCES, INCLUDE_DIRECTORIES, DEFINES, "
      "PERMUTATIONS, LIBRARIES, DEPENDS, TARGET_ENV, OPTIMIZE, DEBUG_INFO, WARNINGS_AS_ERRORS, OUTPUT_DIRECTORY, "
      "NO_VALIDATE, REQUIRE_VALIDATION, SPIRV_VAL and EMBED.")
  endforeach()
endfunction()

function(_shaderkiln_check_value name keyword pattern expected)
  if(NOT arg_${keyword} MATCHES "^(${pattern})$|\\$<")
    _shaderkiln_refuse(${name} "${keyword} is \"${arg_${keyword}}\", but must be ${expected}.")
  endif()
endfunction()

# The program that compiles shaders must run on this machine, whatever the project is built for.
function(_shaderkiln_find_host_executable name result)
  get_target_property(installed Shaderkiln::shaderkiln IMPORTED)
  if(NOT installed)
    _shaderkiln_refuse(${name} "this is a cross build. Set SHADERKILN_EXECUTABLE to a shaderkiln for this machine.")
  endif()
  # In a cross build, CMake does not promise to resolve a command that is a target's name.
  set(${result} "$<TARGET_FILE:Shaderkiln::shaderkiln>" PARENT_SCOPE)
endfunction()

# A project may call this thousands of times, and each command that runs shows in its configure time.
function(add_shader_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED;NO_VALIDATE" "TARGET_ENV;OPTIMIZE;OUTPUT_DIRECTORY;SPIRV_VAL"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINES;PERMUTATIONS;LIBRARIES;DEPENDS;DEBUG_INFO;WARNINGS_AS_ERRORS;REQUIRE_VALIDATION")
  # As everywhere in CMake, a quoted list is still a list.
  foreach(list IN ITEMS SOURCES INCLUDE_DIRECTORIES DEFINES PERMUTATIONS LIBRARIES DEPENDS)
    string(REPLACE "\\;" ";" arg_${list} "${arg_${list}}")
  endforeach()
  _shaderkiln_check_keywords(${name})
  foreach(keyword IN LISTS arg_KEYWORDS_MISSING_VALUES)
    if(keyword MATCHES "^(DEBUG_INFO|WARNINGS_AS_ERRORS|REQUIRE_VALIDATION)$")
      set(arg_${keyword} ON)
    elseif(keyword MATCHES "^(TARGET_ENV|OPTIMIZE|OUTPUT_DIRECTORY|SPIRV_VAL)$")
      _shaderkiln_refuse(${name} "${keyword} needs a value.")
    endif()
  endforeach()
  if("${arg_SOURCES}" STREQUAL "")
    _shaderkiln_refuse(${name} "SOURCES must name at least one shader.")
  endif()

  set(executable Shaderkiln::shaderkiln)
  if(SHADERKILN_EXECUTABLE)
    set(executable "${SHADERKILN_EXECUTABLE}")
  elseif(CMAKE_CROSSCOMPILING)
    _shaderkiln_find_host_executable(${name} executable)
  endif()

  # Configurations that share an output would rebuild it at every switch.
  set(output "${CMAKE_CURRENT_BINARY_DIR}/shaders")
  if(arg_OUTPUT_DIRECTORY MATCHES "^\\$<")
    set(output "${arg_OUTPUT_DIRECTORY}")
  elseif(DEFINED arg_OUTPUT_DIRECTORY)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
  endif()
  set(private "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/shaderkiln")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND private "/$<CONFIG>")
    if(NOT output MATCHES "\\$<")
      string(APPEND output "/$<CONFIG>")
    endif()
  endif()
  set(folder "${output}/${name}")
  set(stamp "${private}/${name}.stamp")

  set(flags "")
  set(inputs "")
  set(byproducts "${folder}/manifest.json")
  set(declared manifest.json)
  if(NOT arg_SOURCES MATCHES "\\$<")
    foreach(source IN LISTS arg_SOURCES)
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      list(APPEND inputs "${source}")
      if("${arg_PERMUTATIONS}" STREQUAL "" AND NOT source MATCHES "#")
        cmake_path(GET source FILENAME alias)
        string(REGEX REPLACE "\\.[Gg][Ll][Ss][Ll]$" "" alias "${alias}")
        list(APPEND byproducts "${folder}/${alias}.spv")
        list(APPEND declared "${alias}.spv")
      endif()
    endforeach()
  endif()

  foreach(library IN LISTS arg_LIBRARIES)
    list(APPEND arg_INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>")
    string(PREPEND arg_DEFINES "$<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>;")
  endforeach()
  if(DEFINED arg_TARGET_ENV)
    _shaderkiln_check_value(${name} TARGET_ENV "vulkan(1[.][0-4])?|opengl(4[.]5)?" "vulkan1.0 to vulkan1.4, or opengl")
  endif()
  if(DEFINED arg_OPTIMIZE)
    _shaderkiln_check_value(${name} OPTIMIZE "none|performance|size" "none, performance or size")
  else()
    set(arg_OPTIMIZE "$<$<CONFIG:Release,RelWithDebInfo>:performance>$<$<CONFIG:MinSizeRel>:size>")
  endif()
  if(DEFINED arg_DEBUG_INFO)
    list(APPEND flags "--debug-info=$<IF:$<BOOL:${arg_DEBUG_INFO}>,true,false>")
  endif()
  if(DEFINED arg_WARNINGS_AS_ERRORS)
    list(APPEND flags "--warnings-as-errors=$<IF:$<BOOL:${arg_WARNINGS_AS_ERRORS}>,true,false>")
  endif()
  if(arg_NO_VALIDATE)
    list(APPEND flags --no-validate)
  endif()
  if(DEFINED arg_REQUIRE_VALIDATION)
    list(APPEND flags "--require-validation=$<IF:$<BOOL:${arg_REQUIRE_VALIDATION}>,true,false>")
  endif()
  if(DEFINED arg_SPIRV_VAL)
    list(APPEND flags "--spirv-val=${arg_SPIRV_VAL}")
  elseif(SHADERKILN_SPIRV_VAL)
    list(APPEND flags "--spirv-val=${SHADERKILN_SPIRV_VAL}")
  endif()

  set(builder ${name})
  if(arg_EMBED)
    if(NOT CMAKE_CXX_COMPILER_LOADED)
      _shaderkiln_refuse(${name} "EMBED generates C++, so the project must enable the language CXX.")
    endif()
    set(builder ${name}_shaders)
    set(embed "${private}/${name}.embed")
    list(APPEND flags --embed "--embed-directory=${embed}")
    list(APPEND byproducts "${embed}/shaders/${name}.hpp" "${embed}/shaders/${name}.cpp")
    list(APPEND declared ${name}.hpp ${name}.cpp)
  endif()

  set(afterwards "")
  cmake_policy(GET CMP0116 depfile_policy)
  if(depfile_policy STREQUAL "OLD")
    cmake_path(RELATIVE_PATH stamp BASE_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE depfile_target)
    list(APPEND flags "--depfile-target=${depfile_target}")
  elseif(CMAKE_GENERATOR MATCHES "Make")
    # Make does not miss a byproduct, so the depfile lists them all. And CMake only ever adds to its own copy of the
    # depfile, where a deleted header would rerun the command for ever.
    set(declared "")
    set(afterwards COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${builder}.dir/compiler_depend.internal")
  endif()

  # The stamp is touched by every run, and the real outputs only when they change.
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${executable}" build --quiet --jobs=1 "--name=${name}" "--source-directory=${CMAKE_CURRENT_SOURCE_DIR}"
      "--source-list=${arg_SOURCES}" "--include-list=${arg_INCLUDE_DIRECTORIES}" "--define-list=${arg_DEFINES}"
      "--permute-list=${arg_PERMUTATIONS}" "--target-env=${arg_TARGET_ENV}" "--optimize=${arg_OPTIMIZE}" ${flags}
      "--output=${output}" "--stamp=${stamp}" "--depfile=${stamp}.d" "--declared-outputs=${declared}"
    ${afterwards}
    DEPENDS "${executable}" ${inputs} ${arg_DEPENDS}
    DEPFILE "${stamp}.d"
    BYPRODUCTS ${byproducts}
    COMMENT "Building shader program ${name}"
    VERBATIM)
  add_custom_target(${builder} ALL DEPENDS "${stamp}")
  if(arg_LIBRARIES)
    add_dependencies(${builder} ${arg_LIBRARIES})
  endif()

  if(arg_EMBED)
    add_library(${name} STATIC "${embed}/shaders/${name}.cpp")
    add_dependencies(${name} ${builder})
    target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${embed}>")
    target_compile_features(${name} PUBLIC cxx_std_17)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
  endif()
  set_target_properties(${name} PROPERTIES SHADER_PROGRAM_DIRECTORY "${folder}" ADDITIONAL_CLEAN_FILES "${folder}")
endfunction()

# install_shader_program(<name>... DESTINATION <folder> [<any further option of install(DIRECTORY)>...])
function(install_shader_program)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" DESTINATION)
  if(NOT DEFINED arg_DESTINATION OR NOT DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "install_shader_program() needs the names of programs, and then DESTINATION <folder>.")
  endif()
  foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
    set(folder "")
    if(TARGET ${name})
      get_target_property(folder ${name} SHADER_PROGRAM_DIRECTORY)
    endif()
    if(NOT folder)
      message(FATAL_ERROR "install_shader_program(): \"${name}\" was not made by add_shader_program().")
    endif()
    install(DIRECTORY "${folder}" DESTINATION ${arg_DESTINATION})
  endforeach()
endfunction()

cmake_policy(POP)
