#!/usr/bin/env python3
"""Times wb-observe beside git and sha256sum. Usage: observe.py PATH/TO/wb-observe

The project is 2,000 made-up files of 10 kB in a Git repository, and the activity log has 1,000,000 events.
"""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FILES = 2_000
EVENTS = 1_000_000
EVENTS_A_SEGMENT = 25_000
EVENTS_A_RUN = 500


def make_project(project: Path) -> list[str]:
    generator = random.Random(1)
    names = [f"src/m{number % 100}/f{number}.rs" for number in range(FILES)]
    for name in names:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(generator.randbytes(4_900).hex("\n", 25) + "\n")
    commit = "git init -q && git add -A && git -c user.name=A -c user.email=a@b commit -qm A"
    subprocess.run(commit, shell=True, check=True)
    for name in names[::100]:
        (project / name).write_text("changed\n")
    return names


def make_log(folder: Path) -> None:
    folder.mkdir(parents=True)
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    observed = {"source": "protocol", "sourceRef": "event:made-up", "observedAt": now, "verification": "OBSERVED"}
    common = {"type": "activity", "v": 1, "time": now, "text": "cargo test " * 8, "observed": observed}
    kinds = {0: "handoff-dispatched", EVENTS_A_RUN - 1: "run-ended"}
    for segment in range(EVENTS // EVENTS_A_SEGMENT):
        with (folder / f"{segment + 1:010}.jsonl").open("w") as log:
            for number in range(segment * EVENTS_A_SEGMENT, (segment + 1) * EVENTS_A_SEGMENT):
                run, step = divmod(number, EVENTS_A_RUN)
                event = {"id": str(number), "kind": kinds.get(step, "tool-started"), "run": f"r{run}"}
                log.write(json.dumps(common | event) + "\n")


def time_commands(commands: dict[str, list[str]], *options: str) -> None:
    report = Path.home() / "times.json"
    lines = [shlex.join(command) for command in commands.values()]
    subprocess.run(["hyperfine", "-Ni", "--export-json", report, *options, *lines], check=True, capture_output=True)
    for name, result in zip(commands, json.loads(report.read_text())["results"], strict=True):
        if max(result["exit_codes"]) > 1:
            sys.exit(f"{name} failed")
        print(f"{name:36} median {result['median'] * 1000:8.1f} ms")


def time_watch(program: str, name: str) -> None:
    with subprocess.Popen([program, "watch"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watch:
        assert watch.stdout and watch.stderr
        watch.stderr.readline()
        delays = []
        for number in range(15):
            time.sleep(0.3)
            saved = Path.home() / "saved"
            saved.write_text(str(number))
            start = time.monotonic()
            saved.rename(name)
            watch.stdout.readline()
            delays.append(time.monotonic() - start)
        watch.terminate()
    print(f"{'watch, from a save to its record':36} median {statistics.median(delays) * 1000:8.1f} ms")


def main() -> None:
    program, path = str(Path(sys.argv[1]).resolve()), os.environ["PATH"]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        os.environ.clear()
        os.environ.update(HOME=folder, PATH=path)
        (home / "project").mkdir()
        os.chdir(home / "project")
        names = make_project(home / "project")
        make_log(home / ".local/state/wb/activity")
        # Files that are as young as Git's index would be hashed again by every status.
        subprocess.run(["git", "status"], check=True, capture_output=True)
        with (home / "seen").open("w") as seen:
            subprocess.run([program, "files", "--no-text", "--lists"], check=True, stdout=seen)
        commands = {
            "git": [program, "git"],
            "git status": ["git", "status", "--porcelain", "-uall"],
            "git --diff": [program, "git", "--diff"],
            "git diff HEAD": ["git", "diff", "HEAD"],
            "files --no-text": [program, "files", "--no-text"],
            "check": [program, "check", str(home / "seen")],
            "sha256sum": ["sha256sum", *names],
            "collisions": [program, "collisions"],
            "graph": [program, "graph"],
        }
        time_commands(commands, "--runs", "20", "--warmup", "2")
        cold = {"collisions, with no cache": [program, "collisions"], "graph, with no cache": [program, "graph"]}
        time_commands(cold, "--runs", "3", "--prepare", shlex.join(["rm", "-rf", str(home / ".cache")]))
        time_watch(program, names[1])


if __name__ == "__main__":
    main()
