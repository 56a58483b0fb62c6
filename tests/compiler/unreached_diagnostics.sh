#!/usr/bin/env bash
# Lists the places in compiler/ that report a diagnostic and that no test reaches. Needs GCC and its gcov.
#
#   tests/compiler/unreached_diagnostics.sh [BUILD FOLDER]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
build=${1:-build-coverage}

cmake -S . -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=--coverage
cmake --build "$build" --target shaderkiln_compiler_tests
find "$build" -name '*.gcda' -delete
# The other tests make their shaders at random or from the definition files, and show no rule.
"$build/tests/compiler/shaderkiln_compiler_tests" --gtest_brief=1 \
  --gtest_filter='*Cases*:Limits.*:RunawayInput.*:SavedFiles.*'

# gcov writes COUNT:LINE:TEXT, with "-" for a line without code, and "*" after a line of which only a part has run.
find "$build/compiler" -name '*.gcda' -exec gcov --stdout {} + | awk -F: -v root="$PWD/" '
  $3 == "Source" { file = index($4, root "compiler/") == 1 ? substr($4, length(root) + 1) : ""; place = ""; next }
  file == "" || $2 + 0 == 0 { next }
  {
    text = $0
    sub(/^[^:]*:[^:]*: */, "", text)
    reports = text ~ /[.>](error|warning|remark|lapse|breach|fatal|invalid|deferError)\(/ || text ~ /(^|[ .])(refuse|fail)\(/
    declares = text ~ /(void|int32_t) (refuse|fail)\(/
    if (reports && !declares) {
      place = file ":" ($2 + 0)
      texts[place] = text
      isGuarded = text ~ /^(if|case) /
    }
    if (place == "" || $1 ~ /-/) next
    if ($1 + 0 > 0 && !(isGuarded && $1 ~ /\*/)) reached[place] = 1
    place = ""
  }
  END {
    sorted = "sort -t: -k1,1 -k2,2n"
    for (place in texts) {
      ++total
      if (place in reached) ++count; else print place ": " texts[place] | sorted
    }
    close(sorted)
    printf "The tests reach %d of %d places (%.1f%%).\n", count, total, 100 * count / total
  }'
