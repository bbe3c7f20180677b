name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The older Ubuntu, so that the program also runs with an older glibc.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: yamlens${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo xtask vsix
      - name: Try the program
        run: |
          test "$("target/release/$PROGRAM" --version)" = "yamlens ${GITHUB_REF_NAME#v}"
          "target/release/$PROGRAM" check --fix editors/fixtures/shop.yaml
          cmp editors/fixtures/shop.yaml editors/fixtures/shop.fixed.yaml
      - name: Collect the files
        run: |
          mkdir dist
          cp "target/vsix/yamlens-$PLATFORM.vsix" dist
          tar -czf "dist/yamlens-$PLATFORM.tar.gz" LICENSE README.md -C target/release "$PROGRAM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum yamlens-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --verify-tag yamlens-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
