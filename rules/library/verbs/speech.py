"""Steps that say something, or ask."""

from typing import Any

from gridwarden.rules.mechanics import rolls
from gridwarden.rules.model.state import Question
from gridwarden.rules.runtime.tasks import APPROVAL, NO, YES, Pending, Scope, decide
from gridwarden.rules.schema.signatures import Number, Sentence, Who, Word
from gridwarden.rules.schema.values import creature_id, number
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Text
from gridwarden.rules.text.sheet import read_stat

_TIMED = "timed "
"""The start of a timed question's key, under which journals have stored its answer."""


def say(scope: Scope, sentence: Sentence) -> None:
    """Tell everyone who may know."""
    rolls.tell(scope)
    scope.draft.say_of(scope.actor, sentence)


def tell_gm(scope: Scope, sentence: Sentence) -> None:
    """Tell the GM alone."""
    scope.draft.tell_gm(sentence)


def whisper(scope: Scope, creature: Who, sentence: Sentence) -> None:
    """Tell that creature's player, and the GM."""
    scope.draft.tell_owner(creature_id(creature), sentence)


def refuse(scope: Scope, sentence: Sentence) -> None:
    """Stop the rule for this reason, and take back all that it has done."""
    raise Refused(sentence)


def approve(scope: Scope, sentence: Sentence) -> None:
    """Waits for the GM's yes, unless the GM gave the command or has agreed already."""
    if decide(scope, APPROVAL, sentence, (YES, NO), "") != YES:
        raise Refused(sentence)


def ask(
    scope: Scope,
    sentence: Sentence,
    *options: Word,
    of: Who = None,
    default: Word = "",
    seconds: Number = 0,
) -> Any:
    """An option, or without any a number. With no default, or with `seconds`, even `auto` asks."""
    decider = "" if of is None else creature_id(of)
    key = f"{sentence.key if isinstance(sentence, Text) else ''} {decider} {scope.target}"
    if number(seconds) > 0 and default and scope.may_ask and (key := _TIMED + key) not in scope.task.answers:
        due = scope.draft.now + number(seconds)
        raise Pending(Question("", sentence, options, str(default), decider, key, due=due, timed=True))
    answer = decide(scope, key, sentence, options, str(default), decider)
    return answer if options else read_stat(answer)
