#!/usr/bin/env bash
# Installs dist/'s installer into an empty folder under Wine, tries the installed program against the
# one in this checkout, and uninstalls it. Run it after build-with-wine.sh, with the project's Python.
set -euo pipefail
source "$(dirname "$0")/wine-environment.sh"
installed=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/Programs/SA\ Desktop
mkdir -p "$project/dist/check"
cd "$project/dist/check"

windows "$project"/dist/sa-desktop-*-setup.exe /S
find "$WINEPREFIX/drive_c/users" -name 'SA Desktop.lnk' | grep 'Start Menu'
windows reg query 'HKCU\Software\Classes\SADesktop.Project\shell\open\command'
windows "$installed/sa-desktop.exe" verify --pdf verification.pdf

PYTHONPATH=$project python "$project/packaging/compare_builds.py" example example.saproj
python "$project/main.py" run example.saproj --json linux.json
windows "$installed/sa-desktop.exe" run example.saproj --json windows.json \
  --pdf example.pdf --docx example.docx --xlsx example.xlsx
PYTHONPATH=$project python "$project/packaging/compare_builds.py" linux.json windows.json

touch "$installed/kept.saproj"
xvfb-run -a bash -c 'wine "$0" /S; wineserver -w' "$installed/Uninstall.exe"
[ "$(ls "$installed")" = kept.saproj ] && rm -r "$installed"
echo "Installed, verified, ran the example and uninstalled. The documents are in dist/check."
