"""Sheets in the forms that campaigns really keep: read as MapTool shows them, and written back alike."""

import pytest
from attrs import evolve

from gridwarden.adapters.common.sources import Modifier, Wounds
from gridwarden.adapters.contract import Notice, Vocabulary
from gridwarden.adapters.maptool.campaign.mirror import Mirror
from gridwarden.adapters.maptool.campaign.schema import NEWEST, Update, wire
from gridwarden.adapters.maptool.campaign.sheets import Definitions, Sheets
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.adapters.maptool.campaign.unreadable import unreadable_notice
from gridwarden.adapters.maptool.network.ledger import Ledger
from gridwarden.adapters.writes import Failed, Landed, SetCondition, SetStat
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.model.board import Condition
from gridwarden.rules.model.events import TableSeen, TokenSeen
from gridwarden.rules.text.refusal import Refused
from tests.maptool import recorded
from tests.maptool.moves import new_token, update
from tests.maptool.server import copy_of
from tests.maptool.table import Table, only

ORC = "0" * 31 + "1"
WORDS = Vocabulary(
    stats={
        "hp": ("hp", "Hit Points"),
        "hp_max": ("hp_max", "MaxHP"),
        "ac": ("ac",),
        "dex": ("dex",),
        "save_dex": ("save_dex", "Dexterity save"),
    },
    conditions={"exhaustion": ("exhaustion",), "prone": ("prone",), "dead": ("dead",)},
)


def campaign(tokens, declared=(), states=()):
    real = recorded.campaign("join_gm")
    zone = copy_of(real.zones[0])
    del zone.tokens[:]
    zone.tokens.extend(tokens)
    properties = [{"name": name, "default": {"value": raw}} for name, raw in dict(declared).items()]
    definitions = {
        "types": [{"name": name, "declared": {"properties": properties}} for name in ("Basic", "Hero")],
        "states": [{"name": {"value": name}} for name in states],
    }
    return wire.Campaign(id=real.id, definitions=definitions, zones=[zone])


def table_with(own, declared=(), *, names=(), token=(), words=WORDS, settings=(), **mapped):
    """An orc whose type declares all that it holds, besides the defaults in `declared`."""
    orc = new_token("Orc", (0, 0), own, id=ORC, **dict(token))
    made = campaign([orc], dict.fromkeys(own, "") | dict(declared), names)
    return Table(made, vocabulary=evolve(words, mapped_stats=mapped), **dict(settings))


def edit(table, kind, *values):
    return table.relay(update(table.tokens["Orc"].map, ORC, kind, *values))


def after_restart(table):
    return Table(table.server.campaign, vocabulary=WORDS).tokens["Orc"].stats


