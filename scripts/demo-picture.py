#!/usr/bin/env python3
"""Runs `wb demo` in tmux, and prints that terminal's screen as an SVG picture.

Usage: scripts/demo-picture.py target/debug/wb > doc/demo.svg
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.sax.saxutils import escape

COLUMNS, ROWS = 100, 80
CELL_WIDTH, LINE_HEIGHT, MARGIN = 8, 18, 16
BACKGROUND, FOREGROUND = "#16191f", "#d8dee9"
COLOURS = {31: "#f47067", 32: "#6bc46d", 33: "#daaa3f", 34: "#6cb6ff", 35: "#dcbdfb", 36: "#56d4dd"}
FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"


@dataclass(frozen=True)
class Style:
    colour: str = FOREGROUND
    bold: bool = False
    faint: bool = False
    underlined: bool = False

    def after(self, code: int) -> "Style":
        """The style once the terminal has had this SGR code."""
        match code:
            case 0:
                return Style()
            case 1:
                return replace(self, bold=True)
            case 2:
                return replace(self, faint=True)
            case 4:
                return replace(self, underlined=True)
            case 39:
                return replace(self, colour=FOREGROUND)
            case 49:
                return self
            case _:
                return replace(self, colour=COLOURS[code])

    def attributes(self) -> str:
        optional = [
            (self.bold, ' font-weight="bold"'),
            (self.faint, ' fill-opacity=".6"'),
            (self.underlined, ' text-decoration="underline"'),
        ]
        return f'fill="{self.colour}"' + "".join(text for holds, text in optional if holds)


def capture(wb: Path) -> str:
    """The screen with its colour codes, once the demo has ended."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "PATH": "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}

        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{home}/socket", *arguments]
            return subprocess.check_output(command, env=environment, cwd=home, encoding="utf-8", timeout=120)

        # A title passes through the terminal after all of the demo's output, and so shows that none is on its way.
        script = r'"$0" demo; printf "\033]2;exit $?\007"; read -r _'
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        hook = ["set-hook", "-g", "pane-title-changed", "wait-for -S ended"]
        try:
            tmux("start-server", ";", *hook, ";", "new-session", "-d", *size, "sh", "-c", script, str(wb))
            tmux("wait-for", "ended")
            screen = tmux("capture-pane", "-p", "-e")
            if tmux("display-message", "-p", "#{pane_title}").strip() != "exit 0":
                sys.exit(f"the demo failed:\n{screen.rstrip()}")
            return screen.rstrip()
        finally:
            tmux("kill-server")


def text_elements(screen: str) -> Iterator[str]:
    """Each run of words is placed by its column, so that any font lines up."""
    style = Style()
    for row, line in enumerate(screen.split("\n")):
        column = 0
        for codes, spaces, words in re.findall(r"\x1b\[([\d;]*)m|( +)|([^\x1b ]+(?: [^\x1b ]+)*)", line):
            if words:
                place = f'x="{MARGIN + column * CELL_WIDTH}" y="{MARGIN + row * LINE_HEIGHT + 13}"'
                yield f'<text {place} textLength="{len(words) * CELL_WIDTH}" {style.attributes()}>{escape(words)}</text>'
            elif not spaces:
                for code in codes.split(";"):
                    style = style.after(int(code or 0))
            column += len(spaces + words)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    screen = capture(Path(sys.argv[1]).resolve())
    width, height = 2 * MARGIN + COLUMNS * CELL_WIDTH, 2 * MARGIN + len(screen.split("\n")) * LINE_HEIGHT
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">')
    print(f'<rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>')
    print(f'<g font-family="{FONTS}" font-size="13.3">', *text_elements(screen), "</g>\n</svg>", sep="\n")


if __name__ == "__main__":
    main()
