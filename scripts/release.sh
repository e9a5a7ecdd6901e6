#!/usr/bin/env bash
# Builds wb for this machine as an archive, a Python wheel and npm packages, and prints the archive's path.
# It needs Python 3 and npm, and on Linux micromamba.
#
# Usage: scripts/release.sh [PROFILE [FOLDER]]    The defaults are `release` and target/dist.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

# The oldest systems that the programs run on. This glibc is that of Debian 10 and RHEL 8.
GLIBC=2.28
MACOS=11.0

profile=${1:-release}
target_dir=${CARGO_TARGET_DIR:-target}
out=${2:-$target_dir/dist}
built=$target_dir/$profile
[[ $profile != dev ]] || built=$target_dir/debug
host=$(rustc -vV | sed -n 's/^host: //p')
programs=$(basename -s .rs bin/*.rs)
rustc_flags=(-C strip=symbols)

fail() {
  echo "$1" >&2
  exit 1
}

# is_newer VERSION OTHER
is_newer() {
  ! printf '%s\n' "$1" "$2" | sort --version-sort --check=quiet
}

# A program needs the glibc that it was linked against, so this links against an old one. The compiler stays ours.
aim_at_old_glibc() {
  local package=sysroot_linux-64 sysroot libraries
  [[ $host != aarch64-* ]] || package=sysroot_linux-aarch64
  once sysroot micromamba create --yes --quiet --prefix ./env --channel conda-forge "$package=$GLIBC" >&2
  sysroot=$WB_RIG/sysroot/env/${host%%-*}-conda-linux-gnu/sysroot
  libraries=$sysroot/usr/lib64
  rustc_flags+=(-L "native=$libraries" -C "link-arg=--sysroot=$sysroot" -C "link-arg=-B$libraries")
  # This machine's libgcc_s needs this machine's glibc. Users have their own.
  rustc_flags+=(-C "link-arg=-Wl,--allow-shlib-undefined")

  # A trial reuses the C libraries of the tests' build, which link unless the headers were those of glibc 2.38 or later.
  if [[ $profile != dev ]] || is_newer "$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)" 2.37; then
    export CFLAGS="--sysroot=$sysroot ${CFLAGS-}" LIBZ_SYS_STATIC=1
  fi
}

check_runs_on_old_glibc() {
  local newest others
  newest=$(readelf --version-info "$1" | grep -oE 'GLIBC_[0-9.]+' | cut -d _ -f 2 | sort --version-sort | tail -n 1)
  if is_newer "$newest" "$GLIBC"; then
    fail "$1 needs glibc $newest, which is newer than $GLIBC"
  fi
  others=$(readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' |
    sed -E '/^(lib(c|dl|gcc_s|m|pthread|rt|util|z)\.so|ld-linux)/d')
  [[ -z $others ]] || fail "$1 needs $others, which not every distribution has"
}

# A debug build must have fault injection, which shows that this test can see it.
check_fault_injection() {
  case $profile:$(LC_ALL=C grep -ac WB_FAULT "$1" || true) in
    dev:0) fail "wb is a debug build, yet has no fault injection" ;;
    dev:* | *:0) ;;
    *) fail "wb holds fault injection: turn debug assertions off" ;;
  esac
}

# lay_out FOLDER: the programs and their files, as they lie below a prefix such as ~/.local.
lay_out() {
  local share=$1/share program
  mkdir -p "$1/bin" "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_conf.d,doc/wb}
  for program in $programs; do
    cp "$built/$program" "$1/bin/"
    # bash loads completions by the command's name, and one script serves them all.
    [[ $program == wb ]] || ln -s wb "$share/bash-completion/completions/$program"
  done
  cp completions/wb.bash "$share/bash-completion/completions/wb"
  cp completions/_wb "$share/zsh/site-functions/"
  cp completions/wb.fish "$share/fish/vendor_conf.d/"
  WB_CONFIG=$1/none.toml "$built/wb" man --out "$share/man/man1"
  cp -R README.md LICENSE-* doc schemas "$share/doc/wb/"
  python3 scripts/notices.py "$host" >"$share/doc/wb/THIRD-PARTY-NOTICES.txt"
}

case $host in
  x86_64-unknown-linux-gnu | aarch64-unknown-linux-gnu)
    oldest=$GLIBC
    aim_at_old_glibc
    ;;
  x86_64-apple-darwin | aarch64-apple-darwin)
    oldest=$MACOS
    [[ $profile == dev ]] || export MACOSX_DEPLOYMENT_TARGET=$MACOS
    ;;
  *) fail "There are no packages for $host. Use: cargo install --locked --path ." ;;
esac
pip_install wheel wheel==0.48.0 >&2

# `cargo rustc` gives the flags to the program alone, so no library is built again for them.
for program in $programs; do
  cargo rustc --locked --profile "$profile" --package wb --bin "$program" -- "${rustc_flags[@]}" >&2
  [[ $host != *-linux-* ]] || check_runs_on_old_glibc "$built/$program"
done
check_fault_injection "$built/wb"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
name=$("$built/wb" --version | tr ' ' -)-$host
lay_out "$work/$name"

mkdir "$work/dist"
# Without this variable, the tar of macOS adds a file of attributes beside each of ours.
COPYFILE_DISABLE=1 tar -C "$work" -czf "$work/dist/$name.tar.gz" "$name"
"$WB_RIG/wheel/bin/python" scripts/packages.py "$work/$name" "$host" "$oldest" "$work/dist" >&2
(cd "$work/dist" && for file in *; do shasum -a 256 "$file" >"$file.sha256"; done)
mkdir -p "$out"
mv "$work"/dist/* "$out"
echo "$out/$name.tar.gz"