@pytest.mark.parametrize(
    ("own", "declared", "mapped", "expected"),
    [
        ({"Dex": "3"}, {"AC": "{10 + Dex}"}, {}, {"ac": 13, "dex": 3}),
        ({"AC": "{10 / 3}"}, {}, {}, {"ac": 3.333333}),
        ({"AC": ""}, {"AC": "0"}, {}, {"ac": 0}),
        ({"AC": "15 (leather armor, shield)"}, {}, {}, {"ac": 15}),
        ({"AC": "value=15 ; text=shield"}, {}, {}, {"ac": 15}),
        ({"AC": "15 or 17"}, {}, {}, {"ac": "15 or 17"}),
        ({"AC": "{armour()}"}, {}, {}, {"ac": "{armour()}"}),
        ({"AC": "{10 + 1d4}"}, {}, {}, {"ac": "{10 + 1d4}"}),
        ({"HP": '{"max":9,"cur":4}'}, {}, {}, {"hp": 4, "hp_max": 9}),
        ({"A": "4", "B": "9"}, {"HP": "{A} / {B}"}, {}, {"hp": 4, "hp_max": 9}),
        ({"A": "", "B": "7/8"}, {"A": "0"}, {"hp": ("A", "B")}, {"hp": 7, "hp_max": 8}),
        ({"A": "0", "B": "7"}, {}, {"hp": ("A", "B")}, {"hp": 0}),
        ({"V": '{"a":{"b":2}}'}, {}, {"ac": "v.A.b", "dex": "V.c"}, {"ac": 2}),
        ({"V": '{"a":2}', "V.a": "5"}, {}, {"ac": "V.a"}, {"ac": 5}),
        (
            {"V": '[{"name":"Dex","save":4}]'},
            {},
            {"dex": "V.Dex.save", "ac": "V.0.save"},
            {"dex": 4, "ac": 4},
        ),
        ({"V": "{x()}"}, {}, {"ac": "V.a"}, {"ac": "{x()}"}),
        ({"V": '{"s":"Con +6, Dex -1"}'}, {}, {"dex": ("V.s.Dex", Modifier("V.d"))}, {"dex": -1}),
        ({"V": '{"s":"Con +6","d":7}'}, {}, {"dex": ("V.s.Dex", Modifier("V.d"))}, {"dex": -2}),
        (
            {"S": "15", "P": "1", "L": "5", "O": "-1"},
            {},
            {"dex": Modifier("S", "P", "", "L", "O")},
            {"dex": 4},
        ),
        ({"S": "9", "P": "0.5", "B": "3"}, {}, {"dex": Modifier("S", "P", "B")}, {"dex": 0}),
        ({"S": "15", "P": "1", "B": ""}, {}, {"dex": Modifier("S", "P", "B")}, {}),
        ({"S": "15", "P": "5", "B": "2"}, {}, {"dex": Modifier("S", "P", "B")}, {"dex": "P: 5"}),
        ({"S": "15", "P": "yes", "B": "2"}, {}, {"dex": Modifier("S", "P", "B")}, {"dex": "yes"}),
        ({"W": "", "M": "12"}, {}, {"hp": Wounds("W", "M")}, {"hp": 12, "hp_max": 12}),
        ({"W": "5", "M": "{6*2}"}, {}, {"hp": Wounds("W", "M")}, {"hp": 7, "hp_max": 12}),
        ({"W": "5", "M": ""}, {}, {"hp": Wounds("W", "M")}, {}),
        ({"W": "some", "M": "9"}, {}, {"hp": Wounds("W", "M")}, {"hp": "some"}),
        ({"A": "2", "B": "3"}, {}, {"ac": "{A * B}"}, {"ac": 6}),
        ({"DexteritySave": "1", "Dexterity Save": "2"}, {}, {}, {"save_dex": 2}),
        ({"A B": "1", "AB": "2"}, {}, {"ac": "A B", "dex": "ab"}, {"ac": 1, "dex": 2}),
        ({"A B": "1", "AB": "2"}, {}, {"ac": "A_B"}, {"ac": "A B: 1 / AB: 2"}),
    ],
)
def test_reading(own, declared, mapped, expected):
    assert table_with(own, declared, **mapped).tokens["Orc"].stats == expected


@pytest.mark.parametrize(
    ("own", "mapped", "stat", "value", "changed"),
    [
        ({"AC": "11 (hide <armor>)"}, {}, "ac", 12, {"AC": "12 (hide <armor>)"}),
        ({"HP": "7/9 (+3)"}, {}, "hp_max", 12, {"HP": "7/12 (+3)"}),
        ({"AC": "value=15 ; text=a"}, {}, "ac", 9, {"AC": "value=9 ; text=a"}),
        ({"HP": '{"max":9.0,"cur":4,"ö":[]}'}, {}, "hp", 1, {"HP": '{"max":9.0,"cur":1,"ö":[]}'}),
        ({"HP": '{"max":"9","cur":"4"}'}, {}, "hp_max", 5, {"HP": '{"max":"5","cur":"4"}'}),
        ({"V": '{"a":{"b":2},"c":1}'}, {"ac": "V.a.b"}, "ac", 5, {"V": '{"a":{"b":5},"c":1}'}),
        ({"V": '{"c":1}'}, {"ac": "V.a.b"}, "ac", 5, {"V": '{"c":1,"a":{"b":5}}'}),
        ({"V": '[{"name":"x","n":1},2]'}, {"ac": "V.x.n"}, "ac", 5, {"V": '[{"name":"x","n":5},2]'}),
        ({"V": '{"s":"Con +6, Dex +1"}'}, {"dex": "V.s.Dex"}, "dex", 3, {"V": '{"s":"Con +6, Dex +3"}'}),
        ({"A": "", "B": "7/7"}, {"hp": ("A", "B")}, "hp", 2, {"B": "2/7"}),
        ({"W": "", "M": "12"}, {"hp": Wounds("W", "M")}, "hp", 7, {"W": "5"}),
        ({"W": "5", "M": "12"}, {"hp": Wounds("W", "M")}, "hp", -1, {"W": "13"}),
        ({"AC": '{"a":1}'}, {}, "ac", 5, {"gridwarden.ac": "5"}),
        ({"V": "8"}, {"ac": "V.a"}, "ac", 5, {"gridwarden.ac": "5"}),
        ({"S": ""}, {"dex": Modifier("S")}, "dex", 2, {"gridwarden.dex": "2"}),
        ({"AC": "{armour()}"}, {}, "ac", 15, {"gridwarden.ac": "15"}),
        ({"AC": "{5+5}"}, {}, "ac", 15, {"gridwarden.ac": "15 (instead of 10)"}),
    ],
)
def test_writing_changes_one_value_and_can_be_undone(own, mapped, stat, value, changed):
    table = table_with(own, **mapped)
    was = table.tokens["Orc"].stats
    table.write(SetStat(ORC, stat, was.get(stat), value))
    assert (table.settle(), table.server.properties(ORC)) == ([Landed("w1")], own | changed)
    words = evolve(WORDS, mapped_stats=mapped)
    assert Table(table.server.campaign, vocabulary=words).tokens["Orc"].stats[stat] == value
    table.write(SetStat(ORC, stat, value, was.get(stat)))
    assert table.settle() == [Landed("w2")]
    assert Table(table.server.campaign, vocabulary=words).tokens["Orc"].stats == was


