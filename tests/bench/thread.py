#!/usr/bin/env python3
"""Times wb-thread's hook beside /bin/true, in a session of a million events. Usage: thread.py PATH/TO/wb-thread"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EVENTS = 1_000_000
THREADS = 50
EPISODES = 100
ROUNDS = 400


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


def seconds(command: list[str], stdin: Path, env: dict[str, str]) -> float:
    """From spawn to exit. Debian's hyperfine can't feed stdin without a shell, whose own start would hide ours."""
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    start = time.perf_counter()
    os.waitpid(os.posix_spawn(command[0], command, env, file_actions=streams), 0)
    return time.perf_counter() - start


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    hook = [program, "hook", "--harness", "claude"]
    with tempfile.TemporaryDirectory() as folder:
        home, env = Path(folder), {"HOME": folder}
        make_workspace(program, home, env)
        subprocess.run(["sync", "-f", folder], check=True)
        prompt = write_payload(home, "prompt", hook_event_name="UserPromptSubmit", prompt="Carry on")
        tool = write_payload(
            home, "tool", hook_event_name="PostToolUse", tool_name="Bash", tool_input={"command": "ls"}
        )
        stop = write_payload(home, "stop", hook_event_name="Stop", last_assistant_message="Done. " * 100)
        other = write_payload(home, "other", hook_event_name="UserPromptSubmit", prompt="Hi", session_id="other")
        cases = {
            "`/bin/true`": (["/bin/true"], prompt, env),
            "A conversation with no thread": (hook, other, env),
            "A prompt, nothing changed": (hook, prompt, {**env, "WB_THREAD": "t0"}),
            "A tool call": (hook, tool, env),
            "A reply": (hook, stop, env),
        }
        # The cases take turns, so that whatever else the machine does weighs on all alike.
        rounds = [[seconds(*case) for case in cases.values()] for _ in range(ROUNDS)]
        times = {name: [one[column] for one in rounds] for column, name in enumerate(cases)}

        brief = home / ".local/state/wb/threads/work/threads/t0/BRIEF.md"
        changed = times.setdefault("A prompt after the brief changed", [])
        for _ in range(20):
            brief.write_text(brief.read_text() + "More.\n")
            changed.append(seconds(hook, prompt, env))
        if (home / ".local/state/wb/hook-failures.jsonl").exists():
            sys.exit("the hook failed, so its times mean nothing")

    # On a busy machine every median gains the same wait, which flatters a ratio. The 5th percentile shows the cost.
    figures = {name: (statistics.quantiles(one, n=20)[0], statistics.median(one)) for name, one in times.items()}
    floors = figures["`/bin/true`"]
    print("| Call | 5th percentile | Median |\n|---|---|---|")
    for name, row in figures.items():
        cells = [f"{figure * 1000:.2f} ms ({figure / floor:.1f}x)" for figure, floor in zip(row, floors, strict=True)]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
