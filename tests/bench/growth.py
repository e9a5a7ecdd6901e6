#!/usr/bin/env python3
"""Times every reading command at 1x and 10x of its store, and flags any that grows faster than its answer needs.

Each store lies in a home of its own. Most are filled with copies of what the pinned 0.1.0 release wrote, which every
later release must read. Exits 1 if a command is flagged.
"""

import argparse
import hashlib
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

PINNED = Path(__file__).resolve().parents[2] / "fixtures/releases/0.1.0/home/.local/state/wb"
PINNED_DAY = "2026-12-25"
YESTERDAY = time.strftime("%Y-%m-%d", time.gmtime(time.time() - 86_400))

# Shorter times are mostly noise, and count as this long.
NOISE_SECONDS = 0.010
RUNS = 3
HITS = 200


class Needs(Enum):
    """How much of its store a command's answer needs, with the most that ten times the store may cost."""

    PORTION = 2.0
    ONE = 3.0
    ALL = 15.0


PORTION, ONE, ALL = Needs.PORTION, Needs.ONE, Needs.ALL


class Home:
    """A throwaway home, with a project in it."""

    def __init__(self, root: Path, programs: Path) -> None:
        self.root = root
        self.project = root / "project"
        self.state = root / ".local/state/wb"
        self.project.mkdir(parents=True)
        # No adb is started, and no server is asked: none of the commands here reaches a phone.
        self.env = {"HOME": str(root), "PATH": f"{programs}:/usr/bin:/bin", "TZ": "UTC", "ADB": "no-adb"}

    def run(self, line: str) -> float:
        """Runs a command line, and gives the CPU time that it took. Exit 1 is an answer, and anything higher is not."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            ["bash", "--norc", "-o", "pipefail", "-c", line],
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode not in (0, 1) or '"type":"error"' in done.stderr:
            sys.exit(f"`{line}` ended with {done.returncode}: {done.stderr[:1000]}")
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def time(self, line: str) -> float:
        """The least of a few runs. The first also fills the caches."""
        times = [self.run(line), self.run(line)]
        if min(times) < 1:
            times += [self.run(line) for _ in range(RUNS - 1)]
        return min(times)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def hex_id(number: int, length: int) -> str:
    """As scattered as a random id."""
    return hashlib.sha256(str(number).encode()).hexdigest()[:length]


def renamed(text: str, names: dict[str, str]) -> str:
    for old, new in (names | {PINNED_DAY: YESTERDAY}).items():
        text = text.replace(old, new)
    return text


def copy_pinned(home: Home, pattern: str, names: dict[str, str]) -> None:
    """Copies files of the pinned state, with new ids in their paths and texts."""
    files = [path for path in PINNED.glob(pattern) if path.is_file()]
    assert files, f"nothing pinned matches {pattern}"
    for file in files:
        write(home.state / renamed(str(file.relative_to(PINNED)), names), renamed(file.read_text(), names))


def add_sessions(home: Home, numbers: range) -> None:
    for number in numbers:
        rare = "quince" if number < HITS else "apple"
        edit = {"type": "tool_use", "id": "t", "name": "Edit", "input": {"file_path": f"{home.project}/f{number}.rs"}}
        usage = {"input_tokens": 12, "output_tokens": 3}
        messages: list[dict[str, object]] = [
            {"role": "user", "content": f"Always prune the {rare} tree in row {number}."},
            {"role": "assistant", "id": f"m{number}", "model": "m", "usage": usage, "content": [edit]},
        ]
        common = {"sessionId": f"s{number:06}", "cwd": str(home.project), "timestamp": f"{YESTERDAY}T10:00:00Z"}
        lines = [common | {"type": it["role"], "uuid": f"{it['role']}{number}", "message": it} for it in messages]
        text = "".join(json.dumps(line) + "\n" for line in lines)
        write(home.root / f".claude/projects/p{number % 100}/s{number:06}.jsonl", text)
    home.run(f"wb history search quince -n {HITS} > ~/hits && wb packet freeze hits - < ~/hits")
    home.run("head -1 ~/hits | wb memory note 'Prune the quince' -")


def add_messages(home: Home, numbers: range) -> None:
    """Lengthens one transcript. The hit lies in the middle of it at any length."""
    transcript = home.root / ".claude/projects/p/long.jsonl"
    transcript.parent.mkdir(parents=True, exist_ok=True)
    with transcript.open("a") as appended:
        for number in numbers:
            role = "assistant" if number % 2 else "user"
            message = {"role": role, "content": f"Row {hex_id(number, 12)} was pruned. " * 40}
            common = {"sessionId": "long", "cwd": str(home.project), "timestamp": f"{YESTERDAY}T10:00:00Z"}
            appended.write(json.dumps(common | {"type": role, "uuid": f"u{number}", "message": message}) + "\n")
    home.run(f"wb history search {hex_id(numbers.stop // 2, 12)} > ~/hit")
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    requests: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "history_read", "arguments": {"id": "long"}}},
    ]
    write(home.root / "requests", "".join(json.dumps({"jsonrpc": "2.0"} | request) + "\n" for request in requests))


def add_files(home: Home, numbers: range) -> None:
    if numbers.start == 0:
        home.run("git init -q && git config user.name A && git config user.email a@example.com")
        write(home.project / ".gitignore", "*.log\n")
        write(home.project / "docs/guide.md", "A guide.\n")
    for number in numbers:
        write(home.project / f"src/m{number // 20}/f{number}.rs", f"fn f{number}() {{}}\n" * 20)
    home.run("git add -A && git -c gc.auto=0 -c maintenance.auto=false commit -qm More")
    for number in numbers[::100]:
        write(home.project / f"src/m{number // 20}/f{number}.rs", "changed\n")
        write(home.project / f"src/m{number // 20}/build.log", "")
    home.run("wb observe files --no-text --lists > ~/seen && wb packet freeze all src --max-bytes 100000000")
    home.run("wb packet add draft src && wb packet freeze locked src --max-bytes 100000000 --lock ~/project/all.lock")
    # Git reads a file again for as long as it is as young as the index.
    home.run("sleep 1 && git status")


def add_overlay_entries(home: Home, numbers: range) -> None:
    overlay = home.root / "overlay"
    home.env["GOV_OVERLAY"] = str(overlay)
    for number in numbers:
        write(overlay / f"projects/instances/p{number}.adapter.yaml", f"project_id: p{number}\n")
        write(overlay / f"memory/m{number}.md", "A note.\n")
    write(overlay / "INBOX.md", "".join(f"- [ ] Call {number}\n" for number in range(numbers.stop)))
    write(overlay / "memory/MEMORY.md", "".join(f"- [M](m{number}.md) — a hook\n" for number in range(numbers.stop)))
    home.run("wb observe overlay inbox memory > ~/seen")


def add_packets(home: Home, numbers: range) -> None:
    """Copies one stale packet under many names. Freezing each would take minutes."""
    if numbers.start == 0:
        home.run("echo one > a.rs && wb packet freeze first a.rs && echo two > a.rs")
    (original,) = home.state.glob("packets/*/first/1-*.jsonl")
    seal, manifest, bodies = original.read_text().split("\n", 2)
    for number in numbers:
        digits = hex_id(number, 12)
        line = json.dumps(json.loads(manifest) | {"name": f"p{number}", "id": f"packet:{digits}"}) + "\n"
        sealed = json.loads(seal) | {"manifest": "sha256:" + hashlib.sha256(line.encode()).hexdigest()}
        folder = original.parent.with_name(f"p{number}")
        write(folder / f"1-{digits}.jsonl", json.dumps(sealed, separators=(",", ":")) + "\n" + line + bodies)
        shutil.copy(original.with_name("series.json"), folder)
    home.run("wb packet list > ~/packets")


def add_runs(home: Home, numbers: range) -> None:
    """Finished runs, each with its events in the activity log."""
    run, session = "8b3c7bdf5351", "12ed77f0-d1b5"
    pinned_log = (PINNED / "activity/0000000001.jsonl").read_text().splitlines(keepends=True)
    events = "".join(line for line in pinned_log if f'"run":"{run}"' in line)
    log = home.state / "activity/0000000001.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a") as appended:
        for number in numbers:
            names = {run: hex_id(number, 12), session: f"{number:08}-d1b5", "/home/wb-release": str(home.root)}
            copy_pinned(home, f"dispatch/runs/{run}/*", names | {'"offset":12161': f'"offset":{appended.tell()}'})
            appended.write(renamed(events, names | {'"id":"': f'"id":"{number}-'}))
    home.run(f"echo {hex_id(numbers.stop - 1, 12)} > ~/newest")


def add_facts(home: Home, numbers: range) -> None:
    """Each rests on a file of the project."""
    if numbers.start == 0:
        home.run("echo one > a.rs && wb observe files a.rs | wb memory note 'Prune row FIRST' -")
        (original,) = home.state.glob("memory/notes/*")
        shutil.copy(original, home.root / "note")
    note = json.loads((home.root / "note").read_text())
    for number in numbers:
        digits = hex_id(number, 12)
        own = {"id": digits, "fact": digits, "statement": f"Prune row {number}"}
        write(home.state / f"memory/notes/{digits}.json", json.dumps(note | own))
    home.run(f"wb memory pin {hex_id(0, 12)}")


def add_threads(home: Home, numbers: range) -> None:
    """Each has one session."""
    session = "s_20261225175908_299f1bdb"
    for number in numbers:
        names = {"tides": f"t{number}", "boats": "t0", session: f"s_20261225175908_{hex_id(number, 8)}"}
        copy_pinned(home, "threads/work/threads/tides/**/*", names)
        copy_pinned(home, f"threads/work/sessions/{session}/*", names)


def add_tasks(home: Home, numbers: range) -> None:
    for number in numbers:
        names = {"f1ced3cb": hex_id(number, 8), '"number":2': f'"number":{number + 1}'}
        copy_pinned(home, "phone/tasks/f1ced3cb/task.json", names)


def add_recordings(home: Home, numbers: range) -> None:
    """Each has a Workflow."""
    for number in numbers:
        names = {"r55c17ece": "r" + hex_id(number, 8), "w5afe8e42": "w" + hex_id(number, 8)}
        copy_pinned(home, "record/recordings/r55c17ece/*", names)
        copy_pinned(home, "record/workflows/*", names)


@dataclass(frozen=True)
class Store:
    name: str
    size: int
    """At 1x."""
    add: Callable[[Home, range], None]
    commands: dict[str, Needs]


SEARCH = f"wb history search quince -n {HITS}"
CHECK_HITS = "wb observe check ~/hits"
LIST = "wb history list"
# How many times as long as another a command may take, in the larger store.
RATIO_LIMITS = {(CHECK_HITS, SEARCH): 3.0, (LIST, SEARCH): 1.5}
ID8, ID12 = hex_id(0, 8), hex_id(0, 12)

STORES = [
    # A command that brings the index up to date must look at every transcript's size and time.
    Store(
        "sessions",
        5_000,
        add_sessions,
        {
            SEARCH: ALL,
            f"{SEARCH} --no-refresh": ONE,
            "wb history ask who prunes the quince": ALL,
            LIST: ALL,
            "wb history list --all": ALL,
            "wb history show s000007": ALL,
            "wb history touched f7.rs": ALL,
            "wb history usage": ALL,
            "wb history export": ALL,
            "wb history problems": ALL,
            CHECK_HITS: ALL,
            "wb packet check hits": ALL,
            "wb memory search quince": ALL,
            "wb memory candidates": ALL,
            "wb doctor": ALL,
        },
    ),
    Store(
        "messages",
        5_000,
        add_messages,
        {
            "wb history show long --tail 10": PORTION,
            "wb history show --context 3 < ~/hit": PORTION,
            "wb mcp < ~/requests | grep -c pruned": PORTION,
            "wb packet freeze hit - < ~/hit": PORTION,
        },
    ),
    Store(
        "files",
        1_000,
        add_files,
        {
            "wb observe git": ALL,
            "wb observe git --diff --untracked": ALL,
            "wb observe git --log 1": ONE,
            "wb observe files --no-text": ALL,
            "wb observe files docs": ONE,
            "wb observe check ~/seen": ALL,
            "wb packet draft draft": ALL,
            "wb packet show all": ALL,
            "wb packet render all": ALL,
            "wb packet check all": ALL,
            "wb packet diff all": ALL,
            "wb packet check all.lock": ALL,
            "wb validate ~/seen": ALL,
        },
    ),
    Store(
        "overlay entries",
        100,
        add_overlay_entries,
        {"wb observe overlay --bodies": ALL, "wb observe check ~/seen": ALL},
    ),
    Store(
        "stale packets",
        100,
        add_packets,
        {
            "wb packet list": ALL,
            "wb packet list p7": ONE,
            "wb packet show p7": ONE,
            "wb packet render p7": ONE,
            "wb packet diff p7": ONE,
            "wb packet check --all": ALL,
            "wb packet check p7": ONE,
            "wb packet show - < ~/packets": ALL,
            "wb observe check ~/packets": ALL,
            "wb attention list": ALL,
            "wb attention status": ALL,
            "wb doctor": ALL,
        },
    ),
    # Ids are random, so the newest runs are known only once all have been looked at.
    Store(
        "runs",
        300,
        add_runs,
        {
            "wb dispatch list": ALL,
            "wb dispatch list -n 0": ALL,
            "wb dispatch list -n 0 | wb dispatch wait -": ALL,
            "wb dispatch show $(<~/newest)": ONE,
            f"wb dispatch show {ID12} --reply": ONE,
            f"wb dispatch events {ID12}": ONE,
            "wb dispatch events": ALL,
            f"wb dispatch wait {ID12}": ONE,
            "wb attention list --all": ONE,
            "wb attention status": ONE,
            "wb attention sessions": ONE,
            "wb observe collisions": ONE,
            "wb observe graph": ALL,
            "wb doctor": ALL,
        },
    ),
    # Any note may supersede a fact, so even one fact's status needs them all.
    Store(
        "facts",
        200,
        add_facts,
        {
            "wb memory search": ALL,
            "wb memory search -n 0": ALL,
            "wb memory search --pinned": ALL,
            f"wb memory show {ID12} --evidence": ALL,
            f"wb memory gate {ID12}": ALL,
            "wb memory search -n 0 | wb memory show -": ALL,
            "wb profile export": ALL,
            "wb doctor": ALL,
        },
    ),
    # Any session may have mounted a thread, and only its own log says so for certain.
    Store(
        "threads",
        50,
        add_threads,
        {
            "wb thread list": ALL,
            "wb thread list --sessions": ALL,
            "wb thread show t7": ALL,
            f"wb thread context s_20261225175908_{ID8}": ALL,
            f"wb thread log s_20261225175908_{ID8}": ONE,
            "wb doctor": ALL,
        },
    ),
    Store("phone tasks", 100, add_tasks, {"wb phone status --all": ALL, f"wb phone status {ID8}": ONE}),
    Store(
        "recordings",
        100,
        add_recordings,
        {
            "wb record list": ALL,
            "wb record list --workflows": ALL,
            "wb record search report": ALL,
            f"wb record show r{ID8} --events": ONE,
            f"wb record export w{ID8}": ONE,
            f"wb record replay w{ID8} --dry-run --allow save": ONE,
        },
    ),
]


def measure(store: Store, home: Home, size: int) -> list[str]:
    """Prints a row for each command of a store, and gives what is flagged."""
    store.add(home, range(size))
    small = {line: home.time(line) for line in store.commands}
    start = min(home.time("wb observe collisions --help"), *small.values())
    store.add(home, range(size, size * 10))
    large = {line: home.time(line) for line in store.commands}
    flagged = []
    for line, needs in store.commands.items():
        # Starting a process costs the same at any size, and would hide the growth of a quick command.
        growth = max(large[line] - start, NOISE_SECONDS) / max(small[line] - start, NOISE_SECONDS)
        too_fast = growth > needs.value
        flagged += [f"`{line}` grows {growth:.1f}x with {store.name}"] if too_fast else []
        cells = [f"{size:,} {store.name}", "`" + line.replace("|", "\\|") + "`", needs.name.lower()]
        cells += [f"{small[line] * 1000:,.0f} ms", f"{large[line] * 1000:,.0f} ms"]
        cells += [f"**{growth:.1f}x**" if too_fast else f"{growth:.1f}x"]
        print("| " + " | ".join(cells) + " |", flush=True)
    for (line, other), limit in RATIO_LIMITS.items():
        if line in large:
            ratio = large[line] / large[other]
            summary = f"`{line}` takes {ratio:.1f}x `{other}`, and may take {limit}x"
            print(f"| {size * 10:,} {store.name} | {summary} | | | | |")
            flagged += [summary] if ratio > limit else []
    return flagged


def main() -> None:
    names = [store.name for store in STORES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds wb")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every store")
    parser.add_argument("--only", action="append", choices=names, help="one store (repeatable)")
    args = parser.parse_args()
    if not os.access(args.programs / "wb", os.X_OK):
        parser.error(f"there is no wb in {args.programs}")
    print("| Store at 1x | Command | Needs | 1x | 10x | Growth |\n|---|---|---|--:|--:|--:|")
    flagged = []
    for store in STORES:
        if store.name in (args.only or names):
            with tempfile.TemporaryDirectory() as folder:
                home = Home(Path(folder).resolve(), args.programs.resolve())
                flagged += measure(store, home, max(10, round(store.size * args.scale)))
    if flagged:
        sys.exit("\nFlagged:\n" + "\n".join(flagged))


if __name__ == "__main__":
    main()
