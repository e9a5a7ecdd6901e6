#!/usr/bin/env bash
# The harnesses that speak ACP.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

npm_install gemini @google/gemini-cli@0.72.0
npm_install opencode opencode-ai@1.19.5
pip_install dsh deepseek-harness-runtime-bin==0.2.1rc2
