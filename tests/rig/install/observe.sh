#!/usr/bin/env bash
# The real parsers of the two graph formats, and the real Git LFS.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

apt_install graphviz git-lfs
# Mermaid 11 draws labels as HTML and 13 as SVG text, so each reads them in its own way.
npm_install mermaid-11 mermaid@11.12.0
npm_install mermaid-13 mermaid@13.0.0
