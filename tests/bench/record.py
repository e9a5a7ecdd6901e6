#!/usr/bin/env python3
"""Measures the CPU time that a recorder takes while the user does nothing. Linux only.

cargo build --release && tests/rig/offline tests/bench/record.py target/release/wb-record
"""

import argparse
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
# The script in a page follows it for 15 s after it loads, and a browser has work of its own to do as it starts.
SETTLING_SECONDS = 30
ROWS = "".join(f"<tr><td>Order {number}<td><button>Open</button>" for number in range(500))
PAGE = f"<!doctype html><title>Orders</title><h1>Orders</h1><table>{ROWS}</table>"

Environment = dict[str, str]
# Sets up what is to be recorded, may add to the environment, and gives the flags for `wb-record start`.
Case = Callable[[ExitStack, Path, Environment], list[str]]


def browser(_stack: ExitStack, home: Path, env: Environment) -> list[str]:
    (home / "page.html").write_text(PAGE)
    Path(env["WB_CONFIG"]).write_text('[record]\nbrowser_args = ["--headless"]\n')
    return ["--browser", (home / "page.html").as_uri()]


def desktop(stack: ExitStack, home: Path, env: Environment) -> list[str]:
    """An editor with a blinking cursor, in front on a display of its own."""

    def spawn(*command: str) -> IO[str]:
        process = subprocess.Popen(
            command, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )
        stack.enter_context(process)
        stack.callback(os.killpg, process.pid, signal.SIGTERM)
        assert process.stdout
        return process.stdout

    env.update(XDG_RUNTIME_DIR=str(home), GSETTINGS_BACKEND="memory")
    env["DISPLAY"] = ":" + spawn("Xvfb", "-displayfd", "1", "-noreset").readline().strip()
    bus = spawn("dbus-daemon", "--session", "--nofork", "--print-address", "--address", "unix:runtime=yes")
    env["DBUS_SESSION_BUS_ADDRESS"] = bus.readline().strip()
    spawn("openbox")
    spawn("mousepad", "--disable-server")
    search = ["xdotool", "search", "--sync", "--onlyvisible", "--class", "mousepad"]
    subprocess.run(search, env=env, check=True, capture_output=True, timeout=60)
    return ["--desktop"]


CASES: dict[str, Case] = {"browser": browser, "desktop": desktop}


@dataclass(frozen=True)
class Process:
    parent: int
    own_ticks: int
    """In user and kernel mode, of all its threads."""
    reaped_ticks: int
    """Of the children that it has waited for."""


def processes() -> dict[int, Process]:
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        user, kernel, children_user, children_kernel = map(int, fields[11:15])
        found[int(path.parent.name)] = Process(int(fields[1]), user + kernel, children_user + children_kernel)
    return found


def holder(lock: Path) -> int:
    """The recorder is the process that has the recording's lock as its stdin."""
    for pid in processes():
        try:
            if Path(f"/proc/{pid}/fd/0").readlink() == lock:
                return pid
        except OSError:
            continue
    raise SystemExit(f"no process holds {lock}")


def cpu_seconds(recorder: int) -> tuple[float, float]:
    """Of the recorder, and of all the processes below it."""
    table = processes()

    def below(pid: int) -> int:
        children = (child for child, process in table.items() if process.parent == pid)
        return table[pid].reaped_ticks + sum(table[child].own_ticks + below(child) for child in children)

    return table[recorder].own_ticks / TICKS_PER_SECOND, below(recorder) / TICKS_PER_SECOND


def measure(program: Path, case: Case, seconds: int) -> tuple[float, float]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        env = {"PATH": "/usr/bin:/bin", "HOME": str(home), "TMPDIR": str(home), "WB_CONFIG": str(home / "config.toml")}

        def run(*arguments: str) -> str:
            return subprocess.run([program, *arguments], env=env, check=True, capture_output=True, text=True).stdout

        recording = json.loads(run("start", "--title", "Idle", *case(stack, home, env)))
        # This fails if the recording has ended early, and so could have cost nothing.
        stack.callback(run, "stop")
        recorder = holder(Path(recording["path"]).with_name("lock"))
        time.sleep(SETTLING_SECONDS)
        before = cpu_seconds(recorder)
        time.sleep(seconds)
        after = cpu_seconds(recorder)
        return after[0] - before[0], after[1] - before[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="wb-record")
    parser.add_argument("--case", choices=CASES, action="append", help="default: all")
    parser.add_argument("--seconds", type=int, default=30)
    arguments = parser.parse_args()
    print("| Recording | The recorder | What it has started |\n|---|--:|--:|")
    for name in arguments.case or CASES:
        taken = measure(arguments.program.resolve(), CASES[name], arguments.seconds)
        cells = (f"{cpu * 1000:.0f} ms, {cpu / arguments.seconds:.2%}" for cpu in taken)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
