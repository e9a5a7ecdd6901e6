#!/usr/bin/env python3
"""Times `wb-history blame` beside `git blame`, and prints a Markdown table.

    tests/bench/blame.py HOME PROJECT

HOME is a home folder with transcripts, and PROJECT a Git repository that those sessions worked on. Both are only read:
the index is built in a temporary folder. Every tracked file of about 1,000 lines is blamed, each program as a whole
process, and the two take turns. It exits 1 if wb takes more than three times as long as Git for the median file.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
LENGTHS = range(700, 1400)
TARGET = 3.0


@dataclass(frozen=True)
class Bench:
    project: Path
    environment: dict[str, str]

    def run(self, *command: str) -> bytes:
        return subprocess.run(
            command, cwd=self.project, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, check=True
        ).stdout

    def medians(self, commands: list[list[str]], rounds: int) -> list[float]:
        """In milliseconds."""
        samples: list[list[float]] = [[] for _ in commands]
        for _ in range(rounds):
            for command, taken in zip(commands, samples, strict=True):
                start = time.perf_counter()
                self.run(*command)
                taken.append((time.perf_counter() - start) * 1000)
        return [statistics.median(taken) for taken in samples]

    def files(self) -> dict[str, int]:
        """The text files of the right length, with their lengths."""
        rows = self.run("git", "grep", "-I", "-z", "--count", "").decode().splitlines()
        lengths = {path: int(count) for path, _, count in (row.rpartition("\0") for row in rows)}
        return {path: length for path, length in lengths.items() if length in LENGTHS}


def lines_with_session(output: bytes) -> int:
    runs = [json.loads(line) for line in output.splitlines()]
    return sum(run["endLine"] + 1 - run["startLine"] for run in runs if run["session"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("--wb", type=Path, default=REPOSITORY / "target/release/wb-history")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()

    wb = str(args.wb.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        environment = {
            "HOME": str(args.home.resolve()),
            "WB_STATE_DIR": scratch,
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
        }
        bench = Bench(args.project, environment)
        bench.run(wb, "index")
        print("| File | Lines | With a session | `git blame` | `wb-history blame` | Ratio |\n|---|--:|--:|--:|--:|--:|")
        ratios = []
        for path, length in bench.files().items():
            known = lines_with_session(bench.run(wb, "blame", "--", path))
            git, ours = bench.medians([["git", "blame", "--", path], [wb, "blame", "--", path]], args.rounds)
            ratios.append(ours / git)
            print(f"| {path} | {length} | {known} | {git:.0f} ms | {ours:.0f} ms | {ours / git:.1f} |", flush=True)
    if not ratios:
        raise SystemExit("the project has no file of about 1,000 lines")
    median = statistics.median(ratios)
    print(f"\nRatio: {median:.1f} for the median file, and {max(ratios):.1f} for the worst")
    raise SystemExit(median > TARGET)


if __name__ == "__main__":
    main()
