"""What players must not learn from an aura, a copy or an undo."""

import pytest

from tests.dungeon.support import dungeon, piece


@pytest.fixture
def scene(tmp_path):
    return dungeon(tmp_path, tokens={"Ada": piece(0, 0), "Spy": piece(6, 0, "foes", visible=False)})


def heard(scene):
    return " ".join(scene.chat("Ada"))


@pytest.mark.parametrize(
    "aura", ["area follows=Spy radius=2 name=Stench damage=1", "spirit-guardians follows=Spy damage=1 cl=99"]
)
def test_a_hidden_tokens_aura_hurts_without_being_named(scene, aura):
    scene.do(aura)
    scene.board.drag("Ada", [(4, 0)])
    assert scene.hp("Ada") == 29
    told = heard(scene) + scene.types("Ada", "why") + scene.types("Ada", "log")
    assert "takes 1" in told
    assert not [word for word in ("Stench", "Spirit", "Spy", "runs into") if word in told]


def test_a_hidden_tokens_aura_is_not_named_when_it_is_fired(scene):
    scene.do("area follows=Spy radius=6 name=Stench damage=1 on=never")
    scene.do("trap 1,0 fires=Stench")
    scene.board.drag("Ada", [(1, 0)])
    assert scene.hp("Ada") == 29
    assert "Stench" not in heard(scene)


def test_copies_are_numbered_with_no_gap_for_the_hidden_original(scene):
    def numbers():
        game = scene.table.game
        return sorted((game.twin(each), each.visible) for each in game.tokens_named("map", "Spy"))

    scene.do("trap 0,1 spawns=Spy uses=0 effect=3,3")
    for cell in ((0, 1), (0, 0), (0, 1)):
        scene.board.drag("Ada", [cell])
    assert "Spy #2 appears" in heard(scene)
    assert numbers() == [(1, True), (2, True), (3, False)]
    scene.do("undo")
    assert numbers() == [(1, True), (2, False)]


def test_undoing_a_quiet_spawn_tells_only_the_gm(scene):
    scene.do("trap 1,0 quiet spawns=Spy")
    scene.board.drag("Ada", [(1, 0)])
    assert "is gone again" in scene.do("undo")
    assert "Spy" not in heard(scene)
