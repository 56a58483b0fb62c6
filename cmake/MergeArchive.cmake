# cmake -DAR=<archiver> -DMSVC=<bool> -DARCHIVE=<file> -DLIBRARY=<file> -P MergeArchive.cmake
# Adds the members of a static library to an archive. A shared library stays a dependency of the archive's users.

if(NOT LIBRARY MATCHES "\\.(a|lib)$")
  return()
endif()

if(MSVC)
  execute_process(COMMAND "${AR}" /NOLOGO "/OUT:${ARCHIVE}" "${ARCHIVE}" "${LIBRARY}" COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

# Unpacking would lose members of equal names, and an archiver's script cannot quote a path.
file(COPY_FILE "${ARCHIVE}" own.a)
file(COPY_FILE "${LIBRARY}" added.a)
if(CMAKE_HOST_APPLE)
  execute_process(COMMAND libtool -static -o merged.a own.a added.a COMMAND_ERROR_IS_FATAL ANY)
else()
  file(WRITE merge.mri "CREATE merged.a\nADDLIB own.a\nADDLIB added.a\nSAVE\nEND\n")
  execute_process(COMMAND "${AR}" -M INPUT_FILE merge.mri COMMAND_ERROR_IS_FATAL ANY)
endif()
file(RENAME merged.a "${ARCHIVE}")
file(REMOVE own.a added.a merge.mri)
