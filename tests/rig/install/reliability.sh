#!/usr/bin/env bash
# What makes a real full disk, and shows every write.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

apt_install mount strace util-linux
