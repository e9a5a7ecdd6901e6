#!/usr/bin/env bash
# DuckDB, to load what `wb-history export` prints.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

pip_install duckdb duckdb==2.0.1
