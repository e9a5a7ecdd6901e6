# Helpers for the scripts that install things. Each does nothing if its work is done already.
# shellcheck shell=bash
set -euo pipefail

WB_RIG=${WB_RIG:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/target/rig}
mkdir -p "$WB_RIG"

# apt_install PACKAGE...
apt_install() {
  local missing=() as_root=() package
  for package in "$@"; do
    if [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]})); then
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
  fi
}

# once NAME COMMAND...: runs the command in an empty $WB_RIG/NAME, unless that very command has succeeded there.
once() {
  local folder=$WB_RIG/$1
  shift
  if [[ ! -f $folder/.installed || $(<"$folder/.installed") != "$*" ]]; then
    rm -rf "$folder"
    mkdir -p "$folder"
    (cd "$folder" && "$@")
    echo "$*" >"$folder/.installed"
  fi
}

# npm_install NAME PACKAGE@VERSION...: into $WB_RIG/NAME/node_modules
npm_install() {
  once "$1" npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel error "${@:2}"
}

# pip_install NAME PACKAGE==VERSION...: into a virtual environment at $WB_RIG/NAME
pip_install() {
  once "$1" make_venv "${@:2}"
}

make_venv() {
  "${PYTHON:-python3}" -m venv . && bin/pip install --quiet "$@"
}
