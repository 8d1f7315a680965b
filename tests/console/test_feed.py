"""The list of rulings: what is in italics, and what can be amended."""

import pytest

from gridwarden.bridge.console.feed import Feed
from gridwarden.bridge.review.rulebook import Rulebooks
from gridwarden.bridge.review.scene import Scene as Board
from gridwarden.rules.model.events import Command
from tests.harness import Scene
from tests.review.evening import foe, hero


def watched(folder, language="en"):
    """A table, and a function that gives the rulings which the console has not been sent yet."""
    tokens = {"Mara": hero([0, 0]), "Ogre": foe([1, 0]), "Spy": foe([5, 5], visible=False)}
    scene = Scene(folder, tokens=tokens, language=language)
    table, feed = scene.table, Feed(scene.table)
    table.listeners.append(lambda ruling: ruling and feed.note(ruling))
    books = Rulebooks(table.journal, language)
    return scene, lambda: feed.news(Board(table.game, books[table.rules_digest]))["feed"]


def starred(ruling):
    return ["".join(f"*{said}*" if secret else said for said, secret in runs) for runs in ruling["lines"]]


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ["Mara takes 2 damage (HP 20 → 18).", "Ogre takes 2 damage *(HP 59 → 57)*."]),
        ("de", ["Mara erleidet 2 Schaden (LP 20 → 18).", "Ogre erleidet 2 Schaden *(LP 59 → 57)*."]),
    ],
)
def test_what_players_did_not_read_is_in_italics(tmp_path, language, lines):
    scene, news = watched(tmp_path, language)
    scene.do("damage Mara Ogre 2")
    scene.board.drag("Spy", [(6, 5)])
    damage, drag = news()
    assert starred(damage) == lines
    assert [secret for runs in drag["lines"] for _, secret in runs] == [True]


def test_amend_is_offered_just_where_it_is_taken(tmp_path):
    scene, news = watched(tmp_path)
    scene.do("area 0,1 name=Lever on=use effect=1,0 damage=1d6")
    scene.do("area 1,1 name=Bell on=use")
    for line in ("Mara: use Lever", "Mara: use Bell", "blast 1,0 damage=1d6", "set Ogre ac=3", "heal Ogre 1"):
        scene.do(line)
    scene.board.drag("Spy", [(6, 5)])
    for ruling in news():
        refused = scene.table.command(Command(f"force amend {ruling['number']}")).refused
        assert ruling["amendable"] != refused, ruling["command"]
