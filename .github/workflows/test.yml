name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: .ci/install-tools
      - run: make test
      - run: make docs

  main-job:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      WRAPFS_OFFLINE: "1"
    defaults:
      run:
        # Outside the checkout, so that only the installed package is found.
        working-directory: ${{ github.workspace }}/..
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install .
        working-directory: ${{ github.workspace }}
      # One command to a step, as PowerShell reports only the last one's failure.
      - run: wrapfs run emotions glass
      - run: wrapfs stats results/emotions
      - run: wrapfs table results/emotions
      - run: wrapfs report results
