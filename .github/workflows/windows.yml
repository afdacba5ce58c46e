name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install -e ".[test]" -c packaging/requirements.txt
      - run: python -m pytest -n auto

  build:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: choco install nsis --no-progress -y
      - run: python packaging/build.py
      - name: Install, and verify the installed program
        run: |
          Start-Process (Get-Item dist/*-setup.exe).FullName -ArgumentList /S -Wait
          & "$env:LOCALAPPDATA/Programs/SA Desktop/sa-desktop.exe" verify --pdf dist/verification.pdf
      - uses: actions/upload-artifact@v4
        with:
          name: sa-desktop-windows
          path: |
            dist/*-setup.exe
            dist/*-portable.zip
            dist/verification.pdf
