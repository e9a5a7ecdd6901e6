# Stand-ins for Android's commands. They log their arguments, and print what the simulator has put into variables.
# shellcheck shell=sh

log() { printf '%s\0' "$@" >>"$SIM_LOG" && printf '\1' >>"$SIM_LOG"; }
say() { printf '%s\n' "$@"; }

screencap() {
  log screencap "$@"
  [ -n "$SIM_FRAME" ] || { say 'Failed to take screenshot. Capturing failed.' >&2; return 1; }
  frame=$SIM_FRAME
  if [ -n "$SIM_LIT_PANEL" ] && [ $# -lt 2 ]; then
    say '[Warning] Multiple displays were found, but no display id was specified! Defaulting to the first display found.'
  fi
  case "$*" in *"$SIM_LIT_PANEL"*) ;; *) frame=$SIM_DARK_FRAME ;; esac
  if [ "$1" = -p ]; then cat "$frame.png"; else cat "$frame.raw"; fi
}

input() {
  [ -z "$SIM_DENIES" ] || { say 'java.lang.SecurityException: Injecting input events requires INJECT_EVENTS' >&2; return 255; }
  log input "$@"
}

dumpsys() {
  case "$*" in
  'window displays') say "$SIM_WINDOW_DISPLAYS" ;;
  'window windows') say "$SIM_WINDOW_WINDOWS" ;;
  display) say "$SIM_DISPLAY" ;;
  SurfaceFlinger*) say 'Display 4619827259835644672 (HWC display 0): port=0' ;;
  esac
}

wm() { if [ "$1" = size ]; then say "$SIM_SIZE"; else say 'Physical density: 420'; fi; }
uiautomator() { say "$SIM_TREE"; }
am() { log am "$@" && say "Starting: Intent { cmp=$3 }"; }
getprop() { case $1 in *release) say 14 ;; *sdk) say 34 ;; *model) say 'Sim Phone' ;; *) say '' ;; esac }
pm() { say feature:android.hardware.touchscreen; }

cmd() {
  case "$*" in
  'package resolve-activity --brief com.android.settings') say 'priority=0 isDefault=true' "com.android.settings/.Settings\$Main" ;;
  *) say 'No activity found' ;;
  esac
}
