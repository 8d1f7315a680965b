"""Picks the moments that tell an evening's story. It sees only what its audience witnessed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cache

from attrs import frozen

from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json, Scene
from gridwarden.bridge.review.totals import Counting, Outcome
from gridwarden.rules.model import vitality
from gridwarden.rules.model.audience import named_in
from gridwarden.rules.model.board import PARTY
from gridwarden.rules.text.sentences import Joined, Part, Text, Who, text

COUNT = 5
CLOSE = 1 / 3
"""Of a creature's hit points. With more left, it was no close call."""
RARE = 1 / 10
MOST_DICE, MOST_SIDES = 30, 100


class Kind(StrEnum):
    """In the order in which they are preferred. These words are part of the JSON format."""

    DECIDING_BLOW = "deciding-blow"
    CLOSEST_CALL = "closest-call"
    TRAP = "trap"
    LUCKIEST_ROLL = "luckiest-roll"
    FALL = "fall"
    RESCUE = "rescue"
    HARDEST_BLOW = "hardest-blow"
    WORST_ROLL = "worst-roll"
    HEALING = "healing"


@frozen
class _Moment:
    kind: Kind
    weight: float
    """Of two of a kind, the weightier is told."""
    sentence: Text
    """Its tokens have no names yet, since what players may call one is known only at the end."""


class Highlights:
    def __init__(self) -> None:
        self._moments: list[tuple[_Moment, Json]] = []
        self._last_falls: dict[int, tuple[_Moment, Json]] = {}
        """By fight."""

    def take(self, entry: Json, said: str, scene: Scene, counting: Counting) -> None:
        """Notes what is remarkable in an entry that has just been counted. `said` is its lines in brief."""
        moments = [*_of_dice(scene, counting), *_of_traps(entry, said, counting)]
        for outcome in counting.outcomes:
            moments += _of_health(scene, outcome)
            if outcome.fells and entry["fight"]:
                blow = _blow(Kind.DECIDING_BLOW, entry["round"], outcome)
                self._last_falls[entry["fight"]] = blow, entry
        self._moments += [(moment, entry) for moment in moments]

    def chosen(self, book: Rulebook, names: Mapping[str, str]) -> list[Json]:
        """The best of each kind, each from another entry, in the order in which they happened."""
        moments = (*self._last_falls.values(), *self._moments)
        candidates = [each for each in moments if names.keys() >= set(named_in(each[0].sentence))]
        picked: dict[int, tuple[_Moment, Json]] = {}
        for kind in Kind:
            free = [each for each in candidates if each[0].kind is kind]
            best = max(free, key=lambda each: (each[0].weight, each[1]["number"] not in picked), default=None)
            # The second best would not be what its title says.
            if best and best[1]["number"] not in picked and len(picked) < COUNT:
                picked[best[1]["number"]] = best
        return [_told(book, names, *picked[number]) for number in sorted(picked)]


def _told(book: Rulebook, names: Mapping[str, str], moment: _Moment, entry: Json) -> Json:
    args = moment.sentence.args.items()
    named = {key: names[each.token] if isinstance(each, Who) else each for key, each in args}
    said = book.words.render(Text(moment.sentence.key, named))
    return {
        "kind": moment.kind.value,
        "title": book.say(f"review.highlight.{moment.kind}"),
        "text": said,
        "entry": entry["number"],
        **{key: entry[key] for key in ("time", "fight", "round")},
    }


def _who(token: str) -> Who:
    return Who(token, "")


def _blow(kind: Kind, weight: float, outcome: Outcome) -> _Moment:
    doer = {"who": _who(outcome.doer)} if outcome.doer else {}
    key = ("fells" if outcome.fells else "strikes") if doer else ("falls" if outcome.fells else "suffers")
    sentence = Text(
        f"review.moment.{key}", {"amount": -outcome.amount, "target": _who(outcome.token), **doer}
    )
    return _Moment(kind, weight, sentence)


def _is_hero(scene: Scene, id: str) -> bool:
    """Whether this audience knows the token as one of the party."""
    return scene.reads_sheet(id) and (scene.token(id) or {}).get("side") == PARTY


def _of_health(scene: Scene, outcome: Outcome) -> Iterator[_Moment]:
    token, amount, before, after = outcome.token, outcome.amount, outcome.before, outcome.after
    if amount < 0:
        yield _blow(Kind.HARDEST_BLOW, -amount, outcome)
    if not _is_hero(scene, token) or before is None or after is None:
        return
    most = vitality.left_of(scene.book.pack, scene.game.tokens[token].stats)[1] or before
    if outcome.fells:
        yield _blow(Kind.FALL, -amount, outcome)
    elif amount < 0 < after <= most * CLOSE:
        sentence = text("review.moment.survives", amount=-amount, left=after, target=_who(token))
        yield _Moment(Kind.CLOSEST_CALL, -after / most, sentence)
    elif amount > 0:
        helper = {"who": _who(outcome.doer)} if outcome.doer not in ("", token) else {}
        kind = Kind.RESCUE if before <= 0 < after else Kind.HEALING
        sentence = Text(
            f"review.moment.{kind}{'-by' if helper else ''}",
            {"amount": amount, "target": _who(token), **helper},
        )
        yield _Moment(kind, amount, sentence)


def _of_traps(entry: Json, said: str, counting: Counting) -> Iterator[_Moment]:
    if counting.trapped and said:
        yield _Moment(Kind.TRAP, entry["damage"], text("review.moment.as-logged", brief=said))


def _of_dice(scene: Scene, counting: Counting) -> Iterator[_Moment]:
    """The party's rolls that were far from the usual. Dice that hurt their own roller are no luck."""
    hurt = {outcome.token for outcome in counting.outcomes if outcome.amount < 0}
    rolls: dict[tuple[str, int], list[int]] = defaultdict(list)
    for die in counting.ruling.dice:
        if die.token not in hurt and 1 < die.sides <= MOST_SIDES and _is_hero(scene, die.token):
            rolls[die.token, die.sides].append(die.face)
    for (token, sides), faces in rolls.items():
        if len(faces) > MOST_DICE:
            continue
        ways, total = _ways(len(faces), sides), sum(faces)
        dice: Part = text("dice.name", count=len(faces) if len(faces) > 1 else "", sides=sides)
        for kind, alike in ((Kind.LUCKIEST_ROLL, ways[total:]), (Kind.WORST_ROLL, ways[: total + 1])):
            if 0 < (chance := sum(alike) / sides ** len(faces)) <= RARE:
                shown = Joined(tuple(sorted(faces, reverse=True)), " ")
                sentence = text(
                    "review.moment.rolls", who=_who(token), faces=shown, dice=dice, odds=round(1 / chance)
                )
                yield _Moment(kind, -chance, sentence)


@cache
def _ways(count: int, sides: int) -> list[int]:
    """For each sum, in how many ways these dice show it."""
    if not count:
        return [1]
    fewer = _ways(count - 1, sides)
    return [sum(fewer[max(total - sides, 0) : total]) for total in range(count * sides + 1)]
