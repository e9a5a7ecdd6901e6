#!/usr/bin/env bash
# Tries each way of getting wb, outside the checkout. Debug builds keep it quick; the steps are those of a release.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# try_cargo_install FLAG...: it installs every binary, and the demo runs for someone with an empty home.
try_cargo_install() {
  local home source
  home=$(mktemp -d "$work/home.XXXX")
  cargo install --debug --locked --target-dir "${CARGO_TARGET_DIR:-$PWD/target}" --root "$home" "$@"
  for source in bin/*.rs; do
    "$home/bin/$(basename "$source" .rs)" --version
  done
  (cd "$home" && env -i HOME="$home" PATH="$home/bin" wb demo) >"$work/demo.txt"
  grep -q STALE "$work/demo.txt"
  rm -rf "$home"
}

scripts/release.sh dev "$work/dist"
scripts/try-packages.sh "$work/dist"

try_cargo_install --path .
# This builds what is committed, so it also finds a file that was never added.
try_cargo_install --git "file://$PWD" --rev "$(git rev-parse HEAD)"
