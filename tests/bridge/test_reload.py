"""Editing files in mid-fight, restarts, and questions that run out of time."""

from contextlib import asynccontextmanager

import pytest

from gridwarden.adapters.writes import Channel
from gridwarden.rules.model.events import Command
from tests.harness import daemon_with, until, write_config

BUILTIN = {"adapter": "builtin", "ruleset": "house.toml"}


def house(damage):
    return f'extends = "chaos"\n[settings]\nfire_damage = {damage}\nfire_cl = 99\n'


def in_place(path, content):
    path.write_text(content)


def by_rename(path, content):
    path.with_suffix(".tmp").write_text(content)
    path.with_suffix(".tmp").replace(path)


def with_backup(path, content):
    path.rename(path.with_suffix(".bak"))
    with path.open("w") as file:
        for line in content.splitlines(keepends=True):
            file.write(line)
            file.flush()


def told_gm(desk, words):
    return [say.text for say in desk.table.adapter.chat if say.channel is Channel.GM and words in say.text]


@asynccontextmanager
async def evening(folder, **keys):
    if not (folder / "house.toml").exists():
        in_place(folder / "house.toml", house(2))
    async with daemon_with(folder, BUILTIN | keys) as desk:
        await until(lambda: desk.table.joined)
        yield desk


def burn(desk):
    """What it costs the orc to walk through a fire and back."""
    before = desk.hp("Orc")
    desk.table.adapter.drag("Orc", [(9, 2), (8, 2)])
    return before - desk.hp("Orc")


@pytest.mark.parametrize("save", [in_place, by_rename, with_backup])
async def test_house_rules_are_reloaded_however_they_are_saved(tmp_path, save):
    async with evening(tmp_path) as desk:
        desk.do("fire 9,2")
        assert burn(desk) == 2
        save(tmp_path / "house.toml", house(5))
        await until(lambda: told_gm(desk, "now in force"))
        assert burn(desk) == 5
        journal = desk.table.journal
        in_force = [journal.rules(each.rules) for each in journal.entries() if each.ruling.dice]
        assert [rules.source["settings"]["fire_damage"]["value"] for rules in in_force] == [2, 5]


async def test_a_broken_file_leaves_the_last_good_one_running(tmp_path):
    async with evening(tmp_path) as desk:
        desk.do("fire 9,2")
        in_place(tmp_path / "house.toml", house("'5 +'"))
        (said,) = await until(lambda: told_gm(desk, "Not reloaded"))
        assert 'house.toml, line 3: settings.fire_damage.value: "5 +" ends too early' in said
        assert burn(desk) == 2
        in_place(tmp_path / "house.toml", house(3))
        await until(lambda: told_gm(desk, "in order again"))
        assert burn(desk) == 3


async def test_the_configuration_is_reloaded_and_can_add_a_table(tmp_path):
    async with evening(tmp_path) as desk:
        desk.do("fire 9,2")
        write_config(tmp_path, {"t": BUILTIN | {"rules": {"fire": "off"}}, "second": BUILTIN})
        await until(lambda: "second" in desk.daemon.tables and desk.daemon.tables["second"].joined)
        assert burn(desk) == 0


async def test_editing_an_encounter_leaves_its_sprung_traps_sprung(tmp_path):
    first = 'map = "crypt"\n[[areas]]\ncells = "9,2"\ndamage = 3\n'
    in_place(tmp_path / "e.toml", first)
    async with evening(tmp_path, encounters=["e.toml"]) as desk:
        assert burn(desk) == 3
        by_rename(tmp_path / "e.toml", first + '[[areas]]\ncells = "9,2"\ndamage = 1\n')
        await until(lambda: len(desk.table.game.areas), 2)
        assert burn(desk) == 1
    async with evening(tmp_path, encounters=["e.toml"]) as desk:
        assert burn(desk) == 0
    async with evening(tmp_path) as desk:
        assert desk.table.game.areas == {}


async def test_traps_questions_and_undo_survive_a_restart(tmp_path):
    async with evening(tmp_path, rules={"fire": "ask"}) as desk:
        for line in ("fire 9,2", "trap 0,0 damage=1", "damage Tork 5"):
            desk.do(line)
        assert burn(desk) == 0
    async with evening(tmp_path, rules={"fire": "ask"}) as desk:
        assert "trap: 0,0" in desk.do("areas")
        desk.do("answer str")
        assert desk.hp("Orc") == 12
        desk.do("force undo 4")
        assert desk.table.adapter.tokens["Tork"].stats["hp"] == 16


async def test_a_question_takes_its_default_after_a_time(tmp_path):
    async with evening(tmp_path, rules={"fire": "ask"}, question_timeout=0.05) as desk:
        desk.do("fire 9,2")
        assert burn(desk) == 0
        await until(lambda: desk.hp("Orc"), 12)
        assert desk.table.game.questions == {}


@pytest.mark.parametrize(
    ("allowed", "hp", "dodges"), [(True, 13, True), ("players", 14, True), (False, 14, False)]
)
async def test_the_gm_can_limit_chat_commands(tmp_path, allowed, hp, dodges):
    async with evening(tmp_path, chat_commands=allowed) as desk:
        desk.table.report(Command("damage Orc 1", "GM", gm=True))
        desk.table.report(Command("dodge", "Alice", gm=False))
        assert (desk.hp("Orc"), desk.conditions("Mara") == ["dodging"]) == (hp, dodges)
        desk.do("damage Orc 1")


async def test_a_slip_is_told_at_the_start_and_a_new_one_on_reloading(tmp_path):
    slip = house(2) + "[hazards.gas]\ntype = 'fier'\n"
    in_place(tmp_path / "house.toml", slip)
    async with evening(tmp_path) as desk:
        assert len(told_gm(desk, "house.toml, line 6:")) == 1
        in_place(tmp_path / "house.toml", slip + "unless = \"'hp > 3'\"")
        await desk.daemon.reload()
        assert (len(told_gm(desk, "Warning:")), len(told_gm(desk, "house.toml, line 7:"))) == (2, 1)
