#!/usr/bin/env python3
"""Times wb-phone's observation beside mobile-mcp's screenshot, on one simulated phone behind the real adb server.

cargo build --release --bin wb-phone && cargo build --release -p wb-phone-sim --example phone-sim
npm install --prefix target/rig/mobile-mcp @mobilenext/mobile-mcp@1.0.4
tests/rig/offline python3 tests/bench/phone.py
"""

import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
BINARIES = REPOSITORY / "target/release"
RIG = Path(os.environ.get("WB_RIG", REPOSITORY / "target/rig"))
RIVAL = RIG / "mobile-mcp/node_modules/@mobilenext/mobile-mcp/lib/index.js"
ROUNDS = 30

Ask = Callable[[str], str]


@contextmanager
def conversation(command: list[str], env: dict[str, str]) -> Iterator[Ask]:
    """Runs a program, and gives a function that sends it some text and reads one line."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as child:

        def ask(text: str) -> str:
            assert child.stdin and child.stdout
            child.stdin.write(text)
            child.stdin.flush()
            return str(child.stdout.readline())

        try:
            yield ask
        finally:
            child.kill()


def call(ask: Ask, method: str, params: dict[str, Any]) -> Any:
    return json.loads(ask(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + "\n"))["result"]


def run(command: list[str], env: dict[str, str]) -> str:
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout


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


def main() -> None:
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        env = start_adb(stack, home)
        phone = stack.enter_context(conversation([str(BINARIES / "examples/phone-sim")], env))
        serial = f"127.0.0.1:{int(phone(''))}"
        run(["adb", "connect", serial], env)
        run(["adb", "wait-for-device"], env)

        rival = stack.enter_context(conversation(["node", str(RIVAL)], env | {"MOBILEMCP_LEGACY_ROBOT": "1"}))
        client = {"name": "bench", "version": "1"}
        call(rival, "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})

        def screenshot() -> int:
            result = call(rival, "tools/call", {"name": "mobile_take_screenshot", "arguments": {"device": serial}})
            return len(result["content"][-1]["data"]) * 3 // 4

        def ours(*arguments: str, capture: str = "auto") -> Any:
            # With no PATH, wb-phone could not spawn adb if it wanted to.
            own = env | {"PATH": "", "WB_CONFIG": f"{home}/{capture}.toml"}
            return json.loads(run([str(BINARIES / "wb-phone"), *arguments], own))

        Path(home, "png.toml").write_text("[phone]\ncapture = 'png'\n")
        task = ours("open", "--no-mirror", "--objective", "Benchmark")["id"]
        contenders: dict[str, Callable[[], int]] = {
            "`wb-phone observe`, raw frames": lambda: os.path.getsize(ours("observe", task)["path"]),
            "`wb-phone observe`, PNG frames": lambda: os.path.getsize(ours("observe", task, capture="png")["path"]),
            "mobile-mcp, legacy robot": screenshot,
        }
        sizes = {name: contender() for name, contender in contenders.items()}
        times: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(ROUNDS):
            for name, contender in contenders.items():
                start = time.perf_counter()
                contender()
                times[name].append((time.perf_counter() - start) * 1000)

        print("| | Median | Fastest | Picture |\n|---|--:|--:|--:|")
        for name, taken in times.items():
            print(f"| {name} | {statistics.median(taken):.0f} ms | {min(taken):.0f} ms | {sizes[name] // 1000} kB |")
        seen, before = ours("observe", task)["id"], int(phone("\n"))
        ours("act", task, "--seen", seen, "tap", "288", "500")
        print("\nCaptures for an action on a still screen:", int(phone("\n")) - before)


if __name__ == "__main__":
    main()
