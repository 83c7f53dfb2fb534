name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  DENO_NO_UPDATE_CHECK: "1"
  NO_COLOR: "1"

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 35
    env:
      # The runner's Chrome is an ordinary package, where Ubuntu's own Chromium is a snap.
      NOTEBENCH_BROWSER: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: denoland/setup-deno@v2
        with: { deno-version: 2.9.6 }
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      # The Python that the suite has been run on, with the versions in scripts/python_versions.txt.
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: deno install --frozen
      - run: deno task check
      - run: deno task test

  executable:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x64, runner: ubuntu-24.04 }
          - { system: linux-arm64, runner: ubuntu-24.04-arm }
          - { system: macos-x64, runner: macos-15-intel }
          - { system: macos-arm64, runner: macos-15 }
          - { system: windows-x64, runner: windows-2025, ending: .exe }
          - { system: windows-arm64, runner: windows-11-arm, ending: .exe }
    env:
      EXECUTABLE: dist/notebench${{ matrix.ending }}
      ARCHIVE: notebench-${{ matrix.system }}.tar.gz
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: denoland/setup-deno@v2
        with: { deno-version: 2.9.6 }
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - run: deno install --frozen
      - run: deno task compile
      - name: Run the black-box suite on the executable
        run: deno task test:binary --executable "$EXECUTABLE"
      # An archive keeps the executable bit, which an artifact alone would lose.
      - name: Pack it with its licences
        run: tar -czf "$ARCHIVE" -C dist "${EXECUTABLE#dist/}" LICENSE THIRD_PARTY_NOTICES.txt
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.system }}
          path: ${{ env.ARCHIVE }}
          if-no-files-found: error

  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: denoland/setup-deno@v2
        with: { deno-version: 2.9.6 }
      - run: deno install --frozen
      - run: deno task test:install
      - run: deno task package
      - uses: actions/upload-artifact@v4
        with:
          name: part-packages
          path: dist/*.tgz
          if-no-files-found: error

  checksums:
    needs: [executable, packages]
    # One system's failure does not hold back the files that passed on the others.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v5
        with: { pattern: part-*, path: release, merge-multiple: true }
      - run: sha256sum -- *gz > SHA256SUMS
        working-directory: release
      - uses: actions/upload-artifact@v4
        with: { name: notebench, path: release }
