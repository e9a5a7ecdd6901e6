#!/usr/bin/env python3
"""Times wb-thread's hook beside /bin/true, in a session of a million events. Usage: thread.py PATH/TO/wb-thread"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

EVENTS = 1_000_000
THREADS = 50
EPISODES = 100


def write_payload(home: Path, name: str, **fields: object) -> Path:
    path = home / f"{name}.json"
    path.write_text(json.dumps({"session_id": "bound", "cwd": str(home), **fields}))
    return path


def make_workspace(program: str, home: Path, env: dict[str, str]) -> None:
    """A well-used workspace whose thread `t0` has one long session, bound to the conversation `bound`."""

    def run(*arguments: str, stdin: str = "") -> str:
        wanted = {**env, "WB_THREAD": "t0"}
        done = subprocess.run(
            [program, *arguments], env=wanted, input=stdin, text=True, capture_output=True, check=True
        )
        return done.stdout

    for number in range(THREADS):
        run("new", f"t{number}", "--goal", "Print a year of tide tables")
    work = home / ".local/state/wb/threads/work"
    (work / "threads/t0/BRIEF.md").write_text("# Tides\n" + "The tide at North Quay needs another term.\n" * 150)
    (work / "threads/t0/episodes").mkdir()
    for number in range(EPISODES):
        (work / f"threads/t0/episodes/2026-01-01-t0-{number:03}.md").write_text(
            f"# Episode {number}\n" + "Text.\n" * 300
        )

    prompt = json.dumps(
        {"session_id": "bound", "cwd": str(home), "hook_event_name": "UserPromptSubmit", "prompt": "Go"}
    )
    if "North Quay" not in run("hook", "--harness", "claude", stdin=prompt):
        sys.exit("the first prompt got no context")
    (log,) = work.glob("sessions/*/working-log.jsonl")
    last = json.loads(log.read_text().splitlines()[-1])
    event = {
        **last,
        "type": "tool.call_completed",
        "actor": "tool",
        "payload": {"tool": "Bash", "args": {"command": "ls"}},
    }
    with log.open("a") as file:
        file.writelines(json.dumps({**event, "seq": seq}) + "\n" for seq in range(last["seq"] + 1, EVENTS + 1))
    if run("hook", "--harness", "claude", stdin=prompt):
        sys.exit("nothing changed, yet the hook injected something")


def mean_seconds(command: str, stdin: Path, env: dict[str, str], extra: list[str]) -> float:
    report = stdin.with_suffix(".report")
    flags = ["-N", "--style", "none", "--warmup", "5", "--input", str(stdin), "--export-json", str(report)]
    subprocess.run(["hyperfine", *flags, *extra, command], env=env, check=True, stderr=subprocess.DEVNULL)
    return float(json.loads(report.read_text())["results"][0]["mean"])


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    hook = f"{shlex.quote(program)} hook --harness claude"
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        env = {"HOME": folder, "PATH": "/usr/local/bin:/usr/bin:/bin"}
        make_workspace(program, home, env)
        subprocess.run(["sync", "-f", folder], check=True)
        prompt = write_payload(home, "prompt", hook_event_name="UserPromptSubmit", prompt="Carry on")
        tool = write_payload(
            home, "tool", hook_event_name="PostToolUse", tool_name="Bash", tool_input={"command": "ls"}
        )
        stop = write_payload(home, "stop", hook_event_name="Stop", last_assistant_message="Done. " * 100)
        other = write_payload(home, "other", hook_event_name="UserPromptSubmit", prompt="Hi", session_id="other")
        brief = home / ".local/state/wb/threads/work/threads/t0/BRIEF.md"
        many, edited = ["--runs", "400"], ["--runs", "20", "--prepare", f"sed -i 1s/$/x/ {brief}"]
        cases = [
            ("`/bin/true`", "/bin/true", prompt, env, many),
            ("A conversation with no thread", hook, other, env, many),
            ("A prompt, nothing changed", hook, prompt, {**env, "WB_THREAD": "t0"}, many),
            ("A tool call", hook, tool, env, many),
            ("A reply", hook, stop, env, many),
            ("A prompt after the brief changed", hook, prompt, env, edited),
        ]
        times = [
            (name, mean_seconds(command, stdin, variables, runs)) for name, command, stdin, variables, runs in cases
        ]
        if (home / ".local/state/wb/hook-failures.jsonl").exists():
            sys.exit("the hook failed, so its times mean nothing")
    print("| Call | Mean | Times `/bin/true` |\n|---|---|---|")
    for name, seconds in times:
        print(f"| {name} | {seconds * 1000:.2f} ms | {seconds / times[0][1]:.1f} |")


if __name__ == "__main__":
    main()
