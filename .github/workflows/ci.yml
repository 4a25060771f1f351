name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        node: ['20.19', '22']
    # Electron's sandbox and `npm run test:agents` need user namespaces, which Ubuntu 24.04 restricts through AppArmor.
    # There, first run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    runs-on: ubuntu-22.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: '${{ matrix.node }}', cache: npm }
      - run: .ci/run

  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # The packages are not signed.
      CSC_IDENTITY_AUTO_DISCOVERY: 'false'
    steps:
      - uses: actions/checkout@v4
        # npm clones this checkout to install from a git URL.
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v4
        with: { node-version: '22', cache: npm }
      - run: npm ci
      - run: ${{ runner.os == 'Linux' && 'xvfb-run --auto-servernum' || '' }} npm run test:install
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: swarmdeck-${{ runner.os }}
          path: dist/swarmdeck-*
          if-no-files-found: error
