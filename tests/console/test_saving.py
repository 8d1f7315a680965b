"""What the console's forms write, and that it is in force when they say so."""

import tomllib

import pytest

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.config.encounters import load_encounter
from gridwarden.bridge.config.rulesets import shipped
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.support.errors import Problem
from tests.console.conftest import TOKENS
from tests.harness import daemon_with, until, write_config
from tests.review.evening import foe, hero

pytestmark = pytest.mark.asyncio(loop_scope="module")

HOUSE = """# Unsere Regeln, für Freitag
extends = "chaos"
weapons.large.bonus = 1 # mine

[Settings]
Pool_Base = 5  # agreed in May
trap_damage = { value = 4, en = "ouch" }

[hazards.acid]
damage = 2
"""


def setting(desk, key):
    return desk.table.pack.settings[key].value.source


async def saved(page, ask, **details):
    answer = await page.ask(ask, **details)
    assert not answer.get("refused"), answer["said"]
    return answer


@pytest.mark.parametrize("pack", shipped())
async def test_each_pack_can_be_shown_and_its_forms_saved_unchanged(tmp_path, connect, pack):
    async with daemon_with(tmp_path, {"adapter": "builtin", "ruleset": pack}, language="de") as desk:
        page = await connect(desk)
        rules = page.told("rules")
        labelled = [*rules["options"], *(field for editor in rules["editors"] for field in editor["fields"])]
        assert [field["key"] for field in labelled if field["name"] == field["key"].replace("_", " ")] == []
        before = {key: each.value for key, each in desk.table.pack.settings.items()}
        await saved(page, "save-settings", values={each["key"]: each["value"] for each in rules["settings"]})
        assert {key: each.value for key, each in desk.table.pack.settings.items()} == before
        for editor in rules["editors"]:
            entry = editor["entries"][-1]
            await saved(
                page,
                "save-entry",
                section=editor["section"],
                key=entry["key"],
                values=entry["values"],
                formulas=True,
            )


async def test_house_rules_keep_what_was_written_by_hand(start, connect, tmp_path):
    path = tmp_path / "house.toml"
    path.write_bytes(HOUSE.replace("\n", "\r\n").encode("cp1252"))
    desk = await start(table={"ruleset": "house.toml"})
    page = await connect(desk)
    await saved(page, "save-settings", values={"pool_base": "6", "trap_damage": "2W6", "trap_stops": False})
    assert setting(desk, "pool_base") == "6"
    await saved(page, "save-entry", section="weapons", key="small", values={"dice": "−1", "reach": "1,5"})
    content = path.read_bytes().decode()
    for kept in ("# Unsere Regeln, für Freitag\r\n", "Pool_Base = 6  # agreed in May", "bonus = 1 # mine"):
        assert kept in content
    assert tomllib.loads(content) == {
        "extends": "chaos",
        "Settings": {"Pool_Base": 6, "trap_damage": {"value": "2W6", "en": "ouch"}, "trap_stops": False},
        "weapons": {"large": {"bonus": 1}, "small": {"dice": -1, "reach": 1.5}},
        "hazards": {"acid": {"damage": 2}},
    }


async def test_values_that_would_distort_the_rules_are_refused(start, connect, tmp_path):
    page = await connect(await start())
    for formulas in (False, True):
        for values in ({"armor_per_die": "0"}, {"success_from": "9"}, {"pool_base": "strr"}, {"fire_cl": ""}):
            assert (await page.ask("save-settings", values=values, formulas=formulas))["refused"], values
        for values in ({"dice": "2W6"}, {"reach": "−1"}, {"name": "large"}, {"bonus": "1.5"}):
            answer = await page.ask(
                "save-entry", section="weapons", key="small", values=values, formulas=formulas
            )
            assert answer["refused"], values
    assert (await page.ask("save-settings", values={"success_from": "9"}))["said"] == [
        "The lowest face of a D6 that is a success: This must be a whole number from 1 to 6."
    ]
    assert not (tmp_path / "house-rules.toml").exists()


async def test_a_first_house_rule_overwrites_no_file(start, connect, tmp_path):
    (tmp_path / "house-rules.toml").write_text("mine", "utf-8")
    page = await connect(await start())
    for name in ("pool_base", "fire_cl"):
        await saved(page, "save-settings", values={name: "4"})
    written = tomllib.loads((tmp_path / "house-rules-2.toml").read_text("utf-8"))
    assert written["settings"] == {"pool_base": 4, "fire_cl": 4}
    assert (tmp_path / "house-rules.toml").read_text("utf-8") == "mine"


async def test_a_new_condition_and_a_card_that_gives_it_work_at_once(start, connect):
    desk = await start({"Mara": hero([0, 0]), "Ogre": foe([1, 0])})
    page = await connect(desk)
    values = {"name": "Übel dran", "rounds": "2", "bars": ["move"], "rolls": ["attack"], "add": "-3"}
    key = (await saved(page, "save-entry", section="conditions", key="", values=values))["key"]
    values = {"name": "Fusel", "kind": "potion", "deals": "2W6", "gives": key}
    card = (await saved(page, "save-entry", section="cards", key="", values=values))["key"]
    await saved(page, "save-entry", section="cards", key=card, values={"heals": "1"})
    assert "Übel dran" in desk.do("potion Fusel", actor="Mara", dice=[3, 4])
    assert desk.hp("Mara") == 14
    desk.do("move 0,1", actor="Mara", refused=True)
    assert "Übel dran 3" in desk.do("attack Ogre", actor="Mara", dice=[5])

    assert (await page.ask("remove-entry", section="conditions", key=key))["refused"]
    await saved(page, "remove-entry", section="cards", key=card)
    await saved(page, "remove-entry", section="conditions", key=key)
    assert key not in desk.table.pack.conditions


