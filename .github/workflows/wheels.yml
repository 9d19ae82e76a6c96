# Builds the sdist, and from it a wheel for each platform, which is installed and tried there.
# The files are kept with the run. Nothing is published.
name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [.github/workflows/wheels.yml, pyproject.toml, Cargo.*, rust/**]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  wheel:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v5
        with:
          name: sdist
      - name: Unpack the sdist
        run: mkdir source && tar -xzf semframe-*.tar.gz -C source --strip-components 1
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: source
          args: --release --out dist
          manylinux: "2_28"
      - name: Install the wheel
        run: python -m pip install source/dist/*.whl bcubed hypothesis pytest zstandard
      - name: Parse a sentence
        run: semframe parse --text "She sold her old bike to a neighbour." | grep Commerce_sell
      - name: Test the kernels at each SIMD level
        # What is left out needs fork, signals or named pipes, which Windows lacks.
        run: python -m pytest tests/kernels -k "not test_faults and not named_pipe"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: source/dist/*.whl
          if-no-files-found: error
