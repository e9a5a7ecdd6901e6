#!/usr/bin/env bash
# Builds wb-VERSION-TARGET.tar.gz and its checksum for this machine, and prints the archive's path.
#
# Usage: scripts/release.sh [PROFILE [FOLDER]]    The defaults are `release` and target/dist.
set -euo pipefail
cd "$(dirname "$0")/.."

profile=${1:-release}
target_dir=${CARGO_TARGET_DIR:-target}
out=${2:-$target_dir/dist}
built=$target_dir/$profile
[[ $profile != dev ]] || built=$target_dir/debug

cargo build --locked --profile "$profile" --package wb --bins >&2
host=$(rustc -vV | sed -n 's/^host: //p')
name=$("$built/wb" --version | tr ' ' -)-$host

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/$name
mkdir -p "$out" "$root"/{bin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_conf.d,doc/wb}}

# A debug build must have fault injection, which shows that this test can see it.
case $profile:$(LC_ALL=C grep -ac WB_FAULT "$built/wb" || true) in
  dev:0) echo "wb is a debug build, yet has no fault injection" >&2 && exit 1 ;;
  dev:* | *:0) ;;
  *) echo "wb holds fault injection: turn debug assertions off" >&2 && exit 1 ;;
esac

for source in bin/*.rs; do
  program=$(basename "$source" .rs)
  cp "$built/$program" "$root/bin/"
  # bash loads completions by the command's name, and one script serves them all.
  [[ $program == wb ]] || ln -s wb "$root/share/bash-completion/completions/$program"
done
cp completions/wb.bash "$root/share/bash-completion/completions/wb"
cp completions/_wb "$root/share/zsh/site-functions/"
cp completions/wb.fish "$root/share/fish/vendor_conf.d/"
WB_CONFIG=$work/none.toml "$built/wb" man --out "$root/share/man/man1"
cp -R README.md LICENSE-* doc schemas "$root/share/doc/wb/"
python3 scripts/notices.py "$host" >"$root/share/doc/wb/THIRD-PARTY-NOTICES.txt"

tar -C "$work" -czf "$out/$name.tar.gz" "$name"
(cd "$out" && shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$out/$name.tar.gz"
