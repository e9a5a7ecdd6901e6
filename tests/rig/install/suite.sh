#!/usr/bin/env bash
# The official MCP inspector with the Node that it needs, and the shells and the pager of what `wb` generates.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

apt_install zsh fish groff-base python3
once node22 micromamba create --yes --quiet --prefix ./env --channel conda-forge nodejs=22
npm_install inspector @modelcontextprotocol/inspector@2.12.0
