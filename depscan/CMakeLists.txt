shaderkiln_add_library(shaderkiln_depscan
  SOURCES depfile.cpp paths.cpp
  PUBLIC shaderkiln_compiler)
