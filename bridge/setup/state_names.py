"""Names the states that a campaign is offered, so that the GM knows them again in chat."""

from collections.abc import Iterable

from gridwarden.bridge.config.configuration import TableConfig
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Joined, Part, text


def listed(table: TableConfig, states: Iterable[str]) -> Part:
    """A state has a short name for the VTT's menu. Where chat says it otherwise, that is added."""
    return Joined(tuple(_named(table, state) for state in states))


def _named(table: TableConfig, state: str) -> Part:
    pack = table.ruleset.pack
    condition = pack.find("conditions", state)
    in_chat = pack.phrases[label("conditions", condition).key][table.language] if condition else state
    return state if fold(in_chat) == fold(state) else text("setup.add.in-chat", state=state, name=in_chat)
