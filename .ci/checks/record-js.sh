#!/usr/bin/env bash
# Type-checks and lints the script that wb-record runs in pages.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

npm_install record-js typescript@5.9.3 oxlint@1.14.0
tools=$WB_RIG/record-js/node_modules/.bin
page=crates/record/src/browser/page
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check NAME FILE...: the files share one scope, as they do in script.rs.
check() {
  "$tools/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck --target esnext --lib esnext,dom,dom.iterable "${@:2}"
  cat "${@:2}" >"$work/$1.js"
  "$tools/oxlint" --deny-warnings --deny correctness --deny suspicious --allow consistent-function-scoping "$work/$1.js"
}

check recording "$page"/{dom,outline,view,listen}.js
check replaying "$page"/{dom,outline,view,act,input_filter}.js
