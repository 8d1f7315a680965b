"""Frames that MapTool's own code sent in our test campaign. Each .json describes the .bin beside it."""

import json
from pathlib import Path

from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.network.frames import unpack

FOLDER = Path(__file__).parent / "recordings"
PASSWORD = "gm-pässword"

CRYPT = "6566B03585359D7D03189C4C18212156"
MOOR = "D34DDCF7FFAD2DBE18D0F173EC5C8B1A"
COAST = "44F027304A424F444963D27AD46DA394"
BORIN = "4B52C2C1D85E684CED637FD01FC1D109"
EOWYN = "E68CE189CD28BAF1E38CE3A96B438EF2"
OGRE = "C1F134947B23369A49B3F496183D30CF"
GOBLIN = "73D76E456BB3D974C00A62517A9F1FD6"
WISP = "52B85D36372112E13AE7BE4D00734B29"
BRAZIER = "0A9F0B40E26071C87179F62817469199"


def notes(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def frames(name, direction="server_to_client", envelope=None):
    data = (FOLDER / f"{name}.bin").read_bytes()
    return [
        data[frame["offset"] : frame["offset"] + frame["length"]]
        for frame in notes(name)["frames"]
        if frame["direction"] == direction and envelope in (None, frame["envelope"])
    ]


def messages(name):
    """Fields that our schema lacks are kept, so these serialize to what was recorded."""
    return [wire.Message.FromString(unpack(frame[4:])) for frame in frames(name, envelope="Message")]


def campaign(name="join_gm"):
    return messages(name)[-1].set_campaign.campaign
