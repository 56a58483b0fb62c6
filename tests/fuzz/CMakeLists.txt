# In a build with -fsanitize=fuzzer-no-link these are libFuzzer targets. In any other they only replay files.

add_custom_target(shaderkiln_fuzzers)
if(NOT CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  shaderkiln_add_library(shaderkiln_fuzz_replay SOURCES replay.cpp PRIVATE shaderkiln_base)
endif()

shaderkiln_add_library(shaderkiln_fuzz_mutator SOURCES mutator.cpp tokens.cpp PUBLIC shaderkiln_compiler)

add_executable(shaderkiln_mutator_tests mutator_test.cpp)
shaderkiln_configure_target(shaderkiln_mutator_tests)
target_link_libraries(shaderkiln_mutator_tests PRIVATE shaderkiln_fuzz_mutator shaderkiln_test_harness)
target_compile_options(shaderkiln_mutator_tests PRIVATE -O0)
gtest_discover_tests(shaderkiln_mutator_tests DISCOVERY_MODE PRE_TEST)

function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(fuzz-${name} ${arg_SOURCES})
  shaderkiln_configure_target(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE
    $<IF:$<TARGET_EXISTS:shaderkiln_fuzz_replay>,shaderkiln_fuzz_replay,-fsanitize=fuzzer> ${arg_LIBRARIES})
  add_dependencies(shaderkiln_fuzzers fuzz-${name})
endfunction()

add_fuzzer(preprocess SOURCES preprocess.cpp LIBRARIES shaderkiln_compiler)
add_fuzzer(compile SOURCES compile.cpp shader_mutations.cpp LIBRARIES shaderkiln_fuzz_mutator shaderkiln_pipeline)
add_fuzzer(optimize SOURCES optimize.cpp shader_mutations.cpp LIBRARIES shaderkiln_fuzz_mutator shaderkiln_spirv)
add_fuzzer(project SOURCES project.cpp LIBRARIES shaderkiln_pipeline)
add_fuzzer(cache-entry SOURCES cache_entry.cpp LIBRARIES shaderkiln_pipeline)
