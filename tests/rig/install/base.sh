#!/usr/bin/env bash
# What every rig test may use: a terminal, a browser, and the two main harnesses.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

apt_install iproute2 tmux jq less chromium
npm_install claude @anthropic-ai/claude-code@2.1.358
npm_install codex @openai/codex@0.177.3
