"""Saves that players roll on their own sheets."""

from collections.abc import Collection, Iterable, Mapping

from attrs import frozen

from gridwarden.adapters.common.counsel import OwedSave
from gridwarden.adapters.foundry.wire_rolls import Roll
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import Command, RollKind
from gridwarden.rules.runtime.dice import ROLL_FOR_ME


@frozen
class SaveRequest:
    question: str
    token: str
    user: str
    save: str
    edge: str
    private: bool


class Saves:
    """Who has been asked for which save, since this tab took the lead."""

    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` has the game system's name for each of our rolls that its sheets can make."""
        self._names = names
        self._asked: dict[str, SaveRequest] = {}
        self._answered: set[str] = set()

    def roller(self, token: Token | None, roll: str, present: Collection[str]) -> str:
        """The player who would roll it. Nobody is asked for a token that the GM hid even from its owner."""
        owners = sorted(token.owners) if token and token.visible and roll in self._names else ()
        return next((owner for owner in owners if owner in present), "")

    def follow(
        self, owed: Iterable[OwedSave], tokens: Mapping[str, Token], present: Collection[str]
    ) -> tuple[list[SaveRequest], list[Command]]:
        """The requests to send now, and the answers in place of players who have gone."""
        waiting = {save.question: save for save in owed}
        self._asked = {id: request for id, request in self._asked.items() if id in waiting}
        self._answered &= waiting.keys()
        requests, answers = list[SaveRequest](), list[Command]()
        for id, each in waiting.items():
            asked = self._asked.get(id)
            user = asked.user if asked else self.roller(tokens.get(each.token), each.save.roll, present)
            if user not in present:
                answers += self._answer(id, ROLL_FOR_ME)
            elif not asked:
                edge = each.save.edge.value if each.save.edge else ""
                request = SaveRequest(id, each.token, user, self._names[each.save.roll], edge, each.private)
                requests.append(self._asked.setdefault(id, request))
        return requests, answers

    def rolled(self, roll: Roll) -> list[Command]:
        asked = self._asked.get(roll.question)
        is_right = asked and (asked.user, asked.token, RollKind.SAVE) == (roll.user, roll.token, roll.kind)
        return self._answer(roll.question, f"{round(roll.total)} {roll.face}") if is_right else []

    def declined(self, question: str, user: str) -> list[Command]:
        asked = self._asked.get(question)
        return self._answer(question, ROLL_FOR_ME) if asked and asked.user == user else []

    def _answer(self, question: str, answer: str) -> list[Command]:
        if question in self._answered:
            return []
        self._answered.add(question)
        return [Command(f'answer #{question} "{answer}"')]
