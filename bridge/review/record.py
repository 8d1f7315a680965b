"""An evening or a fight as one audience may read it. Every export is made from this alone."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from attrs import define, evolve, frozen

from gridwarden.bridge.journal.store import Entry, Journal
from gridwarden.bridge.review import narration
from gridwarden.bridge.review.amendments import counted_elsewhere
from gridwarden.bridge.review.brief import Briefs
from gridwarden.bridge.review.highlights import Highlights
from gridwarden.bridge.review.replay import Reel
from gridwarden.bridge.review.rulebook import Rulebooks
from gridwarden.bridge.review.scene import Json, Piece, PlayersScene, Scene
from gridwarden.bridge.review.spans import Evening, FightSpan, Span, moment
from gridwarden.bridge.review.totals import Counting, Total
from gridwarden.rules.commands.corrections import chain_of
from gridwarden.rules.model import vitality
from gridwarden.rules.model.effects import AreaChanged, ConditionChanged, FightChanged, Moved, StatChanged
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import Ruling, players_heard_it_go
from gridwarden.rules.model.state import Fight
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Who, parts_of

FORMAT = 1
GM, PLAYERS = AUDIENCES = ("gm", "players")
MAX_CHARTED_ROUNDS = 200


@frozen
class Record:
    data: Json
    """The JSON export. Its keys are public: add, never rename."""
    replay: Json
    aliases: dict[Piece, str]
    """What the replay calls each map and token that is in it. This and the next are never exported."""
    identities: dict[str, list[str]]
    """For each `token` of the totals: the marks by which its character is known on other evenings."""


def record_of(
    journal: Journal,
    game: Game,
    table: str,
    span: Span,
    audience: str,
    language: str,
    books: Rulebooks | None = None,
) -> Record:
    """`game` is as it stood before the span. Many records can share `books`, which are slow to read."""
    books = books or Rulebooks(journal, language)
    recorder: _Recorder | None = None
    for entry in journal.entries(after=span.first - 1):
        if entry.ruling.number > span.last:
            break
        scene = (Scene if audience == GM else PlayersScene)(game, books[entry.rules])
        recorder = recorder or _Recorder(journal, span, scene)
        recorder.take(entry, scene)
    assert recorder is not None
    head = {
        "format": FORMAT,
        "table": table,
        "audience": audience,
        "language": language,
        span.kind: span.number,
        **caption_of(span, audience),
        "started": _stamp(span.started),
        "ended": _stamp(span.ended),
    }
    return recorder.finish(head)


def caption_of(span: Span, audience: str) -> Json:
    """The players read the GM's title, and the notes only if the GM has shared them."""
    caption = span.caption
    return {"title": caption.title, "notes": caption.notes if caption.shared or audience == GM else ""}


def _stamp(time: float) -> str:
    return moment(time).isoformat(timespec="seconds")


@define
class _Bout:
    """A fight, as far as this audience saw it."""

    span: FightSpan
    health: dict[str, dict[int, int | float]]
    """By token and round; round 0 is the start."""
    rounds: int = 0


