"""Serves the pages beside this file and the libraries that they load, and keeps what they save in saved.json.

Usage: server.py PORT NODE_MODULES
"""

import json
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGES = Path(__file__).parent
SAVED = Path("saved.json")


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        page = PAGES / f"{self.path[1:]}.html"
        if not page.is_file():
            return super().do_GET()
        shell = (PAGES / "shell.html").read_text().replace("SAVED", SAVED.read_text())
        self.answer(shell + page.read_text())

    def do_POST(self) -> None:
        posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        draft = Path("saved.new")
        draft.write_text(json.dumps(json.loads(SAVED.read_text()) | posted))
        draft.replace(SAVED)
        self.answer("")

    def answer(self, html: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(html.encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), partial(Handler, directory=sys.argv[2])).serve_forever()
