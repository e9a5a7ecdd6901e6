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
uiautomator() { log uiautomator "$@" && say "$SIM_TREE"; }
getprop() { case $1 in *release) say 14 ;; *sdk) say 34 ;; *model) say 'Sim Phone' ;; *) say '' ;; esac }

am() {
  log am "$@"
  [ "$1" = start ] || return 0
  say "Starting: Intent { $* }"
  # It exits 0 even then.
  case "$2 $5" in '-a shop:'* | -n*) ;; *) say 'Error: Activity not started, unable to resolve Intent' >&2 ;; esac
}

pm() {
  case "$*" in
  'list packages') say package:org.example.shop package:com.android.settings package:com.android.launcher3 ;;
  'list packages -3') say package:org.example.shop ;;
  *) say feature:android.hardware.touchscreen ;;
  esac
}

pidof() {
  case $1 in
  com.android.launcher3) say 77 ;;
  "$SIM_FRONT") say 4242 ;;
  *) return 1 ;;
  esac
}

logcat() {
  say '--------- beginning of main'
  for last; do :; done
  case "$*" in
  *'-b crash'*) printf %s "$SIM_CRASHES" ;;
  *) printf %s "$SIM_LOGCAT" | grep -F "  ${last#--pid=}  " || : ;;
  esac
}

cmd() {
  case "$*" in
  'package resolve-activity --brief com.android.settings') say 'priority=0 isDefault=true' "com.android.settings/.Settings\$Main" ;;
  *) say 'No activity found' ;;
  esac
}
