#!/usr/bin/env bash
# A third-party web app, built with many frameworks, to record and replay.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

npm_install todomvc todomvc@0.1.1
