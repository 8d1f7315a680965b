"""The installed daemon in a process of its own, and the floor to compare it with."""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from time import perf_counter

import aiohttp
import psutil
from attrs import frozen

from gridwarden.bridge.support.folder import DataFolder
from scripts.benchmark.peers import LENGTH, Peer

GRIDWARDEN = shutil.which("gridwarden", path=sysconfig.get_path("scripts")) or "gridwarden"

_FLOOR = """
import socket, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE entries (body BLOB)")
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
link = server.accept()[0]
link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
while data := link.recv(4096):
    db.execute("INSERT INTO entries VALUES (?)", (data,))
    link.sendall(data[:100])
"""


@frozen
class Floor:
    """One loopback round trip to another process, with one durable commit there."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def sample(self) -> float:
        start = perf_counter()
        self.writer.write(bytes(500))
        await self.reader.readexactly(100)
        return perf_counter() - start


@asynccontextmanager
async def floor_in(folder: Path) -> AsyncIterator[Floor]:
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", _FLOOR, folder / "floor", stdout=subprocess.PIPE
    )
    assert process.stdout
    floor = Floor(*await asyncio.open_connection("127.0.0.1", int(await process.stdout.readline())))
    try:
        # Commits are slower until SQLite's log has reached its full size, which would flatter us.
        for _ in range(1500):
            await floor.sample()
        yield floor
    finally:
        floor.writer.close()
        await process.wait()


@frozen
class Running:
    process: psutil.Process
    config: Path
    links: list[tuple[str, str]]
    listening: float
    """Seconds from its start until it had opened its journals."""
    joining: float
    """Seconds from then until all tables were joined."""

    async def export(self, table: str) -> None:
        """As the console does it, inside the daemon."""
        data = DataFolder(self.config.with_name("data"))
        host, port = data.address() or ("", 0)
        async with aiohttp.request(
            "GET",
            f"http://{host}:{port}/console/export",
            params={"table": table, "format": "html", "audience": "gm"},
            headers={"Authorization": f"Bearer {data.secret()}"},
            raise_for_status=True,
        ) as response:
            async for _ in response.content.iter_any():
                pass


def _hazards(count: int, rows: int) -> str:
    """A trap that never runs out across each of the first rows, and the rest beside the way."""
    cells = (f"{LENGTH // 2},{n}" if n < rows else f"{LENGTH + 2 + n % 80},{n // 80}" for n in range(count))
    return 'map = "Map"\n' + "".join(
        f'[[areas]]\ncells = "{cell}"\ndamage = "1d6"\nuses = 0\n' for cell in cells
    )


async def until(ready: Callable[[], object], process: asyncio.subprocess.Process) -> None:
    async with asyncio.timeout(60):
        while not ready():
            if process.returncode is not None:
                raise RuntimeError("the daemon has stopped")
            await asyncio.sleep(0.002)


async def write_config(folder: Path, peers: Sequence[Peer], hazards: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
    (folder / "hazards.toml").write_text(_hazards(hazards, min(len(peers[0].columns), 50)))
    lines = ['data_dir = "data"', "[web]", "port = 0"]
    for index, peer in enumerate(peers):
        keys = await peer.keys() | {"ruleset": "chaos", "encounters": "hazards.toml"}
        lines += [f"[tables.t{index}]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]
    (folder / "config.toml").write_text("\n".join(lines))
    return folder / "config.toml"


@asynccontextmanager
async def daemon_for(
    folder: Path, peers: Sequence[Peer], hazards: int, late: Sequence[Peer] = ()
) -> AsyncIterator[Running]:
    """The tables of `late` are configured, but left for the caller to join."""
    config, data = await write_config(folder, [*peers, *late], hazards), DataFolder(folder / "data")
    data.log.unlink(missing_ok=True)
    said = folder.with_name(f"{folder.name}.output")  # the daemon watches the configuration's folder
    with said.open("w") as output:
        start = perf_counter()
        process = await asyncio.create_subprocess_exec(
            GRIDWARDEN, "run", "--config", config, stdout=output, stderr=output
        )
    try:
        await until(data.address, process)
        listening, (host, port) = perf_counter(), data.address() or ("", 0)
        links = [
            (f"http://{host}:{port}/link/t{n}", data.link_secret(f"t{n}"))
            for n in range(len(peers) + len(late))
        ]
        await asyncio.gather(*(peer.join(*link) for peer, link in zip(peers, links, strict=False)))
        await until(
            lambda: data.log.exists() and data.log.read_text("utf-8").count('"joined"') == len(peers), process
        )
        yield Running(
            psutil.Process(process.pid), config, links, listening - start, perf_counter() - listening
        )
    except Exception:
        print(said.read_text("utf-8")[-2000:], file=sys.stderr)
        raise
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
        await asyncio.gather(*(peer.close() for peer in (*peers, *late)))


def lengthen(folder: Path, entries: int) -> None:
    """Copies of a stopped journal's last ruling, with its snapshot moved behind them."""
    with closing(sqlite3.connect(DataFolder(folder / "data").journal("t0"))) as db, db:
        columns = ", ".join(row[1] for row in db.execute("PRAGMA table_info(entries)") if row[1] != "number")
        db.execute(
            f"""WITH RECURSIVE later (n) AS (
                SELECT max(number) + 1 FROM entries UNION ALL SELECT n + 1 FROM later WHERE n < ?
            ) INSERT INTO entries (number, {columns}) SELECT n, {columns} FROM later,
                (SELECT * FROM entries WHERE stands ORDER BY number DESC LIMIT 1)""",
            (entries,),
        )
        db.execute(
            "UPDATE snapshots SET number = ? WHERE number = (SELECT max(number) FROM snapshots)", (entries,)
        )
