find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
include(GoogleTest)

add_subdirectory(compiler)

# The rest drives the executables through a POSIX shell.
if(NOT UNIX)
  return()
endif()

find_package(PNG REQUIRED)
# bootstrap.sh unpacks one there, which serves any build folder.
find_program(NGINX_EXECUTABLE nginx HINTS "${PROJECT_SOURCE_DIR}/build/nginx/usr/sbin" PATHS /usr/sbin)
get_property(executables GLOBAL PROPERTY SHADERKILN_EXECUTABLES)
set(places
  "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\""
  "BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\""
  "BIN_FOLDER=\"$<TARGET_FILE_DIR:shaderkiln>\""
  "CMAKE_EXECUTABLE=\"${CMAKE_COMMAND}\"")

add_executable(shaderkiln_pipeline_tests
  cmake/compat_test.cpp
  cmake/function_test.cpp
  cmake/incremental_test.cpp
  cmake/package_test.cpp
  cmake/project.cpp
  cmake/projects_test.cpp
  cmake/random_edits_test.cpp
  cmake/samples_test.cpp
  cmake/shipping_test.cpp
  depscan/depscan_test.cpp
  fuzz/seeds_test.cpp
  plugin/build_test.cpp
  plugin/cache_test.cpp
  plugin/capi_test.cpp
  plugin/check_test.cpp
  plugin/ci_test.cpp
  plugin/editions_test.cpp
  plugin/embed_test.cpp
  plugin/flags_test.cpp
  plugin/glslang_test.cpp
  plugin/glslc_test.cpp
  plugin/library_test.cpp
  plugin/pack_test.cpp
  plugin/reflect_test.cpp
  plugin/scan_test.cpp
  plugin/shaderc_test.cpp
  plugin/shared_cache_test.cpp
  plugin/stage_checks_test.cpp
  plugin/support_test.cpp
  plugin/translate_test.cpp
  plugin/validation_test.cpp
  plugin/variants_test.cpp
  plugin/watch_test.cpp
  support/random_project.cpp
  support/workspace.cpp)
shaderkiln_configure_target(shaderkiln_pipeline_tests)
target_link_libraries(shaderkiln_pipeline_tests PRIVATE
  shaderkiln_pipeline Shaderkiln::compiler Shaderkiln::plugin GTest::gmock_main PNG::PNG)
target_precompile_headers(shaderkiln_pipeline_tests PRIVATE <gmock/gmock.h> <nlohmann/json.hpp> <filesystem>)
target_compile_definitions(shaderkiln_pipeline_tests PRIVATE ${places}
  "CPACK_EXECUTABLE=\"${CMAKE_CPACK_COMMAND}\""
  "FUZZ_FOLDER=\"$<TARGET_FILE_DIR:fuzz-compile>\""
  "CXX_EXECUTABLE=\"${CMAKE_CXX_COMPILER}\""
  "C_EXECUTABLE=\"${CMAKE_C_COMPILER}\""
  "CAN_TRANSLATE=$<TARGET_EXISTS:shaderkiln-translate>"
  "NGINX_EXECUTABLE=\"$<$<AND:$<BOOL:${NGINX_EXECUTABLE}>,$<TARGET_EXISTS:shaderkiln-http>>:${NGINX_EXECUTABLE}>\"")
# These tests spend their time in other processes, so optimizing them would only slow the build.
target_compile_options(shaderkiln_pipeline_tests PRIVATE -O0)
add_dependencies(shaderkiln_pipeline_tests ${executables} shaderkiln_shared_loader)
gtest_discover_tests(shaderkiln_pipeline_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

foreach(host IN ITEMS shaderc_tour shaderc_without_memory)
  add_executable(${host} hosts/${host}.cpp)
  shaderkiln_configure_target(${host})
  target_link_libraries(${host} PRIVATE shaderkiln_shaderc)
  target_compile_options(${host} PRIVATE -O0)
  string(TOUPPER ${host} macro)
  target_compile_definitions(shaderkiln_pipeline_tests PRIVATE "${macro}=\"$<TARGET_FILE:${host}>\"")
  add_dependencies(shaderkiln_pipeline_tests ${host})
endforeach()
target_link_libraries(shaderkiln_pipeline_tests PRIVATE shaderkiln_shaderc)
add_dependencies(shaderkiln_pipeline_tests shaderkiln_compat)

add_subdirectory(execution)
add_subdirectory(fuzz)
add_fuzzer(pack SOURCES fuzz/pack.cpp LIBRARIES shaderkiln_loader)
set_target_properties(fuzz-pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY fuzz)
add_dependencies(shaderkiln_pipeline_tests shaderkiln_fuzzers)

add_executable(shaderkiln_empty_program benchmark/empty_program.cpp)
add_executable(shaderkiln-benchmark
  benchmark/builds.cpp benchmark/compilers.cpp benchmark/corpus.cpp benchmark/generated_project.cpp benchmark/growth.cpp
  benchmark/largest.cpp benchmark/library.cpp benchmark/main.cpp benchmark/measure.cpp benchmark/packs.cpp)
shaderkiln_configure_target(shaderkiln-benchmark)
target_link_libraries(shaderkiln-benchmark PRIVATE shaderkiln_loader shaderkiln_system nlohmann_json::nlohmann_json)
target_compile_definitions(shaderkiln-benchmark PRIVATE ${places}
  "EMPTY_PROGRAM=\"$<TARGET_FILE:shaderkiln_empty_program>\"")
set_target_properties(shaderkiln-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(shaderkiln-benchmark ${executables} shaderkiln_empty_program)
add_executable(shaderkiln_library_client benchmark/library_client.cpp)
shaderkiln_configure_target(shaderkiln_library_client)
target_link_libraries(shaderkiln_library_client PRIVATE ${CMAKE_DL_LIBS})
foreach(target IN ITEMS shaderkiln-benchmark shaderkiln_library_client)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/plugin/shaderc/include")
endforeach()
target_compile_definitions(shaderkiln-benchmark PRIVATE
  "LIBRARY_CLIENT=\"$<TARGET_FILE:shaderkiln_library_client>\"" "OWN_LIBSHADERC=\"$<TARGET_FILE:shaderkiln_shaderc>\"")
add_dependencies(shaderkiln-benchmark shaderkiln_library_client shaderkiln_shaderc)
if(shaderkiln_link_statically)
  target_link_options(shaderkiln_empty_program PRIVATE -static)
  # A child's peak memory is never less than its parent's.
  target_link_options(shaderkiln-benchmark PRIVATE -static)
endif()
