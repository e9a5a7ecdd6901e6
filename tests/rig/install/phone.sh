#!/usr/bin/env bash
# What wb-phone's rig needs: the real adb server, and the real scrcpy client with a screen to show it on.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

apt_install adb xvfb xdotool

# Debian 12 has no scrcpy, so Debian 13's is unpacked with its libraries, and installs nothing on the system.
unpack_scrcpy() {
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg package
  mkdir -p apt/lists/partial apt/archives/partial root
  touch apt/status
  printf "deb [signed-by=$keyring] http://deb.debian.org/debian %s main contrib\n" trixie trixie-backports >apt/sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State=$PWD/apt" -o "Dir::State::status=$PWD/apt/status" -o "Dir::Cache=$PWD/apt" -o APT::Sandbox::User=root)
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends "scrcpy=$1"
  for package in apt/archives/*.deb; do
    dpkg-deb --extract "$package" root
  done
  rm -r apt
}
once scrcpy unpack_scrcpy '3.3.4*'
