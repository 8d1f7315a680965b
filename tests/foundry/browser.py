"""One Chromium for all tests of a process. It lives on its own thread, since each test has its own loop."""

import asyncio
import atexit
import mimetypes
import os
import shutil
import tempfile
import threading
import zipfile
from functools import cache
from pathlib import Path

import pytest
from aiohttp import web
from playwright.async_api import async_playwright

from gridwarden.adapters.foundry.adapter import FoundryAdapter

STAND_IN = Path(__file__).parent / "standin"
RELEASED = Path(__file__).parent / "released-module.zip"
"""What `gridwarden addon foundry` wrote in the first release. It must go on working, so never change it."""
PUBLIC_HOST = "foundry.test"
"""A name for the stand-in's server that is not loopback to the module and the daemon."""


class Chromium:
    def __init__(self, executable):
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        asyncio.run_coroutine_threadsafe(self._start(executable), self._loop).result(120)
        atexit.register(self._stop)

    async def _start(self, executable):
        with tempfile.TemporaryDirectory() as folder:
            module = FoundryAdapter.write_addon(Path(folder), {})
            files = _read(module, "/modules/gridwarden/") | _read(STAND_IN, "/")
        with zipfile.ZipFile(RELEASED) as released:
            files |= {f"/released/{name}": released.read(name) for name in released.namelist()}

        async def serve(request):
            if request.path not in files:
                raise web.HTTPNotFound
            kind = "text/javascript" if request.path.endswith("js") else mimetypes.guess_type(request.path)[0]
            headers = {"Cache-Control": "max-age=3600"}
            return web.Response(body=files[request.path], content_type=kind, headers=headers)

        app = web.Application()
        app.router.add_get("/{path:.*}", serve)
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        for _ in range(2):
            await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port, self.internet_port = (port for _, port in self._runner.addresses)
        self._playwright = await async_playwright().start()
        self.browser = await self._playwright.chromium.launch(
            executable_path=executable,
            args=[
                f"--host-resolver-rules=MAP {PUBLIC_HOST} 127.0.0.1",
                # Chromium takes pages from this port for pages from the internet.
                f"--ip-address-space-overrides=127.0.0.1:{self.internet_port}=public",
            ],
        )
        self.idle_pages = []

    def _stop(self):
        async def stop():
            await self.browser.close()
            await self._playwright.stop()

        asyncio.run_coroutine_threadsafe(stop(), self._loop).result(30)

    async def do(self, coroutine):
        """Await a Playwright call from any loop."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, self._loop))

    async def page(self):
        """Pages are used again, for the sake of their cache."""
        if self.idle_pages:
            return self.idle_pages.pop()
        return await self.do(self.browser.new_page(viewport={"width": 1280, "height": 720}))

    async def give_back(self, page):
        await self.do(page.evaluate("document.body.replaceChildren(), localStorage.clear()"))
        self.idle_pages.append(page)


def _read(folder, prefix):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {prefix + file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@cache
def chromium():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the Foundry tests need Chromium on PATH")
    return Chromium(executable)
