shaderkiln_add_library(shaderkiln_test_harness SOURCES case_file.cpp harness.cpp ../support/shell.cpp
  PUBLIC shaderkiln_spirv GTest::gmock_main)

shaderkiln_optimize(shaderkiln_test_harness 0 0)

shaderkiln_add_tests(shaderkiln_compiler_tests
  SOURCES
    cases_test.cpp folders_test.cpp input_test.cpp interpreter.cpp limits_test.cpp optimizer_test.cpp
    printer_test.cpp random_shader.cpp ranges_test.cpp signatures_test.cpp snapshots_test.cpp tables_test.cpp token_cache_test.cpp
    transforms_test.cpp
  LIBRARIES shaderkiln_test_harness nlohmann_json::nlohmann_json)
target_precompile_headers(shaderkiln_compiler_tests PRIVATE <gmock/gmock.h> <filesystem>)
