"""The GM's hand edits."""

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.request import Request, usage_of
from gridwarden.rules.mechanics import conditions, health, rolls
from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.model.notes import Side
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.pack import StatKind, Until, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.text.reading import pick, read_flag
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import Stat, read_stat


def _gm_scope(request: Request, map: str) -> Scope:
    return scope_for(request.draft, map=map)


def condition(request: Request) -> None:
    draft, token = request.draft, naming.take_token(request, usage_of("condition"), keep=1)
    name = request.entry("conditions", usage_of("condition"))
    rounds, until, partner = request.number("rounds"), request.option("until"), request.option("with")
    value = request.number("cl") or request.number("value") or 0
    request.done(("rounds", "until", "with", "cl"))
    if rounds is not None and rounds < 1:
        raise refuse("read.negative", value=rounds)
    request.words, request.map = [partner] if partner else [], token.map
    other = naming.take_token(request, usage_of("condition"), anywhere=False).id if partner else ""
    fight = draft.game.fight_on(token.map)
    current = fight.order.current if fight and fight.order.current in draft.game.tokens else token.id
    scope = scope_for(draft, other or current)
    lasting = Until(request.one_of(until, Until)) if until else None
    new = conditions.new_condition(
        scope, token.id, name, value=value, other=other, rounds=rounds, until=lasting
    )
    conditions.give(scope, token.id, new)


def clear(request: Request) -> None:
    draft, token = request.draft, naming.take_token(request, usage_of("clear"), keep=1)
    # It may be left over from a house rule that is gone.
    name = pick(" ".join(request.words), (each.name for each in token.conditions))
    if name:
        request.rest()
    name = name or request.entry("conditions", usage_of("clear"))
    request.done()
    if not conditions.clear(draft, token.id, name):
        raise refuse("condition.lacking", who=draft.who(token.id), condition=label("conditions", name))


def set_(request: Request) -> None:
    token = naming.take_token(request, usage_of("set"))
    typed, request.options = request.options, {}
    request.done()
    if not typed:
        raise refuse("command.incomplete", usage=usage_of("set"))
    for key, raw in typed.items():
        stat = pick(key, token.stats) or find(request.draft.pack, "stats", key)
        health.set_stat(_gm_scope(request, token.map), token.id, stat, _value(request, stat, raw))


def _value(request: Request, stat: str, raw: str) -> Stat | None:
    rule, value = request.draft.pack.stats.get(stat), read_stat(raw)
    match rule.kind if rule and value is not None else None:
        case StatKind.WEAPON:
            return find(request.draft.pack, "weapons", raw)
        case StatKind.FLAG if read_flag(raw) is None:
            raise refuse("read.not-flag", value=raw)
        case StatKind.FLAG:
            return read_flag(raw)
        case StatKind.NUMBER if isinstance(value, str):
            raise refuse("read.not-number", value=raw)
    return value


def _amount(request: Request, name: str) -> tuple[Scope, str, int | float, Part]:
    token = naming.take_token(request, usage_of(name), keep=1)
    scope, typed = _gm_scope(request, token.map), request.rest()
    request.done()
    amount, how = rolls.amount(scope, parse_amount(typed))
    if amount < 0 and not how:
        raise refuse("read.negative", value=amount)
    return scope, token.id, amount, how


def damage(request: Request) -> None:
    type = request.option("type") or ""
    scope, token, amount, how = _amount(request, "damage")
    health.hurt(scope, token, amount, type, how)


def heal(request: Request) -> None:
    health.heal(*_amount(request, "heal"))


def side(request: Request) -> None:
    draft, token = request.draft, naming.take_token(request, usage_of("side"), keep=1)
    typed = request.rest()
    request.done()
    sides = {draft.game.side(each) for each in draft.game.tokens_on(token.map)}
    chosen = pick(typed, sides) or request.means(typed)
    draft.note(Side(token.id, chosen))
    draft.tell_gm(text("command.side", who=draft.who(token.id), side=chosen))
    draft.filing.sets_stage = True
