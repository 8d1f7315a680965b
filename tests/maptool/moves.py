"""Messages as MapTool's clients build them."""

from uuid import uuid4

from gridwarden.adapters.maptool.campaign.schema import wire
from tests.maptool.server import copy_of

SIZES = {
    2: "7F000101D065152A060000002A000100",
    3: "7F000101D065152A070000002A000100",
    4: "7F000101D165152A080000002A000101",
}


def guid():
    return uuid4().hex.upper()


def new_token(name, position, properties=None, size=1, **fields):
    usual = {"id": guid(), "visible": True, "snapped": True, "sized": True, "kind": "NPC", "layer": "TOKEN"}
    usual |= {"property_type": "Basic", "width": 100, "height": 100, "scale_x": 1, "scale_y": 1}
    if size > 1:
        usual["sizes"] = [{"key": "net.rptools.maptool.model.SquareGrid", "value": SIZES[size]}]
    pairs = [{"key": key, "value": str(value)} for key, value in (properties or {}).items()]
    return wire.Token(name=name, x=position[0], y=position[1], properties=pairs, **usual | fields)


def put(zone, token, kind="put_token"):
    return wire.Message(**{kind: {"zone": zone, "token": token}})


def update(zone, token, what, *values):
    kinds = {str: "text", bool: "flag", int: "whole", float: "fraction"}
    values = [value if isinstance(value, dict) else {kinds[type(value)]: value} for value in values]
    return wire.Message(update_token={"zone": zone, "token": token, "update": what, "values": values})


def dropped(token, position, points, in_pixels=False):
    token = copy_of(token)
    token.x, token.y = position
    token.path.CopyFrom(wire.Path(in_pixels=in_pixels, points=[{"x": x, "y": y} for x, y in points]))
    return token


def drag(zone, *tokens, player="GM"):
    """Of tokens as they are after the drop. The first leads, and its put comes last."""
    ids = [token.id for token in tokens]
    return [
        wire.Message(start_drag={"player": player, "zone": zone, "leader": ids[0], "tokens": ids}),
        wire.Message(stop_drag={"zone": zone, "leader": ids[0]}),
        *(put(zone, token) for token in reversed(tokens)),
    ]


def said(player, words, shown_as=None):
    html = f"<div class='say'><span class='prefix'>{shown_as or player}:</span> \x02{words}\x03</div>"
    transform = [f"/s {words}", f"/s {words}", f"s {words}", f"s {words}"]
    return wire.Message(chat={"line": {"channel": 1, "html": html, "source": player, "transform": transform}})


def whispered(player, to, words, shown_as=None):
    html = f"<div class='whisper'>{shown_as or player} whispers: \x02{words}\x03</div>"
    transform = [f"/w {to} {words}"] * 2 + [f"w {to} {words}"] * 2
    line = {"channel": 5, "target": {"value": to}, "html": html, "source": player, "transform": transform}
    return wire.Message(chat={"line": line})