def test_damage_is_not_counted_below_none():
    table = table_with({"W": "2", "M": "12"}, hp=Wounds("W", "M"))
    table.write(SetStat(ORC, "hp", 10, 15))
    assert (table.settle(), table.server.properties(ORC)["W"]) == ([Landed("w1", {"hp": (10, 12)})], "0")


def test_each_token_type_may_have_its_own_lines():
    words = evolve(WORDS, mapped_types={"hero": {"hp": "Now"}})
    sheet = {"HP": "9/9", "Now": "4"}
    assert table_with(sheet, words=words).tokens["Orc"].stats["hp"] == 9
    assert table_with(sheet, words=words, token={"property_type": "Hero"}).tokens["Orc"].stats["hp"] == 4


def test_a_value_follows_edits_defaults_states_and_size():
    formula = '{10 + Dex - 2 * getState("Prone") - if(getSize() == "Large", 1, 0)}'
    table = table_with({"Dex": "3"}, {"AC": formula}, names=["Prone"], token={"size": 2})
    assert table.tokens["Orc"].stats["ac"] == 12
    assert edit(table, Update.PROPERTY, "Dex", "5")[0].token.stats["ac"] == 14
    assert edit(table, Update.STATE, "Prone", True)[0].token.stats["ac"] == 12
    changed = campaign([], {"Dex": "", "AC": "{Dex * 4}"}).definitions
    (seen,) = only(TableSeen, table.relay(wire.Message(set_definitions={"definitions": changed})))
    assert seen.tokens[0].stats["ac"] == 20


def test_what_follows_from_our_write_is_no_hand_edit():
    table = table_with({"Dex": "3"}, {"AC": "{10 + Dex}"})
    (seen,) = table.write(SetStat(ORC, "dex", 3, 1))
    assert (seen.quiet, seen.before.stats, seen.token.stats) == (
        True,
        {"ac": 13, "dex": 1},
        {"ac": 11, "dex": 1},
    )
    assert only(TokenSeen, table.settle()) == []


def test_a_typed_value_gives_way_to_a_hand_edit():
    table = table_with({"Dex": "3"}, {"AC": "{10 + Dex}"})
    (notice,) = only(Notice, table.write(SetStat(ORC, "ac", 13, 18)))
    table.settle()
    assert (notice.text.key, after_restart(table)["ac"]) == ("maptool.sheets.typed", 18)
    assert edit(table, Update.PROPERTY, "Dex", "4")[0].token.stats["ac"] == 14
    edit(table, Update.PROPERTY, "AC", "13")
    assert after_restart(table)["ac"] == 13


def test_typed_health_takes_damage_when_the_formula_is_beyond_us():
    table = table_with({"HP": "{vigour()}"})
    table.write(SetStat(ORC, "hp", "{vigour()}", 20), SetStat(ORC, "hp", 20, 14))
    table.settle()
    assert (table.server.properties(ORC)["HP"], after_restart(table)) == ("{vigour()}", {"hp": 14})


def test_a_fresh_monster_gets_hit_points_of_its_own_until_that_is_undone():
    bar = {"states": [{"name": "Health", "value": {"fraction": 1.0}}]}
    table = table_with({"Level": "2"}, {"MaxHP": "{Level * 10}", "HP": "{MaxHP}"}, token=bar)
    table.write(SetStat(ORC, "hp", 20, 15))
    table.settle()
    assert (table.server.properties(ORC), table.server.states(ORC)) == (
        {"Level": "2", "HP": "15"},
        {"Health": 0.75},
    )
    table.write(SetStat(ORC, "hp", 15, 20))
    assert (table.settle(), table.server.properties(ORC)) == ([Landed("w2")], {"Level": "2"})


