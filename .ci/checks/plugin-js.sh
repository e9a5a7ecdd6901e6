#!/usr/bin/env bash
# Type-checks and lints the plugin that `wb setup` gives to OpenCode.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

npm_install plugin-js typescript@5.9.3 oxlint@1.14.0 @types/node@22.18.0
modules=$WB_RIG/plugin-js/node_modules
plugin=crates/harness/src/harnesses/opencode/plugin.js

"$modules/.bin/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck --target esnext --module preserve \
  --typeRoots "$modules/@types" --types node "$plugin"
"$modules/.bin/oxlint" --deny-warnings --deny correctness --deny suspicious "$plugin"
