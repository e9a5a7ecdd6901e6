#!/usr/bin/env bash
# Writes fixtures/releases/VERSION: the files that this build stores, what it reads from them, and its interface. The
# tests hold every later build to them. It needs Linux, unshare and jq.
#
# Usage: scripts/pin-release.sh [--overwrite]    Overwrite a version only if it was never published.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
release=fixtures/releases/$version
case ${1-} in
--overwrite) ;;
'') [[ ! -e $release ]] || { echo "$release is pinned. Raise the version, or pass --overwrite." >&2 && exit 1; } ;;
*) echo "Usage: $0 [--overwrite]" >&2 && exit 2 ;;
esac

cargo test --workspace --no-run
cargo test --workspace --test cli -- the_snapshots_are_current schemas_are_current_and_none
built=$(realpath "${CARGO_TARGET_DIR:-target}/debug")

work=$(mktemp -d)
finish() {
  # A failure leaves the checkout as it was.
  if [[ $? != 0 && -e $work/replacing ]]; then
    rm -rf "$release"
    [[ ! -e $work/earlier ]] || mv "$work/earlier" "$release"
  fi
  rm -rf "$work"
}
trap finish EXIT
mkdir -p "$work"/{bin,tests,tmp,new/home/project}
cp "$built"/wb "$built"/examples/adb-server "$work/bin"
cp -R tests/{story,support} "$work/tests"

# In namespaces of its own the home has a neutral path and the machine a neutral name. /home may hide the checkout.
cat >"$work/inside.sh" <<'END'
set -euo pipefail
hostname harbour
mount -t tmpfs none /home
mkdir /home/wb-release /home/work
mount --no-canonicalize --bind new/home /home/wb-release
mount --no-canonicalize --bind . /home/work
cd /home/wb-release/project
coproc adb { /home/work/bin/adb-server; }
read -r port <&"${adb[0]}"
env -i HOME=/home/wb-release PATH=/home/work/bin:/usr/bin:/bin TMPDIR=/home/work/tmp TZ=UTC LANG=C.UTF-8 ADB=no-adb \
  ANDROID_ADB_SERVER_PORT="$port" bash /home/work/tests/story/live.sh 潮位 </dev/null >/dev/null
END
(cd "$work" && unshare --map-root-user --mount --uts bash inside.sh)
date +%s >"$work/new/written-at"

# Caches, the story's props, and what a repository can't or shouldn't hold.
(cd "$work/new/home" && rm -rf .cache bin drawn stand-in project/.git .local/state/wb/setup/{current,versions})
# A repository can't hold another, so the one that has a run's worktree goes under another name.
rm -rf "$work"/new/home/dinghy/.git/{hooks,logs,worktrees/*/logs}
find "$work/new" -name .git -prune -exec sh -c 'mv "$1" "${1%.git}dot-git"' rename {} \;
find "$work/new" -type d -empty -delete
cp tests/cli/suite/interface/{*.txt,mcp-tools.json} "$work/new"
jq --compact-output . schemas/*.json >"$work/new/schemas.jsonl"

mkdir -p fixtures/releases
[[ ! -e $release ]] || mv "$release" "$work/earlier"
touch "$work/replacing"
mv "$work/new" "$release"
PIN_RELEASE=$version cargo test --workspace --test cli -- what_a_release_wrote
cargo test --workspace --test cli -- releases:: all_that_a_release
if grep -rlF -e "$PWD" -e "$work" -e wb-test- "$release"; then
  echo "These files name a path of this machine." >&2 && exit 1
fi
echo "Pinned $release."
