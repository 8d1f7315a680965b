"""Moves that are told without a cell."""

from tests.dungeon.support import dungeon, piece
from tests.understanding.cast import read


def hall(folder, more=None, **keys):
    tokens = {"Ada": piece(0, 0, owner="Ann"), "Lyra": piece(5, 0), **(more or {})}
    return dungeon(folder, tokens=tokens, **keys)


def test_a_move_is_told_by_a_token_or_by_a_number_of_cells(tmp_path):
    scene = hall(tmp_path)
    lines = {
        ("Ann", "I move next to Lyra"): "move 4,0",
        ("Ann", "ich gehe zu Lyra"): "move 4,0",
        ("Ann", "ich stelle mich neben Lyra"): "move 4,0",
        ("Ann", "two squares left"): "move -2,0",
        ("Ann", "zwei Felder nach links und ein Feld nach unten"): "move -2,0 -2,1",
        ("Ann", "go two squares left to 3,4"): "move 3,4",
        ("GM", "Ada geht zu Lyra"): "as Ada move 4,0",
        ("Ann", "two squares left?"): "nothing",
        ("Ann", "weiter zu Lyra"): "nothing",
        ("Ann", "go to 3,3 and move to Lyra"): "nothing",
        ("Ann", "3,4"): "nothing",
        ("GM", "back to Lyra"): "nothing",
    }
    assert {said: read(scene, *said) for said in lines} == lines
    assert "Understood: move 4,0 (next to Lyra)" in scene.types("Ann", "I move next to Lyra")
    assert "Ada is next to Lyra already" in scene.types("Ann", "I move next to Lyra")


def test_the_way_avoids_only_what_the_players_can_see(tmp_path):
    scene = hall(tmp_path, {"Ghost": piece(4, 0, "foes", visible=False)})
    scene.do("trap 4,0 damage=1")
    assert read(scene, "Ann", "go to Lyra") == "move 4,0"
    assert read(scene, "GM", "Ada goes to Lyra") == "as Ada move 4,0"
    assert scene.types("Ann", "go to Ghost") == scene.types("Ann", "go to Ghoul").replace("Ghoul", "Ghost")
    scene.do("fire 4,0")
    assert read(scene, "Ann", "go to Lyra") == "move 4,-1"
    scene.do("fire 2,-9..2,9")
    assert "no straight, clear way" in scene.types("Ann", "go to Lyra")


def test_hexes_line_up_in_only_two_directions(tmp_path):
    scene = hall(tmp_path, grid="hex-odd-r")
    assert read(scene, "Ann", "two hexes right") == "move 2,0"
    assert "do not line up" in scene.types("Ann", "two hexes up")
    assert "do not line up" in scene.types("Ann", "two hexes up right")


def test_a_counted_way_is_walked_as_it_is_told_or_not_at_all(tmp_path):
    scene = hall(tmp_path, ruleset="chaos")
    ways = {
        "ich gehe zwei Felder nach links oben": "move -2,-2",
        "zwei Felder nach rechts unten": "move 2,2",
        "two squares up left": "move -2,-2",
        "drei Felder nach Nordosten": "move 3,-3",
        "ich gehe einen Schritt nach links": "move -1,0",
        "ich gehe zwei nach links und eins nach oben": "move -2,0 -2,-1",
        "ich gehe auf 1,5 nach links": "move 1,5",
        "ich gehe nach 1,5 rauf": "move 1,5",
        "I walk up to Lyra": "move 4,0",
    }
    assert {line: read(scene, "Ann", line) for line in ways} == ways
    unclear = (
        "1,5 Felder nach links",
        "ich gehe 1,5 nach links",
        "ich gehe 4,5 m nach links",
        "ich gehe 3 Meter nach links",
        "I move 10 feet left",
        "two squares up and left",
        "two squares left up one",
        "zwei Felder nach links vorne",
        "two squares left of the door",
        "go two squares left of 3,4",
        "ich stelle mich links neben Lyra",
        "one down",
    )
    assert [line for line in unclear if "not sure which cell" not in scene.types("Ann", line)] == []
    assert read(scene, "Ann", "ich gehe auf 3,4 und dann zwei Felder nach links") == "nothing"
    assert "Who moves?" in scene.types("GM", "zwei Felder nach links")
    assert scene.token("Ada").at == (0, 0)


def test_a_goal_that_is_no_token_is_not_taken_for_another_command(tmp_path):
    scene = hall(tmp_path)
    for player, line in (
        ("GM", "I move next to Door"),
        ("GM", "Ada: I move next to Door"),
        ("Ann", "I move next to Door"),
    ):
        said = scene.types(player, line)
        assert "nothing was done" in said and '"next"' not in said, said
