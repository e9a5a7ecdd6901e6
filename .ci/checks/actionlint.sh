#!/usr/bin/env bash
# Checks the GitHub Actions workflows.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=tests/rig/lib.sh
source tests/rig/lib.sh

once actionlint micromamba create --yes --quiet --prefix ./env --channel conda-forge actionlint=1.7.12
"$WB_RIG/actionlint/env/bin/actionlint" .github/workflows/*.yml
