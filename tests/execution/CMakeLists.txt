find_package(Vulkan REQUIRED)

shaderkiln_add_tests(shaderkiln_execution_tests
  SOURCES device.cpp dispatch.cpp execution_test.cpp objects.cpp script.cpp
  LIBRARIES shaderkiln_test_harness Vulkan::Vulkan
  # The driver keeps a block until it is unloaded, and then has no name that a suppression could match.
  PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
set_target_properties(shaderkiln_execution_tests PROPERTIES UNITY_BUILD ON)
