"""Puts conditions and their terms into words."""

from gridwarden.rules.mechanics.conditions.game_time import MINUTE, counts_rounds, seconds_left, span
from gridwarden.rules.mechanics.conditions.meaning import causes_of, level_of, rule_of
from gridwarden.rules.model.audience import private, who_knows
from gridwarden.rules.model.board import Boundary, Condition, Expiry, Token
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.sentences import Joined, Part, text


def announcement(draft: Draft, bearer: str, condition: Condition) -> Part:
    """Says that a creature now has a condition, and on which terms."""
    token, terms = draft.token(bearer), _terms(draft, condition, left=False)
    lasting = text("left.terms", terms=Joined(terms)) if terms else ""
    level = max(level_of(causes_of(token, condition.name)), condition.value) if condition.value else 0
    return text(
        "condition.given",
        who=draft.who(bearer),
        condition=titled(draft, token, condition.name, level),
        lasting=lasting,
    )


def described(draft: Draft, token: Token) -> dict[str, Part]:
    """Returns each condition that is shown, with its level and what is left of each of its causes."""
    found: dict[str, Part] = {}
    for name in dict.fromkeys(each.name for each in token.conditions if rule_of(draft, each.name).shown):
        causes = [_terms(draft, each, left=True) for each in causes_of(token, name)]
        # A cause without terms outlasts the others, so it must be said beside them.
        listed = Joined(tuple(Joined(terms) if terms else text("left.cleared") for terms in causes), "; ")
        aside = text("aside", text=listed) if any(causes) else ""
        found[name] = Joined((titled(draft, token, name, level_of(causes_of(token, name))), aside), "")
    return found


def titled(draft: Draft, token: Token, name: str, level: int) -> Part:
    """Returns a condition's name with its level, such as "frightened 2". An enemy's level is a secret."""
    title = label("conditions", name)
    return private(draft.game, token, text("term", name=title, value=level), title) if level else title


def _terms(draft: Draft, condition: Condition, *, left: bool) -> tuple[Part, ...]:
    terms: list[Part] = [_duration(draft, condition.expiry, left)] if condition.expiry else []
    if condition.damage:
        kind = draft.pack.find("words", condition.damage_type)
        named = label("words", kind) if kind else condition.damage_type
        key = "left.late-damage" if rule_of(draft, condition.name).hurts_late else "left.damage"
        terms.append(text(key, damage=condition.damage, type=text("aside", text=named) if named else ""))
    if condition.save:
        rolls = Joined(tuple(label("rolls", each) for each in condition.save), " / ")
        terms.append(text("left.save", roll=rolls, cl=condition.difficulty))
    return tuple(terms)


def _duration(draft: Draft, expiry: Expiry, left: bool) -> Part:
    if expiry.boundary is Boundary.ROUND_END:
        return text("left.round" if expiry.count == 1 else "left.next-round")
    if not expiry.token:
        return text("left.turn")
    token = draft.game.tokens.get(expiry.token)
    # Naming an unseen creature here would keep the whole line from the players.
    nameable = token is not None and who_knows(draft.game, draft.pack, token).everyone
    if nameable and not (counts_rounds(expiry) and (expiry.count > 1 or expiry.short_by)):
        key = "left.turn-start" if expiry.boundary is Boundary.TURN_START else "left.turn-end"
        return text(key, who=draft.who(expiry.token))
    return text("left.time" if left else "left.for", time=_time(draft, expiry, left))


def _time(draft: Draft, expiry: Expiry, left: bool) -> Part:
    if not counts_rounds(expiry):
        return text("time.rounds", count=1)
    rounds, seconds = text("time.rounds", count=expiry.count), seconds_left(draft, expiry)
    if seconds < MINUTE and not expiry.short_by:
        return rounds
    return span(seconds) if left else text("time.in-rounds", time=span(seconds), rounds=rounds)
