#!/usr/bin/env bash
# Writes each source of the cases into a folder, as a seed with the heading that fuzz-compile reads.
#
#   tests/fuzz/write_seeds.sh FOLDER
set -euo pipefail
tests="$(dirname "${BASH_SOURCE[0]}")/.."
mkdir -p "$1"

awk -v folder="$1" '
  /^(===|---) / { if (seed) close(seed); seed = "" }
  /^--- / {
    sub(/^--- [^ ]*\./, "//- ")
    if ($2 != "h") seed = folder "/case-" ++count
  }
  # A line with an error would keep every mutant from the back end, so it is left out of every other seed.
  /error\(/ && !/main/ && count % 2 == 0 { next }
  /^#include "put.glsl"/ { $0 = "#define put(x) (x)" }
  seed { sub(/ *\/\/ .*/, ""); print > seed }
' "$tests"/compiler/cases/*.txt "$tests"/execution/cases/*.txt
