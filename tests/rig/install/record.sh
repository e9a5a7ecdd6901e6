#!/usr/bin/env bash
# Third-party web apps and desktop programs to record and replay, and a desktop with accessibility to run them on.
# shellcheck source=tests/rig/lib.sh
source "$(dirname "$0")/../lib.sh"

npm_install todomvc todomvc@0.1.1
npm_install swagger swagger-ui-dist@5.35.0
apt_install xvfb xdotool openbox at-spi2-core dbus-x11 galculator mousepad zenity featherpad x11-utils wmctrl xclip xterm fonts-dejavu-core
npm_install players @puppeteer/replay@3.1.3 puppeteer-core@24.37.5 @playwright/test@1.64.1
