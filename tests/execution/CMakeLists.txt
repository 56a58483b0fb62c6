find_package(Vulkan REQUIRED)

add_executable(shaderkiln_execution_tests device.cpp dispatch.cpp execution_test.cpp objects.cpp script.cpp)
shaderkiln_configure_target(shaderkiln_execution_tests)
target_link_libraries(shaderkiln_execution_tests PRIVATE shaderkiln_test_harness Vulkan::Vulkan)
target_compile_definitions(shaderkiln_execution_tests PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
# These tests spend their time in the driver, so optimizing them would only slow the build.
target_compile_options(shaderkiln_execution_tests PRIVATE -O0)
set_target_properties(shaderkiln_execution_tests PROPERTIES UNITY_BUILD ON)
gtest_discover_tests(shaderkiln_execution_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
