"""The GM's edits to sheets: `set`, `damage`, `heal` and `side`."""

import re

from gridwarden.rules.commands import naming, targets
from gridwarden.rules.commands.conditions import take_amount, take_save
from gridwarden.rules.commands.request import Request, usage_of
from gridwarden.rules.mechanics import health, rolls, saved_damage
from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.notes import Side
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.bounds import too_small
from gridwarden.rules.schema.damage_types import doubt_about
from gridwarden.rules.schema.pack import OnSave, StatKind, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.text.reading import no_number, pick, read_flag
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import Stat, read_stat

_NAME = re.compile(r"[^\W\d]{2}")
"""How a word begins that cannot be a number or dice."""


def _gm_scope(request: Request, map: str) -> Scope:
    return scope_for(request.draft, map=map)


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
            raise no_number(raw)
    return value


def _amount(request: Request, tokens: list[Token]) -> tuple[int | float, Part]:
    """Rolls the amount once for all of them, and says how it fell."""
    if len(request.words) > 1 and _NAME.match(request.words[0]):
        raise naming.unknown_token(request, request.words[:-1])
    typed = take_amount(request)
    request.done(("type", "save", "cl", "on_save"))
    amount, how = rolls.amount(_gm_scope(request, tokens[0].map), parse_amount(typed))
    if amount < 0 and not how:
        raise too_small(request.draft.pack.word("amount"), amount, 0)
    return amount, how


def damage(request: Request) -> None:
    type, save = request.option("type") or "", take_save(request)
    needed, share = request.number("cl"), request.option("on_save")
    if request.draft.pack.needs_cl(save) and needed is None:
        raise refuse("area.save-needs-cl")
    if not save and (needed is not None or share):
        raise refuse("damage.needs-save")
    on_save = OnSave(request.one_of(share, OnSave)) if share else OnSave.HALF
    tokens = targets.take(request, usage_of("damage"))
    amount, how = _amount(request, tokens)

    def strike(token: Token) -> None:
        if save:
            task = saved_damage.task_for(token, amount, type, save, needed or 0, on_save)
            saved_damage.strike(request.draft, task, how)
        else:
            health.hurt(_gm_scope(request, token.map), token.id, amount, type, how)

    targets.for_each(request, tokens, strike)
    if doubt := doubt_about(request.draft.pack, type):
        request.draft.tell_gm(doubt)


def heal(request: Request) -> None:
    tokens = targets.take(request, usage_of("heal"))
    amount, how = _amount(request, tokens)
    targets.for_each(
        request, tokens, lambda token: health.heal(_gm_scope(request, token.map), token.id, amount, how)
    )


def side(request: Request) -> None:
    draft, token = request.draft, naming.take_token(request, usage_of("side"), keep=1)
    typed = request.rest()
    request.done()
    sides = {draft.game.side(each) for each in draft.game.tokens_on(token.map)}
    chosen = pick(typed, sides) or request.means(typed)
    draft.note(Side(token.id, chosen))
    shown = label("words", chosen) if chosen in draft.pack.words else chosen
    draft.tell_gm(text("command.side", who=draft.who(token.id), side=shown))
    draft.filing.sets_stage = True
