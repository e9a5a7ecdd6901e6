# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_wb_global_optspecs
    string join \n format= C= h/help V/version
end

function __fish_wb_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_wb_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_wb_using_subcommand
    set -l cmd (__fish_wb_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c wb -n "__fish_wb_needs_command" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_needs_command" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_needs_command" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_needs_command" -s V -l version -d 'Print version'
complete -c wb -n "__fish_wb_needs_command" -f -a "history" -d 'Search and read everything that your coding agents ever did'
complete -c wb -n "__fish_wb_needs_command" -f -a "observe" -d 'Print facts about a project, each with its source and a fingerprint, and check whether they still hold'
complete -c wb -n "__fish_wb_needs_command" -f -a "packet" -d 'Freeze context for an agent, and know when it has gone stale'
complete -c wb -n "__fish_wb_needs_command" -f -a "dispatch" -d 'Hand a packet or a prompt to a coding agent, and follow the run from anywhere'
complete -c wb -n "__fish_wb_needs_command" -f -a "attention" -d 'Know which agent needs you, from what protocols and hooks have said'
complete -c wb -n "__fish_wb_needs_command" -f -a "thread" -d 'Carry a piece of work across sessions and harnesses, in plain files'
complete -c wb -n "__fish_wb_needs_command" -f -a "memory" -d 'Keep facts with their evidence, and know whether they still hold'
complete -c wb -n "__fish_wb_needs_command" -f -a "phone" -d 'Let an agent drive Android phones, without ever acting blind or twice'
complete -c wb -n "__fish_wb_needs_command" -f -a "record" -d 'Show a task once, keep no secrets, replay it with every step verified'
complete -c wb -n "__fish_wb_needs_command" -f -a "handoff" -d 'Carry a session\'s work on in another harness'
complete -c wb -n "__fish_wb_needs_command" -f -a "demo" -d 'Show the main jobs on sample sessions: ask, blame, check and hand off'
complete -c wb -n "__fish_wb_needs_command" -f -a "setup" -d 'Register wb\'s hooks, MCP server and skill with your harnesses'
complete -c wb -n "__fish_wb_needs_command" -f -a "mcp" -d 'Serve the tools to an agent, over MCP on stdio'
complete -c wb -n "__fish_wb_needs_command" -f -a "doctor" -d 'Check the harnesses, the set-up and the stores, and say how to cure what is wrong'
complete -c wb -n "__fish_wb_needs_command" -f -a "profile" -d 'Carry your drafts, notes, pins and settings to another machine'
complete -c wb -n "__fish_wb_needs_command" -f -a "purge" -d 'Find a leaked secret in wb\'s stores, and remove it'
complete -c wb -n "__fish_wb_needs_command" -f -a "schema" -d 'List the record types, or print one\'s JSON Schema'
complete -c wb -n "__fish_wb_needs_command" -f -a "validate" -d 'Check records against their schemas'
complete -c wb -n "__fish_wb_needs_command" -f -a "completions" -d 'Print a shell\'s completions for `wb` and every `wb-` tool'
complete -c wb -n "__fish_wb_needs_command" -f -a "man" -d 'Print a manual page, or write them all into a folder'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "ask" -d 'Find the messages that answer a question'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "search" -d 'Find messages by their words'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "list" -d 'List sessions, the most recently active first'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "show" -d 'Read a session, or a message and its neighbours'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "digest" -d 'Sum up sessions: what was asked, what was done, and where each stopped'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "pick" -d 'Search as you type, and print the messages that you choose'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "resume" -d 'Open a session again, in its harness and its folder'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "blame" -d 'Show which session wrote each line of a file, at whose prompt, and why'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "check" -d 'Say which files have changed since a session read or wrote them'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "touched" -d 'Show which sessions edited a file: when, how, and at whose prompt'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "usage" -d 'Add up tokens, and what they cost'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "export" -d 'Stream every message, whole, as JSONL'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "archive" -d 'Keep compressed copies of transcripts, which harnesses delete'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "index" -d 'Bring the index up to date, and tidy it'
complete -c wb -n "__fish_wb_using_subcommand history; and not __fish_seen_subcommand_from ask search list show digest pick resume blame check touched usage export archive index problems" -f -a "problems" -d 'List what could not be read in the transcripts'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -s n -l limit -d 'How many hits to show; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l sort -d 'The order of the hits' -r -f -a "relevance\t''
time\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l role -d 'Only messages of these roles' -r -f -a "user\t''
assistant\t''
tool\t''
system\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l kind -d 'Only messages of these kinds' -r -f -a "text\t''
thinking\t''
tool-call\t''
tool-result\t''
injected\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l tool -d 'Only calls and results of these tools, such as Bash' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l not -d 'Only messages without this word or phrase' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l regex -d 'Take the query as a regular expression, and scan the decoded text for it'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l full -d 'Give each message whole, not an excerpt'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from ask" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -s n -l limit -d 'How many hits to show; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l sort -d 'The order of the hits' -r -f -a "relevance\t''
time\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l role -d 'Only messages of these roles' -r -f -a "user\t''
assistant\t''
tool\t''
system\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l kind -d 'Only messages of these kinds' -r -f -a "text\t''
thinking\t''
tool-call\t''
tool-result\t''
injected\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l tool -d 'Only calls and results of these tools, such as Bash' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l not -d 'Only messages without this word or phrase' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l regex -d 'Take the query as a regular expression, and scan the decoded text for it'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l full -d 'Give each message whole, not an excerpt'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -s n -l limit -d 'How many to show; 0 for all [default: 20, or all with --all]' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l all -d 'Every session, subagents too'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l tail -d 'Only the last N messages of a session' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l context -d 'Also N messages before and after a message' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l format -d 'How to print it; html is one self-contained page [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''
md\t''
html\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l role -d 'Only messages of these roles' -r -f -a "user\t''
assistant\t''
tool\t''
system\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l kind -d 'Only messages of these kinds' -r -f -a "text\t''
thinking\t''
tool-call\t''
tool-result\t''
injected\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l tool -d 'Only calls and results of these tools, such as Bash' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l not -d 'Only messages without this word or phrase' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l full -d 'Don\'t fold long tool output and injected text'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -s n -l limit -d 'How many to show; 0 for all [default: 20, or all with --all, --since or named sessions]' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l all -d 'Every session, subagents too'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from digest" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l role -d 'Only messages of these roles' -r -f -a "user\t''
assistant\t''
tool\t''
system\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l kind -d 'Only messages of these kinds' -r -f -a "text\t''
thinking\t''
tool-call\t''
tool-result\t''
injected\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l tool -d 'Only calls and results of these tools, such as Bash' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l not -d 'Only messages without this word or phrase' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from pick" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from resume" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from resume" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from resume" -l dry-run -d 'Print the session, which has the command, and open nothing'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from resume" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from resume" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from blame" -l commit -d 'Name the sessions that wrote what this commit added; exits 1 if none is known' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from blame" -l format -d 'How to print it; agent-trace is one record of that open format [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''
agent-trace\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from blame" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from blame" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from blame" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from check" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from check" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from check" -l full -d 'Don\'t fold long diffs'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from check" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -s n -l limit -d 'How many to show, newest first; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l reads -d 'Reads too'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l full -d 'Don\'t fold long patches'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from touched" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l by -d 'What to group by; days are in local time, and weeks start on Monday' -r -f -a "day\t''
project\t''
model\t''
session\t''
week\t''
month\t''
branch\t''
harness\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l cost -d 'Add the cost in dollars: the API\'s price, not a subscriber\'s bill'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from usage" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l session -d 'Only this session, without its subagents; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l project -d 'Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l branch -d 'Only sessions that were on this Git branch' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l since -d 'Only from then on: 3d, yesterday, monday, \'last week\', 2026-03-10' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l until -d 'Only up to then; a day, week or month counts to its end' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l role -d 'Only messages of these roles' -r -f -a "user\t''
assistant\t''
tool\t''
system\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l kind -d 'Only messages of these kinds' -r -f -a "text\t''
thinking\t''
tool-call\t''
tool-result\t''
injected\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l tool -d 'Only calls and results of these tools, such as Bash' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l not -d 'Only messages without this word or phrase' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -l here -d 'The same for the project that you are in'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from export" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from archive" -l harness -d 'Only these harnesses' -r -f -a "antigravity\t''
claude\t''
cline\t''
codex\t''
copilot\t''
cursor\t''
deepseek\t''
gemini\t''
hermes\t''
kilo\t''
kimi\t''
kiro\t''
openclaw\t''
opencode\t''
pi\t''
qwen\t''
roo\t''
workbuddy\t''
zed\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from archive" -l forget -d 'Remove the copies of this session and its subagents instead' -r
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from archive" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from archive" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from archive" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from index" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from index" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from index" -l rebuild -d 'Throw the index away and read every transcript again'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from index" -l merge-only -d 'What a search starts in the background when small updates have piled up'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from index" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from problems" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from problems" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from problems" -l no-refresh -d 'Answer from the index as it is, without looking for changes'
complete -c wb -n "__fish_wb_using_subcommand history; and __fish_seen_subcommand_from problems" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "git" -d 'Show the remote, branch, HEAD, worktree and changed files; or a diff, or the last commits'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "files" -d 'Print files with their text and fingerprints, honouring ignore files'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "overlay" -d 'Show what your personal overlay says: projects, gates, dialogues, the machine, INBOX, memory and harnesses'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "run" -d 'Run a command, and print a result that stays CURRENT until a file changes'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "check" -d 'Check any tool\'s records against their sources: CURRENT, STALE or INVALID, and why'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "watch" -d 'Print a record whenever a file, or a source of a piped record or packet, changes'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "collisions" -d 'Warn of live runs that write to one worktree or file'
complete -c wb -n "__fish_wb_using_subcommand observe; and not __fish_seen_subcommand_from git files overlay run check watch collisions graph" -f -a "graph" -d 'Draw projects, packets, runs and handoffs'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from git" -l diff -d 'Print the diff from REV to the worktree, or across A..B or A...B [default: HEAD]' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from git" -l log -d 'Print the last N commits, newest first' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from git" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from git" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from git" -l untracked -d 'Take files that Git doesn\'t track yet into the diff'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from git" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from files" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from files" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from files" -l no-text -d 'Leave out the text; the records can still be checked'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from files" -l lists -d 'Also print a record for each folder or glob, which goes stale when a file is added to it or removed'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from files" -l outside -d 'Allow paths outside the project'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from files" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from overlay" -l project-id -d 'Only this project of the overlay' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from overlay" -l memory -d 'Print this memory\'s body; may be repeated' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from overlay" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from overlay" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from overlay" -l here -d 'Only the project that this folder belongs to'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from overlay" -l bodies -d 'Give each memory entry its whole body, not just its line in the index'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from overlay" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from run" -l on -d 'Depend only on these files, folders and globs, not on the whole project' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from run" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from run" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from check" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from check" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from check" -l outside -d 'Allow sources outside the project'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from watch" -l timeout -d 'End after this long, with exit 4 if nothing changed' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from watch" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from watch" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from watch" -l once -d 'End after the first changes'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from watch" -l outside -d 'Allow paths outside the project'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from watch" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from collisions" -l within -d 'How long a session seen only by hooks counts as live after its last event, up to 24h' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from collisions" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from collisions" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from collisions" -l shared -d 'Also report runs that only share a worktree: writes by shell commands are not seen'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from collisions" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from graph" -l format -d 'The drawing\'s language, or records of nodes and edges [default: mermaid]' -r -f -a "mermaid\t''
dot\t''
jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from graph" -l since -d 'Only runs and packets since then: 3d, yesterday or a date' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from graph" -s n -l limit -d 'Draw at most this many runs, and this many packets that none of them used, the newest first; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from graph" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from graph" -l here -d 'Only this project'
complete -c wb -n "__fish_wb_using_subcommand observe; and __fish_seen_subcommand_from graph" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "add" -d 'Stage items in a draft'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "drop" -d 'Exclude items from a draft'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "draft" -d 'Show a draft, or all of this project\'s'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "freeze" -d 'Write the next immutable version of a packet'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "list" -d 'List this project\'s packets, without reading or checking their text'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "show" -d 'Show what a packet holds: its task, and each item with its tokens'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "render" -d 'Print exactly the text that is sent'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "check" -d 'Compare packets with their sources: CURRENT (exit 0), STALE (1) or INVALID (3), and why'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "diff" -d 'Show what changed since the freeze, or between two versions, as a unified diff'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "refresh" -d 'Freeze the same selection anew, or bring a lock file up to date'
complete -c wb -n "__fish_wb_using_subcommand packet; and not __fish_seen_subcommand_from add drop draft freeze list show render check diff refresh rm" -f -a "rm" -d 'Delete a frozen version'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l text -d 'Add this text as a note (repeatable)' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l stdin-text -d 'Add stdin as plain text, under this title' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l files-from -d 'Add the files in a list such as `rg -l`, `rg -n` or `git diff --name-only` prints; `-` is stdin' -r -F
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l context -d 'With `rg -n` output, take only the matching lines and N lines round them' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l task -d 'What the agent is to do' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l ref -d 'Name these items and check them, but leave their text out'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l pin -d 'Keep these items whole under a budget'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l outside -d 'Allow paths outside the project'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l available -d 'Stage these items without including them yet'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -l unpin -d 'Take the pin off these items'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from drop" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from drop" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from drop" -l forget -d 'Take the items out of the draft altogether'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from drop" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from draft" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from draft" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from draft" -l clear -d 'Delete the draft; frozen versions stay'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from draft" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l text -d 'Add this text as a note (repeatable)' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l stdin-text -d 'Add stdin as plain text, under this title' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l files-from -d 'Add the files in a list such as `rg -l`, `rg -n` or `git diff --name-only` prints; `-` is stdin' -r -F
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l context -d 'With `rg -n` output, take only the matching lines and N lines round them' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l task -d 'What the agent is to do' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l budget -d 'Turn unpinned items into references until it fits this many tokens, such as 8000 or 50k' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l trim -d 'Which items a budget takes first [default: last]' -r -f -a "last\t''
oldest\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l max-bytes -d 'Refuse a packet larger than this, such as 20M [default: 5M]' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l lock -d 'Also write a file to commit, with the repository\'s sourceRefs and fingerprints and no text' -r -F
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l ref -d 'Name these items and check them, but leave their text out'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l pin -d 'Keep these items whole under a budget'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l outside -d 'Allow paths outside the project'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l redact -d 'Mask secrets'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l allow-secrets -d 'Let secrets through as they are'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l snapshot -d 'Make history items stand alone, so that the packet outlives their transcripts'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l prune -d 'Leave out sources that are gone'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l keep -d 'Mark it as a standing packet, which asks for attention whenever it goes stale'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -l no-keep -d 'Take that mark away'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from freeze" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from list" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from list" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from list" -l newest -d 'Only the newest version of each name'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from list" -l all-projects -d 'Every project\'s packets'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from show" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from show" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from render" -l format -d 'Markdown, XML, or one record that holds the Markdown [default: md]' -r -f -a "md\t''
xml\t''
jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from render" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from render" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from check" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from check" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from check" -l all -d 'The newest version of each of this project\'s packets'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from check" -l all-projects -d 'The same for every project, each in its own tree'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from check" -l outside -d 'Let a frozen file or a lock file name paths outside its project'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from diff" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from diff" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from diff" -l outside -d 'Let a frozen file name paths outside its project'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l task -d 'What the agent is to do' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l budget -d 'Turn unpinned items into references until it fits this many tokens, such as 8000 or 50k' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l trim -d 'Which items a budget takes first [default: last]' -r -f -a "last\t''
oldest\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l max-bytes -d 'Refuse a packet larger than this, such as 20M [default: 5M]' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l lines -d 'Say where a range is now, as in src/a.rs:40-42=57-59 (repeatable)' -r
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l redact -d 'Mask secrets'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l allow-secrets -d 'Let secrets through as they are'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l snapshot -d 'Make history items stand alone, so that the packet outlives their transcripts'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l prune -d 'Leave out sources that are gone'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l keep -d 'Mark it as a standing packet, which asks for attention whenever it goes stale'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l no-keep -d 'Take that mark away'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -l outside -d 'Allow paths outside the project'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from refresh" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from rm" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from rm" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from rm" -l all-versions -d 'Delete every version of these packets'
complete -c wb -n "__fish_wb_using_subcommand packet; and __fish_seen_subcommand_from rm" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "send" -d 'Give a packet or some text to a harness, and print the receipt'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "list" -d 'List runs, newest first'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "show" -d 'Show a run: where it stands, what it waits for, its receipt and its result'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "events" -d 'Print a run\'s events, or everything in the activity log'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "wait" -d 'Wait for runs to end, and print each one\'s result'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "answer" -d 'Allow or deny what a run asks to do, or answer its question'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "cancel" -d 'Interrupt runs, end their processes, and print each one\'s result'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "diff" -d 'Print what runs changed, whatever wrote it: one record for each file'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "compare" -d 'Set runs side by side: outcome, verification, files, lines, time, tokens and cost'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "apply" -d 'Bring the changes in a run\'s worktree into your tree: all of them, or none'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "rm" -d 'Delete runs that have ended, with their worktrees'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "capabilities" -d 'Show which harnesses are installed, and what each can do'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and not __fish_seen_subcommand_from send list show events wait answer cancel diff compare apply rm capabilities supervise" -f -a "supervise" -d 'Carry out a run. Only `send` starts this, with the run\'s lock as its stdin'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l text -d 'Send this text, not a packet; `-` reads it from stdin' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l to -d 'claude, codex, deepseek, gemini or opencode, or an agent from the config file. With --worktree, several' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l verify -d 'Run this shell command when the agent ends. If it fails, so does the run' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l attempts -d 'Send a failed verification back to the agent, this many times at most' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l resume -d 'Continue this session, also one that was started in a terminal; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l fork -d 'Continue in a copy of this session' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l model -d 'The model, by the harness\'s name for it' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l timeout -d 'Stop the run after this long, such as 90s or 30m' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l on-approval -d 'What becomes of a call that needs approval [default: wait]' -r -f -a "wait\t''
deny\t''
allow\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l approval-timeout -d 'Deny a request that has waited this long [default: 1h]' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l background-timeout -d 'Wait this long for background jobs once the agent is idle, then stop them [default: 10m]' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l key -d 'Send only once under this key; a repeat prints the first receipt' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l worktree -d 'Work in a new worktree and branch, which start from this tree as it is now'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l wait -d 'Go on to the end of the run, and print its result last'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l interactive -d 'Open the harness\'s own interface, with this as its first prompt'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l read-only -d 'Let the agent read but not write, and deny whatever needs approval'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l retry-failed -d 'Send again if the key\'s run is known to have failed'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l any-content -d 'Take it for a repeat under the key even if the text has changed since'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l allow-stale -d 'Send a STALE packet as it was frozen'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l allow-secrets -d 'Send text that seems to hold a secret'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l trust-project -d 'Run in a project that the harness has not been told to trust'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -l outside -d 'Let a packet file\'s sources lie outside the project'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from send" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -s n -l limit -d 'How many to show; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -l harness -d 'Only those sent to these harnesses' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -l since -d 'Only those started since 3d, yesterday or a date' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -l running -d 'Only those that have not ended'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -l here -d 'Only this project, with all its worktrees'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from show" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from show" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from show" -l sent -d 'Print just the text that was sent, and after a blank line each that --attempts sent'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from show" -l reply -d 'Print just the final reply; exit 4 while the run goes on'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from events" -l cursor -d 'Start after the event that had this cursor' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from events" -s n -l limit -d 'Stop after N events; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from events" -l since -d 'Only events since 3d, yesterday or a date' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from events" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from events" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from events" -s f -l follow -d 'Go on until the run ends. Without a run, print events from now on'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from events" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from wait" -l timeout -d 'Stop waiting after this long. The runs go on' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from wait" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from wait" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -l text -d 'Answer the question; repeat it if several were asked together. With --deny, tell the agent why' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -l request -d 'Which request, when several are open' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -l reason -d 'The same as --text with --deny' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -l allow -d 'Allow this one call'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -l deny -d 'Deny the call, or decline the question. The run goes on'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -l allow-secrets -d 'Let secrets in the answer or the reason through as they are'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from answer" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from cancel" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from cancel" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from cancel" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from diff" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from diff" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from compare" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from compare" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from compare" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from apply" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from apply" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from apply" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from rm" -l older-than -d 'Every run that ended longer ago than this, such as 30d' -r
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from rm" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from rm" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from rm" -l force -d 'Delete unapplied changes, and those runs whole, too. Their keys then refuse to send'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from rm" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from capabilities" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from capabilities" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from capabilities" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from supervise" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from supervise" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand dispatch; and __fish_seen_subcommand_from supervise" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -f -a "list" -d 'Show what needs you, most urgent first'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -f -a "top" -d 'Show what needs you and who is running on one live screen, and deal with it by key'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -f -a "status" -d 'Print one short line for a prompt, tmux or a status line; nothing when all is calm'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -f -a "sessions" -d 'Show the runs and sessions that are running, and the recent ones'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -f -a "watch" -d 'Print each item as it appears, or pass it to a command'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -f -a "dismiss" -d 'Hide items until something newer happens to them'
complete -c wb -n "__fish_wb_using_subcommand attention; and not __fish_seen_subcommand_from list top status sessions watch dismiss hook" -f -a "hook" -d 'Take in one hook call of a session that you started yourself'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from list" -l level -d 'Only this level and the more urgent ones' -r -f -a "alert\t''
action\t''
review\t''
info\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from list" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from list" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from list" -l here -d 'Only this project, with all its worktrees'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from list" -l all -d 'Show dismissed items too'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from top" -l level -d 'Only this level and the more urgent ones' -r -f -a "alert\t''
action\t''
review\t''
info\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from top" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from top" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from top" -l here -d 'Only this project, with all its worktrees'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from top" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from status" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from status" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from status" -l short -d 'Only the agents that are blocked on you, in at most 20 columns'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from sessions" -l since -d 'How far back to look for those that have ended or gone silent: 3d, yesterday or a date' -r
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from sessions" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from sessions" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from sessions" -l here -d 'Only this project, with all its worktrees'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from sessions" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -l level -d 'Only this level and the more urgent ones' -r -f -a "alert\t''
action\t''
review\t''
info\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -l exec -d 'Run this with `sh -c` for each item, instead of printing it. The item is on its stdin, as one record' -r
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -l exec-timeout -d 'End a command that takes longer than this' -r
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -l here -d 'Only this project, with all its worktrees'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -l only-new -d 'Leave out the items that are open at the start'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from watch" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from dismiss" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from dismiss" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from dismiss" -l all -d 'Dismiss every item'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from dismiss" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from hook" -l harness -d 'The harness whose payload is on stdin: claude, codex, copilot, gemini or opencode' -r
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from hook" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from hook" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand attention; and __fish_seen_subcommand_from hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "new" -d 'Create a thread'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "list" -d 'List threads, or sessions'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "show" -d 'Show what you need to pick a thread up again: its brief, episodes and sessions'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "start" -d 'Open a session on a thread'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "open" -d 'Start a harness\'s own interface, bound to a thread'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "mount" -d 'Add threads to a session\'s context, from its next turn on'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "unmount" -d 'Take threads out of a session\'s context'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "context" -d 'Compile a session\'s working set from the present files'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "turn" -d 'Send one turn to a harness, and wait for the reply'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "log" -d 'Read a session\'s log'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "brief" -d 'End a session with an episode and a revised brief'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "drop" -d 'End a session and keep only its log'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "rebuild" -d 'Restore manifests, refs and bindings from the logs'
complete -c wb -n "__fish_wb_using_subcommand thread; and not __fish_seen_subcommand_from new list show start open mount unmount context turn log brief drop rebuild hook" -f -a "hook" -d 'Take one event from a harness\'s hook'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from new" -l goal -d 'Something that can be finished' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from new" -l name -d 'A longer name [default: the slug]' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from new" -l scope -d 'What is in and what is out' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from new" -l related -d 'A thread that a model\'s brief may revise too; can be repeated' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from new" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from new" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from new" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from list" -l channel -d 'List the sessions that are routed to this chat' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from list" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from list" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from list" -l sessions -d 'List sessions, newest first'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from list" -l open -d 'List the sessions that have not ended'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from list" -l archived -d 'List sessions, with those that were archived in HaL'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from show" -s n -l limit -d 'How many episodes, and how many sessions, to show; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from show" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from show" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from start" -l mount -d 'Put another thread in the context too; can be repeated' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from start" -l channel -d 'Record the chat that a bridge routes to this session; `list --channel` finds it again' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from start" -l title -d 'What the session is about [default: its first request]' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from start" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from start" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from start" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from open" -l to -d 'The harness to start: claude, codex, copilot, gemini or opencode' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from open" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from open" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from open" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from mount" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from mount" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from mount" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from unmount" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from unmount" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from unmount" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from context" -l budget -d 'The most tokens that it may take, such as 1500 or 8k [default: 4000, or `budget` in [thread]]' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from context" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from context" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from context" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l to -d 'The harness [default: that of the latest turn, or `to` under [dispatch] in the config file]' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l model -d 'The model, by the harness\'s name for it' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l timeout -d 'Stop the run after this long, such as 10m' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l on-approval -d 'What becomes of a call that needs approval [default: wait]' -r -f -a "wait\t''
deny\t''
allow\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l fresh -d 'Start a new conversation, even with the same harness'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l trust-project -d 'Run in a project that you have not trusted in that harness'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -l allow-secrets -d 'Send text that looks like it holds a secret'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from turn" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from log" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from log" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from log" -s f -l follow -d 'Go on printing what happens, until the session ends'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from log" -l injected -d 'Show only what was put before the model, word for word'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from log" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l with -d 'Have this harness write the texts, in a read-only run' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l guidance -d 'Tell that harness what matters' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l model -d 'Its model, by the harness\'s name for it' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l timeout -d 'Stop its run after this long, such as 5m' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l episode -d 'The episode, in Markdown; a first `# ` heading is its title' -r -F
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l brief -d 'The whole of the new brief' -r -F
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l thread -d 'The thread that the files are for [default: the primary one]' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l base -d 'Say that --brief takes in the edit that a conflict reported, by the fingerprint that it gave' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -l dry-run -d 'Show the diff, and write nothing'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from brief" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from drop" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from drop" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from drop" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from rebuild" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from rebuild" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from rebuild" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from hook" -l harness -d 'The harness that calls it: claude, codex, copilot, gemini or opencode' -r
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from hook" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from hook" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand thread; and __fish_seen_subcommand_from hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "note" -d 'Remember a fact, with the records on stdin as its evidence'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "search" -d 'Find facts, with their conflicts and whether their evidence still holds'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "show" -d 'Show facts in full'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "gate" -d 'Judge whether a fact may be relied on: SUFFICIENT (exit 0), PARTIAL or WRONG (exit 1)'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "use" -d 'Record that you relied on facts, and print them'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "pin" -d 'Put facts into the context that wb-thread compiles, until they are superseded'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "candidates" -d 'Suggest notes from your own past corrections and standing instructions'
complete -c wb -n "__fish_wb_using_subcommand memory; and not __fish_seen_subcommand_from note search show gate use pin candidates rm" -f -a "rm" -d 'Delete facts, with their notes and pins'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from note" -l supersedes -d 'A fact that no longer holds. Packets that have it go stale' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from note" -l conflicts -d 'A fact that can\'t be true together with this one' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from note" -l tag -d 'A further word to find it by' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from note" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from note" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from note" -l here -d 'Tie it to this project, so that searches and threads in other projects leave it out'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from note" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from search" -s n -l limit -d 'The most facts to show; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from search" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from search" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from search" -l all -d 'Show superseded facts too, and those that are tied to another project'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from search" -l here -d 'Only the facts that are tied to this project'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from search" -l pinned -d 'Only pinned facts'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from show" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from show" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from show" -l evidence -d 'Open the original messages and files too, each as a record of its own'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from gate" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from gate" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from gate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from use" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from use" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from use" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from pin" -l thread -d 'Only for this thread, not for all' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from pin" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from pin" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from pin" -l remove -d 'Take the pins away'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from pin" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from candidates" -l id -d 'Only the one with this id, or a unique prefix of it' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from candidates" -l since -d 'Only from this time on: 3d, yesterday or a date' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from candidates" -s n -l limit -d 'The most to show; 0 for all' -r
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from candidates" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from candidates" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from candidates" -l here -d 'Only from sessions in this project, with all its worktrees'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from candidates" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from rm" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from rm" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand memory; and __fish_seen_subcommand_from rm" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "devices" -d 'List the phones that adb knows'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "apps" -d 'List the packages on a phone'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "open" -d 'Start a task, and lock its phones'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "observe" -d 'Take a picture of a task\'s phones'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "act" -d 'Do one action, and print the next observation'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "logs" -d 'Print the recent log and crashes of the app in front'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "status" -d 'Show the open tasks and windows, or one task\'s steps'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "close" -d 'End a task, and free its phones'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "stop" -d 'Stop a task at once, whoever opened it'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "mirror" -d 'Show the phones in scrcpy windows, which outlive tasks'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "wall" -d 'Serve a live, read-only page of all phones, with each one\'s task and last action'
complete -c wb -n "__fish_wb_using_subcommand phone; and not __fish_seen_subcommand_from devices apps open observe act logs status close stop mirror wall hook" -f -a "hook" -d 'Handle a harness\'s hook call, read from stdin'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from devices" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from devices" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from devices" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from apps" -l device -d 'The phone, if there are several' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from apps" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from apps" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from apps" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from open" -l device -d 'A phone to lock, up to four [default: the only one that is ready]' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from open" -l objective -d 'What is to be done' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from open" -l success-criteria -d 'What the screen shows when it is done' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from open" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from open" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from open" -l no-mirror -d 'Open no window'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from open" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from observe" -l device -d 'Only this one of its phones' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from observe" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from observe" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from observe" -l elements -d 'Also list the controls and the text, which takes seconds'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from observe" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -l seen -d 'The newest observation of the phone to act on' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -l elements -d 'Also list the next screen\'s elements'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "tap" -d 'Tap a point or an element'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "swipe" -d 'Drag from one point to another. Staying in place is a long press'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "text" -d 'Type into the focused field. Text that isn\'t plain ASCII needs scrcpy, and replaces the phone\'s clipboard'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "fill" -d 'Replace a field\'s text, and read it back. Without an option, the field with the focus is meant'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "scroll-to" -d 'Scroll until a text is on the screen'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "key" -d 'Press a key'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "launch" -d 'Start an app, or open a deep link'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "stop-app" -d 'Force an app to stop. Its data stays'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from act" -a "wait" -d 'Let time pass, or wait for a text'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from logs" -l device -d 'One of its phones, if it has several' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from logs" -l package -d 'Only this app, in front or not' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from logs" -l lines -d 'The most lines of the log: 1 to 1000' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from logs" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from logs" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from logs" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from status" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from status" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from status" -l all -d 'Also the tasks and windows that have ended'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from close" -l outcome -d 'How it ended. `blocked` and `unknown` reach wb-attention' -r -f -a "completed\t''
blocked\t''
unknown\t''
cancelled\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from close" -l evidence -d 'For `completed`: the newest observation of every phone' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from close" -l summary -d 'What was done, or what is in the way' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from close" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from close" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from close" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from stop" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from stop" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from stop" -l all -d 'Every task'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from stop" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from mirror" -l device -d 'A phone to show [default: all that are ready]' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from mirror" -l keep -d 'Be this phone\'s keeper' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from mirror" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from mirror" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from mirror" -l close -d 'Close the windows'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from mirror" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from wall" -l port -d 'The port to listen on [default: any that is free]' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from wall" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from wall" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from wall" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from hook" -l harness -d 'claude, codex, copilot, gemini, opencode or workbuddy' -r
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from hook" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from hook" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand phone; and __fish_seen_subcommand_from hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "start" -d 'Start recording your own actions: events only, with no pictures or sound'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "stop" -d 'Stop recording, write the History and the Workflow Candidate, and warn of each step that could not replay'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "status" -d 'Say whether something is being recorded; exit 1 if not'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "list" -d 'List recordings, with Codex\'s Skysight summaries and Memmy\'s Histories, newest first'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "show" -d 'Show a recording\'s History, a Workflow, or how a replay went'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "search" -d 'Find recordings that have every word, in their Histories or raw events; exit 1 if none has'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "workflow" -d 'Make a replayable Workflow of a completed recording'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "edit" -d 'Make a new version of a Workflow; the old one stays. N is a step\'s number before the edit'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "replay" -d 'Replay a Workflow gate by gate; exit 1 at a gate that fails, 4 if its outcome is unknown'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "import" -d 'Read Chrome DevTools Recorder JSON or Memmy\'s events.jsonl as a recording'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "export" -d 'Write a browser Workflow for another program, which knows no guards; exit 1 at a step that it can\'t carry'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "gc" -d 'Delete raw events that are over 48 hours old; Histories, Candidates and Workflows stay'
complete -c wb -n "__fish_wb_using_subcommand record; and not __fish_seen_subcommand_from start stop status list show search workflow edit replay import export gc capture" -f -a "capture" -d 'The recorder itself, which `start` runs'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l title -d 'What the task is' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l browser -d 'Open this page in a browser of our own, and record there' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l time-limit -d 'End by itself after this long, at most 12h [default: 30m]' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l allow-app -d 'Record only this desktop app: its window class, or on macOS its name or bundle id' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l block-app -d 'Never record this desktop app' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l allow-domain -d 'Record only pages of this domain and its subdomains' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l block-domain -d 'Never record pages or frames of this domain and its subdomains' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l desktop -d 'Record the desktop: X11 with AT-SPI on Linux. The macOS back end has never been run'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l keep-search -d 'Keep what is typed into search and address boxes'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -l fresh -d 'Start logged out, so that the login is recorded too'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from start" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from stop" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from stop" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from stop" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from status" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from status" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from list" -l since -d 'Only from this time on: 3d, yesterday or a date' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from list" -s n -l limit -d 'At most this many; 0 means all' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from list" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from list" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from list" -l workflows -d 'List Workflows instead'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from show" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from show" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from show" -l events -d 'Show the raw events, while they last'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from show" -l candidate -d 'Show the Workflow Candidate'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from search" -s n -l limit -d 'At most this many; 0 means all' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from search" -l since -d 'Only from this time on: 3d, yesterday or a date' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from search" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from search" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from workflow" -l request -d 'What it is wanted for [default: the recording\'s title]' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from workflow" -l until -d 'Keep only the first N steps' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from workflow" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from workflow" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from workflow" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l rename -d 'Give a variable another name' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l default -d 'Store a value for a variable, to use when none is given' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l drop -d 'Leave a step out' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l optional -d 'Skip a step when its control is not there' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l expect -d 'The page must show this text after step N, or after the last. It may have {{variables}}' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l read -d 'Find this text after step N, or after the last, and put what stands for a new {{name}} into the result' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l guard -d 'Make a step need --allow KIND' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l unguard -d 'Make a step no longer need it. Refused inside an agent\'s shell' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from edit" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l var -d 'A variable\'s value; WB_VAR_NAME in the environment does the same' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l allow -d 'Allow steps of this kind; none implies another' -r -f -a "send\t''
save\t''
delete\t''
buy\t''
unnamed\t''
login\t''
pay\t''
credentials\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l each -d 'Replay once for each row of a CSV or JSONL file, and print a result for each; `-` reads stdin' -r -F
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l from -d 'Go on at gate N, on its page. The form before it is filled in again' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l until -d 'Stop after gate N' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l url -d 'Start at this page, such as a staging copy, instead of the recorded one' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l timeout -d 'How long to wait for each target, and for each effect [default: 10s]' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l gate -d 'The gate that the evidence is for' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l evidence -d 'The text on the screen after doing the gate; `-` reads stdin' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l again -d 'With --each, also do the rows that have passed or whose outcome is unknown'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l dry-run -d 'List the gates, and do nothing'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l headless -d 'Show no browser window'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l fresh -d 'Start logged out'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l trace -d 'Keep a redacted outline of the page after each gate, for 48 hours'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -l step -d 'Hand out one gate at a time, for an agent with its own computer-use tools'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from replay" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from import" -l title -d 'Instead of the file\'s own title' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from import" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from import" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from import" -l keep-values -d 'Keep typed values as their variables\' defaults; secrets never are'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from import" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from export" -l to -d 'What to write' -r -f -a "recorder\t'Chrome DevTools Recorder JSON, which @puppeteer/replay also runs'
playwright\t'A test for @playwright/test'"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from export" -l var -d 'Put this value in. Without one, Recorder JSON has {{NAME}}, and a test reads WB_VAR_NAME' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from export" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from export" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from export" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from gc" -l older-than -d 'Delete them sooner' -r
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from gc" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from gc" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from gc" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from capture" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from capture" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand record; and __fish_seen_subcommand_from capture" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l task -d 'What the next agent is to do [default: carry on from where the session stopped]' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l budget -d 'The most tokens that the packet may take [default: 12k]' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l to -d 'claude, codex, deepseek, gemini or opencode, or an agent from the config file. With --worktree, several' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l verify -d 'Run this shell command when the agent ends. If it fails, so does the run' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l attempts -d 'Send a failed verification back to the agent, this many times at most' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l resume -d 'Continue this session, also one that was started in a terminal; `last` is this project\'s latest' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l fork -d 'Continue in a copy of this session' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l model -d 'The model, by the harness\'s name for it' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l timeout -d 'Stop the run after this long, such as 90s or 30m' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l on-approval -d 'What becomes of a call that needs approval [default: wait]' -r -f -a "wait\t''
deny\t''
allow\t''"
complete -c wb -n "__fish_wb_using_subcommand handoff" -l approval-timeout -d 'Deny a request that has waited this long [default: 1h]' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l background-timeout -d 'Wait this long for background jobs once the agent is idle, then stop them [default: 10m]' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l key -d 'Send only once under this key; a repeat prints the first receipt' -r
complete -c wb -n "__fish_wb_using_subcommand handoff" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand handoff" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand handoff" -l redact -d 'Mask secrets'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l dry-run -d 'Freeze the packet and print it, but send nothing'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l worktree -d 'Work in a new worktree and branch, which start from this tree as it is now'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l wait -d 'Go on to the end of the run, and print its result last'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l interactive -d 'Open the harness\'s own interface, with this as its first prompt'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l read-only -d 'Let the agent read but not write, and deny whatever needs approval'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l retry-failed -d 'Send again if the key\'s run is known to have failed'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l any-content -d 'Take it for a repeat under the key even if the text has changed since'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l allow-stale -d 'Send a STALE packet as it was frozen'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l allow-secrets -d 'Send text that seems to hold a secret'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l trust-project -d 'Run in a project that the harness has not been told to trust'
complete -c wb -n "__fish_wb_using_subcommand handoff" -l outside -d 'Let a packet file\'s sources lie outside the project'
complete -c wb -n "__fish_wb_using_subcommand handoff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand demo" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand demo" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand demo" -l shell -d 'Open a shell in the sample project, to type commands yourself'
complete -c wb -n "__fish_wb_using_subcommand demo" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand setup" -l harness -d 'Only these harnesses [default: those found]' -r -f -a "claude\t''
codex\t''
copilot\t''
cursor\t''
gemini\t''
opencode\t''
workbuddy\t''"
complete -c wb -n "__fish_wb_using_subcommand setup" -l with -d 'Give agents these tools too; with --remove, take out only these' -r -f -a "phone\t''
record\t''"
complete -c wb -n "__fish_wb_using_subcommand setup" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand setup" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand setup" -l dry-run -d 'Show what would change, and change nothing'
complete -c wb -n "__fish_wb_using_subcommand setup" -l remove -d 'Take out what set-up added, and nothing else'
complete -c wb -n "__fish_wb_using_subcommand setup" -l follow-symlinks -d 'Write through symlinks, for settings that are kept in a dotfiles folder'
complete -c wb -n "__fish_wb_using_subcommand setup" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand mcp" -l tools -d 'Serve only these tools' -r -f -a "history\t''
memory\t''
packet\t''
thread\t''
attention\t''
phone\t''
record\t''"
complete -c wb -n "__fish_wb_using_subcommand mcp" -l with -d 'Serve these too' -r -f -a "phone\t''
record\t''"
complete -c wb -n "__fish_wb_using_subcommand mcp" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand mcp" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand mcp" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand doctor" -l with -d 'Check what these tools need too, even if they are not set up' -r -f -a "phone\t''
record\t''"
complete -c wb -n "__fish_wb_using_subcommand doctor" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand doctor" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand doctor" -l all -d 'On a terminal, also show the checks that need no cure'
complete -c wb -n "__fish_wb_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand profile; and not __fish_seen_subcommand_from export import rebind" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand profile; and not __fish_seen_subcommand_from export import rebind" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand profile; and not __fish_seen_subcommand_from export import rebind" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand profile; and not __fish_seen_subcommand_from export import rebind" -f -a "export" -d 'Write a bundle of your drafts, notes, pins, settings and project locators'
complete -c wb -n "__fish_wb_using_subcommand profile; and not __fish_seen_subcommand_from export import rebind" -f -a "import" -d 'Preview a bundle\'s import, or carry out that preview'
complete -c wb -n "__fish_wb_using_subcommand profile; and not __fish_seen_subcommand_from export import rebind" -f -a "rebind" -d 'Say where an imported project, or one of the overlay\'s, lies on this machine'
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from export" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from export" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from export" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from import" -l apply -d 'Import it, if the preview still has this digest' -r
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from import" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from import" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from import" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from rebind" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from rebind" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from rebind" -l forget -d 'Unbind it, and drop the imported drafts that still wait for it'
complete -c wb -n "__fish_wb_using_subcommand profile; and __fish_seen_subcommand_from rebind" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand purge" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand purge" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand purge" -l apply -d 'Remove it from every store, for good'
complete -c wb -n "__fish_wb_using_subcommand purge" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand schema" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand schema" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand schema" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand validate" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand validate" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand validate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wb -n "__fish_wb_using_subcommand completions" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand completions" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand completions" -s h -l help -d 'Print help'
complete -c wb -n "__fish_wb_using_subcommand man" -l out -d 'Write every page into this folder' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand man" -l format -d 'Print records or readable text [default: text on a terminal, else jsonl]' -r -f -a "jsonl\t''
text\t''"
complete -c wb -n "__fish_wb_using_subcommand man" -s C -d 'Work in this tree, not the current one or the one that a record names' -r -f -a "(__fish_complete_directories)"
complete -c wb -n "__fish_wb_using_subcommand man" -s h -l help -d 'Print help'
complete -c wb-history -w 'wb history'
complete -c wb-observe -w 'wb observe'
complete -c wb-packet -w 'wb packet'
complete -c wb-dispatch -w 'wb dispatch'
complete -c wb-attention -w 'wb attention'
complete -c wb-thread -w 'wb thread'
complete -c wb-memory -w 'wb memory'
complete -c wb-phone -w 'wb phone'
complete -c wb-record -w 'wb record'
