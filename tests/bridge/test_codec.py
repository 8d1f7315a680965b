"""The bytes of journal format 1, written out so that no change of library alters them."""

import msgpack
import pytest
from attrs import evolve

from gridwarden.bridge.journal.codec import decode, encode
from gridwarden.rules.model.board import Boundary, Condition, Expiry, Seat
from gridwarden.rules.model.effects import AreaChanged, ConditionChanged, Moved, StatChanged
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import Line, Ruling
from gridwarden.rules.model.state import Area, Task, TaskKind, Tweak
from gridwarden.rules.schema.pack import Edge
from gridwarden.rules.text.sentences import Who, text

RULING = Ruling(
    7,
    Command("fire 2,0"),
    (
        Moved("orc", (0, 0), (1, 0), seen=True),
        StatChanged("orc", "hp", 0, False),
        AreaChanged("7", None, Area("7", "map", "fire", frozenset({(2, 0)}))),
        ConditionChanged("orc", None, Condition("prone", expiry=Expiry(Boundary.TURN_END))),
    ),
    (Line(text("hurt", who=Who("orc", "Orc"), amount=1.5)),),
    task=Task(TaskKind.ACTION, "fire", "orc", "map", tweaks=(Tweak(edge=next(iter(Edge))),)),
)


def test_defaults_are_left_out_and_only_a_choice_of_kinds_is_tagged():
    stored = msgpack.unpackb(encode(evolve(RULING, task=None, effects=RULING.effects[:3])))
    area = {"id": "7", "map": "map", "hazard": "fire", "cells": [[2, 0]]}
    who = {"is": "Who", "token": "orc", "name": "Orc"}
    assert stored == {
        "number": 7,
        "cause": {"is": "Command", "text": "fire 2,0"},
        "effects": [
            {"is": "Moved", "token": "orc", "before": [0, 0], "after": [1, 0], "seen": True},
            {"is": "StatChanged", "token": "orc", "stat": "hp", "before": 0, "after": False},
            {"is": "AreaChanged", "id": "7", "before": None, "after": area},
        ],
        "lines": [{"text": {"is": "Text", "key": "hurt", "args": {"who": who, "amount": 1.5}}}],
    }


@pytest.mark.parametrize("odd", [(), (True,), (None,)], ids=["as typed", "a flag", "nothing"])
def test_what_was_stored_opens_even_with_a_value_of_the_wrong_type(odd):
    ruling = evolve(RULING, reply=odd)
    assert repr(decode(encode(ruling), Ruling)) == repr(ruling)


def test_half_a_character_is_stored_as_a_question_mark():
    assert decode(encode(Ruling(1, Command("say \ud83d"))), Ruling).cause.text == "say ?"


def test_a_value_cannot_be_changed():
    with pytest.raises(AttributeError):
        RULING.effects[1].after = 3


def test_a_whole_initiative_stays_whole():
    assert str(decode(encode(Seat("orc", 17)), Seat).initiative) == "17"
