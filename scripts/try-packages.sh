#!/usr/bin/env bash
# Installs what scripts/release.sh wrote, each way in an empty home with no Rust and no registry, and uses it.
# It needs Python 3, npm and jq, and on Linux micromamba and unshare.
#
# Usage: scripts/try-packages.sh [FOLDER]    The default is target/dist.
set -euo pipefail
dist=$(cd "${1:-$(dirname "$0")/../target/dist}" && pwd)
cd "$(dirname "$0")/.."
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

programs=$(basename -s .rs bin/*.rs)
crate=$(cargo metadata --no-deps --format-version 1 | jq '.packages[] | select(.name == "wb")')
version=$(jq -r .version <<<"$crate")
host=$(rustc -vV | sed -n 's/^host: //p')
npm_packages=("$dist"/wb-workbench-*"$version".tgz)

work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
home=$work/home
# All that the user has of this machine's programs.
mkdir "$work/tools"
for tool in node npm npx sh; do
  ln -s "$(command -v $tool)" "$work/tools"
done

fail() {
  echo "$1" >&2
  exit 1
}

new_home() {
  echo "Trying $1"
  rm -rf "$home"
  mkdir -p "$home/.claude"
}

# On Linux the command has no network. Elsewhere pip and npm are only told not to use it.
as_user() {
  local clean=(env -i HOME="$home" PATH="$home/installed/bin:$work/tools")
  [[ $host != *-linux-* ]] || clean=(unshare --map-root-user --net "${clean[@]}")
  (cd "$home" && exec "${clean[@]}" npm_config_offline=true npm_config_update_notifier=false "$@")
}

# Runs the hook that set-up registered, as a harness would, with no PATH. It must log this request.
ring_hook() {
  local hook
  hook=$(jq -er '.hooks.PermissionRequest[0].hooks[0].command' "$home/.claude/settings.json")
  echo "{\"hook_event_name\":\"PermissionRequest\",\"session_id\":\"$1\",\"cwd\":\"$home\"}" |
    env -i HOME="$home" PATH=/nowhere /bin/sh -c "$hook"
  as_user "$original" attention list | jq -es "any(.session == \"claude:$1\")" >/dev/null || fail "the hook logged nothing"
}

# hooks_run PROGRAM
hooks_run() {
  cmp "$1" "$home/.local/state/wb/setup/current/wb" || fail "hooks run another program than $1"
}

try_programs() {
  local program
  for program in $programs; do
    [[ $(as_user "$program" --version) == "$program $version" ]] || fail "$program does not give its version"
  done
  as_user wb demo >"$work/demo.txt"
  grep -q STALE "$work/demo.txt"
  as_user wb setup --harness claude >/dev/null
  hooks_run "$original"
}

try_hooks_without_the_package() {
  rm -rf "$home/installed" "$home/.npm"
  ring_hook uninstalled
}

# binstall_path KEY PROGRAM: a template of cargo-binstall, filled in as it would be.
binstall_path() {
  jq -r ".metadata.binstall[\"$1\"]" <<<"$crate" |
    sed "s/{ name }/wb/g; s/{ version }/$version/g; s/{ target }/$host/g; s/{ bin }/$2/g; s/{ binary-ext }//g"
}

try_archive() {
  local archive file
  new_home "the archive"
  archive=$dist/$(basename "$(binstall_path pkg-url wb)")
  tar -C "$work" -xzf "$archive"
  original=$work/$(binstall_path bin-dir wb)
  mkdir "$home/installed"
  cp -R "$work/wb-$version-$host"/* "$home/installed"
  for file in man/man1/wb{,-history,-history-search}.1 bash-completion/completions/wb{,-history} zsh/site-functions/_wb \
    fish/vendor_conf.d/wb.fish doc/wb/{README.md,LICENSE-MIT,doc/setup.md}; do
    [[ -s $home/installed/share/$file ]] || fail "the archive lacks share/$file"
  done
  grep -q 'libgit2 is Copyright' "$home/installed/share/doc/wb/THIRD-PARTY-NOTICES.txt"
  try_programs
  try_hooks_without_the_package
}

try_wheel() {
  new_home "the wheel"
  python3 -m venv "$home/installed"
  as_user pip install --quiet --no-index --disable-pip-version-check --find-links "$dist" "wb-workbench==$version"
  try_programs
  try_hooks_without_the_package
}

# The launcher must pass on input, output, the exit status and a signal.
try_launcher() {
  local status=0 launcher
  echo '{"type":"packet","v":1}' | as_user wb validate >"$work/violations" || status=$?
  [[ $status == 1 ]] || fail "the launcher turned exit 1 into $status"
  grep -q violation "$work/violations"

  ring_hook watched
  mkfifo "$home/watched"
  env -i HOME="$home" PATH="$home/installed/bin:$work/tools" wb attention watch >"$home/watched" &
  launcher=$!
  {
    read -r -t 120 _
    kill $launcher
    # The pipe ends only once the program has ended too. A timeout gives over 128.
    status=0
    read -r -t 120 -d '' _ || status=$?
  } <"$home/watched"
  [[ $status == 1 ]] || fail "the program outlived its launcher"
  wait $launcher || true
  rm "$home/watched"
}

try_npm() {
  local status=0
  new_home "the npm packages"
  as_user npm install --global --prefix installed --no-audit --no-fund --loglevel error "${npm_packages[@]}"
  jq -es 'all(.scripts == null)' "$home"/installed/lib/node_modules/*/package.json >/dev/null
  try_programs
  try_launcher
  # A Node that has process.execve takes another way through the launcher.
  if [[ $host == *-linux-* ]]; then
    once node22 micromamba create --yes --quiet --prefix ./env --channel conda-forge nodejs=22
    ln -s "$WB_RIG/node22/env/bin/node" "$home/installed/bin"
    try_launcher
  fi

  rm -r "$home"/installed/lib/node_modules/wb-workbench-*
  as_user wb --version 2>"$work/error" || status=$?
  [[ $status == 127 && $(<"$work/error") == *"is missing"* ]] || fail "a launcher that is alone does not say so"
  try_hooks_without_the_package
}

