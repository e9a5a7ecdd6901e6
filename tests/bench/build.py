#!/usr/bin/env python3
"""Measures what it costs to build, install and start this commit, beside a release, and prints a Markdown table.

Both are built from fresh clones, one after the other, so run it on an idle machine. It exits 1 if a target is missed.
"""

import argparse
import json
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
TOOLS = ["attention", "dispatch", "history", "memory", "observe", "packet", "phone", "record", "thread"]
PROGRAMS = ["wb", *(f"wb-{tool}" for tool in TOOLS)]
STARTS = [
    *(f"{program} --version" for program in PROGRAMS),
    "wb attention hook --harness claude",
    "wb-attention hook --harness claude",
    "wb-attention status",
    "wb-thread hook --harness claude",
]
# With any of these, a build could reuse another's work.
CACHE_VARIABLES = {"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "RUSTC_WRAPPER"}


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Build:
    seconds_to_demo: float
    release_cpu_seconds: float
    programs: Path


@dataclass(frozen=True)
class Row:
    name: str
    unit: str
    release: float
    current: float
    limit: float

    @property
    def is_met(self) -> bool:
        return self.current <= self.limit

    def __str__(self) -> str:
        figures = [f"{value:,.2f} {self.unit}" for value in (self.release, self.current, self.limit)]
        cells = [self.name, *figures, f"{self.current / self.release:.2f}x", "yes" if self.is_met else "**no**"]
        return f"| {' | '.join(cells)} |"


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_in(clone: Path, command: list[str]) -> Cost:
    env = {name: value for name, value in os.environ.items() if name not in CACHE_VARIABLES}
    cpu_before = cpu_seconds_of_children()
    start = time.perf_counter()
    subprocess.run(command, cwd=clone, env=env, check=True, stdout=sys.stderr)
    return Cost(time.perf_counter() - start, cpu_seconds_of_children() - cpu_before)


def first_command(readme: Path) -> list[str]:
    first_line = readme.read_text().split("```sh\n")[1].splitlines()[0]
    command = shlex.split(first_line, comments=True)
    if command[0] != "cargo" or "demo" not in command:
        sys.exit(f"the README's first command is not cargo running the demo: {first_line}")
    return command


def build(commit: str, folder: Path) -> Build:
    clone = folder / "clone"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", REPOSITORY, clone], check=True)
    run_in(clone, ["git", "checkout", "--quiet", "--detach", commit])
    run_in(clone, ["cargo", "fetch", "--locked"])

    demo_command = first_command(clone / "README.md")
    demo = run_in(clone, demo_command)
    install = run_in(clone, ["cargo", "install", "--locked", "--path", ".", "--root", str(folder)])
    # A demo that was built for release has done part of the install's work.
    reused = demo.cpu_seconds if "--release" in demo_command else 0
    return Build(demo.wall_seconds, reused + install.cpu_seconds, folder / "bin")


def megabytes(programs: Path) -> float:
    return sum((programs / name).stat().st_size for name in PROGRAMS) / 1e6


def make_home(home: Path) -> Path:
    """A home with a project, and what a harness sends after a tool call there."""
    project = home / "project"
    project.mkdir(parents=True)
    subprocess.run(["git", "init", "--quiet", project], check=True)
    payload = {"hook_event_name": "PostToolUse", "session_id": "bench", "cwd": str(project), "tool_name": "Bash"}
    (home / "payload.json").write_text(json.dumps(payload))
    return home


def milliseconds_to_exit(programs: Path, command: str, home: Path) -> float:
    name, *arguments = command.split()
    program = str(programs / name)
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, str(home / "payload.json"), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(program, [program, *arguments], {"HOME": str(home)}, file_actions=streams), 0)
    taken = time.perf_counter() - start
    if status != 0 or (home / ".local/state/wb/hook-failures.jsonl").exists():
        sys.exit(f"`{command}` failed in {programs}")
    return taken * 1e3


def compare_starts(release: Path, current: Path, work: Path, rounds: int) -> list[Row]:
    """The two take turns, so that a busy moment costs each the same."""
    release_home = make_home(work / "release-home")
    current_home = make_home(work / "current-home")
    rows = []
    for command in STARTS:
        release_times: list[float] = []
        current_times: list[float] = []
        for _ in range(rounds):
            release_times.append(milliseconds_to_exit(release, command, release_home))
            current_times.append(milliseconds_to_exit(current, command, current_home))
        before = statistics.median(release_times)
        limit = max(before * 1.1, before + 1)
        rows.append(Row(f"`{command}`", "ms", before, statistics.median(current_times), limit))
    return rows


def compare_builds(release: Build, current: Build) -> list[Row]:
    cpu = release.release_cpu_seconds
    wait = release.seconds_to_demo
    return [
        Row("CPU time of a cold release build", "s", cpu, current.release_cpu_seconds, 0.75 * cpu),
        Row("From a fresh clone to the demo's output", "s", wait, current.seconds_to_demo, 0.4 * wait),
    ]


def commit_id(name: str) -> str:
    command = ["git", "rev-parse", "--verify", f"{name}^{{commit}}"]
    return subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("release", nargs="?", metavar="COMMIT", help="the release to compare HEAD with")
    subject.add_argument(
        "--installed",
        nargs=2,
        type=Path,
        metavar=("RELEASE_BIN", "CURRENT_BIN"),
        help="build nothing, and compare only the size and start-up of the programs in these folders",
    )
    parser.add_argument("--rounds", type=int, default=500, help="starts of each command")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        rows = []
        if options.installed:
            release_programs, current_programs = (path.resolve() for path in options.installed)
        else:
            current_commit = commit_id("HEAD")
            release = build(commit_id(options.release), work / "release")
            current = build(current_commit, work / "current")
            rows += compare_builds(release, current)
            release_programs, current_programs = release.programs, current.programs
        rows.append(Row("All ten programs", "MB", megabytes(release_programs), megabytes(current_programs), 75))
        rows += compare_starts(release_programs, current_programs, work, options.rounds)

    print("| | Release | This commit | Limit | Ratio | Met |\n|---|--:|--:|--:|--:|---|")
    print(*rows, sep="\n")
    sys.exit(0 if all(row.is_met for row in rows) else 1)


if __name__ == "__main__":
    main()
