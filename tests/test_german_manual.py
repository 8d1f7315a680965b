"""The German pages' commands work, and their recipes build what the English ones do.

Their worked examples and links are tested with all others, in `test_manual.py`. A table of commands has a
comment before it, like an example's. Its commands are those in the column that tells the reader to type.
"""

import re
import tomllib

import pytest
from attrs import evolve

from gridwarden.bridge.config.rulesets import DEMO, PACKS
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.bridge.table.status import words_of
from gridwarden.rules.mechanics.areas import hazard_of
from gridwarden.rules.model.events import Command
from tests.dungeon.support import dungeon, piece
from tests.harness import ROOT, Scene
from tests.rules.cast import foe, hero

DOCS = ROOT / "docs"
GERMAN = DOCS / "de"
TWINS = sorted(page.name for page in GERMAN.glob("*.md"))
TABLES = [
    pytest.param(tomllib.loads(f"stage = {{ {stage} }}")["stage"], rows, id=name)
    for name in TWINS
    for stage, rows in re.findall(
        r"(?m)^<!-- commands: (.*) -->\n((?:\|.*\n)+)", (GERMAN / name).read_text("utf-8")
    )
]


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", TWINS)
def test_a_german_page_links_to_its_english_twin(name):
    assert f"](../{name})" in (GERMAN / name).read_text("utf-8")


@pytest.mark.parametrize("name", ["tasks.md", "players.md", "turns.md", "conditions.md", "dungeon.md"])
def test_an_english_page_links_back_and_has_the_same_examples(name):
    english, german = ((folder / name).read_text("utf-8") for folder in (DOCS, GERMAN))
    assert f"](de/{name})" in english
    assert german.count("<!-- example:") >= english.count("<!-- example:")


@pytest.mark.parametrize(("stage", "rows"), TABLES)
def test_the_commands_in_a_table_are_carried_out(stage, rows):
    head, _, *body = ([cell.strip() for cell in row.split("|")] for row in rows.splitlines())
    column = next(index for index, title in enumerate(head) if title in ("Schreibe", "Flüstere", "Beispiel"))
    simulation = Simulation(load_scenario(PACKS / stage["ruleset"] / DEMO), "de")
    simulation.dice.script(stage.get("dice"))
    for line in stage.get("before", ()):
        assert not simulation.table.command(Command(line)).refused, line
    for line in (line for row in body for line in re.findall(r"`(.+?)`", row[column])):
        ruling = simulation.table.command(Command(line))
        said = " ".join(words_of(simulation.table, ruling))
        assert not ruling.refused, (line, said)
        assert "Verstanden:" not in said or not stage.get("exact", True), (line, said)


def built(folder, recipe, language, first_map, second_map):
    """The hazards that a recipe lays, with each of the GM's own names and texts cut down to its presence."""
    folder.mkdir()
    names = ("Goblin", "Archer", "Schütze", "Wolf")
    tokens = {name: piece(20, row, "foes") for row, name in enumerate(names)}
    maps = {"map": first_map, "maps": {second_map: {}}, "doors": [[1, 1, 2, 1]]}
    scene = dungeon(folder, language=language, tokens=tokens, **maps)
    for line in recipe.splitlines():
        assert "Verstanden:" not in scene.do(line)
    for area in scene.table.game.areas.values():
        hazard = hazard_of(scene.table.pack, area)
        own = ("text", "tell", "sound", "teleport_map", "arms", "disarms", "fires", "reveals")
        dice = {key: each.tree for key in ("damage", "attack") if (each := getattr(hazard, key))}
        present = {key: bool(getattr(hazard, key)) for key in own}
        yield area.hazard, area.cells, area.effect, area.armed, evolve(hazard, **present, **dice)


@pytest.mark.parametrize(
    ("english", "german"),
    list(zip(blocks(DOCS / "dungeon.md", "text"), blocks(GERMAN / "dungeon.md", "text"), strict=True)),
    ids=lambda recipe: recipe.split()[-1],
)
def test_a_german_recipe_builds_what_the_english_one_does(tmp_path, english, german):
    expected = list(built(tmp_path / "en", english, "en", "Crypt", "Cellar"))
    assert expected
    assert list(built(tmp_path / "de", german, "de", "Gruft", "Keller")) == expected


def test_the_lever_is_pulled_in_german(tmp_path):
    scene = dungeon(tmp_path, language="de")
    for line in next(each for each in blocks(GERMAN / "dungeon.md", "text") if "Hebel" in each).splitlines():
        scene.do(line)
    scene.types("Ada", "benutze Hebel")
    assert [area.name for area in scene.table.game.areas.values() if not area.armed] == ["Grube"]


@pytest.mark.parametrize("line", ["ich werfe den wolf um", "stell dem wolf ein bein"])
def test_the_house_rules_words_are_understood(tmp_path, line):
    rules = blocks(GERMAN / "chat.md", "toml")[0]
    scene = Scene(tmp_path, house_rules=rules, language="de", tokens={"Mara": hero(), "Wolf": foe(1, 0)})
    scene.do(line, actor="Mara")
    assert f"`{line}`" in (GERMAN / "chat.md").read_text("utf-8")
    assert scene.conditions("Wolf") == ["prone"]


@pytest.mark.parametrize(("answer", "hp"), [("antwort journal", 6), ("antwort tisch", 10)])
def test_the_question_after_an_outage_is_as_the_page_quotes_it(tmp_path, answer, hp):
    page = (GERMAN / "reliability.md").read_text("utf-8")
    scene = Scene(tmp_path, language="de", tokens={"Mara": hero(), "Ork": foe(1, 0)})
    for line in ("setzen Ork lp=10", "beginn"):
        scene.do(line)
    saved = dict(scene.board.tokens)
    scene.do("schaden Ork 4")
    scene.board.tokens = saved
    scene.board.relearn(scene.board.vocabulary)
    assert " ".join(re.findall(r"(?m)^> (.*)", page)) in scene.chat("GM")[-1]
    assert f"`{answer}`" in page
    scene.do(answer)
    assert scene.hp("Ork") == hp
