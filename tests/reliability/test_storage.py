"""A full disk, damaged and foreign journals, the lock, and backups."""

import asyncio
import random
import sqlite3
import sys
from contextlib import closing

import pytest

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.journal import store as journals
from gridwarden.bridge.journal.backups import copy_journal
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.folder import DataFolder
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.status import status_of
from gridwarden.rules.model.ruling import Remark, Ruling
from tests.harness import Desk, daemon_with, gridwarden, until, write_config
from tests.reliability.process import Process, maptool_with
from tests.rules.test_properties import state

PRACTICE = {"adapter": "builtin", "ruleset": "chaos"}


def words(caught):
    return catalogue("en").render(caught.value.reason)


@pytest.fixture
async def played(tmp_path):
    """The journal of a stopped daemon."""
    async with daemon_with(tmp_path, PRACTICE) as desk:
        await until(lambda: desk.table.joined)
        for number in range(40):
            desk.do(f"trap {number},20 damage=4 name=Pit{number}x")
    return DataFolder(tmp_path / "data").journal("t")


async def refusal(folder):
    with pytest.raises(Problem) as caught:
        async with daemon_with(folder, PRACTICE):
            pass
    return words(caught)


def changed(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


DAMAGE = {
    "cut off": lambda data: data[: len(data) // 2],
    "no header": lambda data: bytes(100) + data[100:],
    "a hole in the middle": lambda data: data.replace(data[data.index(b"Pit20x") :][:600], bytes(600)),
    "one letter": lambda data: data.replace(b"Pit20x", b"Pit21x"),
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_journal_is_refused_untouched(played, tmp_path, damage):
    played.write_bytes(before := DAMAGE[damage](played.read_bytes()))
    assert "have left it untouched. Put a backup" in await refusal(tmp_path)
    assert played.read_bytes() == before


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("PRAGMA user_version = 99", "newer Gridwarden"),
        ("PRAGMA application_id = 7", "not a journal"),
        ("DELETE FROM entries WHERE number = 9", "entries are missing"),
    ],
)
async def test_a_newer_foreign_or_gapped_journal_is_refused_untouched(played, tmp_path, statement, said):
    changed(played, statement)
    before = played.read_bytes()
    assert said in await refusal(tmp_path)
    assert played.read_bytes() == before


def test_a_flipped_bit_is_refused_or_changes_no_state(played):
    whole, dice, refused = played.read_bytes(), random.Random(1), 0
    with closing(Journal(played)) as journal:
        expected = state(journal.rebuild())
    for _ in range(150):
        data = bytearray(whole)
        data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
        played.write_bytes(data)
        try:
            with closing(Journal(played)) as journal:
                assert state(journal.rebuild()) == state(journal.rebuild(from_start=True)) == expected
        except Problem:
            refused += 1
    assert refused > 50


async def test_old_damage_stops_rulings_when_undo_meets_it(played, tmp_path, monkeypatch):
    monkeypatch.setattr(journals, "CHECKED_AT_START", 5)
    changed(played, "UPDATE entries SET body = x'00' || body WHERE number = 9")
    async with daemon_with(tmp_path, PRACTICE) as desk:
        await until(lambda: desk.table.joined)
        last = desk.table.journal.last
        for line in ("undo 9", "trap 1,1"):
            assert "I cannot read the journal" in desk.do(line, refused=True)
        assert "I rule nothing" in desk.table.adapter.chat[-1].text
        assert (desk.table.journal.last, status_of(desk.table)["connected"]) == (last, False)


async def test_one_damaged_journal_stops_no_other_table(played, tmp_path):
    played.write_bytes(before := DAMAGE["one letter"](played.read_bytes()))
    async with Daemon(load_config(write_config(tmp_path, {"t": PRACTICE, "u": PRACTICE}))) as daemon:
        broken, whole = (Desk(daemon.tables[name], None) for name in "tu")
        await until(lambda: whole.table.joined and broken.table.adapter.chat)
        whole.do("trap 1,1")
        assert played.name in broken.do("trap 1,1", refused=True)
        assert played.name in broken.table.adapter.chat[0].text
        assert played.name in status_of(broken.table)["cause"]
    assert played.read_bytes() == before


async def test_a_fault_of_one_table_or_listener_holds_up_no_other(tmp_path):
    async with Daemon(load_config(write_config(tmp_path, {"t": PRACTICE, "u": PRACTICE}))) as daemon:
        broken, whole = (Desk(daemon.tables[name], None) for name in "tu")
        await until(lambda: whole.table.joined and broken.table.joined)
        broken.table.clerk.referee = None
        whole.table.listeners.insert(0, lambda ruling: 1 / 0)
        assert "fault of Gridwarden" in broken.do("trap 1,1", refused=True)
        assert "trap" in whole.do("trap 1,1")


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file size")
async def test_a_full_disk_stops_rulings_and_loses_nothing(tmp_path):
    import resource  # noqa: PLC0415 (Windows has none)

    async with maptool_with() as (stage, keys):
        daemon, full = Process(tmp_path, {"t": keys}), await stage.stat("Orc", "hp")
        await daemon.start()
        try:
            await daemon.joined()
            await daemon.do("trap 3,0 damage=100")
            await daemon.do("damage Orc 1")
            resource.prlimit(daemon.child.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
            for _ in range(2):
                answer = await daemon.do("damage Orc 10")
                assert answer["refused"] and "Is the disk full?" in answer["said"][0]
            await stage.drag("Orc", (5, 0))
            await stage.type("GM", "help")
            await until(lambda: stage.stat("Orc", "hp"), full - 1)
            resource.prlimit(daemon.child.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

            async def rules_again():
                return not (await daemon.do("damage Orc 2"))["refused"]

            await until(rules_again)
            await until(lambda: stage.stat("Orc", "hp"), full - 3)
            assert "\n".join(await stage.chat("GM")).count("Is the disk full?") == 1
            await stage.drag("Orc", (0, 0))
            await until(lambda: stage.stat("Orc", "hp"), full - 103)
        finally:
            await daemon.kill()


async def test_two_daemons_cannot_share_a_folder(tmp_path):
    async with daemon_with(tmp_path, PRACTICE) as desk:
        second = await asyncio.to_thread(gridwarden, "run", "--config", tmp_path / "config.toml")
        assert (second.returncode, "Another Gridwarden is using" in second.stderr) == (1, True)
        assert desk.daemon.folder.address()
        desk.do("trap 1,1")


async def test_a_backup_during_play_is_whole_and_can_be_played_on(tmp_path):
    backup = "backup", "--config", tmp_path / "config.toml", "--to", tmp_path / "copy"
    async with daemon_with(tmp_path, PRACTICE) as desk:
        await until(lambda: desk.table.joined)
        desk.do("trap 0,20 name=First")
        copying = asyncio.ensure_future(asyncio.to_thread(gridwarden, *backup))
        while not copying.done():
            desk.do("trap 1,20")
            await asyncio.wait([copying], timeout=0.01)
        assert copying.result().returncode == 0, copying.result().stderr
    assert "overwrite no backup" in (await asyncio.to_thread(gridwarden, *backup)).stderr
    (copy,) = (tmp_path / "copy").iterdir()
    assert sys.platform == "win32" or copy.stat().st_mode & 0o077 == 0
    async with daemon_with(tmp_path, PRACTICE, data_dir="copy") as desk:
        await until(lambda: desk.table.joined)
        assert "First" in desk.do("areas")
        desk.do("undo")


def test_a_damaged_journal_is_no_backup(played, tmp_path):
    played.write_bytes(DAMAGE["one letter"](played.read_bytes()))
    done = gridwarden("backup", "--config", tmp_path / "config.toml")
    assert (done.returncode, "wrong checksum" in done.stderr) == (1, True)
    assert not list(tmp_path.glob("data/backups/*/*"))


def test_a_long_backup_tells_how_far_it_is_and_does_not_start_over_for_new_rulings(tmp_path):
    shares = []
    with closing(Journal(tmp_path / "live")) as journal:

        def rule(size):
            journal.record(Ruling(journal.last + 1, Remark("x" * size)), 0, "")

        def playing_on(share):
            shares.append(share)
            assert len(shares) < 50
            rule(1)

        for _ in range(130):
            rule(100_000)
        assert copy_journal(tmp_path / "live", tmp_path / "copy", playing_on) >= 130
    assert (shares == sorted(set(shares)), shares[0] < 0.5 < shares[-2], shares[-1]) == (True, True, 1)
