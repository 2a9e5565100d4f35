import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from availability import unavailable


class Server:
    """A real `bioground serve`, with saved work of its own."""

    def __init__(self, folder, *words):
        self.folder, self._words = folder, words
        self.start()

    def start(self, port=0):
        (home := self.folder / "home").mkdir(exist_ok=True)
        if not (home / "index").exists():
            Path(os.environ["BIOGROUND_HOME"], "index").mkdir(parents=True, exist_ok=True)
            (home / "index").symlink_to(Path(os.environ["BIOGROUND_HOME"], "index"))
        command = [sys.executable, "-m", "bioground", "serve", "--fast", "--port", str(port), *self._words]
        settings = os.environ | {"BIOGROUND_HOME": str(home), "BIOGROUND_REPLIES": ""}
        self.process = subprocess.Popen(command, cwd=self.folder, env=settings, stderr=subprocess.PIPE, text=True)
        self.address = next(found[0] for line in self.process.stderr if (found := re.search(r"http://[\d.:]+", line)))
        self.api = httpx2.Client(base_url=f"{self.address}/api/v1", trust_env=False, timeout=60)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in (self.folder / "home").glob("*.sqlite*"))


@pytest.fixture
def serve(tmp_path):
    servers = []
    yield lambda *words: servers.append(Server(tmp_path, *words)) or servers[-1]
    for server in servers:
        server.kill()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    context, faults = browser.new_context(viewport={"width": 1360, "height": 900}), []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on(
        "request", lambda request: request.url.startswith(("http://127.0.0.1", "blob:")) or faults.append(request.url)
    )
    page = context.new_page()
    # Set SCREENSHOTS to a folder to look at each state.
    page.shot = lambda name: (folder := os.environ.get("SCREENSHOTS")) and page.screenshot(path=f"{folder}/{name}.png")
    yield page
    context.close()
    assert faults == []
