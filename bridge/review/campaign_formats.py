"""A campaign as HTML, Markdown and CSV."""

from collections.abc import Iterator

from attrs import frozen

from gridwarden.bridge.review.characters import SUMMED
from gridwarden.bridge.review.formats import Wording, plain, spreadsheet, summary
from gridwarden.bridge.review.page import page, row_of
from gridwarden.bridge.review.scene import Json

COLUMNS = ("name", "evening", "started", "title", *SUMMED, "hardest_blow", "luck")
CHARTED = ("damage_dealt", "damage_taken")
MAX_CHARTED = 30
"""The latest evenings."""


@frozen
class Bar:
    """One evening in a chart that is 100 wide and 100 high."""

    label: str
    x: float
    width: float
    height: float


def _value(say: Wording, key: str, value: float) -> str:
    return say("percent", value=round(value * 100)) if key == "luck" else say.words.render(value)


def _records(total: Json, say: Wording) -> Iterator[tuple[str, str, str]]:
    """What each record is for, its value, and its evening."""
    for key, record in total["records"].items():
        yield (
            say(f"record.{key}"),
            _value(say, key, record["value"]),
            say("evening", number=record["evening"]),
        )


def _trend(total: Json, say: Wording, key: str) -> str:
    trend = total["trends"].get(key)
    return say("trend", **{name: _value(say, key, value) for name, value in trend.items()}) if trend else ""


def _bars(data: Json, total: Json, say: Wording, key: str) -> Iterator[Bar]:
    """All characters' charts of one kind have the same evenings and the same scale."""
    numbers = [evening["number"] for evening in data["evenings"][-MAX_CHARTED:]]
    shown = (each for other in data["totals"] for each in other["by_evening"] if each["evening"] in numbers)
    most, step = max([1, *(each[key] for each in shown)]), 100 / max(len(numbers), 8)
    for each in total["by_evening"]:
        if each["evening"] in numbers:
            label = f"{say('evening', number=each['evening'])}: {say.words.render(each[key])}"
            x, height = numbers.index(each["evening"]) * step, max(each[key] / most * 100, 2)
            yield Bar(label, round(x, 2), round(step * 0.8, 2), round(height, 1))


def as_html(data: Json, say: Wording) -> str:
    cards = [
        {
            "total": total,
            "records": list(_records(total, say)),
            "charts": [(key, _trend(total, say, key), list(_bars(data, total, say, key))) for key in CHARTED],
        }
        for total in data["totals"]
    ]
    highlights = {each["evening"]: each for each in data["highlights"]}
    rows = [row_of(total, say) for total in data["totals"]]
    return page("campaign.html", data, say, cards=cards, rows=rows, highlights=highlights)


def as_markdown(data: Json, say: Wording) -> str:
    out = [
        f"# {plain(say('title-campaign', table=data['table']))}",
        "",
        f"*{say('copy.' + data['audience'])}*",
    ]
    for total in data["totals"]:
        out += ["", f"## {plain(total['name'])}", "", f"- {say('evenings', count=total['evenings'])}"]
        out.append(f"- {plain(summary(total, say))}")
        out += [f"- {name}: {value} ({evening})" for name, value, evening in _records(total, say)]
        out += [f"- {say('measure.' + key)}: {_trend(total, say, key)}" for key in total["trends"]]
    out += ["", f"## {say('chronicle')}", ""]
    stories = {each["evening"]: each["text"] for each in data["highlights"]}
    for evening in data["evenings"]:
        heading = f"{say('evening', number=evening['number'])}, {say.day(evening['started'])}"
        told = " · ".join(filter(None, (evening["title"], stories.get(evening["number"]))))
        out.append(f"- **{heading}** {plain(told)}".rstrip())
    return "\n".join(out) + "\n"


def as_csv(data: Json) -> str:
    """A row for each character and evening."""
    evenings = {each["number"]: each for each in data["evenings"]}
    rows = (
        evenings[each["evening"]] | each | {"name": total["name"]}
        for total in data["totals"]
        for each in total["by_evening"]
    )
    return spreadsheet(COLUMNS, rows)
