#!/usr/bin/env python3
"""Times wb-history beside fast-resume, ai-session-search and ripgrep on one corpus, and prints a Markdown table.

    tests/rig/offline tests/bench/history.py CORPUS --rivals DIR [--large CORPUS] [--only wb,fast-resume]

CORPUS is a home folder with Claude Code and Codex transcripts, and a truth.jsonl of planted texts, each with its `kind`,
`query` and `session`. For a home of real sessions, which has none, give --rare-word and --no-recall. DIR holds `fr` and `aise`, as the `bin` of a Python 3.12 environment does after

    pip install fast-resume==2.14.0 ai-session-search==1.0.0rc4

Every program gets its own copy of the corpus as HOME and an empty environment, and is timed as a whole process. The
programs take turns, so that a busy moment on the machine costs them all alike.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
COMMON_WORD = "error"
QUESTION = "why did the test fail after we changed the config"


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_bytes: int
    output: str


@dataclass(frozen=True)
class Index:
    build: tuple[str, ...]
    # Brings it up to date. Ours also answers the query.
    refresh: Callable[[str], list[str]]
    folder: str


@dataclass(frozen=True)
class Program:
    name: str
    query: Callable[[str], list[str]]
    index: Index | None = None
    ask: Callable[[str], list[str]] | None = None


@dataclass(frozen=True)
class Contestant:
    program: Program
    home: Path

    def run(self, command: list[str]) -> Sample:
        environment = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            child = subprocess.Popen(
                command, cwd=self.home, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read().decode(errors="replace")
        if child.returncode not in (0, 1):
            raise SystemExit(f"{command} exited {child.returncode}: {text[:500]}")
        return Sample(seconds, usage.ru_maxrss * 1024, text)


def programs(wb: Path, rivals: Path) -> list[Program]:
    ours, fr = str(wb), [str(rivals / "fr"), "--json", "--limit"]
    aise = [str(rivals / "aise"), "--skip-release-notification"]
    aise_query = ["--index-refresh", "existing-only", "messages", "search", "--limit", "10", "--format", "json", "-e"]

    def as_phrase(query: str) -> str:
        return '"' + query.replace('"', "") + '"' if " " in query else query

    return [
        Program(
            "wb",
            lambda query: [ours, "search", "--no-refresh", query],
            Index((ours, "index"), lambda query: [ours, "search", query], ".cache/wb"),
            lambda question: [ours, "ask", "--no-refresh", question],
        ),
        Program(
            "fast-resume",
            lambda query: [*fr, "10", "--no-refresh", as_phrase(query)],
            Index((*fr, "1"), lambda _: [*fr, "1"], ".cache"),
            lambda question: [*fr, "10", "--no-refresh", question],
        ),
        Program(
            "ai-session-search",
            lambda query: [*aise, *aise_query, query],
            Index((*aise, "reindex"), lambda _: [*aise, "reindex"], ".local"),
        ),
        Program("ripgrep", lambda query: ["rg", "-l", "-i", "-F", "--no-ignore", "--", query, ".claude", ".codex"]),
    ]


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def largest_transcript(home: Path) -> Path:
    """Of Codex, if the home has any."""
    folder = home / ".codex" if (home / ".codex").exists() else home / ".claude"
    return max(folder.rglob("*.jsonl"), key=lambda path: path.stat().st_size)


def copy_of(corpus: Path, home: Path) -> Path:
    """Links every file but the one that gets appended to."""
    shutil.copytree(corpus, home, copy_function=os.link)
    largest = largest_transcript(home)
    largest.unlink()
    shutil.copy(corpus / largest.relative_to(home), largest)
    return home


class Table:
    def __init__(self, contestants: list[Contestant]) -> None:
        self.contestants = contestants
        self.row("", lambda who: who.program.name)
        print("|---" * (len(contestants) + 1) + "|")

    def row(self, title: str, cell: Callable[[Contestant], str | None]) -> None:
        print(f"| {title} | " + " | ".join(cell(who) or "" for who in self.contestants) + " |", flush=True)

    def timed(self, title: str, rounds: int, step: Callable[[Contestant, int], Sample | None]) -> None:
        """The median of `rounds`, in which the programs take turns."""
        samples: dict[Contestant, list[float]] = {who: [] for who in self.contestants}
        for number in range(rounds):
            for who, seconds in samples.items():
                if sample := step(who, number):
                    seconds.append(sample.seconds)
        self.row(title, lambda who: f"{statistics.median(samples[who]) * 1000:.1f} ms" if samples[who] else None)


def cold_index(table: Table, rounds: int) -> None:
    samples: dict[Contestant, list[Sample]] = {who: [] for who in table.contestants}
    for _ in range(rounds):
        for who, taken in samples.items():
            # One round of a long build tells enough.
            if (index := who.program.index) and not (taken and taken[0].seconds > 20):
                shutil.rmtree(who.home / index.folder, ignore_errors=True)
                taken.append(who.run(list(index.build)))

    def median_time(who: Contestant) -> str | None:
        return f"{statistics.median(sample.seconds for sample in samples[who]):.2f} s" if samples[who] else None

    def peak(who: Contestant) -> str | None:
        return f"{max(sample.peak_bytes for sample in samples[who]) / 1e6:.0f} MB" if samples[who] else None

    def index_size(who: Contestant) -> str | None:
        size = size_of(who.home / who.program.index.folder) if who.program.index else 0
        source = size_of(who.home / ".claude") + size_of(who.home / ".codex")
        return f"{size / 1e6:.0f} MB, {size / source:.1%}" if size else None

    table.row("Cold index", median_time)
    table.row("Peak memory", peak)
    table.row("Index size", index_size)


def refresh(who: Contestant, query: str) -> Sample | None:
    return who.run(who.program.index.refresh(query)) if who.program.index else None


def ask(who: Contestant, question: str) -> Sample | None:
    sample = who.run(who.program.ask(question)) if who.program.ask else None
    if sample and who.program.name.startswith("wb") and not sample.output:
        raise SystemExit("none of the question's words occurs: choose another with --question")
    return sample


def append_and_find(who: Contestant, number: int) -> Sample | None:
    word = f"appendedword{number}x"
    content = [{"type": "output_text", "text": f"One more {word} line."}]
    payload = {"type": "message", "role": "assistant", "content": content}
    path = largest_transcript(who.home)
    codex_line = {"type": "response_item", "payload": payload}
    claude_line = {"type": "user", "uuid": word, "message": {"role": "user", "content": f"One more {word} line."}}
    line = codex_line if ".codex" in path.parts else claude_line
    with path.open("a") as transcript:
        transcript.write(json.dumps({"timestamp": "2026-06-01T00:00:00.000Z", **line}) + "\n")
    sample = refresh(who, word)
    if sample and who.program.name.startswith("wb") and word not in sample.output:
        raise SystemExit("wb-history did not find the appended line")
    return sample


def needles_of(home: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in (home / "truth.jsonl").read_text().splitlines()]


def recall(who: Contestant) -> str:
    needles = needles_of(who.home)
    found = sum(needle["session"] in who.run(who.program.query(needle["query"])).output for needle in needles)
    return f"{found} of {len(needles)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rivals", type=Path, required=True, help="the folder that holds fr and aise")
    parser.add_argument("--large", type=Path, help="a larger corpus, on which wb alone is timed too")
    parser.add_argument("--wb", type=Path, default=REPOSITORY / "target/release/wb-history")
    parser.add_argument("--only", help="the programs to run, with commas between")
    parser.add_argument("--rare-word", help="the first planted word, if left out")
    parser.add_argument("--question", default=QUESTION, help="of ten words")
    parser.add_argument("--no-recall", action="store_true", help="leave out the search for every needle")
    args = parser.parse_args()

    known = programs(args.wb.resolve(), args.rivals.resolve())
    entries = [(program, args.corpus) for program in known if not args.only or program.name in args.only.split(",")]
    if args.large:
        entries.append((replace(known[0], name="wb, large corpus"), args.large))
    with tempfile.TemporaryDirectory(dir=args.corpus.resolve().parent) as scratch:
        homes = (Path(scratch, str(number)) for number in range(len(entries)))
        table = Table([Contestant(program, copy_of(corpus, next(homes))) for program, corpus in entries])
        rare = {
            who: args.rare_word
            or next(needle["query"] for needle in needles_of(who.home) if needle["kind"] == "user-word")
            for who in table.contestants
        }
        cold_index(table, rounds=3)
        table.timed("Rare word, no refresh", 15, lambda who, _: who.run(who.program.query(rare[who])))
        table.timed("Common word, no refresh", 15, lambda who, _: who.run(who.program.query(COMMON_WORD)))
        table.timed("Ten-word question, no refresh", 15, lambda who, _: ask(who, args.question))
        table.timed("Freshness check, nothing changed", 15, lambda who, _: refresh(who, rare[who]))
        table.timed("One line appended to the largest file", 7, append_and_find)
        if not args.no_recall:
            table.row("Needles found", recall)


if __name__ == "__main__":
    main()
