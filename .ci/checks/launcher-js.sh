#!/usr/bin/env bash
# Type-checks and lints the launcher of the npm package.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

npm_install plugin-js typescript@5.9.3 oxlint@1.14.0 @types/node@22.18.0
modules=$WB_RIG/plugin-js/node_modules

"$modules/.bin/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2022 --module node16 \
  --typeRoots "$modules/@types" --types node packaging/npm/launcher.js
"$modules/.bin/oxlint" --deny-warnings --deny correctness --deny suspicious packaging/npm/launcher.js
