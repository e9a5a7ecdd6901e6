#!/usr/bin/env bash
# The real parsers of the two graph formats, the real Git LFS, and a Git that is new enough for reftables.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

apt_install graphviz git-lfs
once git micromamba create --yes --quiet --prefix ./env --channel conda-forge git=2.56.0
# Mermaid 11 draws labels as HTML and 13 as SVG text, so each reads them in its own way.
npm_install mermaid-11 mermaid@11.12.0
npm_install mermaid-13 mermaid@13.0.0
