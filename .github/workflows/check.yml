name: Check and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The tests need Debian's Chromium and Firefox; Ubuntu has them only as snaps.
    container:
      image: rust:1.95-bookworm
      options: --init --shm-size 1g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: .ci/run
      - run: npm run package
      - run: npm run test:package
      - uses: actions/upload-artifact@v4
        with:
          name: tabwire-linux
          path: target/release/bundle/deb/*.deb
          if-no-files-found: error

  other-systems:
    name: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macos, runner: macos-14, installer: dmg/*.dmg }
          - { system: windows, runner: windows-2022, installer: nsis/*.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default 1.95
      - run: cargo test --locked --workspace
      # The other end-to-end tests need Linux's tools.
      - name: Drive a tab through the launcher
        run: npm test -- tests/e2e/orientation.test.mjs
        env:
          CHROMIUM: ${{ matrix.system == 'macos' && '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' || 'C:\Program Files\Google\Chrome\Application\chrome.exe' }}
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: tabwire-${{ matrix.system }}
          path: target/release/bundle/${{ matrix.installer }}
          if-no-files-found: error
