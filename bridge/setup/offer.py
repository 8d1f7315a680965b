"""Offers to give a campaign the states and properties that its rule set wants."""

import asyncio

from gridwarden.adapters.common.inventory import Additions, Inventory
from gridwarden.bridge.config.adapters import adapter_class
from gridwarden.bridge.config.configuration import TableConfig
from gridwarden.bridge.setup import state_names
from gridwarden.bridge.setup.dialogue import Dialogue
from gridwarden.bridge.setup.probe import idle_adapter
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text


def can_add(table: TableConfig) -> bool:
    return adapter_class(table.adapter).can_add


def offer(talk: Dialogue, table: TableConfig, *, unasked: bool = False) -> bool:
    """False if it was tried and failed. With `unasked`, the GM has agreed beforehand."""
    with idle_adapter(table) as adapter:
        try:
            inventory = asyncio.run(adapter.inventory()) or Inventory()
            wanted = inventory.missing if unasked else _agreed(talk, table, inventory.missing)
            if wanted:
                asyncio.run(adapter.add(wanted))
        except Refused as refusal:
            talk.say(text("setup.add.failed", table=table.name, cause=refusal.reason))
            return False
    if wanted.states:
        talk.say(text("setup.add.added-states", table=table.name, names=", ".join(wanted.states)))
    if wanted.properties:
        talk.say(text("setup.add.added-properties", table=table.name, names=", ".join(wanted.properties)))
    if wanted or unasked:
        talk.say(text("setup.add.save") if wanted else text("setup.add.nothing", table=table.name))
    if inventory.left_out:
        talk.say(inventory.left_out)
    return True


def _agreed(talk: Dialogue, table: TableConfig, missing: Additions) -> Additions:
    states, properties = missing.states, missing.properties
    if states:
        talk.say("", text("setup.add.states", table=table.name, names=state_names.listed(table, states)))
        states = states if talk.confirm(text("setup.add.question")) else ()
    if properties:
        talk.say("", text("setup.add.properties", table=table.name, names=", ".join(properties)))
        properties = properties if talk.confirm(text("setup.add.question")) else ()
    return Additions(states, properties)
