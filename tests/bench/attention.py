#!/usr/bin/env python3
"""Times the hook and `status` beside /bin/true, with 1,000,000 events in the log.

Usage: attention.py PATH/TO/wb-attention [PATH/TO/wb]

The log leaves the board as full as it can get: 200 sessions and runs, 200 open items and 2,000 accepted packets.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path

EVENTS = 1_000_000
SEGMENT_BYTES = 8 << 20
CALLS_PER_TURN = 48
ROUNDS = 1000


def lines(project: Path) -> Iterator[str]:
    """Turns of 100 events. Every other one is a dispatched run that leaves a change to review."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
    binding = {"machine": "bench", "cwd": str(project), "worktree": str(project), "branch": "main", "pane": "%1"}
    ids = count()
    for turn in count():
        is_run = turn % 2 == 0
        shared = {
            "session": f"claude:{turn:08x}-0000-4000-8000-000000000000",
            "run": f"run{turn}" if is_run else None,
            "time": now,
            "harness": "claude",
            "binding": binding,
        }
        title = f"Fix the refresh race in the token store, and add a test for it ({turn})"
        opening: list[dict[str, object]] = [
            {"kind": "handoff-accepted", "packet": f"packet:{turn:012x}"} if is_run else {"kind": "session-started"},
            {"kind": "turn-started", "title": title},
            {"kind": "file-change", "paths": [str(project / "src/auth.rs")]},
        ]
        call: list[dict[str, object]] = [{"kind": kind, "tool": "Bash"} for kind in ("tool-started", "tool-completed")]
        closing: dict[str, object] = {"kind": "run-ended" if is_run else "turn-completed", "text": "It is fixed. " * 20}
        templates: dict[object, str] = {}
        for fields in [*opening, *call * CALLS_PER_TURN, closing]:
            if fields["kind"] not in templates:
                observed = {"source": "hook", "sourceRef": "event:@", "observedAt": now, "verification": "OBSERVED"}
                event = {"type": "activity", "v": 1, "id": "@", "text": "", **shared, **fields, "observed": observed}
                templates[fields["kind"]] = json.dumps(event, separators=(",", ":")) + "\n"
            yield templates[fields["kind"]].replace('@"', f'{next(ids):016x}"')


def write_log(folder: Path, project: Path) -> None:
    folder.mkdir(parents=True)
    segment: list[str] = []
    size = number = total = 0
    for index, line in enumerate(islice(lines(project), EVENTS), 1):
        segment.append(line)
        size += len(line)
        if size >= SEGMENT_BYTES or index == EVENTS:
            number += 1
            total += (folder / f"{number:010}.jsonl").write_text("".join(segment))
            segment, size = [], 0
    print(f"{EVENTS:,} events in {number} segments, {total / 1e6:.0f} MB")


def time_once(command: list[str], stdin: Path, env: dict[str, str]) -> tuple[float, float]:
    """Wall and CPU time. Older hyperfine can feed stdin only through a shell, which costs as much as the hook."""
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, env, file_actions=streams), 0)
    taken = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{shlex.join(command)} failed")
    return taken, usage.ru_utime + usage.ru_stime


def compare(commands: dict[str, list[str]], home: Path, env: dict[str, str]) -> None:
    """Takes turns between the commands, so that a busy moment costs each the same."""
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            times[name].append(time_once(command, home / "payload.json", env))
    # Waiting for a busy core adds the same to every command, which flatters their ratio. CPU time does not.
    for column, measure in enumerate(["wall", "CPU"]):
        floor = statistics.median(pair[column] for pair in times["/bin/true"])
        for name, pairs in times.items():
            taken = [pair[column] for pair in pairs]
            median, mean = statistics.median(taken), statistics.mean(taken)
            figures = f"median {median * 1e3:5.2f} ms   mean {mean * 1e3:5.2f} ms   {median / floor:4.1f}x"
            print(f"{measure:5} {name:22} {figures}")


def main() -> None:
    tool, *suite = (str(Path(path).resolve()) for path in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        project, state = home / "project", home / ".local/state/wb"
        env = {"HOME": folder, "PATH": os.environ["PATH"]}
        subprocess.run(["git", "init", "-q", str(project)], env=env, check=True)
        write_log(state / "activity", project)
        os.sync()
        payload = {
            "hook_event_name": "PostToolUse",
            "session_id": "bench",
            "cwd": str(project),
            "tool_name": "Bash",
            "tool_input": {"command": "cargo test"},
            "tool_response": {"stdout": "test ... ok\n" * 400},
        }
        (home / "payload.json").write_text(json.dumps(payload))

        start = time.perf_counter()
        status = subprocess.run([tool, "status"], env=env, check=True, text=True, capture_output=True).stdout
        print(f"first status, with no snapshot: {time.perf_counter() - start:.1f} s, saying: {status.strip()}")

        hook = ["hook", "--harness", "claude"]
        commands = {
            "/bin/true": ["/bin/true"],
            "wb-attention hook": [tool, *hook],
            "wb-attention status": [tool, "status"],
        }
        for wb in suite:
            commands |= {
                "wb attention hook": [wb, "attention", *hook],
                "wb attention status": [wb, "attention", "status"],
            }
        compare(commands, home, env)
        if (state / "hook-failures.jsonl").exists():
            sys.exit("the hook failed, so its times mean nothing")


if __name__ == "__main__":
    main()
