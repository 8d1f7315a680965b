"""Every number that a GM can set has a limit, and docs/limits.md states it as the code has it."""

import re

import pytest

from gridwarden.adapters.foundry import wire
from gridwarden.adapters.maptool.macro.adapter import LARGEST_REQUEST
from gridwarden.adapters.maptool.network import frames
from gridwarden.bridge.config import configuration, scenario
from gridwarden.bridge.console import fields, requests, sheet_view
from gridwarden.bridge.console.editors import editor
from gridwarden.bridge.support import files
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.table import pace
from gridwarden.rules.commands import play, request
from gridwarden.rules.mechanics import hands, movement, turns
from gridwarden.rules.mechanics.conditions import game_time
from gridwarden.rules.mechanics.dungeon import chains, creatures, shifting
from gridwarden.rules.model.events import Command
from gridwarden.rules.runtime import casting, effort, evaluation
from gridwarden.rules.schema import hazard_options, parsing
from gridwarden.rules.schema.hazard_options import MAX_SPREAD, MOST, OPTIONS, OptionKind
from gridwarden.rules.text import cells, reading
from gridwarden.rules.text.sentences import text
from gridwarden.rules.understanding import lines
from tests.dungeon.support import dungeon, piece
from tests.harness import ROOT, write_config

PAGE = (ROOT / "docs" / "limits.md").read_text("utf-8")
MEGABYTE = 2**20
STATED = {
    "A number by itself": [reading.MAX_DIGITS],
    "A number in a formula": [parsing.MAX_WRITTEN_DIGITS],
    "The result of a formula": [len(str(evaluation.MAX_NUMBER - 1))],
    "A cell's column or row": [len(str(requests.FURTHEST_CELL - 1))],
    "A roll": [parsing.MAX_DICE, parsing.MAX_SIDES],
    "Dice that explode": [casting.MAX_AGAIN, parsing.MAX_DICE],
    "A modifier": [play.MAX_TWEAK],
    "`time`": [0, game_time.MAX_DAYS],
    "A path": [movement.MAX_PATH],
    "A jump": [turns.MAX_ROUNDS_JUMPED],
    "Copies of one card": [hands.MAX_COPIES],
    "The length of a command": [request.MAX_LENGTH],
    "A line in your own words": [lines.MAX_WORDS, lines.MAX_LENGTH],
    "Commands of one player": [pace.PER_SECOND, pace.BURST],
    "The cells of a hazard": [cells.MAX_CELLS],
    "`radius`": [MAX_SPREAD, cells.MAX_CELLS],
    "`spread`": [MAX_SPREAD],
    "`grows`": [MAX_SPREAD],
    "An area that grows": [shifting.MAX_GROWN],
    "`push`": [hazard_options.MAX_OFFSET],
    "`lasts` and `delay`": [0, hazard_options.MAX_ROUNDS],
    "`chance`": [0, MOST["chance"]],
    "`successes`": [0, MOST["successes"]],
    "`shots`": [0, MOST["shots"]],
    "`minutes` and `hours`": [0, game_time.MAX_DAYS],
    "A chain of hazards": [chains.MAX_LINKS],
    "A teleport": [creatures.MAX_ASIDE],
    "A list in an option": [hazard_options.MAX_NAMES],
    "A text in an option": [hazard_options.MAX_TEXT],
    "A formula": [parsing.MAX_LENGTH, parsing.MAX_NESTING],
    "The steps of one rule": [parsing.MAX_STEPS],
    "Rules that call each other": [effort.MAX_DEPTH],
    "One ruling": [effort.MAX_WORK, effort.PER_TOKEN],
    "An initiative `deck`": [2, parsing.MAX_SIDES],
    "The size of a configuration": [files.MAX_SIZE // MEGABYTE],
    "A table's name": [configuration.MAX_NAME],
    "A token's `size`": [1, scenario.MAX_SIZE],
    "A stat |": [sheet_view.LARGEST_STAT],
    "The name of a new": [editor.MAX_NAME],
    "A text in a form": [fields.MAX_TEXT],
    "The title and notes": [requests.MAX_TITLE, requests.MAX_NOTES],
    "A MapTool message": [frames.FRAME_LIMIT // MEGABYTE, frames.MESSAGE_LIMIT // MEGABYTE],
    "A request of the MapTool add-on": [LARGEST_REQUEST // MEGABYTE],
    "A Foundry message": [wire.MESSAGE_LIMIT // MEGABYTE],
}
"""How a row begins, and the first numbers of its limit."""

NUMERIC = [
    name
    for name, kind in OPTIONS.items()
    if kind in (OptionKind.NUMBER, OptionKind.AMOUNT, OptionKind.LENGTH, OptionKind.OFFSET)
]
ODD = ["9" * 400, "9" * 15, "999999", "-5", "1.5"]
COMMANDS = [
    "damage Ada {}",
    "damage Ada {}d6",
    "damage Ada 5 save=dex dc={}",
    "heal Ada {}",
    "set Ada hp={}",
    "time {} rounds",
    "order Ada initiative={}",
    "join Orc initiative={}",
    "modify Ada +{}",
    "put Ada {},0",
    "Ada: check dex dc=10 dice={}",
    *(f"condition Ada poisoned {key}={{}}" for key in ("rounds", "minutes", "days", "value", "damage")),
    *(
        f"trap 1,0 condition=prone {name}={{}}{',0' if OPTIONS[name] is OptionKind.OFFSET else ''}"
        for name in NUMERIC
    ),
]


def house_rules(entry):
    return f'format = 2\nextends = "dnd5e"\n{entry}\n'


@pytest.mark.parametrize("start", STATED)
def test_the_page_has_the_codes_numbers(start):
    (row,) = (row for row in PAGE.splitlines() if row.startswith(f"| {start}"))
    stated = [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", row.split("|")[2])]
    assert stated[: len(STATED[start])] == STATED[start]


def test_the_page_names_every_number_of_a_hazard():
    assert [name for name in (*NUMERIC, *MOST) if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize("line", COMMANDS)
def test_play_goes_on_after_an_odd_number(tmp_path, line):
    for number in ODD:
        scene = dungeon(tmp_path, order=["Ada", "Orc"])
        scene.table.command(Command(line.format(number)))
        scene.board.drag("Ada", [(2, 0)])
        for each in ("next", "next", "end", "time 1 hour"):
            scene.do(each)
        crashed = scene.table.catalogue.render(text("table.fault"))
        assert [said for said in scene.chat("GM") if crashed in said] == [], number


@pytest.mark.parametrize(
    ("line", "digits"),
    [
        ("damage Orc 1234567890", 9),
        ("damage Orc 1234567890d6", 9),
        ("heal Orc 1d1234567890", 9),
        ("trap 1,0 damage=2d6+1234567890", 9),
        ("set Orc hp=1234567890123456", 15),
        ("order Orc initiative=-1234567890123456", 15),
        ("condition Orc prone minutes=1234567890123456", 15),
        ("trap 1,0 uses=1234567890123456", 15),
    ],
)
@pytest.mark.parametrize(
    ("language", "words"), [("en", "at most {} digits"), ("de", "höchstens {} Stellen")], ids=["en", "de"]
)
def test_a_number_that_is_too_long_is_told_its_limit(tmp_path, line, digits, language, words):
    scene = dungeon(tmp_path, language=language)
    assert words.format(digits) in scene.do(line, refused=True)
    shorter = line.replace("1234567890", "123456789")
    assert words.format(digits) not in scene.types("GM", shorter)


@pytest.mark.parametrize(
    ("entry", "key"),
    [
        ("[settings]\nround_seconds = 1234567890", "read.too-many-digits"),
        ("[hazards.volley]\nheight = 1e300", "read.too-many-digits"),
        (f"[hazards.volley]\nuses = {'9' * 400}", "read.too-many-digits"),
        ("[hazards.volley]\nheight = inf", "read.not-number"),
        ("[hazards.volley]\nheight = nan", "read.not-number"),
        ("[hazards.volley]\nshots = 1001", "option.range"),
        ("[hazards.volley]\nshots = -1", "option.range"),
        ("[hazards.volley]\nshots = 1.5", "read.not-whole"),
    ],
    ids=lambda each: each[-24:],
)
def test_a_house_rule_with_a_number_past_its_limit_is_refused(tmp_path, entry, key):
    with pytest.raises(Problem) as caught:
        dungeon(tmp_path, house_rules=house_rules(entry))
    assert caught.value.reason.args["cause"].args["cause"].key == key


@pytest.mark.parametrize(
    ("table", "web", "key"),
    [
        ({"question_timeout": 10**15}, {}, "read.too-many-digits"),
        ({"question_timeout": -1}, {}, "number.too-small"),
        ({}, {"port": 65536}, "config.port"),
        ({}, {"port": -1}, "config.port"),
        ({}, {"port": 1.5}, "read.not-whole"),
    ],
)
def test_a_configuration_with_a_number_past_its_limit_is_refused(tmp_path, table, web, key):
    path = write_config(tmp_path, {"t": {"adapter": "builtin", "ruleset": "chaos", **table}}, web=web)
    with pytest.raises(Problem) as caught:
        configuration.load_config(path)
    assert caught.value.reason.args["cause"].args["cause"].key == key


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_senseless_number_is_refused_at_once_with_its_limit(tmp_path, language):
    scene, is_german = dungeon(tmp_path, language=language), language == "de"
    scene.do("trap 2,0 name=Pit damage=1d4-2 condition=prone minutes=0 joins=-3 save=dex dc=-1")
    from_zero, days = ("the least is 0", "das Minimum ist 0"), ("36500 days", "36500 Tage")
    for line, words in {
        "trap 1,0 damage=-5": ('-5 is too small for "damage"', "-5 ist zu klein für „schaden“"),
        "trap 1,0 damage=1d4-9": from_zero,
        "trap 1,0 condition=prone minutes=-3": from_zero,
        "trap 1,0 condition=prone hours=999999": days,
        "trap 1,0 condition=prone hours=1000d1000": days,
        "trap 1,0 attack=d20/0": ("divides by zero", "durch null"),
        "adjust Pit rounds=-1": from_zero,
        "condition Ada prone damage=1-5": from_zero,
        "condition Ada prone rounds=0": ("the least is 1", "das Minimum ist 1"),
        "time -1 rounds": ("more than 0", "mehr als 0"),
        "Ada: fall feet=-5": from_zero,
        "Ada: fireball 9,9 damage=-5": from_zero,
    }.items():
        assert words[is_german] in scene.do(line, refused=True), line


def test_an_encounter_with_a_senseless_number_warns_and_still_works(tmp_path):
    entry = 'map = "Map"\n[[areas]]\nname = "Pit"\ncells = "1,0"\ndamage = -5\nstop = true\n'
    (tmp_path / "crypt.toml").write_text(entry, "utf-8")
    scene = dungeon(tmp_path, encounters=["crypt.toml"])
    assert 'About Pit: -5 is too small for "damage"; the least is 0.' in "".join(scene.chat("GM"))
    scene.do("adjust Pit uses=2")
    scene.do("Ada: move 3,0")
    assert (scene.token("Ada").at, scene.hp("Ada")) == ((1, 0), 30)


def test_the_most_shots_are_all_fired(tmp_path):
    rules = house_rules(f"[hazards.volley]\nshots = {MOST['shots']}\ndamage = 1")
    scene = dungeon(tmp_path, house_rules=rules, tokens={"Ada": piece(0, 0, stats={"hp": 2000})})
    scene.do("volley 1,0")
    scene.do("Ada: move 1,0")
    assert scene.hp("Ada") == 2000 - MOST["shots"]


def test_a_negative_spread_is_not_called_too_large(tmp_path):
    assert "between 0 and 50" in dungeon(tmp_path).do("trap 1,0 spread=-1", refused=True)


def test_a_length_in_feet_drifts_no_further_than_one_in_cells(tmp_path):
    rules = house_rules('[hazards.cloud]\ndrifts_away = "999999ft"')
    scene = dungeon(tmp_path, house_rules=rules, order=["Ada", "Orc"])
    for line in ("cloud 1,0 by=Ada", "next", "next"):
        scene.do(line)
    assert [area.cells for area in scene.table.game.areas.values()] == [{(1 + MAX_SPREAD, 0)}]
