name: Build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      matrix:
        task: [test, windows]
    steps:
      - uses: actions/checkout@v4
      - run: cmake/bootstrap.sh ${{ matrix.task }} -DSHADERKILN_WERROR=ON

  native:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: git clone --depth 1 https://github.com/microsoft/vcpkg "$RUNNER_TEMP/vcpkg"
      - run: >
          cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DVCPKG_MANIFEST_FEATURES=tests -DSHADERKILN_PIPELINE_TESTS=OFF
          --toolchain "$RUNNER_TEMP/vcpkg/scripts/buildsystems/vcpkg.cmake"
      - run: cmake --build build --config Release --parallel 4
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error
      - run: cpack --config build/CPackConfig.cmake -C Release
