#!/usr/bin/env bash
# Builds the Windows folder, zip and installer on Debian 12, into dist/. Needs micromamba, and
#   apt-get install --no-install-recommends wine wine64 xvfb xauth nsis binutils-mingw-w64-x86-64
set -euo pipefail
source "$(dirname "$0")/wine-environment.sh"
python=$tools/python
system32=$WINEPREFIX/drive_c/windows/system32

install_python() {
  micromamba create -qy -p "$python" --platform win-64 -c conda-forge python=3.12
  micromamba create -qy -p "$tools/icu" --platform win-64 -c conda-forge icu=78
  rm -rf "${python:?}/lib" "${python:?}/bin"
  python3 -m venv "$tools/uv"
  "$tools/uv/bin/pip" install -q uv
}

# Makes NAME.dll, whose exports (read from standard input) only forward to another library.
forwarder() {
  { echo "LIBRARY $1.dll"; echo EXPORTS; cat; } >"$tools/$1.def"
  x86_64-w64-mingw32-ld --shared -e 0 -o "$system32/$1.dll" "$tools/$1.def"
}

# Gives Wine three libraries that Windows has. None of them goes into the product.
prepare_wine() {
  WINEDLLOVERRIDES=${WINEDLLOVERRIDES%;*} windows wineboot -i
  WINEDLLOVERRIDES=${WINEDLLOVERRIDES%;*} windows winecfg -v win10
  wineserver -w
  cp --remove-destination "$python/ucrtbase.dll" "$system32/"
  echo ProcessPrng=advapi32.SystemFunction036 | forwarder bcryptprimitives
  cp "$tools"/icu/Library/bin/icu{uc,dt}78.dll "$system32/"
  x86_64-w64-mingw32-objdump -p "$system32/icuuc78.dll" | grep -oE '\b(ucnv|UCNV)_\w+_78\b' | sort -u |
    sed -E 's/(.*)_78/\1=icuuc78.\1_78/' | forwarder icuuc
}

if [ ! -e "$tools/ready" ]; then
  mkdir -p "$tools"
  install_python
  prepare_wine
  touch "$tools/ready"
fi
"$tools/uv/bin/uv" pip install -q --target "$python/Lib/site-packages" --python-platform windows \
  --python-version 3.12 --only-binary :all: -r "$project/packaging/requirements.txt"

cd "$project"
WINEPATH="Z:$python/Library/bin" windows "$python/python.exe" packaging/build.py freeze
# Debian's NSIS also has a 64-bit stub, the only kind that Wine runs without wine32.
SA_NSIS_TARGET=${SA_NSIS_TARGET:-amd64-unicode} python3 packaging/build.py package
