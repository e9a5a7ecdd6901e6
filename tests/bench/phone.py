#!/usr/bin/env python3
"""Times wb-phone's observation beside mobile-mcp's screenshot, on one simulated phone behind the real adb server.

It needs adb, Node.js and what NEEDS builds and installs. Then:

tests/rig/offline python3 tests/bench/phone.py [FOLDER_OF_BINARIES]
"""

import json
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
BINARIES = Path(sys.argv[1]).resolve() if sys.argv[1:] else REPOSITORY / "target/release"
RIG = Path(os.environ.get("WB_RIG", REPOSITORY / "target/rig"))
RIVAL = RIG / "mobile-mcp/node_modules/@mobilenext/mobile-mcp/lib/index.js"
NEEDS = {
    BINARIES / "wb": "cargo build --release",
    BINARIES / "wb-phone": "cargo build --release",
    BINARIES / "examples/phone-sim": "cargo build --release -p wb-phone-sim --example phone-sim",
    RIVAL: f"npm install --ignore-scripts --prefix {RIG}/mobile-mcp @mobilenext/mobile-mcp@1.0.4",
}
ROUNDS = 60
# Between turns, so that nobody pays for another's garbage collection.
REST_SECONDS = 0.05

Ask = Callable[[bytes], bytes]
# Takes one picture, and gives the seconds that it took and its bytes.
Contender = Callable[[], tuple[float, int]]


@contextmanager
def conversation(command: list[str], env: dict[str, str]) -> Iterator[Ask]:
    """Runs a program, and gives a function that sends it some text and reads one line."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=1 << 20
    ) as child:

        def ask(text: bytes) -> bytes:
            assert child.stdin and child.stdout
            child.stdin.write(text)
            child.stdin.flush()
            return bytes(child.stdout.readline())

        try:
            yield ask
        finally:
            child.kill()


def timed(work: Callable[[], bytes]) -> tuple[float, Any]:
    """The clock stops before the reply is parsed, which would count against the larger picture."""
    start = time.perf_counter()
    reply = work()
    return time.perf_counter() - start, json.loads(reply)


def message(method: str, **members: Any) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "method": method, **members}).encode() + b"\n"


def start_mcp(stack: ExitStack, command: list[str], env: dict[str, str]) -> Ask:
    ask = stack.enter_context(conversation(command, env))
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    ask(message("initialize", id=1, params=hello))
    ask(message("notifications/initialized") + message("ping", id=1))
    return ask


def call(ask: Ask, tool: str, arguments: dict[str, Any]) -> tuple[float, Any]:
    request = message("tools/call", id=1, params={"name": tool, "arguments": arguments})
    seconds, reply = timed(lambda: ask(request))
    assert not reply["result"].get("isError"), reply
    return seconds, reply["result"]["content"]


def picture_from(ask: Ask, tool: str, arguments: dict[str, Any]) -> tuple[float, int]:
    seconds, content = call(ask, tool, arguments)
    return seconds, len(content[-1]["data"]) * 3 // 4


def run(command: list[str], env: dict[str, str], stdin: bytes = b"") -> bytes:
    return subprocess.run(command, env=env, input=stdin, check=True, capture_output=True).stdout


@dataclass
class Ours:
    """wb-phone with a state folder, and so a task and a budget, of its own. Every guard is on."""

    env: dict[str, str]

    @classmethod
    def beside(cls, env: dict[str, str], capture: str) -> "Ours":
        folder = Path(tempfile.mkdtemp(dir=env["HOME"]))
        (folder / "config.toml").write_text(f"[phone]\ncapture = '{capture}'\n")
        # With no PATH, it could not spawn adb if it wanted to.
        return cls(env | {"PATH": "", "WB_CONFIG": f"{folder}/config.toml", "WB_STATE_DIR": f"{folder}/state"})

    def command(self, *arguments: str, stdin: bytes = b"") -> tuple[float, Any]:
        return timed(lambda: run([str(BINARIES / "wb-phone"), *arguments], self.env, stdin))

    def open(self) -> str:
        return str(self.command("open", "--objective", "Benchmark")[1]["id"])

    def hook(self, tool: str, arguments: dict[str, Any]) -> tuple[float, Any]:
        payload = {"hook_event_name": "PreToolUse", "session_id": "bench", "tool_name": f"mcp__wb__{tool}"}
        stdin = json.dumps(payload | {"tool_input": arguments}).encode()
        seconds, reply = self.command("hook", "--harness", "claude", stdin=stdin)
        return seconds, reply["hookSpecificOutput"]["updatedInput"]

    def as_command(self) -> Contender:
        task = self.open()

        def observe() -> tuple[float, int]:
            seconds, observation = self.command("observe", task)
            return seconds, os.path.getsize(observation["path"])

        return observe

    def as_server(self, stack: ExitStack, *, counting_the_hook: bool = False) -> Contender:
        ask = start_mcp(stack, [str(BINARIES / "wb"), "mcp", "--with", "phone"], self.env)
        _, content = call(ask, "phone_open", self.hook("phone_open", {"objective": "Benchmark"})[1])
        task = json.loads(content[0]["text"])["id"]

        def observe() -> tuple[float, int]:
            hook_seconds, arguments = self.hook("phone_observe", {"task": task})
            seconds, size = picture_from(ask, "phone_observe", arguments)
            return seconds + (hook_seconds if counting_the_hook else 0), size

        return observe


def start_adb(stack: ExitStack, home: str) -> dict[str, str]:
    """Starts a private adb server, and gives the environment that leads to it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "ANDROID_ADB_SERVER_PORT": str(port)}
    env |= {"ADB_MDNS": "0", "ADB_EMU": "0", "ADB_USB": "0", "MOBILEMCP_DISABLE_TELEMETRY": "1"}
    stack.enter_context(conversation(["adb", "server", "nodaemon"], env))
    for _ in range(200):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return env
        time.sleep(0.05)
    raise SystemExit("the adb server did not start")


