#!/usr/bin/env bash
# A day's work with every tool, which leaves every kind of stored file behind.
#
# Usage: live.sh WORDS, in an empty project folder, with a throwaway HOME and a simulated phone's adb server.
# WORDS go into every text, title and name that can hold them. A command that ends otherwise than expected is named on
# stderr, and the story goes on. The ids that readings.txt needs are left in ~/ids.
set -uo pipefail

words=$1
support=$(cd "$(dirname "$0")/../support/src" && pwd)
surprises=0
trap 'echo "live.sh: line $LINENO ended with $?" >&2; surprises=1' ERR

exits() {
  local expected=$1 status=0
  shift
  "$@" || status=$?
  [[ $status == "$expected" ]]
}

# The inside of a JSON string, as a harness writes it.
json() {
  local LC_ALL=C text=$1 code escaped
  text=${text//\\/\\\\}
  text=${text//\"/\\\"}
  text=${text//$'\xff'/\\ufffd}
  for code in 07 08 0a 0d 1b 7f; do
    printf -v escaped %b "\\x$code"
    text=${text//"$escaped"/\\u00$code}
  done
  printf %s "$text"
}

# field KEY COMMAND...: the first such string that the command prints.
field() {
  "${@:2}" | grep -o "\"$1\":\"[^\"]*\"" | sed -n '1s/.*":"\(.*\)"/\1/p'
}

# remember NAME ID
remember() {
  [[ -n $2 ]] && echo "$2" >~/ids/"$1"
}

# hook TOOL EVENT FIELDS
hook() {
  printf '{"session_id":"live","cwd":"%s","hook_event_name":"%s",%s}' "$cwd" "$2" "$3" | wb "$1" hook --harness claude
}

# said SESSION NUMBER ROLE CONTENT: a line of a Claude Code transcript.
said() {
  printf '{"type":"%s","uuid":"%s-%s","sessionId":"%s","cwd":"%s","gitBranch":"%s","timestamp":"%s",' \
    "$3" "$1" "$2" "$1" "$cwd" "$SAID" "$(date -u +%FT%TZ)"
  printf '"message":{"id":"%s-%s","model":"%s","role":"%s","usage":{"input_tokens":12,"output_tokens":3},"content":%s}}\n' \
    "$1" "$2" "$SAID" "$3" "$4"
}

# agent_does SCRIPT: what the stand-in for Claude Code does in its next turns.
agent_does() {
  cat "$support/stand_in.sh" - <<<"$1" >~/stand-in/script
}

SAID=$(json "$words")
export SAID
cwd=$(json "$PWD")
mkdir -p ~/{ids,drawn,bin,stand-in,.config/wb,.codex,.claude/projects/p,synced/p} ~/overlay/{memory,projects/instances}
printf '#!/bin/sh\nexec bash ~/stand-in/script "$@"\n' >~/bin/claude
chmod +x ~/bin/claude
export PATH=~/bin:$PATH

# Every setting, so that a release that drops one can't open this home.
cat >~/.config/wb/config.toml <<'END'
[agents]
may_grant = false
[attention]
silent_after = "1h"
[dispatch]
to = "claude"
on_approval = "wait"
approval_timeout = "1h"
timeout = "2h"
receipt_timeout = "5m"
retry_timeout = "10m"
background_timeout = "10m"
trusted_projects = ["~/work"]
worktree.copy = [".env"]
worktree.prepare = "true"
worktree.projects."~/work".copy = []
agents.goose.command = ["goose", "acp"]
agents.goose.auth_method = "key"
[history]
tell_changes = true
[[history.prices]]
models = ["house"]
from = 2026-01-01
input = 1
output = 5
cache_read = 0.1
cache_write = 1.25
cache_write_1h = 2
long = { above = 200000, input = 2, output = 7.5 }
fast = 2
peak = { hours = [1, 2], factor = 2 }
[history.roots]
claude = ["~/synced"]
[observe]
overlay = "~/overlay"
[phone]
capture = "auto"
mirror = false
require_hook = true
keep_days = 7
command_seconds = 120
reconnect_seconds = 30
elements_seconds = 120
[record]
browser = "chromium"
browser_args = ["--lang=en"]
time_limit = "30m"
login_domains = ["app.test"]
allow_apps = ["Mail"]
block_apps = ["Keychain Access"]
allow_domains = ["app.test"]
block_domains = ["bank.test"]
[thread]
budget = 4000
recent_episodes = 5
END

# The project and the overlay.
notes="notes $words.md"
printf 'const TERMS: usize = 8;\nconst DATUM: &str = "chart";\n' >tide.rs
printf '# Notes\n%s\n' "$words" >"$notes"
git init -q -b "fix-$(LC_ALL=C tr -d '\000-\040\177~^:?*[\134' <<<"$words")"
git add -A
git -c user.name="Ada $words" -c user.email=ada@example.com commit -qm "Start $words"
printf 'project_id: tidepool\ndisplay_name: "%s"\nproject_gates:\n  push_owner: "%s"\n' "$SAID" "$SAID" \
  >~/overlay/projects/instances/tidepool.adapter.yaml
printf '# INBOX\n\n## Open\n\n- [ ] 2026-03-02 · mira · %s\n' "$words" >~/overlay/INBOX.md
printf -- '- [Heights](heights.md) - %s\n' "$words" >~/overlay/memory/MEMORY.md
printf 'Heights are in metres. %s\n' "$words" >~/overlay/memory/heights.md

# Three sessions. Two then live on in the archive alone, which keeps the files of the last as rows.
{
  said kept 1 user "\"Why is the tide late? $SAID\""
  said kept 2 assistant "[{\"type\":\"tool_use\",\"id\":\"t\",\"name\":\"Edit\",\"input\":{\"file_path\":\"$cwd/tide.rs\",\"new_string\":\"$SAID\"}}]"
  said kept 3 user "[{\"type\":\"tool_result\",\"tool_use_id\":\"t\",\"content\":\"$SAID\"}]"
  said kept 4 user '"[memory fact] The harbour is North Quay | tags=places"'
  said kept 5 user '"[memory fact] This one is deleted"'
  said kept 6 user '"From now on always print heights in metres."'
  echo "{\"cut short $SAID"
} >~/synced/p/kept.jsonl
{
  said gone 1 user "\"Which datum? $SAID\""
  said gone 2 assistant "[{\"type\":\"text\",\"text\":\"Chart datum, by the key leaked-key-1234. $SAID\"}]"
} >~/.claude/projects/p/gone.jsonl
mkdir -p ~/.cline/data/sessions/rows
echo "{\"cwd\":\"$cwd\",\"metadata\":{\"title\":\"Buoys $SAID\"}}" >~/.cline/data/sessions/rows/rows.json
echo "{\"messages\":[{\"id\":\"m\",\"role\":\"user\",\"ts\":1773133200000,\"content\":\"Count the buoys $SAID\"}]}" \
  >~/.cline/data/sessions/rows/rows.messages.json
wb history index
wb history problems
wb history ask "which datum $words"
wb history resume kept --dry-run
wb history digest kept
wb history touched tide.rs
wb history blame tide.rs
exits 1 wb history check kept
: >~/stand-in/script
wb history resume kept
wb history show kept --format md
wb history show kept --format html | tee ~/drawn/page.html
wb history archive
rm -r ~/.claude/projects/p/gone.jsonl ~/.cline
exits 1 wb purge <<<nowhere-at-all
wb purge --apply <<<leaked-key-1234

# Packets: one with two versions, a copy of it to hand on, a lock file, and a draft.
wb history search datum -n 1 | wb packet freeze tides - tide.rs:1-2 "$notes" --text "$words" --task "Fix $words" --keep
printf 'More %s\n' "$words" >>"$notes"
printf '%s\n' "$words" >"new $words"
wb observe overlay --bodies
wb observe git
wb observe git --diff --untracked --log 1
exits 1 wb packet check tides
exits 1 wb packet diff tides
wb packet refresh tides
rm "new $words"
wb packet freeze handoff tide.rs "$notes" --task "Review $words" --lock tides.lock
cp ~/.local/state/wb/packets/*/handoff/*.jsonl handoff.jsonl
wb packet rm handoff
wb handoff kept --dry-run --task "Go on with $words" | wb packet rm -
# Packets of the other kinds of source: a hand-off, a second account's session, a digest, blame and a command's result.
mkdir -p ~/second/projects/p
said second 1 user "\"Which account? $SAID\"" >~/second/projects/p/second.jsonl
wb handoff kept --dry-run --budget 600
CLAUDE_CONFIG_DIR=~/second wb history search account | wb packet add sources -
wb history digest kept | wb packet add sources -
wb history blame tide.rs:1 | wb packet add sources -
wb observe run --on tide.rs -- cat tide.rs | wb packet freeze sources -
wb packet add next tide.rs:2-2 "$notes" --text "$words" --task "Then $words"
wb packet drop next 2

# Runs: one that asks for an approval, one that fails and one that is cancelled.
# shellcheck disable=SC2016
agent_does 'accept; ask "$SAID"; hear; finish "Fixed $SAID"'
wb dispatch send tides --key nightly --model "$words"
remember run "$(field id wb dispatch list)"
while [[ $(wb dispatch list --running) == *'"requests":[]'* ]]; do sleep 0.1; done
wb dispatch show "$(<~/ids/run)"
wb attention list
wb observe collisions --shared
wb dispatch answer "$(<~/ids/run)" --allow
wb dispatch wait "$(<~/ids/run)"
# shellcheck disable=SC2016
agent_does 'accept; fail "No $SAID"'
exits 1 wb dispatch send --text "$words" --wait
agent_does 'accept; hear'
wb dispatch send --text "Never mind"
wb dispatch list --running | wb dispatch cancel -
agent_does 'accept; finish Done.'
wb dispatch rm "$(field id wb dispatch send --text "Forget this" --wait)"
# shellcheck disable=SC2016
agent_does 'accept; finish Done.; hear; echo "$SAID" >heights; finish Fixed.'
tried=$(field id wb dispatch send --text "Try $words" --worktree --verify 'cat heights' --attempts 1 --wait)
wb dispatch diff "$tried"
wb dispatch compare "$tried"
wb dispatch apply "$tried"
wb observe run -- cat heights
rm heights
wb dispatch rm "$tried"
# Runs whose changes are kept: one in place, which a key outlives, and one in a worktree, after a second attempt.
mkdir ~/dinghy
git -C ~/dinghy init -q -b main
git -C ~/dinghy -c user.name=Ada -c user.email=ada@example.com commit -q --allow-empty -m Start
# shellcheck disable=SC2016
agent_does 'accept; echo "$SAID" >sail; finish Rigged.'
remember changed "$(field id wb -C ~/dinghy dispatch send --text "Rig it $words" --wait)"
agent_does 'accept; finish Once.'
wb dispatch rm "$(field id wb dispatch send --text "Only once" --key once --wait)"
# shellcheck disable=SC2016
agent_does 'accept; finish Done.; hear; echo "$SAID" >oars; finish Fixed.'
remember tried "$(field id wb -C ~/dinghy dispatch send --text "Row $words" --worktree --verify 'cat oars' --attempts 1 --wait)"
wb observe graph | tee ~/drawn/graph.mmd
wb observe graph --format dot | tee ~/drawn/graph.dot
wb dispatch capabilities claude
wb attention dismiss --all

# Memory.
wb memory note "Heights are in feet" --tag units
wb observe files tide.rs |
  wb memory note "Heights are in metres $words" - --supersedes "$(field id wb memory search feet)"
remember fact "$(field id wb memory search metres)"
wb memory pin "$(<~/ids/fact)"
wb memory use "$(<~/ids/fact)"
# The fingerprint of such a fact covers its project's path, so this one is tied to a folder that never moves.
wb -C /usr memory note "Tables here are in UTC $words" --here
wb memory search deleted | wb memory rm -

# Threads: a session that ended, one that was dropped, and one that a harness has joined.
wb thread new tides --goal "Print tide tables $words" --name "$words" --scope "$words"
wb thread new boats --goal "Mend the dinghy" --related tides
wb thread start tides --title "$words" --channel chat:7
wb thread mount tides boats
# shellcheck disable=SC2016
agent_does 'accept; finish "Eight terms $SAID"'
wb thread turn tides --to claude "How many terms? $words"
wb thread unmount tides boats
wb thread brief tides
wb thread start boats
wb thread drop boats
WB_THREAD=tides hook thread UserPromptSubmit "\"prompt\":\"Check North Quay $SAID\""
hook thread Stop "\"last_assistant_message\":\"It holds $SAID\""

# That harness now waits for an approval. Another hook has failed.
hook attention UserPromptSubmit "\"prompt\":\"Check North Quay $SAID\""
hook attention PermissionRequest "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"$SAID\"}"
wb attention watch --format text | sed -n '1{p;q;}'
echo "$words" | wb attention hook --harness claude

# Phone tasks: completed, stopped, and left open.
wb phone devices
wb phone apps
wb phone open --objective "Turn on dark mode $words" --success-criteria "$words"
remember task "$(field id wb phone status)"
task=$(<~/ids/task)
wb phone observe "$task" --elements
wb phone act "$task" --seen "$(field id wb phone observe "$task")" tap 50 125
wb phone act "$task" --seen "$(field id wb phone observe "$task")" tap --text "Dark mode"
wb phone logs "$task"
wb phone close "$task" --outcome completed --evidence "$(field id wb phone observe "$task")" --summary "$words"
CLAUDE_CODE_SESSION_ID=live wb phone open --objective "Never mind"
wb phone stop --all
wb phone open --objective "Read the tide app"
hook phone PreToolUse '"tool_name":"mcp__wb__phone_status","tool_input":{}'

# A recording, its Workflow, and a replay that an agent has begun.
wb record import - --keep-values <<END
{"title":"Report $SAID","steps":[
  {"type":"navigate","url":"https://app.test/reports"},
  {"type":"change","selectors":[["aria/Month"]],"value":"March $SAID"},
  {"type":"click","selectors":[["aria/Form","aria/Save $SAID"],["#save"]],"assertedEvents":[{"type":"navigation","url":"https://app.test/saved"}]}]}
END
remember recording "$(field id wb record list)"
wb record workflow "$(<~/ids/recording)" --request "Export $words"
remember workflow "$(field id wb record list --workflows)"
cp ~/.local/state/wb/record/workflows/*.json workflow.json
remember replay "$(field replay wb record replay workflow.json --step)"
wb record edit "$(<~/ids/workflow)" --rename month=period --expect "Saved $words" --optional 2
wb record status || true
wb record gc

# A bundle from here, and one from another machine, of whose two projects one is found again.
wb profile export bundle.json
for project in lantern buoys; do
  mkdir ~/"$project"
  echo "$project" >~/"$project"/README
  WB_STATE_DIR=~/laptop wb -C ~/"$project" packet add plan README --task "Plan $words"
done
WB_STATE_DIR=~/laptop wb profile export ~/"laptop $words.json"
wb profile import ~/"laptop $words.json"
wb profile import ~/"laptop $words.json" --apply "$(field digest wb profile import ~/"laptop $words.json")"
wb profile rebind lantern ~/lantern
rm -r ~/laptop ~/"laptop $words.json"

# Set-up, in harnesses that have settings of their own.
printf '{\n  "model": "opus"\n}\n' >~/.claude/settings.json
printf '# Mine.\nmodel = "fast"\n' >~/.codex/config.toml
wb setup --with phone --dry-run
wb setup --with phone
wb doctor --all || true

exit $surprises
