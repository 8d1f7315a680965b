"""Another client's answers to the macros that we send it, in the form that MapTool 1.18 gave them."""

import json
import re
from base64 import b64decode, b64encode

from gridwarden.adapters.maptool.campaign.schema import wire
from tests.maptool.moves import drag, dropped
from tests.maptool.recorded import CRYPT
from tests.maptool.stage import pixel

IDLE, IN_A_DIALOG = 2, 5
"""How many macros a client says are running."""


def packed(value):
    return b64encode(json.dumps(value).encode()).decode()


def questions(messages):
    calls = (message.exec_function for message in messages if message.HasField("exec_function"))
    return [call for call in calls if call.name == "evalMacro"]


def texts_in(question):
    found = re.findall(r'base64.decode\("([^"]*)"\)', question.arguments[0].text)
    return [b64decode(each).decode() for each in found]


def answer(question, value=IDLE):
    link = re.search(r'"(gridwarden:answer:[^"]+)"', question.arguments[0].text)[1] + packed([value])
    return wire.Message(exec_link={"link": link, "target": "gridwarden:", "source": question.target})


def walk(table, token, cells, player="Host"):
    """The messages of a drag along these cells."""
    return drag(CRYPT, dropped(table.server.token(token), pixel(cells[-1]), cells), player=player)


def with_addon(table, namespace="gridwarden"):
    return table.relay(wire.Message(add_libraries={"entries": [{"namespace": namespace}]}))
