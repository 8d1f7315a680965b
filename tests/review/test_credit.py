"""In the players' recap, what a hero laid or gave is that hero's."""

import pytest

from tests.review.evening import foe, hero


def test_a_sprung_trap_is_credited_to_the_hero_who_laid_it(play):
    game = play({"Mara": hero([4, 3], traps=1), "Orc": foe([0, 0])})
    game.do("force lay-trap 3,0 damage=4", actor="Mara")
    game.board.drag("Orc", [(6, 0)])
    assert game.totals("players")["Mara"]["damage_dealt_by_source"] == {"trap": 4}
    game.do("undo")
    assert game.totals("players").get("Mara", {"damage_dealt": 0})["damage_dealt"] == 0


@pytest.mark.parametrize("drinker", [hero, foe])
def test_a_given_potion_is_credited_to_its_giver(play, drinker):
    game = play({"Mara": hero([0, 0]), "Tork": drinker([1, 0], hp=2, hp_max=9)})
    game.do("potion healing Tork", actor="Mara")
    totals = game.totals("players")
    assert (totals["Mara"]["healing_given"], totals["Tork"]["healing_received"]) == (4, 4)
