#!/usr/bin/env bash
# Type-checks and lints the script that wb-record runs in pages, and the helpers that it writes into a Playwright test.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

npm_install record-js typescript@5.9.3 oxlint@1.14.0 @playwright/test@1.64.1
tools=$WB_RIG/record-js/node_modules/.bin
page=crates/record/src/browser/page
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check NAME FILE...: the files share one scope, as they do in script.rs.
check() {
  "$tools/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck --target esnext --module preserve --lib esnext,dom,dom.iterable "${@:2}"
  cat "${@:2}" >"$work/$1.js"
  "$tools/oxlint" --deny-warnings --deny correctness --deny suspicious --allow consistent-function-scoping "$work/$1.js"
}

shared=("$page"/{dom,fields,traits,calendar,outline,describe,roles,view}.js)
check recording "${shared[@]}" "$page"/{report,keys,pointer,marks,listen}.js
check replaying "${shared[@]}" "$page"/{act,drag,input_filter}.js

# An exported test imports `expect` above the helpers, and uses only some of them.
ln -s "$WB_RIG/record-js/node_modules" "$work/node_modules"
helpers=crates/record/src/interchange/playwright_helpers.js
{
  echo 'import { expect } from "@playwright/test";'
  cat "$helpers"
  echo "export { $(sed -nE 's/^(async function|function|const) (\w+).*/\2,/p' "$helpers" | xargs) };"
} >"$work/helpers.mjs"
check exported "$work/helpers.mjs"
