"""Formulas that only MapTool can work out, the GM's macro after damage, and the add-on's commands."""

import json

import pytest

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.adapters.maptool.campaign.vetting import vet
from gridwarden.adapters.writes import SetStat
from gridwarden.rules.model.events import Command, TableSeen, TokenSeen
from tests.maptool.clients import answer, packed, questions, texts_in, with_addon
from tests.maptool.moves import update
from tests.maptool.recorded import CRYPT, OGRE
from tests.maptool.table import Table, only

PROPERTIES = {"ac": "{guard(10)}", "dex": "3", "dexluck": "{1d6}", "strength": "12"}
FUNCTIONS = {"guard": "guard@Lib:Frame", "roll.it": "rollIt@Lib:Frame", "foreign": "x@lib:an.addon"}
MACROS = {"rollIt@Lib:Frame": "[r: 1d20]", "x@lib:an.addon": None, "part@Lib:Frame": "[h: macro.return = 2]"}


def verdict(source):
    return vet("ac", PROPERTIES, frozenset(PROPERTIES), FUNCTIONS, MACROS | {"guard@Lib:Frame": source})


@pytest.mark.parametrize(
    "source",
    [
        "[h: base = arg(0)]<!-- it's 1d6 no more -->[r: base + Strength]",
        "[h: sum = 0][h, foreach(x, '1,2'): sum = sum + x][r: sum + getLibProperty('bonus', 'Lib:Frame')]",
        '[h, macro("part@this"): ""][r: macro.return + guard(1)]',
        '[h, if(state.Prone), code: {[h: n = 1]}; {[h: n = json.get("{}", "a")]}][r: n]',
        '[r: evalMacro("{" + "Streng" + "th + 1}")]',
    ],
)
def test_a_function_that_only_calculates_passes(source):
    assert (verdict(source).harmless, verdict(source).unread) == (True, set())


@pytest.mark.parametrize(
    "source",
    [
        "[r: 10 + 1d6]",
        "[r: d20]",
        "[r: roll(1, 6)]",
        "[r: roll.it()]",
        '[r: eval(arg(0) + "d" + 6)]',
        '[r: table("Loot")]',
        "[r: DexLuck]",
        '[r: getProperty(arg(0) + "Luck")]',
        "[r: 10 + bonusPlease]",
        '[h: input("x")][r: 1]',
        "[h: Strength = 3][r: 1]",
        "[h: state.Prone = 1]",
        '[h: setProperty("Dex", 1)]',
        """[r: evalMacro("[h: setProperty('x', 1)]")]""",
        "[h, while(1): x = 1]",
        '[dialog("Hello"): {Hi}]',
        '[h: name = arg(0)][h, macro(name): ""]',
        '[h, macro("rollIt@this"): ""]',
        "[r: foreign()]",
    ],
)
def test_one_that_may_roll_prompt_change_or_hang_does_not(source):
    assert not verdict(source).harmless


def serve(table, source, value):
    """Answers as the add-on does. Returns our reports, and the properties that we asked for."""
    reports, asked = [], []
    for _ in range(6):
        reports += table.wait(0.2)
        for question in questions(table.take()):
            step = json.loads(*texts_in(question))
            asked += [each["name"] for each in step.get("asked", ())]
            texts = {"defined": FUNCTIONS, "texts": ["=" + source for _ in step.get("macros", ())]}
            reports += table.relay(answer(question, texts if "macros" in step else [[f"={value}", 3]]))
    return [(seen.token.stats["ac"], seen.quiet) for seen in only(TokenSeen, reports)], asked


def with_formula():
    table = Table()
    table.relay(update(CRYPT, OGRE, Update.PROPERTY, "AC", "{guard(10)}"))
    return table


def test_the_add_on_is_asked_again_when_the_sheet_changes_and_a_number_replaces_its_answer():
    table, source = with_formula(), "[r: arg(0) + HP]"
    assert serve(table, source, 15) == ([], [])
    with_addon(table)
    assert serve(table, source, 15) == ([(15, True)], ["ac"])
    assert serve(table, source, 15) == ([], [])
    (edit,) = table.relay(update(CRYPT, OGRE, Update.PROPERTY, "HP", "1"))
    assert (edit.token.stats["ac"], serve(table, source, 11)) == (15, ([(11, True)], ["ac"]))
    (edit,) = table.relay(update(CRYPT, OGRE, Update.PROPERTY, "AC", "9"))
    assert (edit.token.stats["ac"], serve(table, source, 11)) == (9, ([], []))


@pytest.mark.parametrize(("source", "ends_as"), [("[r: 15]", []), ("[r: 1d6]", [("{guard(10)}", True)])])
def test_on_joining_again_the_journals_value_stands_until_the_add_on_has_answered(source, ends_as):
    first = with_formula()
    with_addon(first)
    serve(first, "[r: 15]", 15)
    remembered = first.session._campaign.mirror.table()
    table = Table(first.server.campaign, remembered=remembered)
    with_addon(table)
    (seen,) = only(TableSeen, table.hear(wire.Message(set_campaign={"campaign": first.server.campaign})))
    assert (seen, serve(table, source, 15)[0]) == (remembered, ends_as)


def test_a_function_that_rolls_is_never_run():
    table = with_formula()
    with_addon(table)
    assert serve(table, "[r: 1d6]", 4) == ([], [])


def test_the_first_add_on_is_asked_only_once():
    table = with_formula()
    with_addon(table)
    table.wait(15)
    table.relay(update(CRYPT, OGRE, Update.PROPERTY, "HP", "1"))
    table.wait(15)
    assert len(questions(table.take())) == 1


@pytest.mark.parametrize("finishes", [True, False])
def test_the_gms_macro_runs_once_after_the_write_and_its_failure_is_told(finishes):
    table = Table(after_damage="Take Damage@Lib:Frame")
    hp = table.tokens["Ogre"].stats["hp"]
    table.write(SetStat(OGRE, "hp", hp, hp - 4))
    sent = table.take()
    (call,) = questions(sent)
    assert (sent[0].HasField("update_token"), call.target) == (True, "Host")
    assert set(texts_in(call)) == {CRYPT, OGRE, "Take Damage@Lib:Frame"}
    table.relay(*[answer(call, 1)] * finishes)
    table.settle()
    assert len(only(Notice, table.wait(15))) == (not finishes)


@pytest.mark.parametrize(
    ("source", "target", "heard"), [("Host", "bot", True), ("Host", "Other", False), ("Nobody", "Bot", False)]
)
def test_a_click_comes_as_a_link(source, target, heard):
    link = "gridwarden:command:" + packed({"line": "=dodge", "token": "=" + OGRE, "map": "=" + CRYPT})
    reports = Table().relay(wire.Message(exec_link={"link": link, "source": source, "target": target}))
    assert reports == [Command("dodge", "Host", True, False, OGRE, CRYPT)] * heard
