#!/usr/bin/env bash
# Tries each way of getting wb, outside the checkout. Debug builds keep it quick; the steps are those of a release.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# try FOLDER: every binary is in FOLDER/bin, and the demo runs for someone with an empty home.
try() {
  local home source
  home=$(mktemp -d "$work/home.XXXX")
  for source in bin/*.rs; do
    "$1/bin/$(basename "$source" .rs)" --version
  done
  (cd "$home" && env -i HOME="$home" PATH="$1/bin" wb demo) >"$work/demo.txt"
  grep -q STALE "$work/demo.txt"
  rm -rf "${1:?}/bin"
}

install=(cargo install --debug --locked --target-dir "${CARGO_TARGET_DIR:-$PWD/target}")
"${install[@]}" --root "$work/from-path" --path .
try "$work/from-path"

archive=$(scripts/release.sh dev "$work/dist")
(cd "$work/dist" && shasum -a 256 --check ./*.sha256)
mkdir "$work/unpacked"
tar -C "$work/unpacked" --strip-components 1 -xzf "$archive"
for file in man/man1/wb{,-history,-history-search}.1 bash-completion/completions/wb{,-history} zsh/site-functions/_wb \
  fish/vendor_conf.d/wb.fish doc/wb/{README.md,LICENSE-MIT,doc/setup.md}; do
  [[ -s $work/unpacked/share/$file ]] || { echo "the archive lacks share/$file" >&2 && exit 1; }
done
grep -q 'libgit2 is Copyright' "$work/unpacked/share/doc/wb/THIRD-PARTY-NOTICES.txt"
try "$work/unpacked"

# This builds what is committed, so it also finds a file that was never added.
"${install[@]}" --root "$work/from-git" --git "file://$PWD" --rev "$(git rev-parse HEAD)"
try "$work/from-git"
