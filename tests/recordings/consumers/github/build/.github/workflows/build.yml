name: Build
run-name: Build of ${{ github.ref_name }}
on:
  push:
    branches:
      - main
      - "release/**"
    tags:
      - "v*"
    paths-ignore:
      - "docs/**"
  pull_request:
    types:
      - opened
      - synchronize
    branches: main
  schedule:
    - cron: "15 4 * * 1"
  merge_group:
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: build-${{ github.ref }}
  cancel-in-progress: true
env:
  COLOUR: always
  RETRIES: 3
defaults:
  run:
    shell: bash
    working-directory: shop
jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Lint
        id: lint
        run: make lint
        continue-on-error: false
  test:
    name: Test on ${{ matrix.os }}
    needs: lint
    if: github.event_name != 'schedule'
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      max-parallel: 2
      matrix:
        os:
          - ubuntu-latest
          - macos-latest
        python: ["3.12", "3.13"]
        include:
          - os: windows-latest
            python: "3.13"
        exclude:
          - os: macos-latest
            python: "3.12"
    services:
      database:
        image: postgres:17
        env:
          POSTGRES_DB: shop
        ports:
          - "5432:5432"
        options: --health-cmd pg_isready
    steps:
      - name: Set up
        uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Test
        if: success()
        shell: bash
        working-directory: tests
        timeout-minutes: 20
        env:
          DATABASE: shop
        run: pytest