try_npx_and_an_upgrade() {
  new_home "npx, and an upgrade"
  as_user npx --yes --loglevel error "${npm_packages[@]/#/--package=}" -- wb-workbench setup --harness claude >/dev/null
  hooks_run "$original"
  try_hooks_without_the_package

  cp "$home/.claude/settings.json" "$work/settings.json"
  # One more byte makes it another build, but would spoil a signature on macOS.
  [[ $host == *-linux-* ]] || return 0
  cp "$original" "$home/wb"
  echo >>"$home/wb"
  as_user ./wb setup --harness claude >/dev/null
  hooks_run "$home/wb"
  cmp "$home/.claude/settings.json" "$work/settings.json"
  rm "$home/wb"
  ring_hook upgraded
}

# Runs the demo in a root that has nothing but the oldest glibc that we name, and libraries built for it.
try_old_glibc() {
  local root=$work/root libraries=$WB_RIG/old-libraries/env/lib
  echo "Trying an old glibc"
  once old-libraries micromamba create --yes --quiet --prefix ./env --channel conda-forge libgcc=14.2.0 libzlib=1.3.1
  mkdir -p "$root"/{dev,proc,tmp}
  cp -R "$WB_RIG"/sysroot/env/*/sysroot/lib64 "$(dirname "$original")" "$root"
  cp "$libraries"/{libgcc_s.so.1,libz.so.1} "$root/lib64"
  ln -s lib64 "$root/lib"
  # shellcheck disable=SC2016
  unshare --map-root-user --mount sh -ec 'mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"
    for program in "/lib64/libc.so.6" "/bin/wb-history --version" "/bin/wb demo"; do
      env -i HOME=/tmp "$(command -v unshare)" --root "$0" $program
    done' "$root" >"$work/demo.txt"
  grep -q STALE "$work/demo.txt"
  grep 'GNU C Library' "$work/demo.txt"
}

(cd "$dist" && shasum -a 256 --check ./*"$version"*.sha256)
try_archive
try_wheel
try_npm
try_npx_and_an_upgrade
[[ $host != *-linux-* ]] || try_old_glibc
