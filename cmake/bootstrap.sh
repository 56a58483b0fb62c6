#!/usr/bin/env bash
# Sets up this machine and builds Shaderkiln in build/.
#
#   cmake/bootstrap.sh build [CMake options]   then builds the sample's shaders with it
#   cmake/bootstrap.sh test [CMake options]    then runs the tests
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=cmake/packages.sh
source cmake/packages.sh

build_packages=(cmake g++ libcli11-dev libfmt-dev libspirv-cross-c-shared-dev libxxhash-dev libzstd-dev ninja-build
  nlohmann-json3-dev spirv-headers spirv-tools)
test_packages=(dpkg-dev file git libgmock-dev libgtest-dev make openssl pkgconf spirv-cross xxhash)
sample_packages=(libegl-dev libegl-mesa0 libgl-dev libgl1-mesa-dri libgles-dev libopengl-dev libpng-dev
  libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers)

# Any of Debian's builds of libcurl will do, and they exclude each other.
[[ -x /usr/bin/curl-config ]] || build_packages+=(libcurl4-openssl-dev)

build() {
  if ! cmake -S . -B build -G Ninja "$@"; then
    cat >&2 <<'TEXT'

Shaderkiln needs a C++20 compiler, CMake 3.22 or newer, Ninja, and the development files of
SPIRV-Headers, SPIRV-Tools, fmt, CLI11, nlohmann-json, xxHash and zstd. The shared cache needs libcurl,
and translating needs SPIRV-Cross's shared library.
The tests need GoogleTest, git, make, pkg-config, xxh128sum, spirv-cross, openssl and nginx, and for the
samples libpng, Vulkan with its validation layer, EGL, OpenGL ES, and Mesa's software drivers.
TEXT
    exit 1
  fi
  cmake --build build
}

# Installing nginx would also start a web server, so only unpack it.
unpack_nginx() {
  if ! is_debian || [[ -x /usr/sbin/nginx || -x build/nginx/usr/sbin/nginx ]]; then return; fi
  update_package_lists
  mkdir -p build/nginx
  (cd build/nginx && apt-get download -qq nginx && dpkg-deb --extract nginx_*.deb .)
}

case ${1:-} in
  build)
    install_packages "${build_packages[@]}"
    build -DBUILD_TESTING=OFF "${@:2}"
    cmake -S samples/forward -B build/forward -G Ninja -DShaderkiln_DIR="$PWD/build"
    cmake --build build/forward
    build/forward/describe
    echo "The programs are in build/bin, and the sample's shaders in build/forward/shaders."
    ;;
  test)
    install_packages "${build_packages[@]}" "${test_packages[@]}" "${sample_packages[@]}"
    unpack_nginx
    build -DBUILD_TESTING=ON "${@:2}"
    ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)"
    ;;
  *)
    echo "usage: $0 build|test [CMake options]" >&2
    exit 2
    ;;
esac
