name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/cache@v4
        with:
          path: ~/.cache/gdnetlint
          key: tools-${{ runner.os }}-${{ hashFiles('.ci/run') }}
      - run: .ci/run

  action:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          path: fixtures/demo
          format: short
          fail-on: never
          output: findings.txt
      - run: grep rpc-set-mismatch findings.txt
        shell: bash
