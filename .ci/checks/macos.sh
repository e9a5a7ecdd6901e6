#!/usr/bin/env bash
# Type-checks all our code for macOS. Without Apple's SDK nothing can be linked or run, and no C is compiled.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

# The standard library for macOS loads only in the compiler that built it, so both come from conda-forge.
once rust-macos micromamba create --yes --quiet --prefix ./env --channel conda-forge \
  rust=1.96.0 rust-std-aarch64-apple-darwin=1.96.0

# A type-check needs only the Rust declarations of libgit2, SQLite and zstd, so their C compiler is `true`.
export CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true MACOSX_DEPLOYMENT_TARGET=11.0
PATH=$WB_RIG/rust-macos/env/bin:$PATH \
  cargo check --locked --workspace --all-targets --target aarch64-apple-darwin --target-dir target/macos
