"""A small dungeon on the built-in table."""

from tests.harness import Scene

SHEET = {"hp": 30, "hp_max": 30, "ac": 12} | {f"save_{each}": 0 for each in ("str", "dex", "con", "wis")}


def piece(x, y, side="party", **keys):
    keys["stats"] = SHEET | keys.get("stats", {})
    return {"at": [x, y], "side": side, **({"owner": ""} if side == "foes" else {}), **keys}


def dungeon(folder, *, ruleset="dnd5e", **keys):
    """Ada at 0,0 and an orc at 9,9, unless the test brings its own tokens."""
    keys.setdefault("tokens", {"Ada": piece(0, 0), "Orc": piece(9, 9, "foes")})
    scene = Scene(folder, **({} if "house_rules" in keys else {"ruleset": ruleset}), **keys)
    scene.board.gm_map = lambda: "map"
    return scene
