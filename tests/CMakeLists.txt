find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# shaderkiln_add_tests(<name> SOURCES <file>... LIBRARIES <library>... [PROPERTIES <name> <value>...])
function(shaderkiln_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROPERTIES")
  add_executable(${name} ${arg_SOURCES})
  shaderkiln_configure_target(${name})
  shaderkiln_configure_program(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_compile_definitions(${name} PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
  # Tests spend their time in the product, so optimizing them would only slow the build.
  shaderkiln_optimize(${name} 0 0)
  set(filter *)
  if(CMAKE_CROSSCOMPILING)
    set(emulator qemu)
    if(WIN32)
      set(emulator wine)
    endif()
    file(STRINGS "${PROJECT_SOURCE_DIR}/tests/not-under-${emulator}.txt" excluded REGEX "^[^#]")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/not-under-${emulator}.txt")
    list(JOIN excluded : excluded)
    set(filter "-${excluded}")
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES TEST_FILTER "${filter}"
    PROPERTIES TIMEOUT 600 ${arg_PROPERTIES})
endfunction()

add_subdirectory(compiler)

option(SHADERKILN_PIPELINE_TESTS "Also build the tests that take a POSIX shell and GNU's tools" ${CMAKE_HOST_UNIX})
if(NOT SHADERKILN_PIPELINE_TESTS)
  return()
endif()

get_property(executables GLOBAL PROPERTY SHADERKILN_EXECUTABLES)
set(command_folder "$<TARGET_FILE_DIR:shaderkiln>")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(command_folder "${CMAKE_CURRENT_BINARY_DIR}/commands")
  foreach(name IN LISTS executables ITEMS glslc glslang glslangValidator)
    string(REGEX REPLACE "^(glslc|glslang).*" "shaderkiln-\\1" target ${name})
    file(GENERATE OUTPUT "${command_folder}/${name}"
      CONTENT "#!/bin/sh\nexec '${CMAKE_CROSSCOMPILING_EMULATOR}' '$<TARGET_FILE:${target}>' \"$@\"\n"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()
set(places
  "BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\""
  "BIN_FOLDER=\"$<TARGET_FILE_DIR:shaderkiln>\""
  "FUZZ_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}/fuzz\""
  "COMMAND_FOLDER=\"${command_folder}\""
  "CMAKE_EXECUTABLE=\"${CMAKE_COMMAND}\"")

file(GLOB sources CONFIGURE_DEPENDS depscan/*.cpp editor/*.cpp plugin/*.cpp support/*.cpp)
if(UNIX)
  file(GLOB sources_for_unix CONFIGURE_DEPENDS remote/*.cpp)
  list(APPEND sources ${sources_for_unix})
else()
  list(FILTER sources EXCLUDE REGEX "/shell_test[.]cpp$")
endif()
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB sources_for_this_machine CONFIGURE_DEPENDS cmake/*.cpp)
  list(APPEND sources ${sources_for_this_machine} fuzz/seeds_test.cpp)
endif()
shaderkiln_add_tests(shaderkiln_pipeline_tests
  SOURCES ${sources}
  LIBRARIES shaderkiln_command_line shaderkiln_spirv_jobs shaderkiln_shaderc Shaderkiln::compiler Shaderkiln::glslang
    Shaderkiln::plugin GTest::gmock_main)
target_precompile_headers(shaderkiln_pipeline_tests PRIVATE <gmock/gmock.h> <nlohmann/json.hpp> <filesystem>)
target_compile_definitions(shaderkiln_pipeline_tests PRIVATE ${places}
  "CXX_EXECUTABLE=\"$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,c++,${CMAKE_CXX_COMPILER}>\""
  "C_EXECUTABLE=\"$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,cc,${CMAKE_C_COMPILER}>\""
  "CAN_TRANSLATE=$<TARGET_EXISTS:shaderkiln-translate>")
add_dependencies(shaderkiln_pipeline_tests ${executables} shaderkiln_shared_loader)

foreach(host IN ITEMS glslang_tour glslang_without_memory shaderc_tour shaderc_without_memory)
  add_executable(${host} hosts/${host}.cpp)
  shaderkiln_configure_target(${host})
  shaderkiln_configure_program(${host})
  shaderkiln_optimize(${host} 0 0)
  string(REGEX MATCH ^shaderc is_shaderc ${host})
  target_link_libraries(${host} PRIVATE $<IF:$<BOOL:${is_shaderc}>,shaderkiln_shaderc,Shaderkiln::glslang>)
  string(TOUPPER ${host} macro)
  string(STRIP "${CMAKE_CROSSCOMPILING_EMULATOR} '$<TARGET_FILE:${host}>'" command)
  target_compile_definitions(shaderkiln_pipeline_tests PRIVATE "${macro}=\"${command}\"")
  add_dependencies(shaderkiln_pipeline_tests ${host})
endforeach()

if(NOT UNIX)
  # Windows looks for a library beside the program.
  add_custom_command(TARGET shaderkiln_pipeline_tests POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_RUNTIME_DLLS:shaderkiln_pipeline_tests>" "$<TARGET_FILE:shaderkiln-spirv>" .
    COMMAND_EXPAND_LISTS VERBATIM)
  return()
endif()

# bootstrap.sh unpacks one there, which serves any build folder.
find_program(NGINX_EXECUTABLE nginx HINTS "${PROJECT_SOURCE_DIR}/build/nginx/usr/sbin" PATHS /usr/sbin)
target_compile_definitions(shaderkiln_pipeline_tests PRIVATE
  "CPACK_EXECUTABLE=\"${CMAKE_CPACK_COMMAND}\""
  "NGINX_EXECUTABLE=\"$<$<AND:$<BOOL:${NGINX_EXECUTABLE}>,$<TARGET_EXISTS:shaderkiln-http>>:${NGINX_EXECUTABLE}>\"")
set_property(SOURCE remote/distance_test.cpp remote/s3_test.cpp
  PROPERTY COMPILE_DEFINITIONS "HAS_HTTP=$<TARGET_EXISTS:shaderkiln-http>")
add_dependencies(shaderkiln_pipeline_tests shaderkiln_compat)

add_subdirectory(fuzz)
add_fuzzer(pack SOURCES fuzz/pack.cpp LIBRARIES shaderkiln_loader)
set_target_properties(fuzz-pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY fuzz)
add_dependencies(shaderkiln_pipeline_tests shaderkiln_fuzzers)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(PNG REQUIRED)
target_link_libraries(shaderkiln_pipeline_tests PRIVATE PNG::PNG)
find_package(Vulkan REQUIRED)
add_executable(pipeline_sweep hosts/pipeline_sweep.cpp)
shaderkiln_configure_target(pipeline_sweep)
shaderkiln_optimize(pipeline_sweep 0 0)
target_link_libraries(pipeline_sweep PRIVATE shaderkiln_compiler shaderkiln_loader Vulkan::Vulkan)
target_compile_definitions(shaderkiln_pipeline_tests PRIVATE "PIPELINE_SWEEP=\"$<TARGET_FILE:pipeline_sweep>\"")
add_dependencies(shaderkiln_pipeline_tests pipeline_sweep)

add_subdirectory(execution)

file(GLOB sources CONFIGURE_DEPENDS benchmark/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(empty_program|[a-z]+_client)[.]cpp$")
add_executable(shaderkiln-benchmark ${sources} remote/distant_server.cpp remote/loopback.cpp)
set_target_properties(shaderkiln-benchmark PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
shaderkiln_optimize(shaderkiln-benchmark 1 1)
shaderkiln_configure_target(shaderkiln-benchmark)
target_link_libraries(shaderkiln-benchmark PRIVATE shaderkiln_loader shaderkiln_base nlohmann_json::nlohmann_json)
target_compile_definitions(shaderkiln-benchmark PRIVATE "CMAKE_EXECUTABLE=\"${CMAKE_COMMAND}\""
  "OWN_LIBSHADERC=\"${shaderkiln_compat_prefix}/lib/$<TARGET_SONAME_FILE_NAME:shaderkiln_shaderc>\"")
add_dependencies(shaderkiln-benchmark ${executables} shaderkiln_shaderc)
# The programs that it starts. They work in an installation's bin as well.
foreach(name IN ITEMS empty_program glslang_client library_client own_client radv_client)
  add_executable(shaderkiln_${name} benchmark/${name}.cpp)
  shaderkiln_configure_target(shaderkiln_${name})
  set_target_properties(shaderkiln_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" BUILD_RPATH_USE_ORIGIN ON)
  add_dependencies(shaderkiln-benchmark shaderkiln_${name})
endforeach()
target_link_libraries(shaderkiln_glslang_client PRIVATE Shaderkiln::glslang)
target_link_libraries(shaderkiln_library_client PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(shaderkiln_own_client PRIVATE Shaderkiln::compiler Shaderkiln::plugin)
set_target_properties(shaderkiln_own_client PROPERTIES BUILD_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
target_link_libraries(shaderkiln_radv_client PRIVATE shaderkiln_loader Vulkan::Vulkan)
foreach(target IN ITEMS shaderkiln-benchmark shaderkiln_library_client)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/plugin/compat/shaderc/include")
endforeach()
if(shaderkiln_link_statically)
  target_link_options(shaderkiln_empty_program PRIVATE -static)
endif()
if(shaderkiln_link_statically AND NOT shaderkiln_pipeline_linkage)
  # A child's peak memory is never less than its parent's.
  target_link_options(shaderkiln-benchmark PRIVATE -static)
endif()
