"""A fight over two maps, and two fights on one: in the review, the status and after a break."""

from attrs import evolve

from gridwarden.rules.model.board import Map, Order, Seat
from gridwarden.rules.model.events import TableSeen
from tests.review.evening import Evening, foe, hero

TOKENS = {"Mara": hero([0, 0]), "Ogre": foe([3, 0]), "Rat": foe([6, 0]), "Cat": foe([9, 0])}
PETS = Order((Seat("Rat"), Seat("Cat")), 1, "Rat", tracker="second")


def with_rat_in_the_cellar(opening):
    tokens = tuple(evolve(each, map="cellar") if each.id == "Rat" else each for each in opening.tokens)
    return evolve(opening, maps=(*opening.maps, Map("cellar", "Cellar")), tokens=tokens)


def test_a_fight_over_two_maps_is_one_fight_in_the_review(tmp_path):
    evening = Evening(tmp_path, TOKENS, opening=with_rat_in_the_cellar)
    for line in ("order Mara Ogre map=Crypt", "join Rat initiative=1", "next", "damage Rat 4", "end"):
        evening.do(line)
    assert len(evening.data()["fights"]) == 1
    assert evening.totals(fight=1)["Rat"]["damage_taken"] == 4
    evening.table.journal.close()


def test_two_fights_on_a_map_are_kept_apart_in_the_review(tmp_path):
    evening = Evening(tmp_path, TOKENS)
    evening.do("order Mara Ogre")
    evening.board.reorder(evening.token("Rat").map, PETS)
    for line in ("damage Rat 4", "damage Ogre 3", "next", "next", "next fight=Rat"):
        evening.do(line)
    assert [fight["rounds"] for fight in evening.data()["fights"]] == [2, 1]
    assert [set(evening.totals(fight=number)) for number in (1, 2)] == [{"Mara", "Ogre"}, {"Rat", "Cat"}]
    evening.table.journal.close()


def test_fights_go_on_when_the_table_names_their_lists_otherwise_after_a_break(tmp_path):
    evening = Evening(tmp_path, TOKENS)
    evening.do("order Mara Ogre")
    game, map = evening.table.game, evening.token("Rat").map
    evening.board.reorder(map, PETS)
    ids = {fight.order.current: fight.id for fight in game.fights.values()}
    orders = {map: evolve(PETS, tracker=""), "first": evolve(game.fights[map].order, tracker="first")}
    tokens = tuple(evening.board.tokens.values())
    evening.table.report(TableSeen("", tuple(game.maps.values()), tokens, orders=orders, spans=True))
    assert ({fight.order.current: fight.id for fight in game.fights.values()}, game.questions) == (ids, {})
    assert "Ogre's turn" in evening.do("next")
    evening.table.journal.close()
