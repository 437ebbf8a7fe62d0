"""Pages in Chromium, with Pyodide served from node_modules on loopback and every other address blocked."""

import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browser_fixture import browser  # noqa: F401

from centra.explainer.page.packing import PYODIDE_VERSION

PYODIDE = Path(__file__).parents[3] / "node_modules" / "pyodide"
PATIENCE_MS = 20_000  # Pyodide starts slowly on a busy machine


class OpenToAnyOrigin(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def pyodide_url():
    package = PYODIDE / "package.json"
    if not package.exists() or json.loads(package.read_text())["version"] != PYODIDE_VERSION:
        give_up = pytest.fail if "CI" in os.environ else pytest.skip
        give_up(f"Pyodide is missing: npm install --no-save --no-package-lock pyodide@{PYODIDE_VERSION}")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(OpenToAnyOrigin, directory=PYODIDE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def open_page(browser, tmp_path_factory):  # noqa: F811
    """Opens an explanation, or any HTML, from a file. A script error on any page fails the module."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    contexts, errors = [], []

    def open_(explanation, **device):
        path = tmp_path_factory.mktemp("page") / "page.html"
        path.write_text(explanation if isinstance(explanation, str) else explanation.to_html(), "utf-8")
        options = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"} | device
        contexts.append(browser.new_context(**options))
        allowed = ("file:", "data:", "http://127.0.0.1:")
        contexts[-1].route(lambda url: not url.startswith(allowed), lambda route: route.abort())
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(path.as_uri())
        page.frames[-1].wait_for_selector("#position:not(:empty)")
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not errors
