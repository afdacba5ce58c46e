#!/usr/bin/env bash
# Installs dist/'s installer into an empty folder under Wine, tries the installed program against the
# one in this checkout, and uninstalls it. Run it after build-with-wine.sh, with the project's Python.
set -euo pipefail
source "$(dirname "$0")/wine-environment.sh"
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
installed=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/Programs/SA\ Desktop
export PYTHONPATH=$project
rm -rf "$installed" "$project/dist/check"
mkdir "$project/dist/check"
cd "$project/dist/check"

program() { windows "$installed/sa-desktop.exe" "$@"; }
# Prints what passes through, and fails if a line of it matches.
never() { awk -v fault="$1" '{ print } $0 ~ fault { found = 1 } END { exit found }'; }
lost='could not be read|Not analyzed|Traceback'

windows "$project"/dist/sa-desktop-*-setup.exe /S
find "$WINEPREFIX/drive_c/users" -name 'SA Desktop.lnk' | grep 'Start Menu'
windows reg query 'HKCU\Software\Classes\SADesktop.Project\shell\open\command'
program verify --pdf verification.pdf

echo "The example, saved over a private file."
python "$project/packaging/compare_builds.py" example example.saproj
python "$project/main.py" run example.saproj --json linux.json
install -m 600 example.saproj saved.saproj
program run example.saproj --json windows.json --save saved.saproj \
  --pdf example.pdf --docx example.docx --xlsx example.xlsx | never "$lost"
python "$project/packaging/compare_builds.py" linux.json windows.json
# Wine keeps an access list only roughly, as a mode: others may read a new file, but still not this one.
[[ $(stat -c %a saved.saproj) = ??0 && $(stat -c %a windows.json) != ??0 ]]

echo "The saved project, in a new process, with nothing run again."
program run saved.saproj --keep --json reopened.json | never "$lost|^.[0-9]+/[0-9]+. "
cmp windows.json reopened.json

echo "A project of version 1.0.0: its stored results are read, and every method is run again."
cp "$project/tests/project/saved/format-1-settings.saproj" old.saproj
program run old.saproj --json old.json --pdf old.pdf | never "$lost"

WINEPATH="Z:$tools/python/Library/bin" windows "$tools/python/python.exe" "$project/packaging/check_search_path.py"

touch "$installed/kept.saproj"
xvfb-run -a bash -c 'wine "$0" /S; wineserver -w' "$installed/Uninstall.exe"
[ "$(ls "$installed")" = kept.saproj ]
rm -r "$installed"
echo "Every check passed. The documents are in dist/check."
