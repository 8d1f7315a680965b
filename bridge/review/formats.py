"""A record as Markdown, CSV and JSON."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from gridwarden.bridge.review.scene import Json
from gridwarden.rules.text.catalogue import Catalogue
from gridwarden.rules.text.sentences import Part, text

COLUMNS = ("number", "time", "fight", "round", "turn", "text", "damage", "healing", "undone")
GM_COLUMNS = ("cause", "player", "command", "dice")

_MARKUP = re.compile(r"[\\`*_~|\[\]>]|^[-+#=]|(?<=^\d)[.)]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# A German spreadsheet splits at semicolons, so a cell may also begin after one.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')


class Wording:
    """The phrases that Markdown and HTML share."""

    def __init__(self, words: Catalogue) -> None:
        self.words = words

    def __call__(self, key: str, /, **args: Part) -> str:
        return self.words.render(text(f"review.{key}", **args))

    def day(self, stamp: str) -> str:
        return datetime.fromisoformat(stamp).strftime(self("day"))

    def long_day(self, stamp: str) -> str:
        """With its weekday, as the console lists it."""
        day = datetime.fromisoformat(stamp)
        weekday, month = self("weekdays").split()[day.weekday()], self("months").split()[day.month - 1]
        return self("long-day", weekday=weekday, day=day.day, month=month, year=str(day.year))

    def title(self, data: Json) -> str:
        return str(data["title"] or self.occasion(data))

    def occasion(self, data: Json) -> str:
        """What was exported, in place of a title or under it."""
        if "fight" in data and data["fights"]:
            return self("title-fight", map=data["fights"][0]["map"], day=self.day(data["started"]))
        return self("title", table=data["table"], day=self.day(data["started"]))

    def turn(self, entry: Json) -> str:
        """The sentence that opens the turn in which this entry stands."""
        return self.words.render(text("fight.turn", who=entry["turn"] or "", round=entry["round"] or 0))

    def is_only_turn(self, entry: Json) -> bool:
        return bool(entry["lines"] == [self.turn(entry)])

    def cause(self, entry: Json) -> str:
        if "cause" not in entry:
            return ""
        if entry["command"]:
            return f"{entry['player'] or self('source.gm')}: {entry['command']}"
        return ": ".join(filter(None, (entry["player"], self(f"cause.{entry['cause']}"))))

    def shares(self, amounts: Json) -> str:
        return ", ".join(f"{name}: {self.words.render(amount)}" for name, amount in amounts.items())

    def conditions(self, total: Json) -> str:
        counts = total["conditions"].items()
        return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in counts)

    def luck(self, total: Json) -> str:
        return "" if total["luck"] is None else self("percent", value=round(total["luck"] * 100))

    def headed(self, data: Json) -> Iterator[tuple[str, bool, Json]]:
        """Each entry, with the heading that goes before it, if any, and whether it opens a turn."""
        maps = {fight["number"]: fight["title"] or fight["map"] for fight in data["fights"]}
        place: tuple[int | None, int | None] = (None, None)
        turn = None
        for entry in data["entries"]:
            before, place = place, (entry["fight"], entry["round"])
            opens_turn = bool(entry["turn"]) and (place != before or entry["turn"] != turn)
            turn = entry["turn"]
            if place == before:
                yield "", opens_turn, entry
            elif entry["fight"] is None:
                yield self("between"), False, entry
            else:
                yield self("round-on", map=maps[entry["fight"]], round=entry["round"]), opens_turn, entry


def as_json(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False, indent=1).replace("<", "\\u003c") + "\n"


def as_csv(data: Json) -> str:
    rows = (
        entry
        | {
            "text": " ".join(entry["lines"]),
            "undone": "yes" if entry["undone"] else "no",
            "dice": " ".join(f"d{die['sides']}:{die['face']}" for die in entry.get("dice", ())),
        }
        for entry in data["entries"]
    )
    return spreadsheet((*COLUMNS, *(GM_COLUMNS if data["audience"] == "gm" else ())), rows)


def spreadsheet(columns: Sequence[str], rows: Iterable[Json]) -> str:
    """CSV in which all text stays text."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    for row in rows:
        writer.writerow(_inert(row[key]) if isinstance(row[key], str) else row[key] for key in columns)
    # Without the mark, Excel takes UTF-8 for the system's code page.
    return "\ufeff" + out.getvalue()


