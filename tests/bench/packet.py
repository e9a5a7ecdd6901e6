#!/usr/bin/env python3
"""Times wb-packet beside repomix, sha256sum and git status. Usage: packet.py PATH/TO/wb-packet PATH/TO/repomix [PART]

The project is 2,000 Rust files and about 20 MB, taken from the cargo registry. PART is `freeze` or `check`.
"""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FILES = 2_000
BYTES = 20_000_000
BIG_FILE_LINES = 500_000


def copy_sources(project: Path) -> list[str]:
    """A seeded sample whose mean size stays near the target's."""
    registry = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry/src"
    candidates = sorted(registry.glob("*/*/src/**/*.rs"))
    random.Random(1).shuffle(candidates)
    names: list[str] = []
    total = 0
    for path in candidates:
        size = path.stat().st_size
        if len(names) == FILES or total + size > (len(names) + 10) * BYTES // FILES:
            continue
        name = Path(*path.relative_to(registry).parts[1:])
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, project / name)
        names.append(str(name))
        total += size
    if len(names) < FILES:
        sys.exit("the cargo registry holds too few sources: build the workspace first")
    print(f"{len(names)} files, {total / 1e6:.1f} MB")
    return sorted(names)


class Bench:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.project = home / "project"
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"]}

    def run(self, *command: str) -> str:
        return subprocess.run(
            command, cwd=self.project, env=self.env, check=True, text=True, capture_output=True
        ).stdout

    def time(self, commands: dict[str, list[str]], *options: str) -> None:
        report = self.home / "times.json"
        lines = [shlex.join(command) for command in commands.values()]
        self.run("hyperfine", "-N", "--export-json", str(report), *options, *lines)
        for name, result in zip(commands, json.loads(report.read_text())["results"], strict=True):
            print(f"{name:48} median {result['median'] * 1000:8.1f} ms   min {result['min'] * 1000:8.1f} ms")


def time_freezes(bench: Bench, freeze: list[str], repomix: str, names: list[str]) -> None:
    output = bench.home / "repomix.md"
    rival = [repomix, "--style", "markdown", "--no-default-patterns", "-o", str(output)]
    state, caches = str(bench.home / ".local"), str(bench.home / "tmp")
    bench.env["TMPDIR"] = caches
    # Both start from nothing: no earlier version to give back, and no cached token counts.
    fresh = shlex.join(["sh", "-c", 'rm -rf "$0" "$1" && mkdir "$1"', state, caches])
    commands = {
        "freeze, all files": freeze,
        "repomix, all files": rival,
        "freeze, 20 files": [freeze[0], "freeze", "small", "--redact", *names[::100]],
    }
    bench.time(commands, "--runs", "5", "--prepare", fresh)
    bench.time({"freeze, again": freeze, "repomix, again (its token cache is warm)": rival}, "--runs", "5", "-w", "1")
    print(f"repomix {bench.run(repomix, '--version').strip()} wrote {output.stat().st_size / 1e6:.1f} MB")


def time_checks(bench: Bench, freeze: list[str], names: list[str]) -> None:
    program = freeze[0]
    packet = json.loads(bench.run(*freeze))
    print(f"the packet has {len(packet['items'])} items and {packet['tokens']} tokens")
    bench.run(program, "freeze", "small", "--redact", *names[::100])
    commands = {
        "check, all files": [program, "check", "all"],
        "sha256sum, all files": ["sha256sum", *names],
        "check, 20 items": [program, "check", "small"],
        "git status": ["git", "status"],
    }
    bench.time(commands, "--runs", "30", "--warmup", "3")

    log = bench.project / "big.txt"
    lines = [f"entry {number:07} of a long and even file\n" for number in range(BIG_FILE_LINES)]
    log.write_text("".join(lines))
    bench.run(program, "freeze", "range", "big.txt:1000-5999")
    log.write_text("".join(lines[6000:] + lines[:6000]))
    bench.time({"check, 5,000 lines moved far in 500,000": [program, "check", "range"]}, "--runs", "5")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    program, repomix = (os.path.abspath(path) for path in sys.argv[1:3])
    parts = sys.argv[3:] or ["freeze", "check"]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve())
        names = copy_sources(bench.project)
        bench.run("git", "init", "-q")
        bench.run("git", "add", "-A")
        bench.run("git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Start")
        freeze = [program, "freeze", "all", ".", "--redact", "--max-bytes", "40M"]
        if "freeze" in parts:
            time_freezes(bench, freeze, repomix, names)
        if "check" in parts:
            time_checks(bench, freeze, names)


if __name__ == "__main__":
    main()
