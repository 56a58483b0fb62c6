#!/bin/sh
# Runs a program for Windows under Debian's wine64, quietly and without a display.

unset DISPLAY WAYLAND_DISPLAY WINELOADERNOEXEC WINESERVERSOCKET
# Wine takes the encoding of file names and arguments from the locale. Without Mono and Gecko it asks no questions.
export LC_ALL=C.UTF-8 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
exec /usr/lib/wine/wine64 "$@"
