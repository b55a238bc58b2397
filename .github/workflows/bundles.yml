name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs the C library that it was built with, or a later one, so it is built on Debian 12.
          # The clean root mounts folders and leaves the network, which takes the privilege.
          - system: ubuntu-24.04
            image: debian:12
          - system: windows-latest
          - system: macos-latest
    runs-on: ${{ matrix.system }}
    container:
      image: ${{ matrix.image }}
      options: --privileged
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      TORCH_CPU_INDEX: ${{ vars.TORCH_CPU_INDEX }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"

      - name: Prepare Linux
        if: runner.os == 'Linux'
        run: |
          if [ -z "$TORCH_CPU_INDEX" ]; then
            echo "::error::Set the repository variable TORCH_CPU_INDEX to PyTorch's index of CPU wheels."
            exit 1
          fi
          apt-get update
          apt-get install -y python-is-python3 python3-venv
          read -ra libraries < <(python -c "from app.qt_check import SYSTEM_LIBRARIES as l; print(*l.values())")
          apt-get install -y "${libraries[@]}" debootstrap openbox xdotool xvfb
      - name: Prepare Windows
        if: runner.os == 'Windows'
        run: choco upgrade nsis --yes --no-progress

      - name: Build, audit, try and pack
        run: python build_spec/bundle.py --torch-index "$TORCH_CPU_INDEX"

      - name: Install and use it in a clean Debian root
        if: runner.os == 'Linux'
        run: .venv/bin/python -m build_spec.proofs.clean_root dist/*.tar.xz dist/*.deb
      - name: Install and try it on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $place = "$env:RUNNER_TEMP\Espalier installed"
          # NSIS takes /D last and without quotes, even with a space in it.
          Start-Process (Get-Item dist\*-setup.exe).FullName -Wait -ArgumentList "/S /D=$place"
          .venv\Scripts\python -m build_spec.packaging.smoke $place
      - name: Mount and try it on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -readonly -mountpoint "$RUNNER_TEMP/image"
          codesign --verify --deep "$RUNNER_TEMP/image/Espalier.app"
          .venv/bin/python -m build_spec.packaging.smoke "$RUNNER_TEMP/image/Espalier.app/Contents/MacOS"

      - uses: actions/upload-artifact@v5
        with:
          name: espalier-${{ runner.os }}
          path: |
            dist/*.tar.xz
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
          if-no-files-found: error
          compression-level: 0
