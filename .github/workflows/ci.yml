name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm test
      - name: Electron smoke test
        if: runner.os != 'Linux'
        run: npm run test:electron
      - name: Electron smoke test, on a virtual display
        if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum npm run test:electron
      - name: Build the installers
        # A .deb must name a home page.
        run: npm run installers -- "--config.extraMetadata.homepage=${{ github.server_url }}/${{ github.repository }}"
        shell: bash
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - uses: actions/upload-artifact@v4
        with:
          name: warren-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.exe
            release/*.AppImage
            release/*.deb

  clients:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: node:20-bookworm
      # For the test that connects between network namespaces.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      # The checkout belongs to the runner's user and the container runs as root, so git would refuse it.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
