"""The board through an evening: how it began, and what each step changed."""

from collections.abc import Iterable, Mapping
from typing import Any

from gridwarden.bridge.review.scene import (
    AREAS,
    FIGHTS,
    MAPS,
    TOKENS,
    Json,
    Piece,
    PlayersScene,
    Scene,
    pieces_of,
    touched_by,
)
from gridwarden.rules.model.audience import who
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import EVERYONE, Line, Ruling
from gridwarden.rules.text.sentences import Who

Patch = dict[Piece, Json | None]


class Reel:
    """Players get less than they could have seen: what the GM merely set up and hid again stays out."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._for_gm = scene, not isinstance(scene, PlayersScene)
        self._shown: Patch = {}
        self._opening: Patch = {}
        self._pending: Patch = {}
        self._steps: list[tuple[Patch, str | None, list[list[Cell]]]] = []
        self._latest: dict[str, Json] = {}
        """Each token as it was last seen."""
        self._concealed: set[str] = set()
        self._trodden: set[str] = set()
        self._fogged: set[str] = set()
        self.cast: dict[str, str] = {}
        """Those who took part, with the name that they were given."""
        self._look(pieces_of(scene.game))
        self._settle()

    def follow(self, scene: Scene, ruling: Ruling, walks: Mapping[str, list[Cell]]) -> None:
        """After its effects were applied. Call `cut` next if it is a step of its own."""
        self._settle()
        game, same_rules = scene.game, scene.book is self._scene.book
        self._scene = scene
        self._look(touched_by(ruling.effects, game) if same_rules else [*self._shown, *pieces_of(game)])
        for id, way in walks.items():
            self._trodden.update(area.id for area in game.areas_at(game.tokens[id].map, way))

    def _settle(self) -> None:
        """What changed without a word is shown with the step before it."""
        (self._steps[-1][0] if self._steps else self._opening).update(self._pending)
        self._pending = {}

    def _look(self, pieces: Iterable[Piece]) -> None:
        game = self._scene.game
        for piece in dict.fromkeys(pieces):
            (shelf, id), view = piece, self._scene.view(piece)
            if view != self._shown.get(piece):
                self._shown[piece] = self._pending[piece] = view
            if shelf == TOKENS and view:
                self._latest[id] = view
            if shelf == TOKENS and id in game.tokens and not self._for_gm:
                conceals = who(game, game.tokens[id]).concealed
                self._concealed = self._concealed | {id} if conceals else self._concealed - {id}
            if shelf == MAPS and id in game.maps and game.maps[id].fog:
                self._fogged.add(id)

    def meet(self, named: Iterable[Who], tokens: Iterable[str]) -> None:
        for each in named:
            if each.token in self.cast and each.token not in self._scene.game.tokens:
                continue  # it lost its number as it went, and would now bear its twin's name
            self.cast[each.token] = self._scene.words([Line(each, EVERYONE)])[0]
        for id in tokens:
            if id in self._latest:
                self.cast[id] = self._latest[id]["name"]

    def cut(self, map: str | None, ways: list[list[Cell]]) -> None:
        self._steps.append((self._pending, map, ways))
        self._pending = {}

    def names(self) -> dict[str, str]:
        someone = self._scene.book.say("someone")
        return {id: someone if id in self._concealed else name for id, name in self.cast.items()}

    def side(self, id: str) -> str:
        return str(self._latest[id]["side"]) if id in self._latest else ""

    def aliases(self) -> dict[str, str]:
        """A table's own ids may spell a name."""
        ids = dict.fromkeys((*self.cast, *self._latest))
        return {id: id if self._for_gm else f"t{place}" for place, id in enumerate(ids, start=1)}

    def conceals(self, id: str) -> bool:
        return id in self._concealed

    def finish(self) -> tuple[Json, dict[Piece, str]]:
        """The replay, and what it calls each piece that is in it."""
        self._settle()
        stages = dict.fromkeys(map for _, map, _ in self._steps if map and (MAPS, map) in self._shown)
        if not stages:
            stages = dict.fromkeys(self._latest[id]["map"] for id in self.cast if id in self._latest)
        alias: dict[Piece, str] = {(TOKENS, id): each for id, each in self.aliases().items()}
        alias |= {(shelf, id): f"m{place}" for place, id in enumerate(stages) for shelf in (MAPS, FIGHTS)}
        drawn: set[Piece] = set()

        def printed(patch: Patch) -> Json:
            shelves: dict[str, dict[str, Any]] = {}
            for piece, seen in patch.items():
                view = self._printed(piece, seen, alias) if seen else None
                if view or piece in drawn:
                    drawn.add(piece)
                    shelves.setdefault(piece[0], {})[alias.setdefault(piece, f"a{len(drawn)}")] = view
            return shelves

        opening = printed(self._opening)
        steps = [
            {"patch": printed(patch), "map": alias.get((MAPS, map or "")), "ways": ways}
            for patch, map, ways in self._steps
        ]
        return {"opening": opening, "steps": steps}, {piece: alias[piece] for piece in drawn}

    def _printed(self, piece: Piece, view: Json, alias: Mapping[Piece, str]) -> Json | None:
        shelf, id = piece
        map = alias.get((MAPS, view.get("map", id)))
        if map is None:
            return None
        if shelf == FIGHTS:
            return view | {"turn": alias.get((TOKENS, view["turn"])) if view["turn"] in self.cast else None}
        if not self._for_gm:
            if shelf == TOKENS and id not in self.cast and not self._shown.get(piece):
                return None
            if shelf == AREAS and view["map"] in self._fogged and id not in self._trodden:
                return None
            if shelf == TOKENS and id in self._concealed:
                view = view | {"name": self._scene.book.say("someone")}
        return view if shelf == MAPS else view | {"map": map}
