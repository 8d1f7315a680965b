"""Folders that vanish or are replaced during play, and a clock that jumps."""

import asyncio
import shutil
import sqlite3
import sys
import time
from contextlib import closing

import pytest

from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.server.lock import FolderLock
from gridwarden.bridge.support.control import Control
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.folder import DataFolder
from tests.bridge.test_reload import BUILTIN, burn, evening, house, told_gm
from tests.harness import until, write_config

removes_open_files = pytest.mark.skipif(sys.platform == "win32", reason="Windows removes no open file")


@pytest.fixture(autouse=True)
def look_often(monkeypatch):
    for module in ("keeper", "watcher"):
        monkeypatch.setattr(f"gridwarden.bridge.server.{module}.LOOK_EVERY", 0.05)


def rulings_in(path):
    with closing(Journal(path, read_only=True)) as journal:
        journal.verify()
        return [entry.ruling for entry in journal.entries()]


REMOVALS = {
    "the folder": shutil.rmtree,
    "the folder, by renaming": lambda data: data.rename(data.with_name("old")),
    "the journal": lambda data: (data / "table-t.sqlite").unlink(),
    "its side file": lambda data: (data / "table-t.sqlite-wal").unlink(),
}


@removes_open_files
@pytest.mark.parametrize("what", REMOVALS)
async def test_no_ruling_is_lost_with_the_data_folder(tmp_path, what):
    data = tmp_path / "data"
    async with evening(tmp_path) as desk:
        secret = desk.daemon.folder.secret()
        desk.do("damage Orc 3")
        REMOVALS[what](data)
        desk.do("damage Orc 2")
        assert len(told_gm(desk, "no ruling is lost")) == 1
        assert rulings_in(data / "table-t.sqlite") == [each.ruling for each in desk.table.journal.entries()]
        assert DataFolder(data).secret() == secret
        with pytest.raises(Problem):
            FolderLock(data).acquire()
        await asyncio.to_thread(Control(desk.daemon.config.path).call, "do", {"command": "damage Orc 1"})
    async with evening(tmp_path) as desk:
        assert desk.hp("Orc") == 8


@removes_open_files
async def test_a_folder_removed_while_idle_or_just_before_the_end_is_written_again(tmp_path):
    async with evening(tmp_path) as desk:
        desk.do("damage Orc 3")
        shutil.rmtree(tmp_path / "data")
        await until(lambda: told_gm(desk, "no ruling is lost"))
        desk.do("damage Orc 2")
        shutil.rmtree(tmp_path / "data")
    async with evening(tmp_path) as desk:
        assert desk.hp("Orc") == 9


@removes_open_files
async def test_a_backup_put_in_during_play_stays_and_so_do_the_later_rulings(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup"
    async with evening(tmp_path) as desk:
        backup.mkdir()
        desk.table.journal.copy_to(backup / "table-t.sqlite")
        before = rulings_in(backup / "table-t.sqlite")
        desk.do("damage Orc 3")
        shutil.rmtree(data)
        backup.rename(data)
        (said,) = await until(lambda: told_gm(desk, "was replaced during play"))
        assert desk.table.halted
    (rescued,) = data.glob("rescued-*.sqlite")
    assert str(rescued) in said
    assert (rulings_in(data / "table-t.sqlite"), len(rulings_in(rescued))) == (before, len(before) + 1)


@removes_open_files
async def test_a_folder_that_cannot_be_made_again_halts_the_table_and_saves_the_journal(tmp_path):
    async with evening(tmp_path) as desk:
        desk.do("damage Orc 3")
        shutil.rmtree(tmp_path / "data")
        (tmp_path / "data").write_text("in the way")
        await until(lambda: told_gm(desk, "Every ruling until now is saved"))
        (rescued,) = tmp_path.glob("rescued-*.sqlite")
        assert rulings_in(rescued)[-1].cause.text == "damage Orc 3"


async def test_a_deleted_secret_changes_no_key(tmp_path):
    async with evening(tmp_path) as desk:
        key = desk.daemon.folder.link_secret("second")
        write_config(tmp_path, {"t": BUILTIN, "second": BUILTIN})
        (tmp_path / "data" / "secret").unlink()
        with pytest.raises(ValueError, match="no secret"):
            DataFolder(tmp_path / "data").link_secret("second")
        assert desk.daemon.folder.link_secret("second") == key
        await desk.daemon.reload()
        assert desk.daemon.tables["second"].adapter.context.secret == key
        await until(lambda: told_gm(desk, "I have put it back"))
        assert DataFolder(tmp_path / "data").link_secret("second") == key


def test_a_daemon_of_the_first_release_is_noticed(tmp_path):
    lock = FolderLock(tmp_path)
    with closing(sqlite3.connect(tmp_path / "lock", isolation_level=None)) as released:
        released.execute("PRAGMA journal_mode = OFF")
        released.execute("BEGIN EXCLUSIVE")
        with pytest.raises(Problem) as raised:
            lock.acquire()
    assert raised.value.reason.key == "folder.in-use"
    lock.acquire()
    assert lock.held
    lock.release()


def rules_in(folder, damage):
    (folder / "rules").mkdir(parents=True)
    (folder / "rules" / "house.toml").write_text(house(damage))
    return folder


async def remove_and_make(folder, _):
    shutil.rmtree(folder.resolve() / "rules")
    rules_in(folder, 5)


async def remove_and_make_later(folder, desk):
    shutil.rmtree(folder / "rules")
    await until(lambda: told_gm(desk, "Not reloaded"))
    rules_in(folder, 5)


async def swap_the_folder_above(folder, _):
    real = folder.resolve()
    real.rename(real.with_name("old"))
    rules_in(real, 5)


async def retarget(folder, _):
    folder.unlink()
    folder.symlink_to(rules_in(folder.with_name("other"), 5))


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
@pytest.mark.parametrize("replace", [remove_and_make, remove_and_make_later, swap_the_folder_above, retarget])
async def test_reloading_goes_on_in_a_replaced_folder(tmp_path, replace):
    link = tmp_path / "campaign"
    link.symlink_to(rules_in(tmp_path / "first", 2))
    async with evening(tmp_path, ruleset="campaign/rules/house.toml") as desk:
        desk.do("fire 9,2")
        await replace(link, desk)
        await until(lambda: told_gm(desk, "now in force"))
        assert burn(desk) == 5
        await asyncio.sleep(0.5)  # lets every reload that the replacement caused pass
        (link / "rules" / "house.toml").write_text(house(1))
        await until(lambda: len(told_gm(desk, "now in force")), 2)
        assert burn(desk) == 1


async def test_a_clock_that_jumps_ahead_takes_no_default(tmp_path):
    async with evening(tmp_path, rules={"fire": "ask"}, question_timeout=600) as desk:
        desk.do("fire 9,2")
        burn(desk)
        desk.table.clock = lambda: time.time() + 3600
        desk.table.adapter.drag("Mara", [(-2, 1)])
        await asyncio.sleep(0.1)
        assert (len(desk.table.game.questions), desk.hp("Orc")) == (1, 14)


async def test_a_clock_that_jumps_back_delays_no_default(tmp_path):
    async with evening(tmp_path, rules={"fire": "ask"}, question_timeout=0.1) as desk:
        desk.do("fire 9,2")
        burn(desk)
        desk.table.clock = lambda: time.time() - 3600
        desk.table.adapter.drag("Mara", [(-2, 1)])
        await until(lambda: desk.hp("Orc"), 12)
