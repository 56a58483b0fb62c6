# shellcheck shell=bash
# Building on Debian with another toolchain than its own, for bootstrap.sh and .ci/run.
# shellcheck disable=SC2034 # Those read the variables.

windows_packages=(g++-mingw-w64-x86-64-posix)
mingw_toolchain="$PWD/cmake/mingw-w64.cmake"

# Copies the libraries that are only headers below the folder $1, away from the headers of the system's C library. Sets
# `windows_options` to CMake's options for using what lies there.
stage_header_libraries() {
  mkdir -p "$1"
  dpkg-query --listfiles libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev spirv-headers |
    grep -E '^/usr/(include|share/cmake|lib/[^/]*/(cmake|libfmt))' |
    while read -r path; do
      [[ -d $path ]] || cp --dereference --parents --update "$path" "$1"
    done
  # fmt's package insists on its library being there, although it is not linked.
  cp --parents --update /usr/lib/*/libfmt.so.*.* "$1"
  windows_options=(--toolchain "$mingw_toolchain" -DCMAKE_FIND_ROOT_PATH="$1/usr"
    -Dfmt_DIR="$(echo "$1"/usr/lib/*/cmake/fmt)")
}

# Unpacks Debian's source packages $2... into $1. It changes nothing in the system's own list of sources.
fetch_source_packages() {
  local folder=$1 file release package packages=()
  # The release's own versions, which stay in the archive when an update has been replaced by the next.
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  for package in "${@:2}"; do packages+=("$package/$release"); done
  mkdir -p "$folder"/apt/{parts,lists/partial,cache}
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ ! -f $file ]] || sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$folder/apt/parts/${file##*/}"
  done
  local options=(-qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$folder/apt/parts"
    -o Dir::State::Lists="$folder/apt/lists" -o Dir::Cache="$folder/apt/cache" -o APT::Sandbox::User="$(id -un)")
  # A repository of another maker may have no sources.
  apt-get "${options[@]}" update || true
  (cd "$folder" && apt-get "${options[@]}" source "${packages[@]}" >/dev/null)
}

# Builds the CMake project in $2 with the options $3..., and installs it below $1, unless that has been done.
build_dependency() {
  local root=$1 source=$2
  local build="$root/build/${source//\//_}"
  [[ ! -f $build/installed ]] || return 0
  cmake -S "$source" -B "$build" -G Ninja --log-level=ERROR -Wno-dev -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$root/usr" -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:3}"
  cmake --build "$build" --target install
  touch "$build/installed"
}

unpack_dependencies() {
  [[ ! -f $1/sources/unpacked ]] || return 0
  fetch_source_packages "$1/sources" libzstd spirv-tools
  touch "$1/sources/unpacked"
}

# Each of these builds into the folder $1, with the CMake options $2...

build_zstd() {
  unpack_dependencies "$1"
  build_dependency "$1" "$(echo "$1"/sources/libzstd-*/build/cmake)" "${@:2}" -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' \
    -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_BUILD_SHARED=OFF -DZSTD_LEGACY_SUPPORT=OFF -DZSTD_MULTITHREAD_SUPPORT=OFF
}

build_googletest() {
  build_dependency "$1" /usr/src/googletest "${@:2}" -DCMAKE_CXX_FLAGS_RELEASE=-O0
}

# Without its optimizer, which would take longer to build than all of Shaderkiln.
build_spirv_tools() {
  local root=$1 tools="$1/build/spirv-tools"
  [[ ! -f $tools/installed ]] || return 0
  unpack_dependencies "$root"
  cmake -S "$(echo "$root"/sources/spirv-tools-*/)" -B "$tools" -G Ninja --log-level=ERROR -Wno-dev "${@:2}" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' -DSPIRV-Headers_SOURCE_DIR="$root/usr" \
    -DSPIRV_SKIP_EXECUTABLES=ON -DSPIRV_SKIP_TESTS=ON -DSPIRV_WERROR=OFF -DPYTHON_EXECUTABLE=/usr/bin/python3
  cmake --build "$tools" --target SPIRV-Tools-static
  mkdir -p "$root/usr/lib/cmake/SPIRV-Tools"
  cp "$tools/source/libSPIRV-Tools.a" "$root/usr/lib"
  cp -r "$root"/sources/spirv-tools-*/include/spirv-tools "$root/usr/include"
  cat >"$root/usr/lib/cmake/SPIRV-Tools/SPIRV-ToolsConfig.cmake" <<'TEXT'
add_library(SPIRV-Tools-static STATIC IMPORTED)
set_target_properties(SPIRV-Tools-static PROPERTIES
  IMPORTED_LOCATION "${CMAKE_CURRENT_LIST_DIR}/../../libSPIRV-Tools.a"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/../../../include")
TEXT
  touch "$tools/installed"
}

# Keeps one Wine running, with its files in $1, until the shell ends. Starting it takes longer than most tests.
start_wine() {
  export WINEPREFIX=$1
  mkdir -p "$WINEPREFIX"
  /usr/lib/wine/wineserver --persistent=60 || true
  trap '/usr/lib/wine/wineserver --kill || true' EXIT
  cmake/wine.sh wineboot --init >/dev/null 2>&1
}
