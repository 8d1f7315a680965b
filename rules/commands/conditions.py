"""`condition`, `clear` and `time`."""

import re

from gridwarden.rules.commands import naming, targets
from gridwarden.rules.commands.request import Request, usage_of
from gridwarden.rules.mechanics import conditions
from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.model.board import Token
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.schema.bounds import check_amount, too_small
from gridwarden.rules.schema.damage_types import doubt_about
from gridwarden.rules.schema.pack import Until, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.text.reading import pick, read
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined

ROUNDS = "rounds"
DURATIONS = (ROUNDS, *conditions.UNITS, "until")
"""The options that say how long a condition lasts."""

_OPTIONS = (*DURATIONS, "with", "value", "save", "cl", "damage", "type")
_NUMBER_AND_UNIT = re.compile(r"([-+]?[\d.,]+) *([^\W\d]+)[ ,]*")


def condition(request: Request) -> None:
    draft, usage, instead = request.draft, usage_of("condition"), request.flag("instead")
    tokens = targets.take(request, usage, keep=_name_length(request))
    name = _take_name(request, "condition")
    rounds, seconds = request.number(ROUNDS), conditions.in_seconds(**_take_times(request))
    until, partner = request.option("until"), request.option("with")
    value, difficulty, save = request.number("value") or 0, request.number("cl"), take_save(request)
    damage, damage_type = request.option("damage") or "", request.option("type") or ""
    request.done(_OPTIONS)
    if damage_type and not damage:
        raise refuse("damage.type-alone")
    if damage:
        check_amount(draft.pack.word("damage"), parse_amount(damage), 0)
    if rounds is not None and rounds < 1:
        raise too_small(draft.pack.word(ROUNDS), rounds, 1)
    lasting = Until(request.one_of(until, Until)) if until else None
    for token in tokens:
        other = _partner(request, token, partner) if partner else ""
        if other == token.id and len(tokens) > 1:
            continue
        scope = scope_for(draft, other or conditions.giver_for(draft, token.id))
        new = conditions.new_condition(
            scope,
            token.id,
            name,
            value=value,
            other=other,
            rounds=rounds,
            seconds=seconds,
            until=lasting,
            difficulty=difficulty,
            save=save,
            damage=damage,
            damage_type=damage_type,
        )
        if instead and any(each.name == name for each in token.conditions):
            if value or save or damage or partner or difficulty is not None:
                raise refuse("condition.instead-alone")
            conditions.retime(draft, token.id, name, new.expiry if rounds or seconds or lasting else None)
            continue
        if value > 0 and not (new.expiry or save):
            conditions.lower(draft, token.id, name, value)
        conditions.give(scope, token.id, new, forced=request.forced)
    if doubt := doubt_about(draft.pack, damage_type):
        draft.tell_gm(doubt)


def clear(request: Request) -> None:
    draft, tokens = request.draft, targets.take(request, usage_of("clear"), keep=_name_length(request))
    # It may be left over from a house rule that is gone.
    name = pick(" ".join(request.words), (each.name for token in tokens for each in token.conditions))
    if name:
        request.rest()
    name = name or _take_name(request, "clear")
    request.done()
    cleared = [conditions.take_off(draft, token.id, name) for token in tokens]
    if not any(cleared):
        who, title = Joined(tuple(draft.who(token.id) for token in tokens)), label("conditions", name)
        if len(tokens) == 1:
            raise refuse("condition.lacking", who=who, condition=title)
        raise refuse("condition.none-has", condition=title)


def time(request: Request) -> None:
    """Lets game time pass: `time 10 minutes`, `time 1 hour 30 minutes` or `time rounds=3`."""
    times = _take_times(request, ROUNDS) or _read_times(request, take_amount(request))
    request.done(DURATIONS)
    conditions.pass_time(request.draft, conditions.game_seconds(request.draft, **times))


def take_save(request: Request) -> tuple[str, ...]:
    """Takes `save=con`, or `save=str,dex` for a choice of rolls."""
    names = (each.strip() for each in (request.option("save") or "").split(","))
    return tuple(find(request.draft.pack, "rolls", name) for name in names if name)


def take_amount(request: Request) -> str:
    """Takes the words that are left. `amount=` replaces them, which is how `amend` changes them."""
    typed = request.rest()
    return request.option("amount") or typed


def _name_length(request: Request) -> int:
    """Returns how many of the last words are the condition's name, so that none is taken for a token's."""
    words, pack = request.words, request.draft.pack
    counts = range(min(len(words) - 1, naming.MAX_NAME_WORDS), 1, -1)
    return next((count for count in counts if pack.find("conditions", " ".join(words[-count:]))), 1)


def _take_name(request: Request, command: str) -> str:
    words, pack = request.words, request.draft.pack
    named = (pack.find("conditions", " ".join(words[:count])) for count in range(1, len(words) + 1))
    keep = _name_length(request)
    if len(words) > keep and pack.find("conditions", " ".join(words[-keep:])) and not any(named):
        raise naming.unknown_token(request, words[:-keep])
    return request.entry("conditions", usage_of(command))


def _partner(request: Request, bearer: Token, typed: str) -> str:
    request.words, request.map = [typed], bearer.map
    return naming.take_token(request, usage_of("condition"), anywhere=False).id


def _take_times(request: Request, *more_units: str) -> dict[str, float]:
    typed = {unit: request.option(unit) for unit in (*more_units, *conditions.UNITS)}
    return {unit: _positive(request, unit, amount) for unit, amount in typed.items() if amount is not None}


def _read_times(request: Request, typed: str) -> dict[str, float]:
    if not typed or _NUMBER_AND_UNIT.sub("", typed):
        raise refuse("command.incomplete", usage=usage_of("time"))
    times: dict[str, float] = {}
    for amount, word in _NUMBER_AND_UNIT.findall(typed):
        unit = ROUNDS if request.means(word) == "round" else request.one_of(word, (ROUNDS, *conditions.UNITS))
        if unit in times:
            raise refuse("read.twice", key=word)
        times[unit] = _positive(request, unit, amount)
    return times


def _positive(request: Request, unit: str, typed: str) -> float:
    amount = read(float, typed)
    if amount <= 0:
        raise refuse("number.not-positive", name=request.draft.pack.word(unit), value=amount)
    return amount
