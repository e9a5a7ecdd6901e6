# Publishes the version in Cargo.toml when its tag, such as v0.2.0, is pushed. doc/setup.md says what must be set up first.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
      - name: The tag names this version, and that is pinned
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          test "$GITHUB_REF_NAME" = "v$version"
          test -d "fixtures/releases/$version"

  test:
    needs: version
    uses: ./.github/workflows/ci.yml

  build:
    needs: version
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: ./.github/actions/packaging-tools
      - run: scripts/release.sh
      - run: scripts/try-packages.sh
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: target/dist/*
          if-no-files-found: error

  github:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: built
      - name: Gather one copy of each file, since every platform packs the npm launcher
        run: |
          mkdir dist
          for folder in built/*; do cp "$folder"/* dist; done
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/*

  pypi:
    needs: github
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - run: mkdir dist && mv release/*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true

  npm:
    needs: github
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Publish the launcher last, so that it never lacks a platform. A second try skips what is out
        run: |
          version=${GITHUB_REF_NAME#v}
          for name in wb-workbench-{linux,darwin}-{x64,arm64} wb-workbench; do
            [[ $(npm view "$name@$version" version 2>/dev/null) == "$version" ]] || npm publish "./$name-$version.tgz"
          done
