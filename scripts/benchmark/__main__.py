"""Runs the measurements that are named, or all, and prints a Markdown table."""

import asyncio
import platform
import subprocess
import sys
import timeit
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import d20  # type: ignore[import-untyped]
import psutil

from gridwarden.bridge.config.rulesets import shipped_ruleset
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.table.dice import FairDice
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.policy import Policy
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.runtime.tray import Tray
from gridwarden.rules.schema.parsing import parse_amount
from scripts.benchmark.formulas import formulas
from scripts.benchmark.peers import PEERS, FoundryPeer, MapToolPeer, Peer
from scripts.benchmark.rig import GRIDWARDEN, Floor, daemon_for, floor_in, lengthen

MOVES = 2000
RUN = 50
PAUSE = 0.003
MILLION = 1_000_000
DEPENDENCIES = (
    "aiohttp.web, attrs, cattrs, click, cryptography.hazmat.primitives.ciphers, "
    "google.protobuf.message_factory, msgpack, platformdirs, structlog, watchdog.observers"
)

Rows = AsyncIterator[tuple[str, str, str, bool]]
"""The work, its target, what was measured, and whether that holds."""


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"


def p99(samples: Sequence[float]) -> float:
    return sorted(samples)[len(samples) * 99 // 100]


async def alternating(
    floor: Floor, peer: Peer, count: int, group: int = 1
) -> tuple[list[float], list[float]]:
    """The floor and a drag in turn, so that both meet the same disk and the same load."""
    floors, drags = [], []
    for move in range(count + 5):
        await asyncio.sleep(PAUSE * group)
        floors.append(await floor.sample())
        await asyncio.sleep(PAUSE * group)
        drags.append(await peer.drag(range(group) if group > 1 else [move % 30]))
    return floors[5:], drags[5:]


async def drag(folder: Path, floor: Floor) -> Rows:
    for name, kind in PEERS.items():
        small, large = kind(30, 0), kind(3000, 5000)
        async with daemon_for(folder / f"{name}-large", [large], 10_000):
            await large.drag([0])
        lengthen(folder / f"{name}-large", MILLION)
        async with (
            daemon_for(folder / name, [small], 50),
            daemon_for(folder / f"{name}-large", [large], 10_000),
        ):
            floors, smalls, larges = [], [], []
            # In runs, since a GM's daemon does not share its processor's caches with a second one.
            for _ in range(MOVES // RUN):
                beside, drags = await alternating(floor, small, RUN)
                floors += beside
                smalls += drags
                larges += (await alternating(floor, large, RUN))[1]
        ratio, growth = median(smalls) / median(floors), median(larges) / median(smalls)
        found = (
            f"{ms(median(smalls))}, {ratio:.1f} × the floor of {ms(median(floors))}; p99 {ms(p99(smalls))}"
        )
        work = f"{name}: a 10-cell drag through a trap, to the hit-point write; 30 tokens, 50 hazards"
        yield work, "3.5 × the floor; p99 16 ms", found, ratio <= 3.5 and p99(smalls) <= 0.016
        work = f"{name}: the same with 3,000 tokens, 10,000 hazards, 5,000 walls, a million entries"
        yield (
            work,
            "1.25 × that",
            f"{ms(median(larges))}, {growth:.2f} ×; p99 {ms(p99(larges))}",
            growth <= 1.25,
        )


async def group(folder: Path, floor: Floor) -> Rows:
    for name, kind in PEERS.items():
        peer = kind(50, 0)
        async with daemon_for(folder / name, [peer], 500):
            floors, drags = await alternating(floor, peer, 40, group=50)
        ratio = median(drags) / median(floors)
        found = f"{ms(median(drags))}, {ratio:.0f} × the floor of {ms(median(floors))}"
        yield (
            f"{name}: 50 tokens at once, each into a trap, among 500 hazards",
            "35 × the floor",
            found,
            ratio <= 35,
        )


async def _busy(peer: Peer, offset: float, moves: int, every: float) -> list[float]:
    await asyncio.sleep(offset)
    samples = []
    for move in range(moves):
        samples.append(await peer.drag([move % 30]))
        await asyncio.sleep(every - samples[-1])
    return samples


async def tables(folder: Path, floor: Floor) -> Rows:
    peers = [kind(30, 0) for kind in PEERS.values() for _ in range(50)]
    async with daemon_for(folder, peers, 50) as daemon:
        each = await asyncio.gather(*(_busy(peer, n / 100, 20, 1) for n, peer in enumerate(peers)))
        await asyncio.sleep(3)
        before = sum(daemon.process.cpu_times()[:2])
        await asyncio.sleep(20)
        idle = (sum(daemon.process.cpu_times()[:2]) - before) / 20
    samples = [sample for table in each for sample in table]
    found = f"p99 {ms(p99(samples))}, median {ms(median(samples))}"
    yield "100 tables, half of each protocol, a move a second each", "p99 50 ms", found, p99(samples) <= 0.05
    yield "Those 100 tables, idle", "no measurable CPU", f"{idle:.2%} of a core", idle < 0.005


async def start(folder: Path, floor: Floor) -> Rows:
    peer, times = FoundryPeer(30, 0), dict[str, list[float]](none=[], long=[])
    async with daemon_for(folder / "long", [peer], 50):
        await peer.drag([0])
    lengthen(folder / "long", MILLION)
    for run in range(5):
        for name, where in (("none", folder / f"none{run}"), ("long", folder / "long")):
            async with daemon_for(where, [peer], 50) as daemon:
                times[name].append(daemon.listening)
    ratio = median(times["long"]) / median(times["none"])
    yield (
        "Start with a million journal entries",
        "1.5 × with none",
        f"{ms(median(times['long']))}, {ratio:.2f} ×",
        ratio <= 1.5,
    )


async def memory(folder: Path, floor: Floor) -> Rows:
    program = f"import {DEPENDENCIES}; print(flush=True); input()"
    bare = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert bare.stdout
    await bare.stdout.readline()
    base = psutil.Process(bare.pid).memory_info().rss
    await bare.communicate(b"\n")
    peer, sizes = MapToolPeer(30, 0), []
    async with daemon_for(folder, [peer], 50) as daemon:
        for move in range(1, 100_001):
            await peer.drag([move % 30])
            if move % 10_000 == 0:
                sizes.append(daemon.process.memory_info().rss)
                print(f"  {move:,} rulings", file=sys.stderr)
    found = f"{sizes[0] >> 20} MB after 10,000 rulings, {sizes[-1] >> 20} MB after 100,000"
    found += f"; {sizes[-1] / base:.2f} ×"
    yield (
        "Memory, one table",
        "2 × our dependencies alone; flat",
        found,
        sizes[-1] <= min(2 * base, 1.05 * sizes[0]),
    )


async def _timed(*command: str | Path) -> float:
    begun = perf_counter()
    process = await asyncio.create_subprocess_exec(
        *command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    if await process.wait():
        raise RuntimeError(f"{command} failed")
    return perf_counter() - begun


async def scale(folder: Path, floor: Floor) -> Rows:
    for name, kind in PEERS.items():
        joins = []
        for size in (300, 3000):
            async with daemon_for(folder / f"{name}{size}", [kind(size, size)], 50) as daemon:
                joins.append(daemon.joining)
        found = f"{ms(joins[1])}, {joins[1] / joins[0]:.1f} ×"
        yield f"{name}: joining 3,000 tokens and walls", "11 × 300 of each", found, joins[1] <= 11 * joins[0]
    exports = []
    for size in (1000, 10_000):
        peer = FoundryPeer(30, 0)
        async with daemon_for(folder / f"log{size}", [peer], 50) as daemon:
            for move in range(size):
                await peer.drag([move % 30])
            exports.append(
                await _timed(GRIDWARDEN, "log", "export", "--format", "html", "--config", daemon.config)
            )
    found = f"{ms(exports[1])}, {exports[1] / exports[0]:.1f} ×"
    yield "Exporting 10,000 rulings as HTML", "11 × 1,000", found, exports[1] <= 11 * exports[0]


async def neighbours(folder: Path, floor: Floor) -> Rows:
    peer, newcomers = FoundryPeer(30, 0), {name: kind(3000, 3000) for name, kind in PEERS.items()}
    async with daemon_for(folder, [peer], 50, late=[*newcomers.values()]) as daemon:
        for (name, newcomer), link in zip(newcomers.items(), daemon.links[1:], strict=True):
            busy = asyncio.create_task(_busy(peer, 0, 150, 0.02))
            await newcomer.join(*link)
            worst = max(await busy)
            work = f"{name}: another table's slowest move while 3,000 tokens are joined"
            yield work, "16 ms", ms(worst), worst <= 0.016
        for move in range(10_000):
            await newcomer.drag([move % 30])
        export, samples = asyncio.create_task(daemon.export("t2")), []
        while not export.done():
            samples += await _busy(peer, 0, 1, 0.02)
        await export
    work = "Another table's moves while the console exports 10,000 rulings"
    yield work, "p99 16 ms", f"p99 {ms(p99(samples))}, median {ms(median(samples))}", p99(samples) <= 0.016


async def dice(folder: Path, floor: Floor) -> Rows:
    game, pack, journal = Game(), shipped_ruleset("chaos").pack, Journal()

    def per_roll(roller: Callable[[str], Callable[[], object]], typed: str) -> float:
        return min(timeit.timeit(roller(typed), number=1000) for _ in range(9)) / 1000

    def ours(typed: str) -> Callable[[], object]:
        scope = scope_for(Draft(game, pack, Policy(), Tray(FairDice()), journal, 1, 0))
        return lambda: value_of(scope, parse_amount(typed))

    for typed in ("1d20+5", "8d6"):
        mine, theirs = per_roll(ours, typed), per_roll(lambda text: partial(d20.roll, text), typed)
        found = f"{mine * 1e6:.0f} µs against {theirs * 1e6:.0f} µs"
        yield f"`{typed}`, from the text to the total and its dice", "faster than `d20`", found, mine < theirs


async def commands(folder: Path, floor: Floor) -> Rows:
    async with daemon_for(folder, [FoundryPeer(30, 0)], 50) as daemon:
        for args in (["do", "--config", str(daemon.config), "questions"], ["--help"]):
            # In turn, since the machine's speed drifts.
            runs = [
                (await _timed(sys.executable, "-c", "pass"), await _timed(GRIDWARDEN, *args))
                for _ in range(41)
            ]
            bare, taken = map(median, zip(*runs, strict=True))
            yield (
                f"`gridwarden {args[0]}`",
                "12 × bare Python",
                f"{ms(taken)}, {taken / bare:.1f} ×",
                taken <= 12 * bare,
            )


MEASUREMENTS = {
    each.__name__: each
    for each in (drag, group, tables, start, memory, scale, formulas, neighbours, dice, commands)
}


async def main(names: Sequence[str]) -> None:
    print(f"{platform.platform()}, {psutil.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Target, at most | Measured | Holds |\n| --- | --- | --- | --- |", flush=True)
    for name in names:
        print(f"Measuring: {name}", file=sys.stderr)
        # Beside the project, since a temporary folder may be in memory, where a commit costs nothing.
        with TemporaryDirectory(prefix=".benchmark-", dir=".") as temporary:
            folder = Path(temporary).absolute()  # noqa: ASYNC240
            async with floor_in(folder) as floor:
                async for work, target, found, holds in MEASUREMENTS[name](folder / name, floor):
                    print(f"| {work} | {target} | {found} | {'yes' if holds else '**no**'} |", flush=True)


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(MEASUREMENTS):
        sys.exit(f"Measurements: {' '.join(MEASUREMENTS)}")
    asyncio.run(main(sys.argv[1:] or list(MEASUREMENTS)))