class _Recorder:
    def __init__(self, journal: Journal, span: Span, scene: Scene) -> None:
        self.journal, self.scene, self.game = journal, scene, scene.game
        self.for_gm = not isinstance(scene, PlayersScene)
        self.only = span if isinstance(span, FightSpan) else None
        fights = span.fights if isinstance(span, Evening) else [span] if isinstance(span, FightSpan) else []
        self.bouts = [_Bout(fight, {}) for fight in fights]
        self.reel, self.highlights, self.briefs = Reel(scene), Highlights(), Briefs()
        self.identities: dict[str, set[str]] = defaultdict(set)
        self.entries: list[Json] = []
        self.totals: dict[str, Total] = defaultdict(Total)
        self.walked: dict[int, dict[str, int]] = {}
        """By ruling, for its amendments: see `_distances`."""
        self.unmade: set[str] = set()
        """The tokens that came with a ruling which was taken back."""

    def take(self, entry: Entry, scene: Scene) -> None:
        ruling, self.scene = entry.ruling, scene
        walks, jumps = narration.walks_in(ruling, self.game), narration.jumps_in(ruling)
        watched = {id for id in (*walks, *jumps) if scene.knows(id)}
        earlier = {fight.key: scene.progress(fight) for fight in self.game.running_fights()}
        for effect in ruling.effects:
            self.game.apply(effect)
        # A way that began or ended in hiding was not seen.
        distances = self._distances(ruling, walks, {id for id in watched if scene.knows(id)})
        walks = {id: way for id, way in walks.items() if distances[id]}
        jumps = [id for id in jumps if id in watched and scene.knows(id)]
        self.reel.follow(scene, ruling, walks)
        if ruling.is_quiet_amendment and not self.for_gm:
            return
        undone = entry.undone_by is not None
        undone = undone and (self.for_gm or players_heard_it_go(self.journal, ruling.number))
        if undone:
            self.unmade.update(narration.arrivals_in(ruling))
        told = scene.witnessed(ruling)
        told = evolve(told, lines=tuple(line for line in told.lines if not line.reminder))
        named = [part for line in told.lines for part in parts_of(line.text) if isinstance(part, Who)]
        tokens = [*(each.token for each in named), *walks, *jumps]
        map, key = self._map_of(ruling, tokens), self._fight_of(ruling, tokens, earlier)
        bout, fight = self._bout(ruling.number, map, key, earlier)
        if self.only and not self.only.covers(map, key):
            return
        moves = [
            *narration.walks_told(scene.book, told, ((scene.name(id), way) for id, way in walks.items())),
            *(scene.book.say("review.jumps", who=scene.name(id)) for id in jumps),
        ]
        lines = [*moves, *scene.words(told.lines)]
        self.reel.meet(named, [*walks, *jumps])
        self._identify(tokens)
        damage: int | float = 0
        healing: int | float = 0
        counting: Counting | None = None
        if not undone:
            corrections = list(self.journal.corrections(ruling.number))[::-1] if ruling.stands else []
            corrections = [scene.witnessed(each) for each in corrections]
            elsewhere = counted_elsewhere(chain_of(self.journal, ruling))
            counting = Counting(self.totals, self.game, scene.book, told, corrections, elsewhere)
            damage, healing = counting.count({id: cells for id, cells in distances.items() if cells})
        if not any(lines):
            return
        self.reel.cut(map, list(walks.values()))
        turn, brief = fight and fight["turn"], self.briefs.of(scene, told.lines)
        self.entries.append(
            {
                "number": ruling.number,
                "time": _stamp(entry.time),
                "fight": bout.span.number if bout and fight else None,
                "round": fight["round"] if fight else None,
                "turn": turn,
                "lines": list(filter(None, lines)),
                "brief": " ".join([*moves, *brief]) or next(filter(None, lines)),
                "damage": damage,
                "healing": healing,
                "undone": undone,
                **(self._behind_the_screen(entry) if self.for_gm else {}),
            }
        )
        self.reel.meet([], [turn] if turn else [])
        if counting:
            gist = self.briefs.of(scene, narration.deeds_in(ruling)) if counting.trapped else []
            self.highlights.take(self.entries[-1], " ".join(gist or brief), scene, counting)

    def _distances(self, ruling: Ruling, walks: dict[str, list[Cell]], seen: set[str]) -> dict[str, int]:
        """The cells that count for each token, which are 0 if this audience did not see it go.

        An amendment does not move a token that has moved on, so the way that it replaces still counts.
        Nor does it show a way that was unseen when it was walked.
        """
        earlier = self.walked.get(ruling.undoes[0], {}) if ruling.is_amendment else {}
        moved = {each.token for each in ruling.effects if isinstance(each, Moved)}
        distances = {id: cells for id, cells in earlier.items() if id not in moved or not cells}
        for id, way in walks.items():
            distances.setdefault(id, len(way) - 1 if id in seen else 0)
        if distances:
            self.walked[ruling.number] = distances
        return distances

    def _identify(self, ids: Iterable[str]) -> None:
        for token in (self.game.tokens[id] for id in ids if id in self.game.tokens):
            marks = {"token": token.id, "sheet": token.creature, "name": fold(self.game.label(token))}
            self.identities[token.id] |= {f"{kind} {mark}" for kind, mark in marks.items() if mark}

    def _map_of(self, ruling: Ruling, tokens: list[str]) -> str | None:
        for effect in ruling.effects:
            if isinstance(effect, FightChanged):
                return effect.map
            if isinstance(effect, AreaChanged) and self.for_gm and (area := effect.after or effect.before):
                return area.map
        return next((self.game.tokens[id].map for id in tokens if id in self.game.tokens), None)

    def _fight_of(self, ruling: Ruling, tokens: list[str], earlier: Container[str]) -> str | None:
        """The key of the running fight that a ruling changes, or else of the first fighter that it names."""
        for effect in ruling.effects:
            if isinstance(effect, FightChanged) and (effect.fight.order.round or effect.fight.key in earlier):
                return effect.fight.key
        fights = (self.game.fight_of(self.game.tokens[id]) for id in tokens if id in self.game.tokens)
        return next((fight.key for fight in fights if fight), None)

    def _bout(
        self, number: int, map: str | None, key: str | None, earlier: dict[str, Json | None]
    ) -> tuple[_Bout | None, Json | None]:
        """The fight that an entry belongs to, with its round and turn."""
        for bout in reversed(self.bouts):
            if bout.span.first <= number <= bout.span.last and bout.span.covers(map, key):
                seated = next(
                    (each for each in self.game.running_fights() if each.key in bout.span.keys), None
                )
                before = next(filter(None, (earlier.get(each) for each in sorted(bout.span.keys))), None)
                if fight := (self.scene.progress(seated) if seated else None) or before:
                    self._chart(bout, seated, fight["round"])
                    return bout, fight
        return None, None

    def _chart(self, bout: _Bout, seated: Fight | None, round: int) -> None:
        bout.rounds = round
        self.reel.meet([], [id for id in (seated.tokens if seated else ()) if self.scene.knows(id)])
        for id in filter(self.scene.reads_sheet, seated.tokens if seated else list(bout.health)):
            if (health := vitality.left_of(self.scene.book.pack, self.game.tokens[id].stats)[0]) is not None:
                bout.health.setdefault(id, {round - 1: health})[round] = health

    def _behind_the_screen(self, entry: Entry) -> Json:
        ruling = entry.ruling
        return {
            "cause": narration.cause_of(ruling),
            "player": narration.sender_of(ruling),
            "command": narration.command_of(ruling),
            "undone_by": entry.undone_by,
            "undoes": list(ruling.undoes),
            "corrects": ruling.corrects or None,
            "dice": [
                {"sides": die.sides, "face": die.face, "token": die.token or None, "typed": die.typed}
                for die in ruling.dice
            ],
            "changes": list(self._changes(ruling)),
            "hazards": narration.hazards_in(ruling, self.game),
            "reasons": narration.reasons_for(self.scene.book, ruling),
        }

    def _changes(self, ruling: Ruling) -> Iterator[Json]:
        for effect in ruling.effects:
            match effect:
                case StatChanged(token, stat, before, after):
                    yield {"token": token, "kind": "stat", "name": stat, "before": before, "after": after}
                case Moved(token, start, end):
                    yield {"token": token, "kind": "place", "name": "at", "before": start, "after": end}
                case ConditionChanged(token, had, has) if bool(had) != bool(has) and (one := had or has):
                    if self.scene.book.shows(one.name):
                        toggle = {"before": bool(had), "after": bool(has)}
                        yield {"token": token, "kind": "condition", "name": one.name, **toggle}

    def finish(self, head: Json) -> Record:
        reel = self.reel
        reel.meet([], [id for id in self.totals if id not in reel.cast])
        names, ids = reel.names(), reel.aliases()
        for entry in self.entries:
            entry["turn"] = names[entry["turn"]] if entry["turn"] else None
        fighters = {id for bout in self.bouts for id in bout.span.fighters if id in reel.cast}
        void = {id for id in self.unmade - self.game.tokens.keys() if self.totals.get(id, Total()) == Total()}
        totals = [
            {"token": ids[id], "name": names[id], "side": reel.side(id), **self.totals[id].as_json(names)}
            for id in names
            if (id in self.totals or id in fighters) and id not in void
        ]
        fights = [
            {
                "number": bout.span.number,
                "map": bout.span.map_name,
                **caption_of(bout.span, head["audience"]),
                "started": _stamp(bout.span.started),
                "rounds": bout.rounds,
                "health": [
                    {"token": ids[id], "name": names[id], "hp": _by_round(health, bout.rounds)}
                    for id, health in bout.health.items()
                    if id not in void
                ],
            }
            for bout in self.bouts
            if bout.rounds
        ]
        totals.sort(key=lambda total: (total["side"] != "party", total["side"]))
        highlights = self.highlights.chosen(self.scene.book, names)
        body = {"highlights": highlights, "fights": fights, "totals": totals, "entries": self.entries}
        self._identify(names)
        identities = {ids[id]: sorted(self.identities[id]) for id in names if not reel.conceals(id)}
        return Record(head | body, *reel.finish(), identities)


def _by_round(health: dict[int, int | float], rounds: int) -> list[int | float | None]:
    return [health.get(round) for round in range(min(rounds, MAX_CHARTED_ROUNDS) + 1)]
