find_package(Vulkan REQUIRED)

shaderkiln_add_tests(shaderkiln_execution_tests
  SOURCES device.cpp dispatch.cpp execution_test.cpp objects.cpp script.cpp
  LIBRARIES shaderkiln_test_harness Vulkan::Vulkan)
set_target_properties(shaderkiln_execution_tests PROPERTIES UNITY_BUILD ON)
