#!/usr/bin/env python3
"""Compares `wb history usage --cost` with the genai-prices package, which must be installed.

    check-prices.py WB [HOME]

It prices made-up responses of every model in our table, on each side of each date and context size. With HOME, it also
prices the replies of the Claude Code sessions there. It exits 1 if any sum differs by more than 0.5%.
"""

import importlib
import json
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

TABLE = Path(__file__).resolve().parent.parent / "crates/history/src/usage/prices.toml"
TOLERANCE = 0.005
VENDORS = {"codex": "openai", "glm": "zai", "kimi": "moonshotai", "minimax": "minimax"}

genai_prices = importlib.import_module("genai_prices")


def their_price(line: dict[str, Any]) -> float:
    model, usage = line["message"]["model"], line["message"]["usage"]
    read, written = usage.get("cache_read_input_tokens", 0), usage.get("cache_creation_input_tokens", 0)
    tokens = genai_prices.Usage(
        input_tokens=usage["input_tokens"] + read + written,
        output_tokens=usage["output_tokens"],
        cache_read_tokens=read,
        cache_write_tokens=written,
        cache_write_1h_tokens=usage.get("cache_creation", {}).get("ephemeral_1h_input_tokens", 0),
    )
    time = datetime.fromisoformat(line["timestamp"])
    vendor = VENDORS.get(model.split("-")[0])
    return float(genai_prices.calc_price(tokens, model, provider_id=vendor, genai_request_timestamp=time).total_price)


def their_sums(home: Path) -> dict[str, float]:
    """Each reply counts once, at its largest."""
    replies: dict[str, dict[str, Any]] = {}
    for path in sorted(home.glob(".claude/projects/**/*.jsonl")):
        for text in path.read_bytes().split(b"\n"):
            try:
                line = json.loads(text)
            except ValueError:
                continue
            if line.get("type") == "assistant" and line["message"]["model"] != "<synthetic>":
                message = line["message"]
                first = replies.setdefault(message["id"], line)["message"]
                if message["usage"]["output_tokens"] >= first["usage"]["output_tokens"]:
                    first["usage"] = message["usage"]
    sums: dict[str, float] = defaultdict(float)
    for line in replies.values():
        sums[line["message"]["model"]] += their_price(line)
    return sums


def our_sums(wb: str, home: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as state:
        command = [wb, "history", "usage", "--cost", "--by", "model"]
        variables = {"HOME": str(home), "XDG_STATE_HOME": state, "XDG_CACHE_HOME": f"{state}/cache"}
        output = subprocess.run(command, env=variables, check=True, stdout=subprocess.PIPE).stdout
    return {record["key"]: record["cost"] or 0.0 for record in map(json.loads, output.splitlines())}


def write_made_up_sessions(home: Path) -> None:
    table = tomllib.loads(TABLE.read_text())
    lines: list[dict[str, Any]] = []
    for row in table["prices"]:
        first_day = date.fromisoformat(row.get("from", "2026-02-01"))
        above = row.get("long", {}).get("above", 200_000)
        for model in row["models"]:
            for day in (first_day, first_day + timedelta(days=1), date.fromisoformat(table["as_of"])):
                for context in (50_000, above, above + 1):
                    usage = {
                        "input_tokens": context - 40_000,
                        "output_tokens": 5000,
                        "cache_read_input_tokens": 30_000,
                        "cache_creation_input_tokens": 10_000,
                        "cache_creation": {"ephemeral_1h_input_tokens": 4000},
                    }
                    message = {"id": str(len(lines)), "model": model, "content": "Yes", "usage": usage}
                    lines.append({"type": "assistant", "timestamp": f"{day}T12:00:00Z", "message": message})
    folder = home / ".claude/projects/p"
    folder.mkdir(parents=True)
    (folder / "s.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def agrees(wb: str, home: Path) -> bool:
    ours, theirs = our_sums(wb, home), their_sums(home)
    differing = [model for model in theirs if abs(ours.get(model, 0) - theirs[model]) > TOLERANCE * theirs[model]]
    for model in differing:
        print(f"{model}: ${ours.get(model, 0):.4f}, but genai-prices has ${theirs[model]:.4f}")
    print(f"{len(theirs)} models: ${sum(ours.values()):.2f}, and genai-prices has ${sum(theirs.values()):.2f}")
    return bool(theirs) and not differing


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as made_up:
        write_made_up_sessions(Path(made_up))
        verdicts = [agrees(sys.argv[1], Path(home).resolve()) for home in [made_up, *sys.argv[2:]]]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
