"""A record as one HTML file that needs nothing else. Log and totals can be read without scripts."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from html import escape
from pathlib import Path

from gridwarden.bridge.review.chart import charts
from gridwarden.bridge.review.formats import Wording
from gridwarden.bridge.review.record import Record
from gridwarden.bridge.review.scene import Json

STATIC = Path(__file__).parent / "static"
SCRIPTS = ("grid.js", "scene.js", "paint.js", "board.js", "replay.js")
STYLES = ("theme.css", "review.css")
_COLUMNS = ("dealt", "taken", "healing", "healed", "hits", "downs", "conditions", "traps", "distance", "luck")


@cache
def _script() -> str:
    """The modules as one, since a file on a disk may not import another."""
    source = "\n".join((STATIC / name).read_text("utf-8") for name in SCRIPTS)
    source = re.sub(r"^\s*/\*\*.*?\*/\n", "", source, flags=re.MULTILINE | re.DOTALL)
    return re.sub(r"^import [^;]*;\n|^export ", "", source, flags=re.MULTILINE)


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def as_html(record: Record, say: Wording) -> str:
    data, title = record.data, escape(say.title(record.data))
    style = "\n".join((STATIC / name).read_text("utf-8") for name in STYLES)
    policy = f"default-src 'none'; script-src {_allowed(_script())}; style-src {_allowed(style)}"
    replay = record.replay | {"round": say("round", round="%"), "play": say("play"), "stop": say("stop")}
    embedded = json.dumps(replay, separators=(",", ":")).replace("<", "\\u003c")
    facts = [say("fights", count=len(data["fights"])), say("entries", count=len(data["entries"]))]
    return f"""<!doctype html>
<html lang="{data["language"]}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<header>
<h1>{title}</h1>
<p><span class="copy {data["audience"]}">{say("copy." + data["audience"])}</span> {" · ".join(facts)}</p>
</header>
<main>
<section id="replay" aria-label="{say("replay")}" hidden>
<div class="stage"><canvas role="img" aria-label="{say("replay")}"></canvas><p id="caption"></p></div>
<div class="transport">
<button id="back" aria-label="{say("back")}">‹</button>
<button id="play" class="primary">{say("play")}</button>
<button id="forward" aria-label="{say("forward")}">›</button>
<input id="scrubber" type="range" min="0" value="0" aria-label="{say("step")}">
<output id="position"></output>
</div>
</section>
<section id="log" aria-label="{say("log")}">
<input id="search" type="search" placeholder="{say("search")}" aria-label="{say("search")}" hidden>
<ol>
{"".join(_log(data, say))}</ol>
</section>
{_totals(data, say)}
{"".join(_health(data, say))}
</main>
<script type="application/json" id="reel">{embedded}</script>
<script type="module">{_script()}</script>
</body>
</html>
"""


def _log(data: Json, say: Wording) -> Iterator[str]:
    for heading, entry in say.headed(data):
        if heading:
            yield f'<li class="heading"><h3>{escape(heading)}</h3></li>\n'
        said = escape(" ".join(entry["lines"]), quote=False)
        said = f'<s>{said}</s> <span class="tag">{say("undone")}</span>' if entry["undone"] else said
        cause = f"<small>{escape(say.cause(entry))}</small>" if "cause" in entry else ""
        reasons = "".join(f"<p>{escape(reason)}</p>" for reason in entry.get("reasons", ()))
        reasons = reasons and f"<details><summary>{say('why')}</summary>{reasons}</details>"
        yield (
            f'<li class="entry"><button class="number" title="{entry["time"][11:16]}">'
            f"#{entry['number']}</button>"
            f"<div><p>{said}</p>{cause}{reasons}</div></li>\n"
        )


def _totals(data: Json, say: Wording) -> str:
    if not data["totals"]:
        return ""
    head = "".join(f'<th scope="col">{say("column." + key)}</th>' for key in ("name", *_COLUMNS))
    rows = "\n".join(_row(total, say) for total in data["totals"])
    return (
        f'<section id="totals"><h2>{say("totals")}</h2><div class="scroll"><table>'
        f"<thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></div>"
        f'<p class="note">{say("totals-note")}</p></section>'
    )


def _row(total: Json, say: Wording) -> str:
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
    shown = "".join(
        f'<td class="{key}">{escape(say.words.render(value or "–"))}<small>{escape(aside)}</small></td>'
        for key, (value, aside) in cells.items()
    )
    side = "party" if total["side"] == "party" else "other"
    return f'<tr><th scope="row"><span class="side {side}"></span>{escape(total["name"])}</th>{shown}</tr>'


def _health(data: Json, say: Wording) -> Iterator[str]:
    party = {total["token"] for total in data["totals"] if total["side"] == "party"}
    for fight in data["fights"]:
        if fight["health"]:
            heading = escape(say("health", map=fight["map"], time=fight["started"][11:16]))
            drawn = charts(fight, party, say)
            yield f'<section class="health"><h2>{heading}</h2><div>{drawn}</div></section>\n'