def _inert(cell: str) -> str:
    return _FORMULA.sub(r"\1'", _CONTROL.sub(" ", cell))


def as_markdown(data: Json, say: Wording) -> str:
    """Lists and no tables, since chat servers show none."""
    out = [f"# {plain(say.title(data))}", "", f"*{say('copy.' + data['audience'])}*"]
    for notes in dict.fromkeys(filter(None, (each["notes"] for each in (data, *data["fights"])))):
        out += ["", *(f"> {plain(line)}" for line in notes.splitlines())]
    if data["highlights"]:
        out += ["", f"## {say('highlights')}", ""]
        out += [f"- **{each['title']}**: {plain(each['text'])}" for each in data["highlights"]]
    if data["totals"]:
        out += ["", f"## {say('totals')}", ""]
        out += [f"- **{plain(each['name'])}**: {plain(summary(each, say))}" for each in apart(data["totals"])]
    out += ["", f"## {say('log')}", ""]
    for heading, opens_turn, entry in say.headed(data | {"entries": _eventful(data["entries"], say)}):
        if heading:
            out += [*([""] if out[-1] else []), f"### {plain(heading)}", ""]
        if opens_turn and say.turn(entry) not in entry["lines"]:
            out.append(f"- {plain(say.turn(entry))}")
        said, cause = plain(" ".join(entry["lines"])), plain(say.cause(entry))
        said = f"~~{said}~~ ({say('undone')})" if entry["undone"] else said
        out.append(f"- `#{entry['number']}` {said}" + (f" *({cause})*" if cause else ""))
    return "\n".join(out) + "\n"


def _eventful(entries: list[Json], say: Wording) -> list[Json]:
    """Without the turns in which nothing happened."""

    def place(entry: Json) -> tuple[object, ...]:
        return entry["fight"], entry["round"], entry["turn"]

    kept = (
        entry
        for entry, later in pairwise(entries)
        if not say.is_only_turn(entry) or place(entry) == place(later)
    )
    return [*kept, *entries[-1:]]


def apart(totals: Iterable[Json]) -> Iterator[Json]:
    """Numbers the second and later of one name, such as a token that was deleted and placed anew."""
    seen = Counter[str]()
    for total in totals:
        name = total["name"]
        seen[name] += 1
        yield total if seen[name] == 1 else total | {"name": f"{name} ({seen[name]})"}


def summary(total: Json, say: Wording) -> str:
    def sourced(key: str) -> str:
        shares = say.shares(total[f"{key}_by_source"])
        return f"{say.words.render(total[key])} ({shares})" if shares else ""

    attacks = total["hits"] + total["misses"]
    facts = {
        "dealt": sourced("damage_dealt"),
        "taken": sourced("damage_taken"),
        "healing": total["healing_given"],
        "healed": total["healing_received"],
        "hits": attacks and say("out-of", some=total["hits"], all=attacks),
        "downs": total["downs"],
        "conditions": say.conditions(total),
        "traps": total["traps"],
        "distance": total["distance"],
        "luck": say.luck(total),
    }
    said = (f"{say('column.' + key)} {say.words.render(value)}" for key, value in facts.items() if value)
    return " · ".join(said) or "–"


def plain(words: str) -> str:
    """No markup, no HTML, and no mention that would ping a whole server."""
    escaped = _MARKUP.sub(r"\\\g<0>", _CONTROL.sub(" ", words).strip())
    return re.sub(r"&(?=#?\w+;)", "&amp;", escaped).replace("<", "&lt;").replace("@", "@\u200b")
