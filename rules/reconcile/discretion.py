"""An undo or an amendment tells players nothing that its ruling had kept from them."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve

from gridwarden.rules.mechanics.conditions import rule_of
from gridwarden.rules.model.audience import named_in, owners, who_knows_any
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import ConditionChanged, Effect, StatChanged
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Line, Ruling
from gridwarden.rules.model.state import Tweak
from gridwarden.rules.reconcile.answered import Deed
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.sentences import text


def _is_public(line: Line) -> bool:
    return line.chat and line.audience.everyone


def as_far_as_told(lines: Iterable[Line], effects: Iterable[Effect], told: Iterable[Line]) -> list[Line]:
    """These lines, but not for everyone if they name a creature whose suffering was not `told`."""
    changed = {each.token for each in effects if isinstance(each, StatChanged | ConditionChanged)}
    untold = changed - {id for line in told if _is_public(line) for id in named_in(line.text)}
    return [
        evolve(line, audience=GM_ONLY) if line.audience.everyone and untold & {*named_in(line.text)} else line
        for line in lines
    ]


def frame_amendment(draft: Draft, deed: Deed, had: Mapping[str, Token], anew: Sequence[Line]) -> None:
    """Settles who hears the draft's lines. `anew` are the new ruling's, and `had` the tokens before."""
    head, earlier = draft.lines[0], [line for ruling in deed.standing for line in ruling.lines]
    numbers = {each.number for each in deed.entries}
    hiding = {
        id: owners(token)
        for id, token in had.items()
        if any(rule_of(draft, each.name).conceals and each.ruling not in numbers for each in token.conditions)
    }
    said, rest = draft.lines[1:], []
    for line, guarded in zip(said, as_far_as_told(said, draft.effects, (*earlier, *anew)), strict=True):
        heard = line if line in anew else guarded
        for id in hiding.keys() & named_in(line.text):
            heard = evolve(heard, audience=heard.audience & hiding[id])
        rest.append(heard)
    was_public, is_public = any(map(_is_public, earlier)), any(map(_is_public, rest))
    if was_public and not is_public:
        rest.append(Line(text("amend.void"), EVERYONE))
    elif not any(line.chat for line in rest):
        rest.append(Line(text("amend.nothing")))
    audience = EVERYONE if was_public or is_public else GM_ONLY if head.audience.everyone else head.audience
    draft.lines[:] = [evolve(head, audience=audience), *rest]


def keep_modifier_quiet(
    draft: Draft, ruling: Ruling, tweaks: tuple[Tweak, ...], recounts: list[Line]
) -> None:
    """Keeps a hidden token's modifier out of the players' chat, unless it changes what they were told."""
    rollers = [each.token for each in tweaks if each.token]
    if not rollers or who_knows_any(draft.game, draft.pack, rollers).everyone:
        return
    told = [line for line in ruling.lines[ruling.is_amendment :] if line.audience.everyone]
    now = [
        line.text for line in draft.lines[1:] if line.audience.everyone and line.chat and line not in recounts
    ]
    known = [line.text for line in told]
    if all(each in known for each in now) and all(line.text in now for line in told if line.chat):
        head, *rest = (evolve(line, chat=False) if line.audience.everyone else line for line in draft.lines)
        draft.lines[:] = [evolve(head, audience=GM_ONLY, chat=True), *rest]
