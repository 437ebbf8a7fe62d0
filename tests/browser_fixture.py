"""The one headless Chromium that the tests of every HTML page share."""

import os
import shutil

import pytest

OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
_running = []


@pytest.fixture(scope="session")
def browser():
    # Each conftest that imports this fixture gets its own instance, and a thread can run one Playwright.
    if _running:
        yield _running[0]
        return
    executable = shutil.which("chromium")
    if executable is None:
        give_up = pytest.fail if "CI" in os.environ else pytest.skip
        give_up("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        _running.append(playwright.chromium.launch(executable_path=executable, args=OFFLINE_FLAGS))
        yield _running[0]
        _running.pop().close()
