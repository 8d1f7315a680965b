"""A record as one HTML file that needs nothing else. Log and totals can be read without scripts."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

from attrs import frozen
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gridwarden.bridge.review.chart import charts
from gridwarden.bridge.review.formats import Wording, apart
from gridwarden.bridge.review.record import Record
from gridwarden.bridge.review.scene import Json
from gridwarden.rules.text.sentences import Part

STATIC = Path(__file__).parent / "static"
SCRIPTS = (
    "grid.js",
    "scene.js",
    "paint.js",
    "links.js",
    "pictures.js",
    "rulers.js",
    "board.js",
    "folding.js",
    "replay.js",
)
STYLES = ("theme.css", "review.css")


@frozen
class _Row:
    """One combatant's totals. Each cell has a value, and an aside in small print."""

    name: str
    side: str
    cells: dict[str, tuple[Part, str]]


@cache
def _script() -> str:
    """Joins the replay's modules into one script, since a file on a disk may not import another."""
    source = "\n".join((STATIC / name).read_text("utf-8") for name in SCRIPTS)
    source = re.sub(r"^\s*/\*\*.*?\*/\n", "", source, flags=re.MULTILINE | re.DOTALL)
    return re.sub(r"^import [^;]*;\n|^export ", "", source, flags=re.MULTILINE)


def _digest(source: str) -> str:
    """How a content security policy names the one script or style that it allows."""
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters["digest"] = _digest
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def page(template: str, data: Json, say: Wording, **values: object) -> str:
    style = "\n".join((STATIC / name).read_text("utf-8") for name in STYLES)
    return _templates.get_template(template).render(data=data, say=say, style=style, **values)


def as_html(record: Record, say: Wording, pictures: Json) -> str:
    """The whole page, with its story, replay, log, totals and charts."""
    data = record.data
    party = {total["token"] for total in data["totals"] if total["side"] == "party"}
    words = {"round": say("round", round="%"), "play": say("play"), "stop": say("stop")}
    return page(
        "page.html",
        data,
        say,
        script=_script(),
        replay=record.replay | words | pictures,
        rows=[row_of(total, say) for total in apart(data["totals"])],
        health=[(fight, charts(fight, party, say.words)) for fight in data["fights"] if fight["health"]],
    )


def row_of(total: Json, say: Wording) -> _Row:
    attacks = total["hits"] + total["misses"]
    cells = {
        "dealt": (total["damage_dealt"], say.shares(total["damage_dealt_by_source"])),
        "taken": (total["damage_taken"], say.shares(total["damage_taken_by_source"])),
        "healing": (total["healing_given"], ""),
        "healed": (total["healing_received"], ""),
        "hits": (attacks and say("out-of", some=total["hits"], all=attacks), ""),
        "downs": (total["downs"], ""),
        "conditions": (say.conditions(total), ""),
        "traps": (total["traps"], ""),
        "distance": (total["distance"], ""),
        "luck": (say.luck(total), say("dice", count=total["dice"]) if total["dice"] else ""),
    }
    return _Row(total["name"], "party" if total["side"] == "party" else "other", cells)
