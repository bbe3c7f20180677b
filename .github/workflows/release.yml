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
        # A Linux program is tried in the image of the oldest system that it is built for.
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, image: quay.io/pypa/manylinux2014_x86_64 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, image: quay.io/pypa/manylinux2014_aarch64 }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, image: quay.io/pypa/musllinux_1_2_x86_64 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm, image: quay.io/pypa/musllinux_1_2_aarch64 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      YAMLENS: target/${{ matrix.target }}/dist/yamlens${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: pip install --requirement .ci/release-requirements.txt
      - run: cargo xtask notices
      - run: .ci/dist dist "$TARGET"
      - name: Package the extension
        if: ${{ !endsWith(matrix.target, 'musl') }}
        run: cargo xtask vsix && cp target/vsix/*.vsix dist
      - name: Try the program
        run: test "$("$YAMLENS" --version)" = "yamlens ${GITHUB_REF_NAME#v}"
      - name: Try the wheel
        if: ${{ !matrix.image }}
        run: |
          pip install --no-index dist/*.whl
          yamlens check --fix editors/fixtures/shop.yaml
      - name: Try the wheel on the oldest system
        if: ${{ matrix.image }}
        env:
          IMAGE: ${{ matrix.image }}
        run: |
          docker run --rm --volume "$PWD:/project" --workdir /project "$IMAGE" sh -ec '
            python3.12 -m venv /wheel
            /wheel/bin/pip install --no-index dist/*.whl
            /wheel/bin/yamlens check --fix editors/fixtures/shop.yaml'
      - run: cmp editors/fixtures/shop.yaml editors/fixtures/shop.fixed.yaml
      - name: Try the Action
        if: ${{ !endsWith(matrix.target, 'musl') }}
        uses: ./.github/actions/check
        with:
          release: dist
          paths: editors/fixtures/shop.fixed.yaml
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/yamlens-*

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum yamlens-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --verify-tag yamlens-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