@pytest.mark.parametrize(
    ("own", "default"),
    [({"HP": "{MaxHP}"}, ""), ({}, "{MaxHP - Hurt}"), ({}, "{Now}"), ({}, "{Now}/{MaxHP}")],
)
def test_damage_to_a_formula_is_left_to_the_gm(own, default):
    table = table_with(own | {"MaxHP": "20", "Now": "20", "Hurt": "0"}, {"HP": default})
    (failed,) = table.write(SetStat(ORC, "hp", 20, 15))
    assert (type(failed), failed.cause.key, table.take()) == (Failed, "maptool.sheets.derived-health", [])


def test_states_with_levels_and_mapped_states():
    names = ["Exhaustion 0", "Exhaustion 2", "Exhaustion 1", "Prone", "Down", "Dead"]
    table = table_with({}, names=names, words=evolve(WORDS, mapped_states={"prone": ("Down",), "dead": ()}))
    assert table.seen.showable == {"exhaustion", "prone"}
    assert edit(table, Update.STATE, "Exhaustion 0", True) + edit(table, Update.STATE, "Prone", True) == []
    (seen,) = edit(table, Update.STATE, "Exhaustion 2", True)
    assert seen.token.conditions == (Condition("exhaustion", value=2),)
    table.write(
        *(SetCondition(ORC, "exhaustion", on) for on in (False, True)), SetCondition(ORC, "prone", True)
    )
    table.settle()
    assert {name for name, on in table.server.states(ORC).items() if on} == {
        "Exhaustion 0",
        "Exhaustion 1",
        "Prone",
        "Down",
    }


def test_a_level_is_written_as_the_state_of_that_level():
    table = table_with({}, names=["Exhaustion 1", "Exhaustion 2", "Exhaustion 3"])
    for level, state in ((2, "Exhaustion 2"), (5, "Exhaustion 3"), (0, "Exhaustion 1")):
        table.write(SetCondition(ORC, "exhaustion", True, level))
        table.settle()
        assert [name for name, on in table.server.states(ORC).items() if on] == [state]


def test_maptool_is_asked_only_for_what_is_safe_and_its_answer_counts_in_a_chain():
    declared = {
        "AC": "{10 + Plate}",
        "Plate": "{armour(Kind)}",
        "Kind": "",
        "Dex": "{luck(Die)}",
        "Die": "{1d6}",
    }
    sheets = Sheets(Definitions({"Basic": declared | {"Unused": "{other()}"}}, ()), WORDS)
    token = NativeToken.read(new_token("Orc", (0, 0)))
    answered = evolve(token, evaluated={"plate": "6"})
    assert (sheets.beyond(token), sheets.beyond(answered)) == ({"Plate"}, {"Plate"})
    assert (sheets.stats(answered)["ac"], sheets.inputs(token)) == (16, set(declared))


def test_the_gm_hears_of_many_unreadable_stats_in_one_line():
    tokens = [new_token(f"Orc {n:02}", (0, 0)) for n in range(40)]
    tokens += [
        new_token("Mara", (0, 0), {"AC": "12", "Dex": "{x()}"}),
        new_token("Tork", (0, 0), {"AC": "9"}),
    ]
    made = campaign(tokens, {"AC": "{armour()}"})
    mirror = Mirror("", Sheets(Definitions.read(made.definitions), WORDS))
    mirror.load(made, NEWEST, None)
    mirror.table()
    said = catalogue("en").render(unreadable_notice(mirror).text)
    assert "ac of Orc 00, Orc 01, Orc 02, Orc 03, Orc 04 and 35 more; dex of Mara." in said


def test_the_gms_macro_is_called_after_a_change_of_health_only(monkeypatch):
    calls = []
    monkeypatch.setattr(
        Ledger, "call_macro", lambda _, slot, macro: calls.append((slot.native.properties, macro))
    )
    table = table_with({"HP": "9", "AC": "1"}, settings={"after_damage": "Refresh@Lib:Sheet"})
    table.write(SetStat(ORC, "ac", 1, 2), SetStat(ORC, "hp", 9, 4))
    assert calls == [({"HP": "4", "AC": "2"}, "Refresh@Lib:Sheet")]


def test_a_macro_must_be_named_with_its_place():
    with pytest.raises(Refused) as raised:
        table_with({}, settings={"after_damage": "Refresh"})
    assert catalogue("de").render(raised.value.reason).startswith("after_damage muss aussehen wie")
