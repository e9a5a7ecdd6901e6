"""Makes a wheel and npm packages of built programs. scripts/release.sh runs it, with a Python that has `wheel`."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]

# `wb` is another project's name on PyPI and on npm.
NAME = "wb-workbench"

LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.txt"]


@dataclass(frozen=True)
class Platform:
    """`os` and `cpu` are Node's words. `wheel_tag` has a place for the oldest glibc or macOS."""

    os: str
    cpu: str
    wheel_tag: str

    @property
    def npm_name(self) -> str:
        return f"{NAME}-{self.os}-{self.cpu}"


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("linux", "x64", "manylinux_{}_x86_64"),
    "aarch64-unknown-linux-gnu": Platform("linux", "arm64", "manylinux_{}_aarch64"),
    "x86_64-apple-darwin": Platform("darwin", "x64", "macosx_{}_x86_64"),
    "aarch64-apple-darwin": Platform("darwin", "arm64", "macosx_{}_arm64"),
}


@dataclass(frozen=True)
class Release:
    prefix: Path
    version: str
    description: str
    licence: str
    repository: str | None

    @property
    def docs(self) -> Path:
        return self.prefix / "share/doc/wb"


def read_release(prefix: Path) -> Release:
    command = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
    metadata = json.loads(subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout)
    crate = next(package for package in metadata["packages"] if package["name"] == "wb")
    # npm takes a package from a workflow only if the package names that workflow's repository.
    built_in = os.environ.get("GITHUB_REPOSITORY")
    repository = f"https://github.com/{built_in}" if built_in else crate["repository"]
    return Release(prefix, crate["version"], crate["description"], crate["license"], repository)


def copy_docs(release: Release, names: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copy(release.docs / name, folder)


def write_headers(path: Path, headers: list[tuple[str, str]], body: str = "") -> None:
    path.write_text("".join(f"{key}: {value}\n" for key, value in headers) + f"\n{body}", encoding="utf-8")


def make_wheel(release: Release, platform_tag: str, folder: Path, out: Path) -> None:
    """The wheel has no Python in it: an installer puts the programs themselves on the PATH."""
    stem = f"{NAME.replace('-', '_')}-{release.version}"
    shutil.copytree(release.prefix / "bin", folder / f"{stem}.data/scripts")
    shutil.copytree(release.prefix / "share", folder / f"{stem}.data/data/share")
    info = folder / f"{stem}.dist-info"
    copy_docs(release, LICENCES, info / "licenses")

    metadata = [
        ("Metadata-Version", "2.4"),
        ("Name", NAME),
        ("Version", release.version),
        ("Summary", release.description),
        ("License-Expression", release.licence),
        *(("License-File", name) for name in LICENCES),
        ("Description-Content-Type", "text/markdown"),
    ]
    if release.repository:
        metadata.append(("Project-URL", f"Source, {release.repository}"))
    write_headers(info / "METADATA", metadata, (release.docs / "README.md").read_text(encoding="utf-8"))
    wheel = [("Wheel-Version", "1.0"), ("Root-Is-Purelib", "false"), ("Tag", f"py3-none-{platform_tag}")]
    write_headers(info / "WHEEL", wheel)
    subprocess.run([sys.executable, "-m", "wheel", "pack", "--dest-dir", out, folder], check=True)


def npm_pack(release: Release, fields: dict[str, object], folder: Path, out: Path) -> None:
    manifest = {**fields, "version": release.version, "license": release.licence}
    if release.repository:
        manifest["repository"] = {"type": "git", "url": f"git+{release.repository}.git"}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    # Without a cache of its own, npm would leave a copy of the package in the user's.
    flags = ["--offline", "--loglevel=error", f"--cache={folder}-cache", f"--pack-destination={out}"]
    subprocess.run(["npm", "pack", *flags], cwd=folder, check=True)


def make_npm_platform(release: Release, platform: Platform, folder: Path, out: Path) -> None:
    shutil.copytree(release.prefix / "bin", folder / "bin")
    copy_docs(release, LICENCES, folder)
    fields: dict[str, object] = {
        "name": platform.npm_name,
        "description": f"The programs of {NAME} for {platform.os} on {platform.cpu}",
        "os": [platform.os],
        "cpu": [platform.cpu],
        # Yarn would otherwise keep it zipped, where no program can be run.
        "preferUnplugged": True,
    }
    if platform.os == "linux":
        fields["libc"] = ["glibc"]
    npm_pack(release, fields, folder, out)


def make_npm_launcher(release: Release, folder: Path, out: Path) -> None:
    """This package is the same on every platform. Of its optional dependencies, npm installs the one that fits."""
    copy_docs(release, ["README.md", "LICENSE-APACHE", "LICENSE-MIT"], folder)
    shutil.copy(REPOSITORY / "packaging/npm/launcher.js", folder)
    # Each name has a file, because pnpm and Yarn don't tell a script by which name it was started.
    commands = {path.name: f"bin/{path.name}.js" for path in sorted((release.prefix / "bin").iterdir())}
    (folder / "bin").mkdir()
    for program, script in commands.items():
        (folder / script).write_text(f'#!/usr/bin/env node\nrequire("../launcher.js").run("{NAME}", "{program}");\n')
        (folder / script).chmod(0o755)
    fields: dict[str, object] = {
        "name": NAME,
        "description": release.description,
        # `npx NAME` runs the command that has the package's name.
        "bin": {**commands, NAME: commands["wb"]},
        "engines": {"node": ">=18"},
        "optionalDependencies": {platform.npm_name: release.version for platform in PLATFORMS.values()},
    }
    npm_pack(release, fields, folder, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the folder with bin/ and share/")
    parser.add_argument("target", choices=PLATFORMS)
    parser.add_argument("oldest", help="the oldest glibc or macOS that the programs run on")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    release, platform, out = read_release(args.prefix), PLATFORMS[args.target], args.out.resolve()
    platform_tag = platform.wheel_tag.format(args.oldest.replace(".", "_"))

    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(make_wheel, release, platform_tag, Path(work, "wheel"), out),
            pool.submit(make_npm_platform, release, platform, Path(work, "platform"), out),
            pool.submit(make_npm_launcher, release, Path(work, "launcher"), out),
        ]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
