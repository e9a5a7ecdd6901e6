"""Prints the licences of the crates that go into the binaries for one target, and of the C code that they bundle."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
SOURCE_SUFFIXES = {".c", ".h", ".py", ".rs", ".sh"}


def linked_packages(target: str) -> list[dict[str, Any]]:
    """What the root package depends on, leaving out what only tests and build scripts use."""
    command = ["cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target]
    metadata = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached: set[str] = set()
    waiting = [metadata["resolve"]["root"]]
    while waiting:
        package = waiting.pop()
        if package not in reached:
            reached.add(package)
            waiting += [edge["pkg"] for edge in edges[package] if any(not use["kind"] for use in edge["dep_kinds"])]
    return [package for package in metadata["packages"] if package["id"] in reached and package["source"]]


def licence_texts(package: dict[str, Any]) -> set[str]:
    files = Path(package["manifest_path"]).parent.rglob("*")
    return {
        path.read_text(encoding="utf-8", errors="replace").strip()
        for path in files
        if LICENCE_FILE.match(path.name) and path.suffix not in SOURCE_SUFFIXES and path.is_file()
    }


def main() -> None:
    holders: dict[str, list[str]] = defaultdict(list)
    print("wb is built with these crates. The licence texts that they come with follow the list.\n")
    for package in linked_packages(sys.argv[1]):
        name = f"{package['name']} {package['version']}"
        texts = licence_texts(package)
        if not package["license"] and not texts:
            sys.exit(f"{name} states no licence")
        facts = [package["license"], ", ".join(package["authors"]), package["repository"]]
        print(f"{name}: {'; '.join(fact for fact in facts if fact)}")
        for text in sorted(texts):
            holders[text].append(name)
    for text, names in holders.items():
        print(f"\n{'=' * 80}\n{', '.join(names)}\n{'=' * 80}\n\n{text}")


if __name__ == "__main__":
    main()
