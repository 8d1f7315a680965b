"""The values of one token's properties."""

from collections.abc import Mapping

from gridwarden.adapters.maptool.campaign.formula.evaluation import Evaluation
from gridwarden.adapters.maptool.campaign.formula.failures import Failure
from gridwarden.adapters.maptool.campaign.formula.tokens import Facts, TokenType, by_lower_name
from gridwarden.adapters.maptool.campaign.formula.values import Value
from gridwarden.adapters.maptool.campaign.formula.words import NAME

_NO_FACTS = Facts()


class Sheet:
    """A token at one moment: make a new sheet when it changes. Names ignore case.

    A property is worked out when it is first needed, and only once.
    """

    __slots__ = ("_evaluation",)

    def __init__(self, properties: Mapping[str, str], kind: TokenType, facts: Facts = _NO_FACTS) -> None:
        self._evaluation = Evaluation(by_lower_name(properties), kind, facts)

    def raw(self, name: str) -> str:
        """The text that counts: the token's own, or else its type's default."""
        return self._evaluation.raw(name.lower())

    def value(self, name: str) -> Value | Failure:
        """What MapTool's `getProperty` gives, which is the empty text if there is no such property."""
        return self._evaluation.ask(name.lower())

    def add(self, formula: str) -> None:
        """Take a formula that no property holds. Its text is then its name."""
        self._evaluation.own[formula.lower()] = formula

    def reads(self, name: str) -> frozenset[str]:
        """The properties that a value depends on, directly or through others, in lower case.

        For a failure these include the declared ones that the formula names but did not reach.
        What a framework's function reads by itself we cannot know.
        """
        found: set[str] = set()
        pending = [name.lower()]
        while pending:
            new = self.direct_reads(pending.pop()) - found
            found |= new
            pending += new
        return frozenset(found)

    def direct_reads(self, key: str) -> set[str]:
        """Of those, the ones that its own formula names. `key` is in lower case."""
        evaluation = self._evaluation
        failed = isinstance(evaluation.ask(key), Failure)
        reads = set(evaluation.reads.get(key, ()))
        if failed:
            named = {word.lower() for word in NAME.findall(evaluation.raw(key))}
            reads |= named & evaluation.kind.defaults.keys()
        return reads
