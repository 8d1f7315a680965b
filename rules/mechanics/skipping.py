"""Who is out of a fight, and the rule that gives them no turn."""

from gridwarden.rules.mechanics import offers
from gridwarden.rules.model import vitality
from gridwarden.rules.model.audience import is_players
from gridwarden.rules.model.board import FOES
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Fight, Question
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import NO, YES, pose, scope_for
from gridwarden.rules.text.reading import read_flag
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text

SKIP_DEFEATED = "skip-defeated"
DEAD = "dead"


def is_defeated(draft: Draft, token: str) -> bool:
    """By the rule set's own test for a victory, if it has one."""
    rule = draft.pack.victory.defeated
    try:
        return rule is not None and bool(value_of(scope_for(draft, token), rule))
    except Refused:
        return False


def _is_out(draft: Draft, id: str) -> bool:
    """It is dead, or it is down and no player's. A foe that a player runs for the GM counts as the GM's."""
    token = draft.token(id)
    if any(condition.name == DEAD for condition in token.conditions):
        return True
    is_hero = is_players(token) and (draft.game.side(token) != FOES or read_flag(token.stats.get("pc")))
    return not is_hero and (vitality.is_down(draft.pack, token.stats) or is_defeated(draft, id))


def _applies(draft: Draft, fight: Fight, token: str, mode: Mode) -> bool:
    # The rule is off unless it is named, whatever the table's usual mode is.
    if draft.chosen_mode(SKIP_DEFEATED) is not mode or draft.game.paused or not _is_out(draft, token):
        return False
    return not all(_is_out(draft, id) for id in fight.tokens if id in draft.game.tokens)


def is_skipped(draft: Draft, fight: Fight, token: str) -> bool:
    return _applies(draft, fight, token, Mode.AUTO)


def offer_to_skip(draft: Draft, fight: Fight) -> None:
    """On `ask`, the GM is asked about the one whose turn it is. The question lapses with that turn."""
    if _applies(draft, fight, fight.order.current, Mode.ASK):
        wording = text("fight.skip-ask", who=draft.who(fight.order.current))
        pose(draft, Question("", wording, (YES, NO), commands=offers.on_yes("next", fight)))
