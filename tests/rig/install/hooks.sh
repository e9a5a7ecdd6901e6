#!/usr/bin/env bash
# Copilot CLI, and a Claude Code that drops its settings file if that names an event which it does not know.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

npm_install copilot @github/copilot@1.0.102
npm_install claude-2.1.89 @anthropic-ai/claude-code@2.1.89
