"""An amendment counts once, in place of its ruling, and its undo puts the earlier count back."""

import pytest

from tests.review.evening import foe, hero


def counted(game):
    return [game.totals(audience) for audience in ("gm", "players")]


@pytest.mark.parametrize("which", ["drag", "lever", "blow", "fall"])
def test_an_amendment_by_nothing_changes_no_total(play, which):
    game, numbers = play({"Mara": hero([0, 0]), "Ogre": foe([9, 9], hp=12)}), {}
    game.do("trap 1,0 damage=1d6")
    game.do("area 4,1 name=Lever on=use effect=9,9 damage=1d6")
    game.board.drag("Mara", [(2, 0)])
    numbers["drag"] = game.table.journal.last
    game.board.drag("Mara", [(4, 0)])
    for name, line in {"lever": "Mara: use Lever", "blow": "damage Ogre 2", "fall": "damage Ogre 7"}.items():
        game.do(line, dice=[3])
        numbers[name] = game.table.journal.last
    before = counted(game)
    assert before[0]["Ogre"]["conditions"] == {"unconscious": 1}
    game.do(f"force amend {numbers[which]}")
    game.do(f"force amend {game.table.journal.last}")
    assert counted(game) == before
    game.do("undo")
    assert counted(game) == before


def test_a_fall_that_an_amendment_brings_forward_counts_once(play):
    game = play({"Ogre": foe([9, 9], hp=12)})
    game.do("damage Ogre 5")
    blow = game.table.journal.last
    game.do("damage Ogre 7")
    game.do(f"force amend {blow} amount=12")
    for totals in counted(game):
        assert (totals["Ogre"]["downs"], totals["Ogre"]["conditions"]) == (1, {"unconscious": 1})


def test_an_amendment_shows_players_no_way_that_was_walked_unseen(play):
    game = play({"Mara": hero([0, 0]), "Spy": foe([5, 5], visible=False)})
    game.board.drag("Spy", [(8, 5)])
    drag = game.table.journal.last
    game.edit("Spy", visible=True)
    game.do(f"force amend {drag}")
    game.do("damage Spy 1")
    assert [totals["Spy"]["distance"] for totals in counted(game)] == [3, 0]


def test_the_highlight_of_an_amended_trap_tells_only_what_stands(play):
    game = play({"Mara": hero([0, 0])})
    game.do("trap 1,0 damage=2")
    game.board.drag("Mara", [(2, 0)])
    game.do("amend")
    for audience in ("gm", "players"):
        assert game.data(audience)["highlights"][0]["text"] == "Mara springs a trap. Mara takes 2 damage."