async def test_one_tables_broken_file_stops_no_other(start_two, connect, tmp_path):
    other = tmp_path / "other.toml"
    other.write_text('extends = "chaos"\n[settings]\npool_base = "3 +"\n', "utf-8")
    desk = await start_two(second={"ruleset": "other.toml"})
    page = await connect(desk)
    assert list(desk.daemon.tables) == ["t"]
    assert "other.toml, line 3" in page.told("status")["broken"]["u"]
    await saved(page, "save-settings", values={"fire_cl": "5"})
    assert setting(desk, "fire_cl") == "5"

    other.write_text('extends = "chaos"\n', "utf-8")
    await until(lambda: "u" in desk.daemon.tables and desk.daemon.tables["u"].joined)
    other.write_text("extends = ", "utf-8")
    await until(lambda: list(desk.daemon.broken), ["u"])
    await saved(page, "save-settings", values={"fire_cl": "6"})
    assert (setting(desk, "fire_cl"), list(desk.daemon.tables)) == ("6", ["t", "u"])
    told = {
        name: " ".join(say.text for say in table.adapter.chat) for name, table in desk.daemon.tables.items()
    }
    assert ("other.toml" in told["t"], "other.toml" in told["u"]) == (False, True)


async def test_a_daemon_whose_only_table_is_broken_does_not_start(tmp_path):
    config = load_config(
        write_config(tmp_path, {"t": {"adapter": "builtin", "ruleset": "gone.toml"}}), sparing=True
    )
    with pytest.raises(Problem) as raised:
        await Daemon(config).__aenter__()
    assert raised.value.file == tmp_path / "gone.toml"


async def test_what_cannot_come_into_force_is_not_saved(start_two, connect, tmp_path):
    house, crypt = tmp_path / "house.toml", tmp_path / "crypt.toml"
    house.write_text('extends = "chaos"\n[conditions.wet]\nen = "wet"\n', "utf-8")
    crypt.write_text('map = "Crypt"\n[[areas]]\ncells = "4,4"\ncondition = "wet"\n', "utf-8")
    desk = await start_two({"ruleset": "house.toml"}, {"ruleset": "house.toml", "encounters": ["crypt.toml"]})
    page, before = await connect(desk), house.read_bytes()
    answer = await page.ask("remove-entry", section="conditions", key="wet")
    assert "Not saved" in answer["said"][0] and "crypt.toml" in answer["said"][0]

    crypt.write_text("map = ", "utf-8")
    second = await connect(desk, "&table=u")
    assert (await second.ask("save-settings", values={"fire_cl": "5"}))["refused"]
    assert house.read_bytes() == before
    await saved(second, "switch-encounter", name="crypt", on=False)
    assert desk.daemon.broken == {}


async def test_an_encounter_loads_as_it_was_painted(start, connect, tmp_path):
    desk = await start()
    page = await connect(desk)
    desk.do('trap -2,0..1,1 5,0 damage=2d6 save=ref cl=3 stop effect=4,4 name="Tür \\ 1"')
    desk.do("no-cover everywhere")
    painted = [(a.hazard, a.cells, a.effect, a.options, a.name) for a in desk.table.game.areas.values()]
    await saved(page, "save-encounter", name="Gruft", map="map")
    (loaded,) = load_config(desk.daemon.config.path).tables["t"].encounters
    for areas in (loaded.areas, desk.table.game.areas.values()):
        assert [(a.hazard, a.cells, a.effect, a.options, a.name) for a in areas] == painted
    desk.do("remove no-cover")
    assert (await page.ask("save-encounter", name="gruft", map="map"))["exists"]
    assert load_encounter(loaded.path, desk.table.pack) == loaded
    await saved(page, "save-encounter", name="Gruft", map="map", replace=True)
    assert len(load_encounter(loaded.path, desk.table.pack).areas) == 1


@pytest.mark.parametrize("first", ["A", "B"])
async def test_traps_that_two_encounters_share_outlast_either(start, connect, first):
    desk = await start(TOKENS)
    page = await connect(desk)
    desk.do("trap 1,0 damage=3")
    for name in "AB":
        await saved(page, "save-encounter", name=name, map="map")
    desk.do("move 1,0", actor="Mara")
    await saved(page, "switch-encounter", name=first, on=False)
    assert ([area.used for area in desk.table.game.areas.values()], desk.hp("Mara")) == ([1], 17)
    await saved(page, "switch-encounter", name="AB".replace(first, ""), on=False)
    assert desk.table.game.areas == {}
    await saved(page, "switch-encounter", name=first, on=True)
    assert [area.used for area in desk.table.game.areas.values()] == [0]
    listed = (await page.ask("encounters"))["encounters"]
    assert [(each["name"], each["on"], each["hazards"]) for each in listed] == [
        (n, n == first, 1) for n in "AB"
    ]
