"""Tokens for a `Scene`."""

SHEET = {"hp": 10, "ac": 10, "str": 0, "ref": 0, "int": 0}
FAILS = [1, 1, 1]


def hero(x=0, y=0, owner="Alice", **stats):
    return {"at": [x, y], "side": "party", "owner": owner, "stats": SHEET | stats}


def foe(x=1, y=0, *, keys=None, **stats):
    return {"at": [x, y], "owner": "", "stats": SHEET | stats, **(keys or {})}
