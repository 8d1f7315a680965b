"""After going back to a backup, the table is further on than the journal."""

import pytest
from attrs import evolve

from gridwarden.rules.model.board import Order, Seat
from tests.review.evening import foe, hero

TOKENS = {"Mara": hero([0, 0]), "Orc": foe([1, 0])}


def rejoin_in_round(evening, number):
    (map,) = evening.board.maps
    usual = Order((Seat("Mara"), Seat("Orc")), current="Mara")
    evening.board.orders[map] = evolve(evening.board.orders.get(map, usual), round=number)
    evening.board.relearn(evening.board.vocabulary)


def rounds_of_fights(evening):
    return [fight["rounds"] for each in evening.library().listing() for fight in each["fights"]]


def test_a_fight_that_goes_back_to_the_journal_stays_one_fight(play):
    evening = play(TOKENS)
    evening.do("order Mara Orc")
    evening.do("damage Orc 3")
    rejoin_in_round(evening, 5)
    evening.do("answer journal")
    evening.do("damage Orc 4")
    assert rounds_of_fights(evening) == [1]


@pytest.mark.parametrize(
    ("lines", "rounds"),
    [(["answer journal"], []), (["answer table", "end"], []), (["answer table", "damage Orc 3"], [5])],
)
def test_a_fight_that_the_journal_never_had_counts_once_it_is_played(play, lines, rounds):
    evening = play(TOKENS)
    evening.do("damage Orc 1")
    rejoin_in_round(evening, 5)
    for line in lines:
        evening.do(line)
    assert rounds_of_fights(evening) == rounds
