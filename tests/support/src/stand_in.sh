# The start of a stand-in for Claude Code: enough of stream-json for one turn. A test's own lines follow it.
# shellcheck shell=bash
set -eu

[[ ${1-} == --version ]] && exec echo '9.9.9 (Stand-in)'
printf '%s\n' "$@" >~/stand-in/arguments
for argument; do
  [[ $argument == --session-id=* || $argument == --resume=* ]] && session=${argument#*=}
done

# Texts go into JSON as they are, so they hold JSON's escapes.
emit() { printf '{%s,"session_id":"%s"}\n' "$1" "$session"; }
accept() { emit "\"type\":\"command_lifecycle\",\"state\":\"queued\",\"command_uuid\":\"$prompt_id\""; }
say() { emit "\"type\":\"assistant\",\"message\":{\"content\":[{\"type\":\"text\",\"text\":\"$1\"}]}"; }
finish() { say "$1" && emit "\"type\":\"result\",\"subtype\":\"success\",\"result\":\"$1\""; }
fail() { emit "\"type\":\"result\",\"subtype\":\"success\",\"is_error\":true,\"result\":\"$1\""; }
ask() {
  local request="\"subtype\":\"can_use_tool\",\"tool_name\":\"Bash\",\"input\":{\"command\":\"$1\"}"
  emit "\"type\":\"control_request\",\"request_id\":\"$1\",\"request\":{$request}"
}
# Waits for the next message from wb, and notes it.
hear() { IFS= read -r heard && printf '%s\n' "$heard" >>~/stand-in/heard; }

read -r _
emit '"type":"control_response","response":{"request_id":"wb-initialize"}'
IFS= read -r prompt
printf '%s\n' "$prompt" >>~/stand-in/prompts
[[ $prompt =~ \"uuid\":\"([^\"]+) ]]
prompt_id=${BASH_REMATCH[1]}
