shaderkiln_add_library(shaderkiln_test_harness SOURCES case_file.cpp harness.cpp PUBLIC shaderkiln_spirv GTest::gmock_main)

add_executable(shaderkiln_compiler_tests
  cases_test.cpp input_test.cpp interpreter.cpp limits_test.cpp optimizer_test.cpp random_shader.cpp
  ranges_test.cpp signatures_test.cpp snapshots_test.cpp tables_test.cpp)
shaderkiln_configure_target(shaderkiln_compiler_tests)
target_link_libraries(shaderkiln_compiler_tests PRIVATE shaderkiln_test_harness nlohmann_json::nlohmann_json)
target_precompile_headers(shaderkiln_compiler_tests PRIVATE <gmock/gmock.h> <filesystem>)
target_compile_definitions(shaderkiln_compiler_tests PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
if(NOT MSVC)
  # These tests spend their time in the compiler, so optimizing them would only slow the build.
  target_compile_options(shaderkiln_test_harness PRIVATE -O0)
  target_compile_options(shaderkiln_compiler_tests PRIVATE -O0)
endif()
gtest_discover_tests(shaderkiln_compiler_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
