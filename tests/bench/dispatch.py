#!/usr/bin/env python3
"""Measures what `wb-dispatch send` adds to a harness's own time to a receipt.

    cargo build --release && tests/rig/offline python3 tests/bench/dispatch.py

The baseline is the least that a client can do: start the harness, and speak its protocol up to the same evidence. The
two take turns in one throwaway home. The model is a socket on loopback that never answers, because a receipt comes
before any reply. The real harnesses come from the rig (`tests/rig/run` installs them).
"""

import argparse
import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

REPO = Path(__file__).resolve().parents[2]
RIG = Path(os.environ.get("WB_RIG", REPO / "target/rig"))
PROMPT = "Why does the build fail?"
CLAUDE = "claude -p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio"


class Home:
    """A Git project with the harnesses on its PATH."""

    def __init__(self, root: Path, binaries: Path, model_url: str, stand_in: bool) -> None:
        self.project = root / "project"
        for folder in ("project", "bin", ".codex", "stand-in"):
            (root / folder).mkdir()
        self.env = {
            "HOME": str(root),
            "PATH": f"{binaries}:{root / 'bin'}:/usr/bin:/bin",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": model_url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1",
        }
        (root / ".codex/config.toml").write_text(
            'model = "mock"\nmodel_provider = "mock"\nanalytics.enabled = false\n'
            "features = { plugins = false, apps = false }\n"
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{model_url}/v1"\n'
        )
        claude = root / "bin/claude"
        if stand_in:
            script = (REPO / "tests/support/src/stand_in.sh").read_text()
            claude.write_text(f"#!/bin/bash\n{script}accept; finish Done.\n")
            claude.chmod(0o755)
        else:
            claude.symlink_to(next(RIG.glob("claude/node_modules/@anthropic-ai/claude-code-linux-*/claude")))
            (root / "bin/codex").symlink_to(next(RIG.glob("codex/node_modules/@openai/codex-*/vendor/*/bin/codex")))
        self.run("git init -q . && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m Start")

    def run(self, line: str) -> None:
        subprocess.run(line, shell=True, check=True, env=self.env, cwd=self.project, stdout=subprocess.DEVNULL)


class Child:
    """A process that speaks JSON lines, timed from its start."""

    def __init__(self, home: Home, command: list[str]) -> None:
        self.started = time.perf_counter()
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=quiet, env=home.env, cwd=home.project)

    def say(self, **message: object) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        self.process.stdin.flush()

    def hear(self, mark: str) -> Any:
        assert self.process.stdout
        return json.loads(next(line for line in self.process.stdout if mark.encode() in line))

    def stop(self) -> float:
        """The milliseconds until now."""
        elapsed = (time.perf_counter() - self.started) * 1000
        self.process.terminate()
        self.process.communicate()
        return elapsed


def claude_alone(home: Home, handshake: bool = False) -> float:
    child = Child(home, [*CLAUDE.split(), f"--session-id={uuid.uuid4()}"])
    if handshake:
        child.say(type="control_request")
    child.say(type="user", uuid=str(uuid.uuid4()), client_composed=True, message={"role": "user", "content": PROMPT})
    child.hear('"command_lifecycle"')
    return child.stop()


def codex_alone(home: Home) -> float:
    child = Child(home, ["codex", "app-server"])
    child.say(id=1, method="initialize", params={"clientInfo": {"name": "bench", "version": "1"}})
    child.hear('"id":1,')
    child.say(method="initialized")
    child.say(id=2, method="thread/start", params={})
    thread = child.hear('"id":2,')["result"]["thread"]["id"]
    child.say(id=3, method="turn/start", params={"threadId": thread, "input": [{"type": "text", "text": PROMPT}]})
    assert child.hear('"item/completed"')["params"]["item"]["type"] == "userMessage"
    return child.stop()


def through_wb(home: Home, harness: str) -> float:
    child = Child(home, ["wb-dispatch", "send", "--to", harness, "--text", PROMPT])
    receipt = child.hear('"receipt"')
    child.process.wait()
    elapsed = child.stop()
    assert receipt["status"] == "ACCEPTED", receipt
    home.run(f"wb-dispatch cancel {receipt['id']} || test $? = 1")
    return elapsed


def main() -> None:
    cases: dict[str, tuple[str, Callable[[Home], float]]] = {
        "stand-in": ("claude", lambda home: claude_alone(home, handshake=True)),
        "claude": ("claude", claude_alone),
        "codex": ("codex", codex_alone),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binaries", type=Path, default=REPO / "target/release")
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--only", choices=cases)
    arguments = parser.parse_args()

    print("| Harness | Alone | Through `send` | Added (median) | Added (quartiles) |\n|---|---|---|---|---|")
    for name, (harness, alone) in cases.items():
        if arguments.only not in (None, name):
            continue
        with tempfile.TemporaryDirectory() as root, socket.create_server(("127.0.0.1", 0), backlog=4096) as model:
            url = f"http://127.0.0.1:{model.getsockname()[1]}"
            home = Home(Path(root), arguments.binaries.resolve(), url, stand_in=name == "stand-in")
            # The first pair warms the caches.
            pairs = [(alone(home), through_wb(home, harness)) for _ in range(arguments.runs + 1)][1:]
        direct, sent = (statistics.median(side) for side in zip(*pairs, strict=True))
        low, added, high = statistics.quantiles([ours - theirs for theirs, ours in pairs])
        print(f"| {name} | {direct:.0f} ms | {sent:.0f} ms | {added:.0f} ms | {low:.0f} to {high:.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
