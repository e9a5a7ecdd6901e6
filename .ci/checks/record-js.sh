#!/usr/bin/env bash
# Type-checks and lints the script that wb-record runs in pages.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

npm_install record-js typescript@5.9.3 oxlint@1.14.0
tools=$WB_RIG/record-js/node_modules/.bin
script=crates/record/src/browser/page.js
"$tools/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck --target esnext --lib esnext,dom,dom.iterable "$script"
# The script may run twice in one page, so it can declare nothing at its top level.
"$tools/oxlint" --deny-warnings --deny correctness --deny suspicious --allow consistent-function-scoping "$script"
