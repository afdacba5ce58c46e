# Sourced by the Wine scripts: where the Windows tools live, and how a Windows program is run.
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${SA_WINE_TOOLS:-$project/build/wine}

export WINEARCH=win64 WINEPREFIX=$tools/prefix WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe,wbemprox=;ucrtbase=n,b'

# Under Wine a crash can look like a hang, and a program needs a display and real pipes.
windows() { true | xvfb-run -a timeout 1800 wine "$@" 2>&1 | cat; }