def compare(contenders: dict[str, Contender]) -> None:
    """Prints a table. The last contender is the yardstick."""
    sizes = {name: contender()[1] for name, contender in contenders.items()}
    times: dict[str, list[float]] = {name: [] for name in contenders}
    shuffler = random.Random(0)
    for _ in range(ROUNDS):
        for name in shuffler.sample(list(contenders), len(contenders)):
            time.sleep(REST_SECONDS)
            times[name].append(contenders[name]()[0] * 1000)

    yardstick = statistics.median(list(times.values())[-1])
    print("| | Median | Fastest | Ratio | Picture |\n|---|--:|--:|--:|--:|")
    for name, taken in times.items():
        median, kilobytes = statistics.median(taken), sizes[name] // 1000
        print(f"| {name} | {median:.0f} ms | {min(taken):.0f} ms | {median / yardstick:.2f} | {kilobytes:,} kB |")


def main() -> None:
    cures = {cure for path, cure in NEEDS.items() if not path.exists()}
    cures |= {f"install {program}" for program in ["adb", "node"] if not shutil.which(program)}
    if cures:
        raise SystemExit("\n  ".join(["First, with the network still there:", *sorted(cures)]))

    with ExitStack() as stack:
        env = start_adb(stack, stack.enter_context(tempfile.TemporaryDirectory()))
        phone = stack.enter_context(conversation([str(BINARIES / "examples/phone-sim")], env))
        serial = f"127.0.0.1:{int(phone(b''))}"
        run(["adb", "connect", serial], env)
        run(["adb", "wait-for-device"], env)

        rival = start_mcp(stack, ["node", str(RIVAL)], env | {"MOBILEMCP_LEGACY_ROBOT": "1"})
        compare(
            {
                "`wb mcp`": Ours.beside(env, "auto").as_server(stack),
                "`wb mcp` and its hook": Ours.beside(env, "auto").as_server(stack, counting_the_hook=True),
                "`wb mcp`, PNG frames": Ours.beside(env, "png").as_server(stack),
                "`wb-phone observe`": Ours.beside(env, "auto").as_command(),
                "`wb-phone observe`, PNG frames": Ours.beside(env, "png").as_command(),
                "mobile-mcp, legacy robot": lambda: picture_from(rival, "mobile_take_screenshot", {"device": serial}),
            }
        )

        ours = Ours.beside(env, "auto")
        task = ours.open()
        seen, before = ours.command("observe", task)[1]["id"], int(phone(b"\n"))
        ours.command("act", task, "--seen", seen, "tap", "288", "500")
        print("\nCaptures for an action on a still screen:", int(phone(b"\n")) - before)


if __name__ == "__main__":
    main()
