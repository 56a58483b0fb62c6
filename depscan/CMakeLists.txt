shaderkiln_add_library(shaderkiln_depscan
  SOURCES depfile.cpp include_graph.cpp paths.cpp permutations.cpp program.cpp
  PUBLIC shaderkiln_compiler)
