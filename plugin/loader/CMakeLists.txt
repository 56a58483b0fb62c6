set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(sources pack.c reader.c records.c)

# The tools read packs with the engines' loader.
shaderkiln_add_library(shaderkiln_loader SOURCES ${sources} PUBLIC shaderkiln_zstd)
target_include_directories(shaderkiln_loader PUBLIC include)

shaderkiln_add_shared_library(loader OUTPUT_NAME shaderkiln-loader EXPORTS kiln_*
  SOURCES ${sources}
  LIBRARIES shaderkiln_zstd)

# A game for another system compiles the loader itself.
if(SHADERKILN_INSTALL)
  install(FILES ${sources} format.h reader.h records.h DESTINATION "${CMAKE_INSTALL_DATADIR}/shaderkiln/loader")
endif()
